import { text } from 'node:stream/consumers'
import { describe, expect } from 'vitest'
import { checkedService, failingServer, jobHcl } from '../../harness/jobs.ts'
import { CLI, writeFiles } from '../../harness/runner.ts'
import { until } from '../../harness/support.ts'
import { filesOf, hcl, historyOf, openShop, parameterized, READ_ONLY, served, withApps } from '../support/apps.ts'
import { expectStatus } from '../support/nomad.ts'
import { run } from '../support/workspace.ts'

const test = withApps()
const SHA = '4f2a1c9'.padEnd(40, '0')
const GITHUB = { GITHUB_SHA: SHA, GITHUB_ACTOR: 'octocat', GITHUB_REPOSITORY: 'acme/shop', GITHUB_RUN_ID: '812' }
const RUN_URL = 'https://github.com/acme/shop/actions/runs/812'

describe.concurrent('status', () => {
  test('tells the release, who shipped it and each job, to a token that can only read', async ({ t }) => {
    const shop = await openShop(t)
    const files = filesOf({ api: served('api', 'a'), report: parameterized('report', 'a') })
    const deployed = await shop.step({ jobspec: 'deploy/*.hcl' }, 'successful', { files, env: GITHUB })
    const release = { commit: SHA, actor: 'octocat', runUrl: RUN_URL, status: 'successful', jobs: ['api', 'report'] }
    expect(deployed.releases).toEqual([{ ...release, time: expect.stringMatching(/^\d{4}-.*Z$/) }])
    expect(deployed.outputs.commit).toBe(SHA)
    expect(deployed.warnings).toEqual([])

    const proxy = await t.proxy()
    const token = await shop.tokenFor(READ_ONLY)
    const result = await shop.status('successful', { 'nomad-token': token, 'nomad-addr': proxy.address })
    expect(result.releases).toEqual(deployed.releases)
    expect(result.results).toMatchObject([
      { 'job-id': 'api', status: 'successful', drift: false, allocations: [{ healthy: true }] },
      { 'job-id': 'report', status: 'scheduled', drift: false },
    ])
    expect(result.summary).toMatch(
      /^## ✅ App `shop` runs release `4f2a1c9`.*`api`.*\| \[`4f2a1c9`\]\(https.*`octocat`/s,
    )
    expect(proxy.calls.filter(({ method, query }) => method !== 'GET' || query.has('index'))).toEqual([])

    const env = { NOMAD_ADDR: t.api.address, NOMAD_TOKEN: token, NOMAD_NAMESPACE: t.id }
    const { code, stdout } = await run(process.execPath, [CLI, 'status', '--app', 'shop'], { env })
    expect(code, stdout).toBe(0)
    expect(stdout).toContain('App "shop" runs release 4f2a1c9, by octocat')
    expect(stdout).toMatch(/\| api +successful +0 +no /)
    expect(stdout).toMatch(/\| \* +4f2a1c9 +successful .* UTC +octocat +https:/)

    const library = await import(new URL('../../dist/library.js', import.meta.url).href)
    expect(await library.status({ app: 'shop', env })).toMatchObject({
      commit: SHA,
      releases: [release],
      removedJobs: [],
    })
  })

  test('is red for a check that fails, with and without an app', async ({ t }) => {
    const shop = await openShop(t)
    const api = served('api', 'a', { group: checkedService('api'), script: failingServer(`${t.folder}/down`) })
    await shop.deploy('a', { api })
    const alone = { app: '', job: 'api' }
    expect(await shop.status('successful', alone)).toMatchObject({ releases: [], outputs: { commit: '' } })

    writeFiles(t.folder, { down: '' })
    const [{ ID }] = await shop.get('/v1/job/api/allocations')
    const checks = async () => Object.values(await shop.get(`/v1/client/allocation/${ID}/checks`))
    await until('the check to fail', async () => (await checks()).some(({ Status }) => Status === 'failure'))
    for (const inputs of [{}, alone]) expect((await shop.status('failed', inputs)).outputs.message).toContain('503')
    expect((await shop.status('failed', { app: '', job: 'gone' })).outputs.message).toContain('no job "gone"')
  })

  test('looks again where the whole seconds of the Date header hide that a task has stayed up', async ({ t }) => {
    const update = { max_parallel: 0, min_healthy_time: '40s' }
    await t.run({ jobspec: jobHcl(t.id, { update, unchecked: true }), detach: 'true' })
    await t.until('the task to run', '/allocations', ([alloc]) => alloc?.ClientStatus === 'running')
    const [{ TaskStates }] = await t.job('/allocations')
    const statusAfter = async (seconds) => {
      const date = new Date(Date.parse(Object.values(TaskStates)[0].StartedAt) + seconds * 1000).toUTCString()
      const proxy = await t.proxy(async (call) => {
        const reply = await call.send({ 'accept-encoding': 'identity' })
        call.reply(reply.statusCode, await text(reply), { ...reply.headers, date })
      })
      return t.run({ command: 'status', job: t.id, 'nomad-addr': proxy.address })
    }
    expect((await statusAfter(0)).outputs).toMatchObject({
      status: 'failed',
      message: expect.stringContaining('stays up for 40s'),
    })
    expectStatus(expect, await statusAfter(40), 'successful')
  })

  test('shows a change by hand as a diff, and a plan and a deploy warn of overwriting it', async ({ t }) => {
    const shop = await openShop(t)
    const jobs = { api: hcl('api', 'a'), worker: hcl('worker', 'a') }
    await shop.deploy('a', jobs)
    await shop.byHand(hcl('api', 'hotfix', { memory: 32 }))

    const drifted = await shop.status('failed')
    expect(drifted.results.map(({ drift }) => drift)).toEqual([true, false])
    expect(drifted.outputs.message).toMatch(
      /^App "shop" runs release a\. Job "api" was changed by hand at .* UTC, after/,
    )
    expect(drifted.outputs.diff).toMatch(/Task: "main".*RELEASE: \(hidden\).*MemoryMB: "16" => "32"/s)
    expect(drifted.outputs.diff).not.toContain('Constraint')
    expect(drifted.summary).toContain('MemoryMB')
    expect(drifted.log + drifted.summary).not.toContain('hotfix')
    expect((await shop.status('failed', { 'show-values': 'true' })).outputs.diff).toContain('"a" => "hotfix"')

    const adopted = await shop.deploy('b', { ...jobs, api: hcl('api', 'hotfix', { memory: 32 }) }, { command: 'plan' })
    expect(adopted.warnings).toEqual([])
    const planned = await shop.deploy('b', jobs, { command: 'plan' })
    const deployed = await shop.deploy('b', jobs)
    for (const { warnings } of [planned, deployed]) {
      expect(warnings).toEqual([expect.stringMatching(/api: The job was changed by hand since release a.*overwrites/)])
    }
    expect([planned.results[0].drift, deployed.results[0].drift]).toEqual([true, false])
    expect(await shop.running('api')).toEqual(['a'])
    await shop.status()
  })

  test('is red for a job that was stopped or purged', async ({ t }) => {
    const shop = await openShop(t)
    await shop.deploy('a', { api: parameterized('api', 'a') }, {}, 'scheduled')
    await shop.stopByHand('api')
    expect((await shop.status('failed')).results).toMatchObject([
      { drift: true, message: expect.stringContaining('Job "api" was stopped by hand') },
    ])
    await shop.stopByHand('api', true)
    expect((await shop.status('failed')).outputs.message).toContain('The job is missing')
  })

  test("sees no drift in a scaling, a redeploy or Nomad's own revert", async ({ t }) => {
    const shop = await openShop(t)
    const api = hcl('api', 'a', { group: 'scaling {\nmin = 1\nmax = 5\n}' })
    await shop.deploy('a', { api })
    await shop.step({ app: '', jobspec: api, redeploy: 'true' })
    await shop.post('/v1/job/api/revert', { JobID: 'api', JobVersion: 0 })
    await shop.step({ app: '', command: 'wait', job: 'api' })
    await shop.scale('api', 2)
    await shop.step({ app: '', command: 'wait', job: 'api' })
    expect((await shop.status()).results).toMatchObject([{ drift: false, 'job-version': 3 }])
    expect((await shop.deploy('b', { api }, { 'preserve-counts': 'true' })).warnings).toEqual([])
  })

  test('names the earlier release after a rollback or `auto_revert`, and the failed one while it stays', async ({
    t,
  }) => {
    const shop = await openShop(t)
    const jobsOf = (release, api = {}) => ({ api: hcl('api', release, api), worker: hcl('worker', release) })
    const crash = { script: 'exit 1' }
    await shop.deploy('a', jobsOf('a'))
    const undone = await shop.deploy('b', jobsOf('b', crash), { rollback: 'all' }, 'failed')
    expect([undone.outputs.commit, historyOf(undone)]).toEqual(['a', ['b failed', 'a successful']])
    expect((await shop.status()).outputs.commit).toBe('a')

    const autoRevert = { api: hcl('api', 'c', { ...crash, update: { auto_revert: true } }) }
    expect((await shop.deploy('c', autoRevert, { jobspec: autoRevert.api }, 'failed')).outputs.commit).toBe('a')

    expect((await shop.deploy('d', jobsOf('d', crash), {}, 'failed')).outputs.commit).toBe('d')
    const { results, outputs } = await shop.status('failed')
    expect([outputs.commit, ...results.map(({ drift }) => drift)]).toEqual(['d', false, false])
  })

  test('says where an app of that name is', async ({ t }) => {
    const shop = await openShop(t)
    const jobspec = parameterized('api', 'a', { job: `parameterized {}\nnamespace = "${t.id}"` })
    await shop.step({ jobspec, namespace: '' }, 'scheduled')
    expect((await shop.status('scheduled')).releases).toMatchObject([{ commit: null }])
    const { outputs } = await shop.status('failed', { namespace: '', 'nomad-token': t.api.token })
    expect(outputs.message).toMatch(new RegExp(`no app "shop" in namespace "default", but there is one in .*"${t.id}"`))
  })
})

describe.concurrent('a release that its step did not see through', () => {
  test('is settled by `promote`, which then prunes', async ({ t }) => {
    const shop = await openShop(t)
    const api = (release) => hcl('api', release, { update: { canary: 1 } })
    await shop.deploy('a', { api: api('a'), old: hcl('old', 'a') })
    const held = await shop.deploy('b', { api: api('b') }, { 'prune-jobs': 'true' }, 'awaiting-promotion')
    expect([historyOf(held)[0], held.removed]).toEqual(['b awaiting-promotion', ['old']])
    expect(await shop.registered()).toEqual({ api: 'b', old: 'a' })

    const promoted = await shop.step({ command: 'promote', 'prune-jobs': 'true' })
    expect(historyOf(promoted)).toEqual(['b successful', 'a successful'])
    expect(await shop.registered()).toEqual({ api: 'b', old: 'stopped' })
    expect((await shop.status()).releases).toEqual(promoted.releases)
  })

  test('is settled by `wait`, for better or worse, and not by a wait that times out', async ({ t }) => {
    const shop = await openShop(t)
    const detach = { detach: 'true' }
    await shop.deploy('a', { api: hcl('api', 'a') }, detach, 'submitted')
    expect(historyOf(await shop.step({ command: 'wait' }))).toEqual(['a successful'])

    await shop.deploy('b', { api: hcl('api', 'b', { script: 'exit 1' }) }, detach, 'submitted')
    const failed = await shop.step({ command: 'wait', rollback: 'true' }, 'failed')
    expect([failed.outputs.commit, historyOf(failed)]).toEqual(['a', ['b failed', 'a successful']])
    await shop.status()

    await shop.deploy('c', { api: hcl('api', 'c', { memory: 10_000_000 }) }, detach, 'submitted')
    expect(historyOf(await shop.step({ command: 'wait', timeout: '20s' }, 'timed-out'))[0]).toBe('c submitted')
  })

  test('is red in `status` once Nomad has reverted it, which is no drift', async ({ t }) => {
    const shop = await openShop(t)
    await shop.deploy('a', { api: hcl('api', 'a') })
    const api = hcl('api', 'b', { script: 'exit 1', update: { auto_revert: true } })
    await shop.deploy('b', { api }, { detach: 'true' }, 'submitted')
    await until('the revert', async () => (await shop.job('api')).Version === 2)
    const { results } = await shop.status('failed')
    expect(results).toMatchObject([{ drift: false, message: expect.stringContaining('Release b was taken back') }])
  })
})
