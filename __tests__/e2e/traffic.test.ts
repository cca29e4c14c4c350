// What a release costs the users of a service behind a real Traefik.
import { writeFileSync } from 'node:fs'
import { text } from 'node:stream/consumers'
import { afterAll, describe, expect } from 'vitest'
import { startAgent } from '../../harness/agent.ts'
import { block, HTTP_PORT } from '../../harness/jobs.ts'
import { startProxy } from '../../harness/proxy.ts'
import { until } from '../../harness/support.ts'
import { routedService, shopServer, startTraefik, startTraffic } from '../../harness/traefik.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'
import { releaseHcl, running } from '../support/running.ts'

const shared = {}
const test = withNomad(async () => {
  const agent = await startAgent({ acl: true })
  shared.api = agent.api
  shared.traefik = await startTraefik(agent.api)
  return agent
})
afterAll(async () => {
  await shared.traefik?.stop()
  for (const { ID } of (await shared.api?.get('/v1/jobs')) ?? []) {
    await shared.api.call('DELETE', `/v1/job/${ID}?no_shutdown_delay=true`)
  }
})

/** The old tasks outlast a test, so that it does not matter how long a busy machine takes to tell Traefik. */
const SHUTDOWN_DELAY = '2m'
/** Most tests run two steps, and wait for Traefik twice. */
const TEST_MS = 240_000

/** However busy the machine is, the probes decide before Nomad moves on. */
const UNHURRIED = { min_healthy_time: '50s' }

const PROBES = { probe: '/api/products', 'probe-success-rate': '99%' }
const GATES = { ...PROBES, promote: 'true', rollback: 'true' }

function deploy(t, name, { failEvery, service, before = '', ...options } = {}, inputs = {}) {
  const jobspec = releaseHcl(t.id, name, {
    count: 2,
    update: { canary: 2 },
    group: routedService(t.id, { shutdownDelay: SHUTDOWN_DELAY, ...service }),
    script: before + shopServer(name, failEvery),
    ...options,
  })
  return t.run({ jobspec, 'nomad-token': t.api.token, timeout: '100s', ...inputs })
}

async function deployFirst(t, options, inputs) {
  expectStatus(expect, await deploy(t, 'A', options, inputs), 'successful')
}

/** Runs `work` under traffic, until only the release `name` answers. It gives the result and the requests that failed. */
async function underTraffic(t, name, work) {
  const traffic = await startTraffic(shared.traefik, `${t.id}.test`)
  try {
    const result = await work(traffic)
    const from = traffic.answers.length
    const latest = () => traffic.answers.slice(from).slice(-40)
    await until(`only ${name}`, () => latest().filter(({ body }) => body === name).length === 40)
    return { result, failed: await traffic.stop() }
  } finally {
    await traffic.stop()
  }
}

describe.concurrent('users lose no request to', { timeout: TEST_MS }, () => {
  test('a canary that passes its checks and fails every third request', async ({ t }) => {
    await deployFirst(t)
    const { result, failed } = await underTraffic(t, 'A', () =>
      deploy(t, 'B', { failEvery: 3 }, { ...GATES, bake: '30s' }),
    )
    expectStatus(expect, result, 'failed')
    expect([failed, await running(t)]).toEqual([[], 'AA'])
    expect(result.outputs.message).toMatch(
      /not promoted.*allocation \w{8}.*of 99%: \d+ of \d+ requests failed \(\d+ × HTTP 500\).*"out of stock"/,
    )
    expect(result.results[0].probe.failures).toBeGreaterThan(1)
  })

  test('the same canary with auto_promote, and neither fail-fast nor rollback', async ({ t }) => {
    await deployFirst(t)
    const flaky = { failEvery: 3, update: { ...UNHURRIED, canary: 2, auto_promote: true } }
    const { result, failed } = await underTraffic(t, 'A', () => deploy(t, 'B', flaky, PROBES))
    expectStatus(expect, result, 'failed')
    await until('the canaries to stop', async () => (await running(t)) === 'AA')
    expect([failed, (await t.job('/deployment')).Status]).toEqual([[], 'failed'])
  })

  test('a good release, whose answers are counted through its bake', async ({ t }) => {
    await deployFirst(t)
    const inputs = { ...GATES, bake: '4s', verify: 'true' }
    const { result, failed } = await underTraffic(t, 'B', () => deploy(t, 'B', {}, inputs))
    expectStatus(expect, result, 'successful')
    expect([failed, await running(t), result.warnings]).toEqual([[], 'BB', []])
    expect(result.log).not.toContain('Warning:')
    expect(result.log).not.toMatch(/promoting.*probing/s)
    expect(result.results[0].probe).toEqual({ requests: expect.toSatisfy((n) => n >= 200), failures: 0 })
    expect(result.summary).toMatch(
      /`probe-success-rate` \| 0 of \d+ requests failed.*\n.*`bake`.*\n.*`verify` \| exited with code 0/,
    )
  })

  test('a wrong secret', async ({ t }) => {
    const data = `KEY={{ with nomadVar "nomad/jobs/${t.id}" }}{{ .KEY }}{{ end }}`
    const task = block('template', { data, destination: 'secrets/env', env: true, change_mode: 'noop' })
    const reader = { task, before: 'test "$KEY" = right-key || exit 3; ' }
    const inputs = { ...GATES, redeploy: 'secrets', 'fail-fast': 'true' }
    await deployFirst(t, reader, { ...inputs, secrets: 'KEY=right-key' })
    const { result, failed } = await underTraffic(t, 'A', () =>
      deploy(t, 'A', reader, { ...inputs, secrets: 'KEY=wrong-key' }),
    )
    expectStatus(expect, result, 'failed')
    expect([failed, (await t.api.get(`/v1/var/nomad/jobs/${t.id}`)).Items]).toEqual([[], { KEY: 'right-key' }])
  })
})

test('a flaky rolling update of three leaves two old allocations untouched', { timeout: TEST_MS }, async ({ t }) => {
  const rolling = { count: 3, update: { max_parallel: 3 }, service: { shutdownDelay: '5s' } }
  await deployFirst(t, rolling)
  const before = (await t.job('/allocations')).map(({ ID }) => ID)
  const traffic = await startTraffic(shared.traefik, `${t.id}.test`)
  const flaky = { ...rolling, failEvery: 3, update: { ...UNHURRIED, max_parallel: 1 } }
  const result = await deploy(t, 'B', flaky, { ...PROBES, rollback: 'true' }).finally(traffic.stop)
  expectStatus(expect, result, 'failed')
  expect([result.outputs.message, await running(t)]).toEqual([expect.stringMatching(/^The rollout was stopped/), 'AAA'])
  const allocations = await t.job('/allocations')
  const untouched = allocations.filter(({ ID, DesiredStatus }) => before.includes(ID) && DesiredStatus === 'run')
  expect(untouched.map(({ TaskStates }) => TaskStates.main.Restarts)).toEqual([0, 0])
  expect(allocations.filter(({ JobVersion }) => JobVersion === 1)).toHaveLength(1)
})

describe.concurrent('a step warns', { timeout: TEST_MS }, () => {
  test('of requests that an advertised address drops during the rollout, and judges only the later ones', async ({
    t,
  }) => {
    const abrupt = { count: 1, update: { canary: 0 }, service: { shutdownDelay: '0s' } }
    await deployFirst(t, abrupt)
    // The new task starts to serve only once the step has had two failures, so the outage cannot be missed by chance.
    const mayServe = `${t.folder}/may-serve`
    let failures = 0
    const front = await startProxy(shared.traefik.address, async (call) => {
      await call.forward()
      if (call.response.statusCode !== 200 && ++failures === 2) writeFileSync(mayServe, '')
    })
    const before = `until test -e ${mayServe}; do sleep 0.2; done; `
    const held = { ...abrupt, before, update: { canary: 0, min_healthy_time: '5s' } }
    const { result } = await underTraffic(t, 'B', async (traffic) => {
      // The step hears of its registration only when the outage has begun, as on a slow runner.
      const nomad = await t.proxy(async (call) => {
        if (!call.isRegister) return call.forward()
        const body = await text(await call.send({ 'accept-encoding': 'identity' }))
        await until('the outage', () => traffic.answers.some(({ status }) => status !== 200))
        call.reply(200, body)
      })
      return deploy(t, 'B', held, {
        ...GATES,
        'nomad-addr': nomad.address,
        'probe-expect': 'B',
        'advertise-address': front.address,
        'probe-headers': `Host: ${t.id}.test`,
      })
    }).finally(() => front.close())
    expectStatus(expect, result, 'successful')
    expect(result.warnings).toEqual([
      expect.stringMatching(/\d+ of \d+ requests failed during the rollout.*`shutdown_delay`/),
    ])
    expect(result.results[0].probe).toEqual({ requests: 100, failures: 0 })
  })
})

test("a lone allocation loses requests, and none once the plan's advice is pasted in", { timeout: TEST_MS }, async ({
  t,
}) => {
  const tags = ['traefik.enable=true', `traefik.http.routers.${t.id}.rule=Host(\`${t.id}.test\`)`]
  const group = HTTP_PORT + block('service', { name: t.id, port: 'http', provider: 'nomad', tags })
  const plain = (name) => releaseHcl(t.id, name, { group, script: shopServer(name) })
  const run = (jobspec, command) => t.run({ jobspec, command, 'nomad-token': t.api.token, timeout: '100s' })
  const noticesOf = ({ log }) =>
    [...log.matchAll(/^::notice.*?::(.*)$/gm)].map(([, text]) => text.replaceAll('%0A', '\n'))
  await run(plain('A'), 'deploy')
  const [advice, ...more] = noticesOf(await run(plain('B'), 'plan'))
  expect([advice, more]).toEqual([expect.stringContaining('Users will lose requests'), []])
  const costly = await underTraffic(t, 'B', () => run(plain('B'), 'deploy'))
  expect(costly.failed.length).toBeGreaterThan(0)
  expect(noticesOf(costly.result)).toEqual([])

  const openings = { group: 'group "app" {', the: 'update {', service: 'service {' }
  const advised = (name) =>
    [...advice.matchAll(/^In (\w+).*:((?:\n {2}.*)+)/gm)]
      .reduce((jobspec, [, where, lines]) => jobspec.replace(openings[where], `$&${lines}\n`), plain(name))
      .replace('shutdown_delay = "10s"', `shutdown_delay = "${SHUTDOWN_DELAY}"`)
  const free = await underTraffic(t, 'C', async () => {
    expectStatus(expect, await run(advised('B'), 'deploy'), 'successful')
    expect(noticesOf(await run(advised('C'), 'plan'))).toEqual([expect.stringContaining('should lose no request')])
    return run(advised('C'), 'deploy')
  })
  expectStatus(expect, free.result, 'successful')
  expect([free.failed, await running(t)]).toEqual([[], 'C'])
})
