// Evidence that one agent cannot give: the checks that Consul runs, and work on a node that has lost contact.
import { writeFileSync } from 'node:fs'
import { describe, expect } from 'vitest'
import { startCluster } from '../../harness/cluster.ts'
import { block, failingServer, HTTP_PORT, jobHcl } from '../../harness/jobs.ts'
import { until } from '../../harness/support.ts'
import { shopServer } from '../../harness/traefik.ts'
import { makeCertificates } from '../support/certificates.ts'
import { startConsulAndNomad } from '../support/consul.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'
import { READ_NODES } from '../support/tokens.ts'

const TOKEN = '5f0c1e52-7c1d-4b53-9d3e-0d6d2a8c4b17'
const FAILING = /check "ready" of service "job\d+-0" answers 503/i

describe.concurrent("Consul's checks", () => {
  const files = makeCertificates({ consul: 'DNS:server.dc1.consul', runner: 'DNS:runner' })
  const tls = {
    ca_file: files.path('ca.pem'),
    cert_file: files.path('consul.pem'),
    key_file: files.path('consul.key'),
    verify_incoming_https: true,
  }
  const test = withNomad(async () => {
    const { agent, consul, stop } = await startConsulAndNomad({ acl: true, token: TOKEN, tls })
    return { api: agent.api, consul, stop }
  })

  const plainEnv = (t) => ({ CONSUL_HTTP_ADDR: t.nomad.consul.http, CONSUL_HTTP_TOKEN: TOKEN })
  const check = (name, more) =>
    block('check', { name, type: 'http', path: '/', interval: '1s', timeout: '1s', ...more })

  /** Its second check never passes, and does not count. */
  function checked(t, options) {
    const group = `${HTTP_PORT}
      service {
        name = "${t.id}-\${NOMAD_ALLOC_INDEX}"
        port = "http"
        ${check('ready')}
        ${check('extra', { protocol: 'https', on_update: 'ignore' })}
      }`
    return jobHcl(t.id, { script: failingServer(`${t.folder}/down`), memory: 128, group, ...options })
  }

  test('outweigh an old mark, and are read with the token over mutual TLS', async ({ t }) => {
    const jobspec = checked(t, { update: { healthy_deadline: '15s' } })
    const env = {
      CONSUL_HTTP_ADDR: t.nomad.consul.https,
      CONSUL_HTTP_SSL: 'true',
      CONSUL_HTTP_TOKEN_FILE: 'token',
      CONSUL_CACERT: files.path('ca.pem'),
      CONSUL_CLIENT_CERT: files.path('runner.pem'),
      CONSUL_CLIENT_KEY: files.path('runner.key'),
      CONSUL_TLS_SERVER_NAME: 'server.dc1.consul',
    }
    const run = () => t.run({ jobspec }, { env, files: { token: `${TOKEN}\n` } })
    expectStatus(expect, await run(), 'successful')
    const unchanged = await run()
    expectStatus(expect, unchanged, 'successful')
    expect(unchanged.log).not.toContain('not verified')

    writeFileSync(`${t.folder}/down`, '')
    const url = `http://${t.nomad.consul.http}/v1/health/checks/${t.id}-0?token=${TOKEN}`
    await until('the check to fail', async () => (await (await fetch(url)).text()).includes(' 503 '))
    const result = await run()
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toMatch(FAILING)
    expect(result.log.split('\n').filter((line) => line.includes(TOKEN))).toEqual([`::add-mask::${TOKEN}`])
  })

  test.for([
    ['with', plainEnv, FAILING],
    ['without', () => ({}), /(?=.*check "ready" of service)(?=.*tasks are running.*CONSUL_HTTP_ADDR)/],
  ])("explain a failed deployment %s Consul's address", async ([, envOf, message], { t }) => {
    writeFileSync(`${t.folder}/down`, '')
    const jobspec = checked(t, { update: { healthy_deadline: '10s', progress_deadline: '11s' } })
    const result = await t.run({ jobspec }, { env: envOf(t) })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toMatch(message)
    expect(result.outputs.message).not.toMatch(/"extra"|min_healthy_time/)
  })

  test('tell when to probe a new allocation, long before Nomad calls it healthy', async ({ t }) => {
    const jobspec = checked(t, { script: shopServer('B', 3), update: { min_healthy_time: '50s' } })
    const result = await t.run({ jobspec, probe: '/', 'probe-success-rate': '99%' }, { env: plainEnv(t) })
    expectStatus(expect, result, 'failed')
    expect(await t.job('/deployment')).toMatchObject({ Status: 'failed', TaskGroups: { app: { HealthyAllocs: 0 } } })
  })

  test('are said to be unverified where neither Nomad nor Consul gives evidence', async ({ t }) => {
    const jobspec = checked(t, { type: 'system' })
    const verified = await t.run({ jobspec }, { env: plainEnv(t) })
    expectStatus(expect, verified, 'successful')
    expect(verified.warnings).toEqual([])
    for (const env of [{}, { CONSUL_HTTP_ADDR: t.nomad.consul.http }]) {
      const result = await t.run({ jobspec }, { env })
      expectStatus(expect, result, 'successful')
      expect(result.outputs.message).toContain('were not verified')
      expect(result.warnings).toEqual([expect.stringMatching(/were not verified.*CONSUL_HTTP_(ADDR|TOKEN)/)])
    }
  })
})

// The `disconnect` block came with Nomad 1.8.
describe.skipIf(/^1\.[67]\./.test(process.env.NOMAD_VERSION ?? '')).concurrent('work on a disconnected node', () => {
  const test = withNomad(() =>
    startCluster({
      acl: true,
      clients: Object.fromEntries(['batch', 'sysbatch', 'stop-batch', 'stop-sysbatch'].map((role) => [role, { role }])),
      serverConfig: 'min_heartbeat_ttl = "2s"\nheartbeat_grace = "4s"',
    }),
  )

  const work = (t, type, role) =>
    jobHcl(t.id, {
      type,
      script: `while ! test -e ${t.folder}/done; do sleep 0.5; done`,
      job: block('constraint', { attribute: '${meta.role}', value: role }),
      group: block('disconnect', { lost_after: '1h', replace: false }),
    })

  /** Nomad does not mark a sysbatch allocation on such a node, so only the node itself shows it. */
  const rightsFor = (t, type, feature) => t.withRights(feature, type === 'sysbatch' && READ_NODES)

  async function whileDisconnected(t, role, act) {
    const { process } = t.nomad.clients[role]
    await t.until('the task', '/allocations', (all) => all?.[0]?.ClientStatus === 'running')
    process.kill('SIGSTOP')
    try {
      const isCutOff = (node) => node.Name === role && node.Status === 'disconnected'
      await until('the disconnection', async () => (await t.api.get('/v1/nodes')).some(isCutOff))
      return await act()
    } finally {
      writeFileSync(`${t.folder}/done`, '')
      process.kill('SIGCONT')
    }
  }

  test.for(['batch', 'sysbatch'])('is waited for in a %s job', async (type, { t }) => {
    const step = t.start({ jobspec: work(t, type, type), timeout: '90s' })
    const inputs = { command: 'wait', job: t.id, timeout: '8s', ...(await rightsFor(t, type, '`wait`')) }
    const waited = await whileDisconnected(t, type, () => t.run(inputs))
    expectStatus(expect, waited, 'timed-out')
    expect(waited.outputs.message).toContain('whose node is disconnected')
    expectStatus(expect, await step.result, 'successful')
  })

  test.for(['batch', 'sysbatch'])('does not hold up the stop of a %s job, which warns of it', async (type, { t }) => {
    await t.api.register(work(t, type, `stop-${type}`))
    const inputs = { command: 'stop', job: t.id, ...(await rightsFor(t, type, '`stop`')) }
    const result = await whileDisconnected(t, `stop-${type}`, () => t.run(inputs))
    expectStatus(expect, result, 'successful')
    expect(result.warnings).toEqual([expect.stringContaining('disconnected node may go on running')])
  })
})
