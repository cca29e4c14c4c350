// The probes that run while Nomad waits `min_healthy_time`, on a cluster without ACLs.
import { existsSync } from 'node:fs'
import { expect } from 'vitest'
import { startAgent } from '../../harness/agent.ts'
import { block, checkedService, HTTP_PORT } from '../../harness/jobs.ts'
import { runnableByAll } from '../../harness/programs.ts'
import { until } from '../../harness/support.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'
import { releaseHcl, running } from '../support/running.ts'

const test = withNomad(() => startAgent({ acl: false }))

const RATE = { probe: '/api', 'probe-success-rate': '99%' }
/** A step that has to fail first does not wait for this. */
const LONG = { min_healthy_time: '50s' }

/** A server that answers 500 where the expression `fails` holds. `count` is the number of requests to /api so far. */
function server(t, fails = 'false') {
  const state = `const isCheck = url == "/health"; if (!isCheck && ++count == 20) fs.writeFileSync("${t.folder}/probed", "")`
  const answer = `${state}; const fails = ${fails}; if (fails) console.error("no stock for request " + count); reply.writeHead(fails ? 500 : 200).end()`
  const program = `const fs = require("fs"); let count = 0; require("http").createServer(({ url }, reply) => { ${answer} }).listen(process.env.NOMAD_PORT_http, process.env.NOMAD_IP_http)`
  return `exec '${runnableByAll(process.execPath)}' -e '${program}'`
}

const jobspec = (t, name, fails, options) =>
  releaseHcl(t.id, name, { group: checkedService(t.id), script: server(t, fails), ...options })
const deployFirst = async (t, options) =>
  expectStatus(expect, await t.run({ jobspec: releaseHcl(t.id, 'A', options) }), 'successful')
const deploymentStatus = async (t) => (await t.job('/deployment')).Status

test.concurrent('a canary that turns bad after 100 requests is not promoted, and its log is shown', async ({ t }) => {
  await deployFirst(t)
  const update = { ...LONG, canary: 1, auto_promote: true }
  const result = await t.run({ jobspec: jobspec(t, 'B', '!isCheck && count > 110', { update }), ...RATE })
  expectStatus(expect, result, 'failed')
  expect(result.outputs.message).toMatch(/^The canaries were not promoted.*of 99%.*the step has failed deployment/)
  expect(result.log).toMatch(/is running \(allocation.*no stock for request 111/s)
  expect(await t.job('/deployment')).toMatchObject({ Status: 'failed', TaskGroups: { app: { Promoted: false } } })
})

test.concurrent('a canary that waits for a person fails early too, and keeps its deployment', async ({ t }) => {
  await deployFirst(t)
  const bad = jobspec(t, 'B', '!isCheck && count > 1', { update: { ...LONG, canary: 1 } })
  const result = await t.run({ jobspec: bad, ...RATE, promote: 'true' })
  expectStatus(expect, result, 'failed')
  expect(await t.job('/deployment')).toMatchObject({ Status: 'running', TaskGroups: { app: { HealthyAllocs: 0 } } })
})

test.concurrent('a lone allocation without a check fails its deployment, so that auto_revert acts', async ({ t }) => {
  await deployFirst(t)
  const options = { group: HTTP_PORT, update: { ...LONG, auto_revert: true } }
  const result = await t.run({ jobspec: jobspec(t, 'B', 'count > 1', options), ...RATE, rollback: 'true' })
  expectStatus(expect, result, 'failed')
  expect([result.outputs.message, await running(t)]).toEqual([expect.stringMatching(/^The rollout was stopped/), 'A'])
})

test.concurrent('an allocation that follows the promoted canary is probed too', async ({ t }) => {
  await deployFirst(t, { count: 3 })
  const options = { count: 3, update: { canary: 1, max_parallel: 1, min_healthy_time: '5s' } }
  const fails = '!isCheck && count > 1 && process.env.NOMAD_ALLOC_INDEX != 0'
  const result = await t.run({ jobspec: jobspec(t, 'B', fails, options), ...RATE, promote: 'true' })
  expectStatus(expect, result, 'failed')
  expect([result.log, await deploymentStatus(t)]).toEqual([expect.stringMatching(/promoting.*below the/s), 'failed'])
})

test.concurrent('an allocation that never gives a good answer stops a rolling update', async ({ t }) => {
  await deployFirst(t, { count: 3 })
  const options = { count: 3, update: { max_parallel: 1, min_healthy_time: '6s' } }
  const result = await t.run({ jobspec: jobspec(t, 'B', '!isCheck', options), probe: '/api', 'probe-timeout': '1s' })
  expectStatus(expect, result, 'failed')
  expect([result.outputs.message, await deploymentStatus(t)]).toEqual([
    expect.stringMatching(/stopped.*HTTP 500/),
    'failed',
  ])
})

test.concurrent('a warm-up behind a failing check is no failure', async ({ t }) => {
  const fails = 'process.uptime() < 4 && (isCheck || count % 2 == 0)'
  const result = await t.run({ jobspec: jobspec(t, 'A', fails), ...RATE, 'probe-timeout': '2s' })
  expectStatus(expect, result, 'successful')
  expect(result.results[0].probe.failures).toBe(0)
})

test.concurrent('a slow start without a check is no failure', async ({ t }) => {
  const options = { group: HTTP_PORT, script: `sleep 3; ${server(t)}`, update: { min_healthy_time: '15s' } }
  const result = await t.run({ jobspec: jobspec(t, 'A', 'false', options), ...RATE, 'probe-timeout': '2s' })
  expectStatus(expect, result, 'successful')
})

// The proxy stands for a client that sends the task's events with its next regular report, and not at once.
test.concurrent.for([0, 1500])(
  'the requests that a restart by an operator costs are no failure, where Nomad hears of it %i ms late',
  async (lateMs, { t }) => {
    const options = {
      group: checkedService(t.id) + block('restart', { attempts: 1 }),
      update: { min_healthy_time: '8s' },
    }
    let stale = { until: 0 }
    const asReported = (alloc) => (Date.now() < stale.until ? { ...alloc, ...stale.state } : alloc)
    const proxy = await t.proxy((call) =>
      /\/allocations$|^\/v1\/allocation\//.test(call.path)
        ? call.edit((json) => (Array.isArray(json) ? json.map(asReported) : asReported(json)))
        : call.forward(),
    )
    const step = t.start({ jobspec: jobspec(t, 'A', 'false', options), ...RATE, 'nomad-addr': proxy.address })
    await until('the probes', () => existsSync(`${t.folder}/probed`))
    const [{ ID, ClientStatus, TaskStates }] = await t.job('/allocations')
    stale = { until: Date.now() + lateMs, state: { ClientStatus, TaskStates } }
    await t.api.post(`/v1/client/allocation/${ID}/restart`, {})
    const result = await step.result
    expectStatus(expect, result, 'successful')
    expect(result.results[0].probe.failures).toBe(0)
  },
)

test.concurrent.for([
  ['probe', { probe: '/api', 'probe-timeout': '2s' }],
  ['verify', { verify: 'curl -fsS "http://$NOMAD_DEPLOY_ADDRESS/api" | tee /dev/null' }],
])('a canary that fails %s has the tail of its log shown', async ([, gate], { t }) => {
  await deployFirst(t)
  const result = await t.run({
    jobspec: jobspec(t, 'B', '!isCheck', { update: { canary: 1 } }),
    ...gate,
    promote: 'true',
  })
  expectStatus(expect, result, 'failed')
  for (const text of [result.log, result.summary]) expect(text).toContain('no stock for request 1')
})
