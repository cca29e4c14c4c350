import { readFileSync } from 'node:fs'
import { describe, expect } from 'vitest'
import { until } from '../../harness/support.ts'
import { isNomadBefore } from '../support/access.ts'
import { hcl, historyOf, openShop, parameterized, policyWith, RECORD, served, withApps } from '../support/apps.ts'

const test = withApps()

describe.concurrent('revert of an app', () => {
  test('changes only the job that differs, shows that first, and goes no further when repeated', async ({ t }) => {
    const shop = await openShop(t)
    await shop.deploy('a', { api: served('api', 'a'), worker: hcl('worker', 'a') })
    await shop.deploy('b', { api: served('api', 'b'), worker: hcl('worker', 'b') })
    await shop.deploy('c', { api: served('api', 'c'), worker: hcl('worker', 'b') })
    await shop.scale('worker', 2)
    const worker = await shop.job('worker')

    const dry = await shop.revert({ 'dry-run': 'true', 'show-values': 'true' })
    expect([dry.changed, dry.outputs.commit, dry.releases.length]).toEqual([['api'], 'c', 3])
    const changes = dry.results[0].diff.split('\n').filter((line) => /^ *[+-].*: .*=>|^ *[+-] /.test(line))
    expect(changes).toEqual([expect.stringContaining('Env[RELEASE]: "c" => "b"'), expect.stringContaining('args[1]')])
    expect(await shop.running('api')).toEqual(['c'])

    const first = await shop.revert()
    expect([first.changed, first.outputs.commit, first.warnings]).toEqual([['api'], 'b', []])
    const api = await shop.job('api')
    const second = await shop.revert()
    expect(second.changed).toEqual([])
    expect(historyOf(second)).toEqual(['b successful', 'c successful', 'b successful', 'a successful'])
    expect([await shop.running('api'), await shop.running('worker')]).toEqual([['b'], ['b', 'b']])
    expect([(await shop.job('api')).Version, (await shop.job('worker')).Version]).toEqual([api.Version, worker.Version])
    await shop.status()

    // The job that came from the record is the very job that the jobspec gives.
    const again = await shop.deploy('b', { api: served('api', 'b') }, { command: 'plan' })
    expect(again.changed, again.log).toEqual([])
  })

  test("returns to a commit by its prefix, without Nomad's versions, and lists the candidates", async ({ t }) => {
    const shop = await openShop(t)
    const [first, second] = ['4f2a1c9a', '4f2a1c9b'].map((start) => start.padEnd(40, '0'))
    const scaling = 'scaling {\nmin = 1\nmax = 9223372036854775807\n}'
    await shop.deploy(first, { api: hcl('api', 'a', { group: scaling }) })
    await shop.deploy(second, { api: hcl('api', 'b') })
    await shop.deploy('v3', { api: hcl('api', 'c', { script: 'exit 1' }) }, {}, 'failed')
    await shop.stopByHand('api', true)

    const refusal = async (commit) => (await shop.revert({ 'to-commit': commit }, 'failed')).outputs.message
    expect(await refusal('4f2a')).toMatch(new RegExp(`begins several commits.*${second}.*${first}`))
    expect(await refusal('beef')).toMatch(/no release in the record has that commit.*v3 \(failed\), 4f2a1c9b/)
    expect(await refusal('v3')).toContain('did not succeed')
    expect(await shop.job('api')).toBeNull()

    expect((await shop.revert({ 'to-commit': '4f2a1c9a' })).outputs.commit).toBe(first)
    expect(await shop.running('api')).toEqual(['a'])
    expect((await shop.job('api')).TaskGroups[0].Scaling.Max).toBe(2 ** 63)
  })

  test('runs no batch work, leaves secrets alone, and says both', async ({ t }) => {
    const shop = await openShop(t, policyWith('shop', ['read', 'write']))
    const deploy = (release, more = {}) => {
      const migrate = hcl('migrate', release, { type: 'batch', script: `echo $RELEASE >> ${t.folder}/runs` })
      const inputs = { jobspec: 'deploy/migrate.hcl\n---\ndeploy/api.hcl', secrets: `KEY=value-${release}` }
      return shop.deploy(release, { migrate, api: hcl('api', release) }, { ...inputs, 'secrets-path': 'shop', ...more })
    }
    await deploy('a')
    await deploy('b')
    const { notices } = await shop.revert()
    expect(notices).toEqual([expect.stringMatching(/\(migrate\) is neither undone nor run again, and secrets stay/)])
    expect(await shop.registered()).toEqual({ api: 'a', migrate: 'b' })
    expect((await shop.get('/v1/var/shop')).Items).toEqual({ KEY: 'value-b' })
    await shop.status()
    await deploy('b', { allow: 'reverted-commit' })
    expect(readFileSync(`${t.folder}/runs`, 'utf8')).toBe('a\nb\n')
  })

  test('starts what was pruned, goes back last stage first, and stops only what the app has added', async ({ t }) => {
    const shop = await openShop(t)
    const jobsOf = (release, ...ids) => Object.fromEntries(ids.map((id) => [id, hcl(id, release)]))
    const inputs = { jobspec: 'deploy/api.hcl\n---\ndeploy/*.hcl', 'prune-jobs': 'true' }
    await shop.byHand(hcl('adopted', 'b'))
    await shop.deploy('a', jobsOf('a', 'api', 'web', 'old'), inputs)
    await shop.deploy('b', jobsOf('b', 'api', 'web', 'new', 'adopted'), inputs)

    const { warnings, results } = await shop.revert()
    expect(warnings).toEqual([expect.stringMatching(/"adopted" is not in release a, and is kept: it ran before/)])
    expect(await shop.registered()).toEqual({ api: 'a', web: 'a', old: 'a', new: 'stopped', adopted: 'b' })
    const inTime = results.toSorted((a, b) => a['job-modify-index'] - b['job-modify-index'])
    expect(inTime.map((each) => each['job-id'])).toEqual(['old', 'web', 'api', 'new'])
    expect((await shop.status()).results).toHaveLength(4)
  })

  test('is finished by a second run that promotes its canaries', async ({ t }) => {
    const shop = await openShop(t)
    const api = (release) => hcl('api', release, { update: { canary: 1 } })
    await shop.deploy('a', { api: api('a') })
    await shop.deploy('b', { api: api('b') }, { promote: 'true' })
    const held = await shop.revert({ promote: 'false' }, 'awaiting-promotion')
    expect(held.warnings).toEqual([expect.stringContaining('not finished')])
    expect(historyOf(await shop.revert())).toEqual(['a successful', 'b successful', 'a successful'])
    expect(await shop.running('api')).toEqual(['a'])
  })

  test('goes back from `web` with manual canaries to `api`, and promotes them', async ({ t }) => {
    const shop = await openShop(t)
    const jobsOf = (release) => ({ api: hcl('api', release), web: hcl('web', release, { update: { canary: 1 } }) })
    const inputs = { jobspec: 'deploy/api.hcl\n---\ndeploy/web.hcl', promote: 'true' }
    for (const release of ['a', 'b']) await shop.deploy(release, jobsOf(release), inputs)
    const backwards = { jobspec: 'deploy/web.hcl\n---\ndeploy/api.hcl', command: 'plan' }
    const planned = await shop.deploy('c', jobsOf('c'), backwards, 'failed')
    expect([planned.outputs.message, planned.changed]).toEqual([
      expect.stringContaining('has canaries'),
      ['web', 'api'],
    ])
    await shop.revert()
    expect([await shop.running('api'), await shop.running('web')]).toEqual([['a'], ['a']])
  })

  test('restores a count that a release changed, unless `preserve-counts` keeps it', async ({ t }) => {
    const shop = await openShop(t)
    await shop.deploy('a', { api: hcl('api', 'a') })
    await shop.deploy('b', { api: hcl('api', 'a', { count: 2, update: { max_parallel: 1 } }) })
    expect((await shop.revert({ 'preserve-counts': 'true', 'dry-run': 'true' })).changed).toEqual([])
    await shop.revert()
    expect(await shop.running('api')).toEqual(['a'])
  })

  test('takes back a whole commit that several steps have deployed, and nothing after a rollback', async ({ t }) => {
    const shop = await openShop(t)
    const jobsOf = (release) => ({ api: parameterized('api', release), web: parameterized('web', release) })
    const deploy = (release, file) =>
      shop.deploy(release, jobsOf(release), { jobspec: `deploy/${file}.hcl` }, 'scheduled')
    await deploy('a', '*')
    const partial = await deploy('b', 'api')
    expect([partial.releases[0].jobs, partial.removed, partial.warnings]).toEqual([['api', 'web'], [], []])
    expect(historyOf(await deploy('b', 'web'))).toEqual(['b successful', 'a successful'])
    await shop.revert({}, 'scheduled')
    expect(await shop.registered()).toEqual({ api: 'a', web: 'a' })

    await deploy('c', 'api')
    const broken = { ...jobsOf('d'), bad: hcl('bad', 'd', { script: 'exit 1' }) }
    await shop.deploy('d', broken, { rollback: 'all' }, 'failed')
    expect((await shop.revert({}, 'scheduled')).changed).toEqual([])
    expect(await shop.registered()).toEqual({ api: 'c', web: 'a', bad: 'stopped' })
  })

  test('brings back every kind of job exactly as its jobspec gives it', async ({ t }) => {
    const shop = await openShop(t)
    const placement = `spread { attribute = "\${node.datacenter}" }
      affinity {\nattribute = "\${meta.rack}"\nvalue = "r1"\n}`
    const mesh = `network { mode = "bridge" }
      service {\nname = "mesh"\nport = "8080"\nconnect {\nsidecar_service {}\n}\n}`
    const template =
      'template {\ndata = "x"\ndestination = "local/x"\nchange_mode = "signal"\nchange_signal = "SIGHUP"\n}'
    const kinds = {
      defaults: { nomadDefaults: true, count: 0, job: placement, task: template },
      unrolled: { update: { max_parallel: 0 }, count: 0 },
      inherited: { update: null, count: 0, job: `${placement}\nupdate {\nmax_parallel = 2\nstagger = "5s"\n}` },
      mesh: { count: 0, job: placement, group: mesh },
      system: { type: 'system', nomadDefaults: true },
      nightly: { type: 'batch', nomadDefaults: true, job: 'periodic { cron = "0 0 1 1 *" }' },
    }
    const jobsOf = (release) =>
      Object.fromEntries(Object.entries(kinds).map(([id, options]) => [id, hcl(id, release, options)]))
    const detach = { detach: 'true' }
    await shop.deploy('a', jobsOf('a'))
    await shop.deploy('b', jobsOf('b'), detach, 'submitted')
    const back = { ...detach, 'to-commit': 'a' }
    expect((await shop.revert(back, 'submitted')).changed).toHaveLength(6)
    expect((await shop.revert(back, 'submitted')).changed).toEqual([])
    const { changed, log } = await shop.deploy('a', jobsOf('a'), { command: 'plan' })
    expect(changed, log).toEqual([])
  })

  test('refuses to guess', async ({ t }) => {
    const shop = await openShop(t)
    const refusal = async (inputs) => (await shop.revert(inputs, 'failed')).outputs.message
    expect(await refusal({})).toContain('There is no app "shop"')
    await shop.deploy('a', { api: parameterized('api', 'a'), web: parameterized('web', 'a') }, {}, 'scheduled')
    expect(await refusal({})).toContain('No release before the last one')
    expect(await refusal({ job: 'api' })).toContain('takes back the whole app')
  })
})

describe.concurrent('batch work of an app', () => {
  const migration = (t, release, exit = 0) =>
    hcl('migrate', release, { type: 'batch', script: `echo $RELEASE >> ${t.folder}/runs; exit ${exit}` })
  const runs = (t) => readFileSync(`${t.folder}/runs`, 'utf8').trim().split('\n')

  test('is not run again under another token or once Nomad has forgotten it, but for `redeploy`', async ({ t }) => {
    const shop = await openShop(t)
    const jobs = { migrate: migration(t, 'a') }
    await shop.deploy('a', jobs)
    await shop.deploy('b', jobs, { 'nomad-token': t.api.token })
    await shop.stopByHand('migrate', true)
    await until('the purge', async () => (await shop.job('migrate')) === null)

    expect((await shop.deploy('c', jobs, { command: 'plan' })).changed).toEqual([])
    const { outputs, results } = await shop.deploy('c', jobs)
    expect(outputs).toMatchObject({ changed: 'false', 'exit-code': '0', commit: 'c' })
    expect(results[0].message).toContain('done in release a')
    expect((await shop.status()).results).toMatchObject([{ drift: false }])
    await shop.step({ command: 'wait' })
    expect([runs(t), await shop.job('migrate')]).toEqual([['a'], null])

    await shop.deploy('c', jobs, { redeploy: 'true' })
    await shop.deploy('d', jobs)
    await shop.deploy('e', { migrate: migration(t, 'e') })
    expect(runs(t)).toEqual(['a', 'a', 'e'])
  })

  test('is run again after it has failed, and not after a later stage has', async ({ t }) => {
    const shop = await openShop(t)
    const inputs = { jobspec: 'deploy/migrate.hcl\n---\ndeploy/api.hcl', rollback: 'all' }
    const api = hcl('api', 'a', { script: 'exit 1' })
    for (const migrate of [migration(t, 'a', 3), migration(t, 'a', 3), migration(t, 'b'), migration(t, 'b')]) {
      await shop.deploy('a', { migrate, api }, inputs, 'failed')
      await shop.stopByHand('migrate', true)
    }
    expect(runs(t)).toEqual(['a', 'a', 'b'])
  })
})

// The jobs in the sample of format 2 have a named identity, which needs Nomad 1.7.
test.for(isNomadBefore('1.7.0') ? [1] : [1, 2])(
  'a record of format %i, as it was first written, opens, and its jobs and its finished work count',
  async (format, { t }) => {
    const shop = await openShop(t, undefined, 'sample')
    for (const { ID } of await shop.get('/v1/jobs')) await shop.stopByHand(ID, true)
    const fixture = (name) => readFileSync(new URL(`../fixtures/apps/${name}`, import.meta.url), 'utf8')
    for (const [path, Items] of Object.entries(JSON.parse(fixture(`format-${format}.json`)))) {
      await shop.post(`/v1/var/${path}`, { Items })
    }
    const stored = await shop.get(`/v1/var/${RECORD}`)
    const { releases, results } = await shop.status('failed')
    await shop.revert({ 'dry-run': 'true' })
    expect(await shop.get(`/v1/var/${RECORD}`)).toEqual(stored)
    expect(historyOf({ releases })).toEqual([
      '1.0.0 successful',
      '1.2.0 failed',
      '1.1.0 successful',
      '1.0.0 successful',
    ])
    const runUrl = 'https://github.com/acme/shop/actions/runs/2'
    expect(releases[2]).toMatchObject({ actor: 'octocat', runUrl, jobs: ['migrate', 'api'] })
    expect(results.map(({ message }) => message).sort()).toEqual([
      'The job is missing, although release 1.0.0 registered it.',
      'The work was done in release 1.1.0.',
    ])

    await shop.revert()
    expect(await shop.running('api')).toEqual(['1.0.0'])
    await shop.revert({ 'to-commit': '1.1.0' })
    await shop.step({ jobspec: fixture('migrate.nomad.hcl') })
    await shop.status()
    expect(await shop.registered()).toEqual({ api: '1.1.0' })
  },
)
