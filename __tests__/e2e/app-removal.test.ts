import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { rmSync } from 'node:fs'
import { describe, expect } from 'vitest'
import { writeFiles } from '../../harness/runner.ts'
import { scratchFolder } from '../../harness/support.ts'
import { hcl, openShop, parameterized, policyWith, RECORD, withApps } from '../support/apps.ts'

const test = withApps()
const PRUNE = { 'prune-jobs': 'true' }
const jobsOf = (release, ...ids) => Object.fromEntries(ids.map((id) => [id, parameterized(id, release)]))

/** A Git repository with a folder for each of the services `api` and `cart`. */
function repository() {
  const workspace = writeFiles(scratchFolder(), {
    'api/job.hcl': parameterized('api', 'a'),
    'cart/job.hcl': parameterized('cart', 'a'),
  })
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com']
  const git = (...args) => execFileSync('git', [...identity, ...args], { cwd: workspace, stdio: 'pipe' })
  git('init', '-q')
  git('add', '.')
  git('commit', '-qm', 'Add the services')
  return { workspace, git }
}

describe.concurrent('a job that has left', () => {
  test('is named, and stopped only with `prune-jobs` after a green release, and never purged', async ({ t }) => {
    const shop = await openShop(t)
    await shop.deploy('a', { api: hcl('api', 'a'), old: hcl('old', 'a') })
    const api = { api: hcl('api', 'a') }
    for (const command of ['plan', 'deploy']) {
      const { removed, warnings } = await shop.deploy('b', api, { command })
      expect(removed).toEqual(['old'])
      expect(warnings).toEqual([expect.stringMatching(/"old" has left the app: deploy\/old.hcl is gone.*`prune-jobs`/)])
    }
    expect((await shop.status()).removed).toEqual(['old'])
    const red = await shop.deploy('c', { api: hcl('api', 'c', { script: 'exit 1' }) }, PRUNE, 'failed')
    expect([red.removed, await shop.running('old')]).toEqual([['old'], ['a']])

    const planned = await shop.deploy('d', api, { ...PRUNE, command: 'plan' })
    expect(planned.changed).toEqual(['api', 'old'])
    expect(planned.summary).toMatch(/^Nothing was changed; .* `old` would be stopped; `api` would change\./)
    expect(planned.results[1].message).toBe(
      'The job would be stopped, since it has left the app: deploy/old.hcl is gone.',
    )

    const pruned = await shop.deploy('d', api, PRUNE)
    expect([pruned.removed, pruned.changed, pruned.releases[0].jobs]).toEqual([['old'], ['api'], ['api']])
    expect([await shop.registered(), await shop.running('old')]).toEqual([{ api: 'a', old: 'stopped' }, []])
    expect(await shop.deploy('e', api, PRUNE)).toMatchObject({ removed: [], warnings: [] })
  })

  test('because its file gives another ID is stopped, unless someone has changed it', async ({ t }) => {
    const shop = await openShop(t)
    await shop.deploy('a', jobsOf('a', 'api', 'web'), {}, 'scheduled')
    await shop.byHand(parameterized('web', 'mine'))
    const renamed = { api: parameterized('api2', 'b'), web: parameterized('web2', 'b') }
    const { removed, warnings } = await shop.deploy('b', renamed, PRUNE, 'scheduled')
    expect([removed, warnings]).toEqual([
      ['api', 'web'],
      [expect.stringMatching(/"web".*is kept.*someone has changed/)],
    ])
    expect(await shop.registered()).toEqual({ api: 'stopped', api2: 'b', web: 'mine', web2: 'b' })
  })

  test('is told from one that a sparse, missing or other checkout merely lacks', async ({ t }) => {
    const shop = await openShop(t)
    const { workspace, git } = repository()
    const deploy = (inputs, options = {}) =>
      shop.step({ ...PRUNE, commit: randomUUID(), ...inputs }, 'scheduled', { workspace, ...options })
    const expectKept = async (why, inputs, options = {}) => {
      const { removed, warnings } = await deploy(inputs, options)
      expect([removed, warnings]).toEqual([[], [expect.stringMatching(new RegExp(`"cart".* is kept: .*${why}`))]])
    }
    const api = { jobspec: 'api/job.hcl' }
    await deploy({ jobspec: 'cart/job.hcl' })
    expect((await deploy(api)).warnings).toEqual([])

    git('sparse-checkout', 'set', 'api')
    await expectKept('sparse', { jobspec: '*/job.hcl' })
    git('sparse-checkout', 'disable')
    // A full `actions/checkout` leaves config.worktree behind without its extension, and a sparse one writes to config.
    git('config', '--unset-all', 'extensions.worktreeConfig')
    git('config', 'core.sparseCheckout', 'true')
    writeFiles(workspace, { '.git/info/sparse-checkout': 'api\n' })
    git('read-tree', '-mu', 'HEAD')
    await expectKept('sparse', { jobspec: '*/job.hcl' })
    git('sparse-checkout', 'disable')
    git('rm', '-rq', 'cart')
    await expectKept('working-directory', { jobspec: 'job.hcl', 'working-directory': 'api' })
    await expectKept('no files of a checkout', { jobspec: parameterized('api', 'a') })
    await expectKept('another repository', api, { env: { GITHUB_REPOSITORY: 'acme/other' } })
    const files = { 'api/job.hcl': parameterized('api', 'a') }
    await expectKept('Git checkout that this step lacks', api, { workspace: undefined, files })
    expect((await shop.registered()).cart).toBe('a')

    expect((await deploy(api)).removed).toEqual(['cart'])
    expect((await shop.registered()).cart).toBe('stopped')
  })

  test('is told from one whose jobspec was text, or was rendered by another step', async ({ t }) => {
    const shop = await openShop(t)
    const { workspace } = repository()
    const deploy = (jobspec, files = {}) => shop.step({ ...PRUNE, jobspec }, 'scheduled', { workspace, files })
    await deploy(parameterized('text', 'a'))
    await deploy('api/rendered.hcl', { 'api/rendered.hcl': parameterized('rendered', 'a') })
    rmSync(`${workspace}/api/rendered.hcl`)
    expect((await deploy('api/job.hcl')).warnings).toEqual([
      expect.stringMatching(/"text".*given as text/),
      expect.stringMatching(/"rendered".*not known to Git/),
    ])
    expect(await shop.registered()).toEqual({ api: 'a', text: 'a', rendered: 'a' })
  })
})

describe.concurrent('stop of an app', () => {
  test('stops the last stage first, and keeps the record, from which the app can come back', async ({ t }) => {
    const shop = await openShop(t)
    const jobs = { db: hcl('db', 'a'), api: hcl('api', 'a', { task: 'shutdown_delay = "1s"' }) }
    await shop.deploy('a', jobs, { jobspec: 'deploy/db.hcl\n---\ndeploy/api.hcl' })
    const upAtStop = []
    const proxy = await t.proxy(async (call) => {
      if (call.method === 'DELETE' && call.path.startsWith('/v1/job/')) {
        const up = (await shop.get('/v1/allocations')).filter(({ ClientStatus }) => ClientStatus === 'running')
        upAtStop.push([call.path, up.map(({ JobID }) => JobID).sort()])
      }
      await call.forward()
    })
    const stopped = await shop.step({ command: 'stop', 'nomad-addr': proxy.address })
    expect(upAtStop).toEqual([
      ['/v1/job/api', ['api', 'db']],
      ['/v1/job/db', ['db']],
    ])
    expect([stopped.outputs.commit, stopped.releases.length]).toEqual(['', 1])
    await shop.revert({ 'to-commit': 'a' })
    expect([await shop.running('db'), await shop.running('api')]).toEqual([['a'], ['a']])
  })

  test('with `purge` removes its jobs, the items that it wrote and its record, and nothing else', async ({ t }) => {
    const rights = ['read', 'write', 'destroy']
    const shop = await openShop(t, policyWith('nomad-deploy/apps/*', rights, policyWith('shop/*', rights)))
    await shop.post('/v1/var/shop/shared', { Items: { THEIRS: 'first', FOUND: 'second' } })
    const shared = { secrets: 'OWN=third\nFOUND=second\nBOTH=fourth', 'secrets-path': 'shop/shared' }
    await shop.deploy('a', jobsOf('a', 'api', 'old'), shared, 'scheduled')
    await shop.deploy(
      'b',
      jobsOf('b', 'api', 'web'),
      { ...PRUNE, secrets: 'A=fifth', 'secrets-path': 'shop/own' },
      'scheduled',
    )
    await shop.deploy('c', jobsOf('b', 'api', 'web'), {}, 'scheduled')
    await shop.deploy('a', jobsOf('a', 'other'), { ...shared, app: 'shop-2', secrets: 'BOTH=fourth' }, 'scheduled')
    const neighbour = await shop.variables(`${RECORD}-2`)
    const purge = { command: 'stop', purge: 'true' }

    const lacking = await shop.tokenFor(policyWith('shop/*', ['read', 'write']))
    expect((await shop.step({ ...purge, 'nomad-token': lacking }, 'failed')).outputs.message).toContain('`destroy`')
    await shop.step({ ...purge, job: 'web' })
    expect(await shop.registered()).toEqual({ api: 'b', old: 'stopped', other: 'a' })

    expect((await shop.step(purge)).releases).toEqual([])
    expect(await shop.registered()).toEqual({ other: 'a' })
    expect(await shop.variables()).toEqual([...neighbour, 'shop/shared'])
    expect((await shop.get('/v1/var/shop/shared')).Items).toEqual({ THEIRS: 'first', FOUND: 'second', BOTH: 'fourth' })
    expect((await shop.step(purge)).outputs.message).toContain('nothing to stop')
  })

  test('with `purge` that is killed halfway is finished by the next', async ({ t }) => {
    const shop = await openShop(t)
    await shop.deploy('a', jobsOf('a', 'api', 'web'), {}, 'scheduled')
    const purge = { command: 'stop', purge: 'true', jobspec: '' }
    const proxy = await t.proxy(async (call) => {
      if (call.method !== 'DELETE' || !call.path.startsWith(`/v1/var/${RECORD}/jobs`)) return call.forward()
      step.process.kill('SIGKILL')
    })
    const step = shop.start('', {}, { ...purge, 'nomad-addr': proxy.address })
    expect((await step.result).code).toBeNull()
    await shop.step(purge)
    expect([await shop.registered(), await shop.variables()]).toEqual([{}, []])
  })
})
