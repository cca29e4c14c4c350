import { readFileSync } from 'node:fs'
import { describe, expect } from 'vitest'
import { hcl, historyOf, openShop, policyWith, withApps } from '../support/apps.ts'

const test = withApps()

const reading = (path) => `template {
  data = "{{ with nomadVar \\"${path}\\" }}KEY={{ .KEY.Value | toJSON }}{{ end }}"
  destination = "secrets/env"
  env = true
  change_mode = "noop"
}`
const idsOf = async (shop, id) =>
  (await shop.get(`/v1/job/${id}/allocations`))
    .filter(({ DesiredStatus }) => DesiredStatus === 'run')
    .map(({ ID }) => ID)

describe.concurrent('a deploy without a jobspec', () => {
  test('restarts the services of the release that runs, through canaries and gates, and no batch work', async ({
    t,
  }) => {
    const shop = await openShop(t)
    const jobsOf = (release) => ({
      migrate: hcl('migrate', release, { type: 'batch' }),
      api: hcl('api', release, { update: { canary: 1 } }),
    })
    for (const release of ['a', 'b']) await shop.deploy(release, jobsOf(release), { promote: 'true' })
    await shop.revert()
    const [before, migration] = [await idsOf(shop, 'api'), await shop.job('migrate')]
    const restart = { redeploy: 'true', promote: 'true' }

    await shop.step({ ...restart, verify: 'exit 1' }, 'failed')
    await shop.revert()
    expect(await idsOf(shop, 'api')).toEqual(before)

    const { outputs, changed } = await shop.step({ ...restart, verify: 'true', commit: 'head-of-the-branch' })
    expect([outputs.commit, changed, await shop.running('api')]).toEqual(['a', ['api'], ['a']])
    expect(await idsOf(shop, 'api')).not.toEqual(before)
    expect((await shop.job('migrate')).Version).toBe(migration.Version)
    expect((await shop.get(`/v1/job/api/submission?version=${outputs['job-version']}`)).Source).toContain('RELEASE')
    expect((await shop.status()).outputs.commit).toBe('a')
    expect((await shop.revert({}, 'failed')).outputs.message).toContain('nothing to return to')
    expect((await shop.deploy('c', { api: jobsOf('a').api }, { command: 'plan' })).changed).toEqual([])
  })

  test('rotates each secret where the app has put it, and restarts only its readers', async ({ t }) => {
    const shop = await openShop(t, policyWith('nomad/jobs/*', ['read', 'write']))
    const api = hcl('api', 'a', {
      task: reading('nomad/jobs/api'),
      script: `echo $KEY > ${t.folder}/key; exec sleep 600`,
    })
    await shop.deploy('a', { api }, { secrets: 'KEY=first-value' })
    await shop.step({ commit: 'a', jobspec: hcl('worker', 'a'), secrets: 'OTHER=other-value' })
    const worker = await idsOf(shop, 'worker')

    const rotated = await shop.step({ secrets: 'KEY=second-value', redeploy: 'secrets' })
    expect([rotated.changed, historyOf(rotated)]).toEqual([['api'], ['a successful', 'a successful']])
    expect([readFileSync(`${t.folder}/key`, 'utf8'), await idsOf(shop, 'worker')]).toEqual(['second-value\n', worker])
    expect((await shop.get('/v1/var/nomad/jobs/worker')).Items).toEqual({ OTHER: 'other-value' })
    expect((await shop.step({ secrets: 'NEW=third-value' }, 'failed')).outputs.message).toContain('`secrets-path`')
    expect((await shop.revert({}, 'failed')).outputs.message).toContain('the value of KEY')
  })

  test('takes `job` without an app, and refuses `vars` and canaries that nobody has approved', async ({ t }) => {
    const shop = await openShop(t)
    const api = (release) => ({ app: '', jobspec: hcl('api', release, { update: { canary: 1 } }) })
    const restart = { app: '', job: 'api', redeploy: 'true', promote: 'true' }
    await shop.step(api('a'))
    const before = await idsOf(shop, 'api')
    await shop.step(restart)
    expect(await idsOf(shop, 'api')).not.toEqual(before)
    expect((await shop.step({ ...restart, vars: 'image=x' }, 'failed')).outputs.message).toContain(
      '`vars` cannot change it',
    )

    await shop.step(api('b'), 'awaiting-promotion')
    expect((await shop.step(restart, 'failed')).outputs.message).toContain('has not rolled out')
    expect((await shop.running('api')).sort()).toEqual(['a', 'b'])
  })
})
