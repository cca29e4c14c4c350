import { connect, createServer } from 'node:net'
import { pipeline } from 'node:stream'
import { describe, expect } from 'vitest'
import { jobHcl } from '../../harness/jobs.ts'
import { listen, sleep } from '../../harness/support.ts'
import { afterRegister, expectStatus, once, withNomad } from '../support/nomad.ts'

const test = withNomad()
const HTML = { 'content-type': 'text/html' }

function fromStart(ms, fault) {
  let at = 0
  return (call) => {
    at ||= Date.now()
    return Date.now() - at < ms ? fault(call) : call.forward()
  }
}

function hideEvaluations(call) {
  if (call.path.startsWith('/v1/evaluation/')) return call.reply(404, 'eval not found')
  return call.path.endsWith('/evaluations') ? call.edit(() => []) : call.forward()
}

const hideAllocations = () =>
  afterRegister(4000, (call) => (call.path.endsWith('/allocations') ? call.edit(() => []) : call.forward()))
const isRegister = (call) => call.isRegister

/**
 * Holds the first register back until its retry comes. `deliver` must send the two one after the other, because Nomad
 * checks the enforced index before it commits, so that two at the same moment can both pass (nomad/job_endpoint.go).
 */
function landingLate(deliver) {
  let lost = null
  return (call) => {
    if (!call.isRegister) return call.forward()
    if (lost) return deliver(lost, call)
    lost = call
    return call.reset()
  }
}

const FAULTS = {
  'allocation lists that are empty for 4 s': hideAllocations,
  'an evaluation that is in no list': () => hideEvaluations,
  'deployments that are in no list': () => (call) =>
    call.path.endsWith('/deployments') ? call.edit(() => []) : call.forward(),
  '502 for the first 2.5 s': () => fromStart(2500, (call) => call.reply(502, 'Bad Gateway')),
  '502 for 2.5 s after the register': () => afterRegister(2500, (call) => call.reply(502, 'Bad Gateway')),
  'an HTML 504 on any request held 1.5 s': () => (call) => {
    sleep(1500).then(() => call.reply(504, '<html><title>504 Gateway Time-out</title></html>', HTML))
    return call.forward()
  },
  '429': () => fromStart(2000, (call) => call.reply(429, 'Your IP is issuing too many concurrent connections')),
  'no leader for the register': () => once(isRegister, (call) => call.reply(500, 'rpc error: No cluster leader')),
  'no leader in mid-wait': () => afterRegister(2000, (call) => call.reply(500, 'No cluster leader')),
  "a proxy's 404": () => afterRegister(2000, (call) => call.reply(404, '404 page not found')),
  "a proxy's login page": () => afterRegister(2000, (call) => call.reply(200, '<html>Sign in</html>', HTML)),
  "a proxy's redirect to its login page": () =>
    afterRegister(2000, (call) => call.reply(302, '', { location: '/login' })),
  'no path to the region in mid-wait': () => afterRegister(2000, (call) => call.reply(500, 'No path to region')),
  'cut bodies': () => afterRegister(2000, (call) => call.cutBody()),
  resets: () => afterRegister(2000, (call) => call.reset()),
  "the register's reply lost": () => once(isRegister, (call) => call.loseReply()),
  'the register itself lost': () => once(isRegister, (call) => call.reset()),
  'the register landing just before its retry': () =>
    landingLate((lost, retry) => lost.send().then(() => retry.forward())),
  'the register landing after its retry': () => landingLate((lost, retry) => retry.forward().then(() => lost.send())),
}

describe.concurrent('behind a faulty network', () => {
  test.for(Object.keys(FAULTS))('a good service survives %s', async (fault, { t }) => {
    const proxy = await t.proxy(FAULTS[fault]())
    const result = await t.run({ jobspec: jobHcl(t.id, { count: 2 }), 'nomad-addr': proxy.address })
    expectStatus(expect, result, 'successful')
    expect(result.outputs.changed).toBe('true')
    expect(result.results[0].addresses).toHaveLength(2)
    expect((await t.job('/versions')).Versions).toHaveLength(1)
  })

  test.for(['batch', 'system'])('a good %s job survives hidden allocations and evaluations', async (type, { t }) => {
    const hide = hideAllocations()
    const proxy = await t.proxy((call) =>
      call.path.includes('stream')
        ? call.reply(404, '')
        : call.path.includes('evaluation')
          ? hideEvaluations(call)
          : hide(call),
    )
    expectStatus(expect, await t.run({ jobspec: jobHcl(t.id, { type }), 'nomad-addr': proxy.address }), 'successful')
  })

  test.for([
    ['refused', (call) => call.reply(500, 'Permission denied')],
    ['silent', (call) => call.response.writeHead(200).flushHeaders()],
    ['cut', (call) => Promise.race([call.forward(), sleep(300).then(() => call.reset())])],
  ])('blocking queries carry on where the event stream is %s', async ([, fault], { t }) => {
    const proxy = await t.proxy((call) => (call.path === '/v1/event/stream' ? fault(call) : call.forward()))
    const result = await t.run({
      jobspec: jobHcl(t.id, { type: 'batch', script: 'sleep 1; exit 7' }),
      'nomad-addr': proxy.address,
    })
    expectStatus(expect, result, 'failed')
    expect(result.outputs['exit-code']).toBe('7')
  })

  test.for([
    ['landed', (call) => call.send()],
    ['never arrived', () => {}],
  ])("a rival's version is not overwritten after a register that %s", async ([, deliver], { t }) => {
    const fault = async (call) => {
      await deliver(call)
      await t.api.register(jobHcl(t.id, { job: 'meta { by = "rival" }' }))
      call.reset()
    }
    const proxy = await t.proxy(once(isRegister, fault))
    expectStatus(expect, await t.run({ jobspec: jobHcl(t.id), 'nomad-addr': proxy.address }), 'superseded')
    expect((await t.job()).Meta).toEqual({ by: 'rival' })
  })

  test('a rival that gets in just before the register is replaced, as the earlier of the two', async ({ t }) => {
    const proxy = await t.proxy(
      once(isRegister, (call) =>
        t.api.register(jobHcl(t.id, { job: 'meta { by = "rival" }' })).then(() => call.forward()),
      ),
    )
    const result = await t.run({ jobspec: jobHcl(t.id), 'nomad-addr': proxy.address })
    expectStatus(expect, result, 'successful')
    expect(result.outputs['job-version']).toBe('1')
  })

  test('a first request of 4 MB is waited for on a link of 2 Mbit/s', async ({ t }) => {
    async function* slowly(socket) {
      for await (const chunk of socket) yield await sleep(chunk.length / 250, chunk)
    }
    const link = createServer((socket) => {
      const upstream = connect(t.nomad.ports.http, '127.0.0.1')
      pipeline(socket, slowly, upstream, () => {})
      upstream.pipe(socket)
    })
    const files = { 'web.nomad': `${`# ${'x'.repeat(997)}\n`.repeat(4000)}${jobHcl(t.id)}` }
    const inputs = { command: 'plan', jobspec: 'web.nomad', 'nomad-addr': `127.0.0.1:${await listen(link)}` }
    const result = await t.run(inputs, { files })
    link.close()
    expectStatus(expect, result, 'successful')
    expect(result.log).not.toContain('trying again')
  })

  test('an outage that outlasts the timeout is named', async ({ t }) => {
    const proxy = await t.proxy(
      afterRegister(Number.POSITIVE_INFINITY, (call) => call.reply(503, 'Service Unavailable')),
    )
    const result = await t.run({ jobspec: jobHcl(t.id), 'nomad-addr': proxy.address, timeout: '10s' })
    expectStatus(expect, result, 'timed-out')
    expect(result.outputs.message).toContain('HTTP 503')
  })

  test('logs that cannot be had log a warning, and leave the verdict', async ({ t }) => {
    const proxy = await t.proxy((call) =>
      call.path.includes('/logs/') ? call.reply(403, 'Permission denied') : call.forward(),
    )
    const result = await t.run({ jobspec: jobHcl(t.id, { script: 'exit 3' }), 'nomad-addr': proxy.address })
    expectStatus(expect, result, 'failed')
    expect(result.warnings.join()).toContain('read-logs')
    expect(result.outputs['exit-code']).toBe('3')
  })
})
