// What a release costs the users of a service behind a real Traefik.
import { afterAll, describe, expect } from 'vitest'
import { startAgent } from '../../harness/agent.ts'
import { block } from '../../harness/jobs.ts'
import { until } from '../../harness/support.ts'
import { routedService, shopServer, startTraefik, startTraffic } from '../../harness/traefik.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'
import { releaseHcl, running } from '../support/running.ts'

const shared = {}
const test = withNomad(async () => {
  const agent = await startAgent({ acl: true })
  shared.traefik = await startTraefik(agent.api)
  return agent
})
afterAll(() => shared.traefik?.stop())

const GATES = { probe: '/api/products', 'probe-success-rate': '99%', promote: 'true', rollback: 'true' }

function deploy(t, name, { failEvery, service, before = '', ...options } = {}, inputs = {}) {
  const jobspec = releaseHcl(t.id, name, {
    count: 2,
    update: { canary: 2 },
    group: routedService(t.id, { shutdownDelay: '6s', ...service }),
    script: before + shopServer(name, failEvery),
    ...options,
  })
  return t.run({ jobspec, 'nomad-token': t.api.token, timeout: '100s', ...inputs })
}

/** Runs `work` under traffic, until only the release `name` answers. It gives the result and the requests that failed. */
async function underTraffic(t, name, work) {
  const traffic = await startTraffic(shared.traefik, `${t.id}.test`)
  try {
    const result = await work()
    const from = traffic.answers.length
    const latest = () => traffic.answers.slice(from).slice(-40)
    await until(`only ${name}`, () => latest().filter(({ body }) => body === name).length === 40)
    return { result, failed: await traffic.stop() }
  } finally {
    await traffic.stop()
  }
}

describe.concurrent('users lose no request to', () => {
  test('a canary that passes its checks and fails every third request', async ({ t }) => {
    await deploy(t, 'A')
    const { result, failed } = await underTraffic(t, 'A', () =>
      deploy(t, 'B', { failEvery: 3 }, { ...GATES, bake: '30s' }),
    )
    expectStatus(expect, result, 'failed')
    expect([failed, await running(t)]).toEqual([[], 'AA'])
    expect(result.outputs.message).toMatch(
      /not promoted.*allocation \w{8}.*of 99%: \d+ of \d+ requests failed \(\d × HTTP 500\).*"out of stock"/,
    )
    expect(result.results[0].probe.failures).toBeGreaterThan(1)
  })

  test('a good release, whose answers are counted through its bake', async ({ t }) => {
    await deploy(t, 'A')
    const inputs = { ...GATES, bake: '4s', verify: 'true' }
    const { result, failed } = await underTraffic(t, 'B', () => deploy(t, 'B', {}, inputs))
    expectStatus(expect, result, 'successful')
    expect([failed, await running(t), result.warnings]).toEqual([[], 'BB', []])
    expect(result.results[0].probe).toEqual({ requests: expect.toSatisfy((n) => n >= 200), failures: 0 })
    expect(result.summary).toMatch(
      /`probe-success-rate` \| `0 of \d+ requests failed`.*\n.*`bake`.*\n.*`verify` \| `exited with code 0`/,
    )
  })

  test('a wrong secret', async ({ t }) => {
    const data = `KEY={{ with nomadVar "nomad/jobs/${t.id}" }}{{ .KEY }}{{ end }}`
    const task = block('template', { data, destination: 'secrets/env', env: true, change_mode: 'noop' })
    const reader = { task, before: 'test "$KEY" = right-key || exit 3; ' }
    const inputs = { ...GATES, redeploy: 'secrets' }
    await deploy(t, 'A', reader, { ...inputs, secrets: 'KEY=right-key' })
    const { result, failed } = await underTraffic(t, 'A', () =>
      deploy(t, 'A', reader, { ...inputs, secrets: 'KEY=wrong-key' }),
    )
    expectStatus(expect, result, 'failed')
    expect([failed, (await t.api.get(`/v1/var/nomad/jobs/${t.id}`)).Items]).toEqual([[], { KEY: 'right-key' }])
  })
})

describe.concurrent('a step warns', () => {
  test('of requests that an advertised address drops during the rollout, and judges only the later ones', async ({
    t,
  }) => {
    const abrupt = { update: { canary: 0 }, service: { shutdownDelay: '0s' } }
    await deploy(t, 'A', abrupt)
    const inputs = {
      ...GATES,
      'probe-expect': 'B',
      'advertise-address': shared.traefik.address,
      'probe-headers': `Host: ${t.id}.test`,
    }
    const settled = { ...abrupt, before: 'sleep 1; ', update: { canary: 0, min_healthy_time: '5s' } }
    const { result } = await underTraffic(t, 'B', () => deploy(t, 'B', settled, inputs))
    expectStatus(expect, result, 'successful')
    expect(result.warnings).toEqual([
      expect.stringMatching(/\d+ of \d+ requests failed during the rollout.*`shutdown_delay`/),
    ])
    expect(result.results[0].probe).toEqual({ requests: 100, failures: 0 })
  })

  test.for(['plan', 'deploy'])('in a %s of canary tags that switch the service off', async (command, { t }) => {
    const result = await deploy(t, 'A', { count: 1, service: { canaryTags: ['traefik.enable=false'] } }, { command })
    expect(result.warnings).toEqual([expect.stringContaining('takes the whole service offline')])
  })
})
