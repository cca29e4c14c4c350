import { readFileSync, writeFileSync } from 'node:fs'
import { describe, expect } from 'vitest'
import { startAgent } from '../../harness/agent.ts'
import { block, jobHcl } from '../../harness/jobs.ts'
import { sleep, until } from '../../harness/support.ts'
import { untilLogged } from '../support/live-log.ts'
import { afterRegister, expectStatus, once, withNomad } from '../support/nomad.ts'
import { capability } from '../support/tokens.ts'

const test = withNomad(async () => {
  // With this many jobs and garbage collections, the default of 100 would replay only the last moment.
  const agent = await startAgent({ acl: true, config: 'server { event_buffer_size = 10000 }' })
  const timer = setInterval(() => agent.api.call('PUT', '/v1/system/gc').catch(() => {}), 100)
  return { api: agent.api, stop: () => Promise.resolve(clearInterval(timer)).then(() => agent.stop()) }
})

const isStream = (call) => call.path === '/v1/event/stream'
const untilCollected = (t) =>
  until('the job to be garbage-collected', async () =>
    (await t.api.get(`/v1/jobs?prefix=${t.id}`)).every((job) => job.ParameterizedJob),
  )

const loseOnceCollected = (t) => async (call) => {
  await call.send()
  await untilCollected(t)
  call.reset()
}

describe.concurrent('under forced garbage collection', () => {
  test.for([
    { type: 'batch', code: 0, status: 'successful' },
    { type: 'batch', code: 7, status: 'failed' },
    { type: 'sysbatch', code: 0, status: 'successful' },
    { type: 'sysbatch', code: 7, status: 'failed' },
  ])(
    '$type work that exits $code at once is $status, although every query comes late',
    async ({ type, code, status }, { t }) => {
      const proxy = await t.proxy(
        afterRegister(Number.POSITIVE_INFINITY, (call) => sleep(1500).then(() => call.forward())),
      )
      const result = await t.run({
        jobspec: jobHcl(t.id, { type, script: `exit ${code}` }),
        'nomad-addr': proxy.address,
      })
      expectStatus(expect, result, status)
      expect(result.outputs).toMatchObject({ 'exit-code': String(code), 'job-version': '0', changed: 'true' })
    },
  )

  test('a new service whose crash only the summary shows is failed, and is not started again', async ({ t }) => {
    const hasCrashed = async () =>
      (await t.job('/summary'))?.Summary.app.Failed === 1 && (await t.job('/allocations')).length === 0
    const late = (call) => until('the crash to be garbage-collected', hasCrashed).then(() => call.forward())
    const proxy = await t.proxy(afterRegister(Number.POSITIVE_INFINITY, late))
    const jobspec = jobHcl(t.id, { script: `echo ran >> ${t.folder}/runs; exit 7`, update: { max_parallel: 0 } })
    const result = await t.run({ jobspec, 'nomad-addr': proxy.address })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toContain('garbage-collected a failed allocation')
    expect(readFileSync(`${t.folder}/runs`, 'utf8')).toBe('ran\n')
  })

  test('work that left no trace is unknown, never green', async ({ t }) => {
    const late = afterRegister(Number.POSITIVE_INFINITY, (call) => untilCollected(t).then(() => call.forward()))
    const proxy = await t.proxy((call) => (isStream(call) ? call.reply(403, 'Permission denied') : late(call)))
    expectStatus(
      expect,
      await t.run({ jobspec: jobHcl(t.id, { type: 'batch' }), 'nomad-addr': proxy.address }),
      'unknown',
    )
  })

  test('work whose register lost its reply runs once', async ({ t }) => {
    const proxy = await t.proxy(once((call) => call.isRegister, loseOnceCollected(t)))
    const jobspec = jobHcl(t.id, { type: 'batch', script: `echo ran >> ${t.folder}/runs` })
    expectStatus(expect, await t.run({ jobspec, 'nomad-addr': proxy.address }), 'successful')
    expect(readFileSync(`${t.folder}/runs`, 'utf8')).toBe('ran\n')
  })

  test('unchanged work whose evaluation lost its reply does not run again', async ({ t }) => {
    const script = `until [ -e ${t.folder}/end ]; do sleep 0.1; done; echo ran >> ${t.folder}/runs`
    const jobspec = jobHcl(t.id, { type: 'batch', script })
    await t.run({ jobspec, detach: 'true' })
    const lose = async (call) => {
      await call.send()
      writeFileSync(`${t.folder}/end`, '')
      await untilCollected(t)
      call.reset()
    }
    const proxy = await t.proxy(once((call) => call.isWrite, lose))
    expectStatus(expect, await t.run({ jobspec, 'nomad-addr': proxy.address }), 'successful')
    expect([readFileSync(`${t.folder}/runs`, 'utf8'), await t.job()]).toEqual(['ran\n', null])
  })

  test.for(['deploy', 'dispatch'])('%s waits for a cut stream to tell of a lost write', async (command, { t }) => {
    const job = command === 'dispatch' ? 'parameterized {}' : ''
    const jobspec = jobHcl(t.id, { type: 'batch', job, script: `echo ran >> ${t.folder}/runs` })
    if (job) await t.api.register(jobspec)
    let backAt = 0
    const lose = once(
      (call) => call.isWrite,
      async (call) => {
        backAt = Number.POSITIVE_INFINITY
        for (const stream of proxy.calls.filter(isStream)) stream.reset()
        await call.send()
        await untilCollected(t)
        backAt = Date.now() + 2500
        call.reset()
      },
    )
    const proxy = await t.proxy((call) => (isStream(call) && Date.now() < backAt ? call.reset() : lose(call)))
    const rights = await t.withRights(`\`${command}\``, capability('parse-job'))
    expectStatus(expect, await t.run({ command, jobspec, 'nomad-addr': proxy.address, ...rights }), 'successful')
    expect(readFileSync(`${t.folder}/runs`, 'utf8')).toBe('ran\n')
  })

  test('a lost register is not sent again while an open stream trails', async ({ t }) => {
    const trail = async (call) => {
      const reply = await call.send()
      call.response.writeHead(200).write('{}\n')
      await until('the read-back', () => proxy.calls.some(({ path }) => path.endsWith('/versions')))
      await sleep(3000)
      reply.on('error', () => {}).pipe(call.response)
    }
    const lose = once((call) => call.isRegister, loseOnceCollected(t))
    const proxy = await t.proxy((call) => (isStream(call) ? trail(call) : lose(call)))
    const jobspec = jobHcl(t.id, { type: 'batch', script: `echo ran >> ${t.folder}/runs` })
    expectStatus(expect, await t.run({ jobspec, 'nomad-addr': proxy.address }), 'successful')
    expect(readFileSync(`${t.folder}/runs`, 'utf8')).toBe('ran\n')
  })

  test('work that Nomad began to acknowledge is never sent again, even if it left no trace', async ({ t }) => {
    const proxy = await t.proxy(async (call) => {
      if (isStream(call)) return call.reply(403, 'Permission denied')
      if (call.path.endsWith('/versions')) await untilCollected(t)
      return call.isRegister ? call.cutBody() : call.forward()
    })
    const jobspec = jobHcl(t.id, { type: 'batch', script: `echo ran >> ${t.folder}/runs` })
    expectStatus(expect, await t.run({ jobspec, 'nomad-addr': proxy.address, timeout: '30s' }), 'unknown')
    expect(readFileSync(`${t.folder}/runs`, 'utf8')).toBe('ran\n')
  })

  test('work that is garbage-collected in the middle of reading it back is still known as ours', async ({ t }) => {
    const lose = once(
      (call) => call.isRegister,
      (call) => call.loseReply(),
    )
    const proxy = await t.proxy((call) =>
      call.path.endsWith('/submission') ? untilCollected(t).then(() => call.forward()) : lose(call),
    )
    const jobspec = jobHcl(t.id, { type: 'batch', script: 'sleep 1' })
    expectStatus(expect, await t.run({ jobspec, 'nomad-addr': proxy.address }), 'successful')
    expect(proxy.calls.filter((call) => call.isRegister)).toHaveLength(1)
  })

  test('a dispatch that lost its reply runs once, although its idempotency token is void', async ({ t }) => {
    await t.api.register(
      jobHcl(t.id, { type: 'batch', job: 'parameterized {}', script: `echo ran >> ${t.folder}/runs` }),
    )
    const proxy = await t.proxy(once((call) => call.isWrite, loseOnceCollected(t)))
    expectStatus(expect, await t.run({ command: 'dispatch', job: t.id, 'nomad-addr': proxy.address }), 'successful')
    expect(readFileSync(`${t.folder}/runs`, 'utf8')).toBe('ran\n')
  })

  test('a healthy service succeeds, with its deployment', async ({ t }) => {
    const result = await t.run({ jobspec: jobHcl(t.id) })
    expectStatus(expect, result, 'successful')
    expect(result.outputs['deployment-id']).toBe((await t.job('/deployment')).ID)
  })

  test('a crashing service fails', async ({ t }) => {
    expectStatus(expect, await t.run({ jobspec: jobHcl(t.id, { script: 'exit 1' }) }), 'failed')
  })

  test('a deployment fails that vanishes with an allocation last seen as pending', async ({ t }) => {
    const task = block('template', { data: `{{ nomadVar "nomad/jobs/${t.id}" }}`, destination: 'local/gate' })
    let hasVanished = false
    const proxy = await t.proxy(
      afterRegister(Number.POSITIVE_INFINITY, async (call) => {
        const isFirstRead = !step.log().includes('1 placed')
        await until('the turn of this read', async () =>
          isFirstRead && !call.query.has('index') ? (await t.job('/allocations')).length > 0 : hasVanished,
        )
        await call.forward()
      }),
    )
    const step = t.start({ jobspec: jobHcl(t.id, { task, script: 'exit 1' }), 'nomad-addr': proxy.address })
    await untilLogged(step, '1 placed')
    await t.api.call('PUT', `/v1/var/nomad/jobs/${t.id}`, { Items: { open: 'yes' } })
    await t.until('the garbage collection', '/deployments', (all) => all.length === 0)
    hasVanished = true
    const result = await step.result
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toContain('its deployment has failed and been garbage-collected')
  })

  test('a revert is still a failure when the failed deployment was never seen', async ({ t }) => {
    const update = { auto_revert: true }
    await t.run({ jobspec: jobHcl(t.id, { update }) })
    const proxy = await t.proxy(
      afterRegister(Number.POSITIVE_INFINITY, async (call) => {
        await t.until(
          'the failure to be garbage-collected',
          '/deployments',
          (all) => all.some((each) => each.JobVersion === 2) && !all.some((each) => each.JobVersion === 1),
        )
        await call.forward()
      }),
    )
    const result = await t.run({ jobspec: jobHcl(t.id, { update, script: 'exit 1' }), 'nomad-addr': proxy.address })
    expectStatus(expect, result, 'failed')
    expect(result.outputs).toMatchObject({ 'job-version': '1', 'rolled-back-to': '0' })
  })
})
