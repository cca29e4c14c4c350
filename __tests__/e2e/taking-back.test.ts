// Cases in which a wrong release was left running, or a harmed job stayed green.
import { readFileSync } from 'node:fs'
import { describe, expect } from 'vitest'
import { startAgent } from '../../harness/agent.ts'
import { block, HTTP_PORT, jobHcl } from '../../harness/jobs.ts'
import { runPost } from '../../harness/runner.ts'
import { until } from '../../harness/support.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'
import { CRASHING, isOld, releaseHcl, releaseOf, running, SLOW, scale } from '../support/running.ts'

const test = withNomad(() => startAgent({ acl: true }))
const IDENTITY = isOld ? {} : { task: block('identity', { name: 'billing', aud: ['billing'], ttl: '1h' }) }

const run = (t, inputs, options) => t.run({ 'nomad-token': t.api.token, ...inputs }, options)
const start = (t, inputs, options) => t.start({ 'nomad-token': t.api.token, ...inputs }, options)
const deploy = (t, name, options, inputs, id = t.id) =>
  run(t, { jobspec: releaseHcl(id, name, { ...IDENTITY, ...options }), ...inputs })
const filesOf = (t, name, jobs) => ({
  files: Object.fromEntries(
    Object.entries(jobs).map(([job, options]) => [
      `${job}.hcl`,
      releaseHcl(`${t.id}-${job}`, name, { ...IDENTITY, ...options }),
    ]),
  ),
})
async function scaleToTwo(t, id) {
  await scale(t, 2, id)
  await until('two allocations', async () => (await running(t, id)) === 'AA')
}
const runningOf = (t, ...jobs) => Promise.all(jobs.map((job) => running(t, `${t.id}-${job}`)))

describe.concurrent('a job with a workload identity', () => {
  test('is reverted once by two reverts, and its jobspec then changes nothing', async ({ t }) => {
    for (const name of 'AB') await deploy(t, name)
    for (const changed of ['true', 'false']) {
      const result = await run(t, { command: 'revert', job: t.id })
      expectStatus(expect, result, 'successful')
      expect([result.outputs.changed, await running(t)]).toEqual([changed, 'A'])
    }
    for (const command of ['plan', 'deploy']) {
      const result = await deploy(t, 'A', {}, { command })
      expect([result.outputs.changed, (await t.job()).Version], result.log).toEqual(['false', 2])
    }
    expect((await deploy(t, 'B', {}, { command: 'plan' })).outputs.changed).toBe('true')
  })

  test("has the canary of the step's revert promoted by post", async ({ t }) => {
    const canary = { count: 2, update: { canary: 1 } }
    await deploy(t, 'A', canary)
    const jobspec = releaseHcl(t.id, 'B', { ...IDENTITY, count: 2, ...SLOW })
    const step = start(t, { jobspec, rollback: 'true' })
    await until('the new version', async () => (await running(t)) === 'BB')
    step.process.kill('SIGINT')
    const post = await runPost(await step.result)
    expect([post.code, await running(t)], post.log).toEqual([0, 'AA'])
  })
})

describe.concurrent('wait with rollback', () => {
  test('leaves a job without deployments alone that was well, when another one fails', async ({ t }) => {
    for (const name of 'AB') await deploy(t, name, { update: { max_parallel: 0 } })
    const other = `${t.id}-other`
    await deploy(t, 'A', {}, {}, other)
    await deploy(t, 'B', CRASHING, { detach: 'true' }, other)
    expectStatus(expect, await run(t, { command: 'wait', job: `${t.id}\n${other}`, rollback: 'all' }), 'failed')
    expect([await running(t), (await t.job()).Version, await running(t, other)]).toEqual(['B', 1, 'A'])
  })

  test('takes back a detached version of a job without deployments that crashes', async ({ t }) => {
    const update = { max_parallel: 0 }
    await deploy(t, 'A', { update })
    await deploy(t, 'B', { update, ...CRASHING }, { detach: 'true' })
    expectStatus(expect, await run(t, { command: 'wait', job: t.id, rollback: 'true' }), 'failed')
    expect(await running(t)).toBe('A')
  })

  test('leaves a stable version alone that is not well today', async ({ t }) => {
    await deploy(t, 'A')
    await deploy(t, 'B', { script: `until test -e ${t.folder}/crash; do sleep 0.2; done; exit 1` })
    await t.api.register(jobHcl(`${t.id}-crash`, { type: 'batch', script: `touch ${t.folder}/crash` }))
    await until('the crash', async () => (await running(t)) === '')
    const result = await run(t, { command: 'wait', job: t.id, rollback: 'true' })
    expectStatus(expect, result, 'failed')
    expect([result.outputs.message, releaseOf(await t.job())]).toEqual([
      expect.stringContaining('was over before this step began'),
      'B',
    ])
  })
})

describe.concurrent('post, after a step with `rollback: all` was killed in its second stage', () => {
  const brief = { update: { min_healthy_time: '4s' } }

  async function killed(t, jobspec, jobs) {
    const inputs = { jobspec, rollback: 'all' }
    const before = Object.fromEntries(Object.keys(jobs).map((job) => [job, {}]))
    expectStatus(expect, await run(t, inputs, filesOf(t, 'A', before)), 'successful')
    const step = start(t, inputs, filesOf(t, 'B', jobs))
    await until('the second stage', async () => (await running(t, `${t.id}-web`)) === 'B')
    step.process.kill('SIGKILL')
    await until('web to be healthy', async () => (await t.api.get(`/v1/job/${t.id}-web`)).Stable)
    return step.result
  }

  test.for([
    ['a stage was never started', 'api.hcl\n---\nweb.hcl\n---\nworker.hcl', {}, 'A'],
    ['another job of that stage is not healthy', 'api.hcl\n---\nweb.hcl\nworker.hcl', SLOW, 'A'],
    ['every job has become healthy', 'api.hcl\n---\nweb.hcl\nworker.hcl', {}, 'B'],
  ])('leaves one release where %s', async ([, jobspec, worker, release], { t }) => {
    const post = await runPost(await killed(t, jobspec, { api: {}, web: brief, worker }))
    expect([post.code, await runningOf(t, 'api', 'web', 'worker')], post.log).toEqual([0, [release, release, release]])
  })

  test('leaves a release alone that a later step has finished', async ({ t }) => {
    const [jobspec, jobs] = ['api.hcl\n---\nweb.hcl\n---\nworker.hcl', { api: {}, web: brief, worker: {} }]
    const result = await killed(t, jobspec, jobs)
    expectStatus(expect, await run(t, { jobspec }, filesOf(t, 'B', jobs)), 'successful')
    const post = await runPost(result)
    expect([post.code, await runningOf(t, 'api', 'web', 'worker')], post.log).toEqual([0, ['B', 'B', 'B']])
  })
})

describe.concurrent('a rollback', () => {
  test.for(['the step', 'post'])('by %s overrides the policies that the deploy did', async (by, { t }) => {
    await deploy(t, 'A')
    // Sentinel is part of Nomad Enterprise, so the proxy stands in for a soft-mandatory policy.
    const proxy = await t.proxy((call) =>
      (call.isRegister || call.path.endsWith('/revert')) && !JSON.parse(call.body).PolicyOverride
        ? call.reply(500, '1 error occurred: * business-hours : Result: false')
        : call.forward(),
    )
    const jobspec = releaseHcl(t.id, 'B', { ...IDENTITY, ...(by === 'post' ? SLOW : CRASHING) })
    const step = start(t, { jobspec, rollback: 'true', 'policy-override': 'true', 'nomad-addr': proxy.address })
    if (by === 'post') {
      await until('the new version', async () => (await running(t)) === 'B')
      step.process.kill('SIGKILL')
    }
    const post = await runPost(await step.result)
    expect([post.code, await running(t)], post.log).toEqual([0, 'A'])
  })

  test('of a green job that is refused is in the message and the annotation', async ({ t }) => {
    const inputs = { jobspec: 'api.hcl\n---\nweb.hcl', rollback: 'all' }
    await run(t, inputs, filesOf(t, 'A', { api: {}, web: {} }))
    const proxy = await t.proxy((call) =>
      call.path.endsWith('-api/revert') ? call.reply(403, 'Permission denied') : call.forward(),
    )
    const result = await run(t, { ...inputs, 'nomad-addr': proxy.address }, filesOf(t, 'B', { api: {}, web: CRASHING }))
    expectStatus(expect, result, 'failed')
    for (const text of [result.outputs.message, result.errors[0]]) {
      expect(text).toMatch(new RegExp(`${t.id}-api was not rolled back.*submit-job`))
    }
    expect(await runningOf(t, 'api', 'web')).toEqual(['B', 'A'])
  })
})

describe.concurrent('a step is red', () => {
  test('before it writes a service whose port label does not exist', async ({ t }) => {
    await deploy(t, 'A', { group: HTTP_PORT })
    const group = HTTP_PORT + block('service', { name: t.id, port: 'htpp', provider: 'nomad' })
    for (const command of ['plan', 'deploy']) {
      const result = await deploy(t, 'A', { group }, { command })
      expectStatus(expect, result, 'failed')
      expect([result.outputs.message, (await t.job()).Version]).toEqual([expect.stringContaining('port "htpp"'), 0])
    }
  })

  test('where a system job of a later stage evicts a service', async ({ t }) => {
    const [{ NodeResources }] = await t.api.get('/v1/nodes?resources=true')
    const large = { group: HTTP_PORT, memory: Math.floor(NodeResources.Memory.MemoryMB * 0.6) }
    const jobs = { api: { ...large, job: 'priority = 10' }, agent: { ...large, type: 'system' } }
    const result = await run(t, { jobspec: 'api.hcl\n---\nagent.hcl', timeout: '25s' }, filesOf(t, 'A', jobs))
    expectStatus(expect, result, 'timed-out')
    expect([result.outputs['job-id'], result.outputs.addresses, await runningOf(t, 'api', 'agent')]).toEqual([
      `${t.id}-api`,
      '[]',
      ['', 'A'],
    ])
    expect(result.outputs.message).toContain('had been healthy earlier in this step')
  })
})

test.concurrent.for([
  ['replaces', 'superseded', 'X', (t, id) => deploy(t, 'X', {}, {}, id)],
  ['stops', 'failed', '', (t, id) => run(t, { command: 'stop', job: id })],
  ['scales', 'successful', 'AA', scaleToTwo],
])('where someone %s the job of an earlier stage, the step is %s', async ([, status, runs, interfere], { t }) => {
  const release = Promise.withResolvers()
  const reached = Promise.withResolvers()
  const proxy = await t.proxy(async (call) => {
    if (call.isRegister && (await running(t, `${t.id}-api`)) === 'A') {
      reached.resolve()
      await release.promise
    }
    return call.forward()
  })
  const inputs = { jobspec: 'api.hcl\n---\nweb.hcl', 'nomad-addr': proxy.address }
  const step = start(t, inputs, filesOf(t, 'A', { api: { group: HTTP_PORT }, web: {} }))
  await reached.promise
  await interfere(t, `${t.id}-api`)
  release.resolve()
  const result = await step.result
  expectStatus(expect, result, status)
  const [api] = JSON.parse(result.outputs.results)
  expect([api.addresses.length > 0, await runningOf(t, 'api', 'web')]).toEqual([status === 'successful', [runs, 'A']])
})

test.skipIf(isOld)("a workload identity's token deploys several jobs, although it may not plan", async ({ t }) => {
  const runner = `${t.id}-runner`
  const Rules = 'namespace "default" { capabilities = ["submit-job", "read-job", "parse-job", "read-logs"] }'
  await t.api.post(`/v1/acl/policy/${runner}`, { Name: runner, Rules, JobACL: { Namespace: 'default', JobID: runner } })
  const script = `echo $NOMAD_TOKEN > ${t.folder}/token; exec sleep 600`
  await run(t, { jobspec: jobHcl(runner, { script, task: 'identity { env = true }' }) })
  const inputs = { jobspec: '*.hcl', 'nomad-token': readFileSync(`${t.folder}/token`, 'utf8').trim() }

  const invalid = await run(t, inputs, filesOf(t, 'A', { api: {}, web: { task: 'kill_timeout = "10m"' } }))
  expect([invalid.outputs.message, await runningOf(t, 'api')]).toEqual([expect.stringContaining('KillTim'), ['']])
  const files = filesOf(t, 'A', { api: {}, web: {} })
  expectStatus(expect, await run(t, inputs, files), 'successful')
  expect(await runningOf(t, 'api', 'web')).toEqual(['A', 'A'])
  expect((await run(t, { ...inputs, command: 'plan' }, files)).outputs.message).toContain('Use an ACL token to plan')
})
