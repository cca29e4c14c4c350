import { randomBytes } from 'node:crypto'
import { gunzipSync, gzipSync } from 'node:zlib'
import { describe, expect } from 'vitest'
import { until } from '../../harness/support.ts'
import { isNomadBefore } from '../support/access.ts'
import {
  hcl,
  historyOf,
  isIndexWrite,
  openShop,
  parameterized,
  policyWith,
  policyWithout,
  READ_ONLY,
  RECORD,
  withApps,
} from '../support/apps.ts'
import { cancelAfter } from '../support/live-log.ts'
import { expectStatus } from '../support/nomad.ts'

const test = withApps()
const jobsOf = (release, ...ids) => Object.fromEntries(ids.map((id) => [id, parameterized(id, release)]))
const deployed = (shop, commit, jobs, more = {}) => shop.deploy(commit, jobs, more, 'scheduled')
const isRecordWrite = (call) => call.isWrite && call.path.startsWith('/v1/var/') && call.query.get('cas') !== '1'

/** Every item of the record, with those that are compressed unpacked. */
async function dump(shop) {
  const paths = await shop.variables(RECORD)
  const items = await Promise.all(paths.map(async (path) => (await shop.get(`/v1/var/${path}`)).Items))
  return items.map((each) => gunzipSync(Buffer.from(each.data, 'base64')).toString()).join('\n')
}

describe.concurrent("an app's record", () => {
  test('changes no job when it is named, and holds no secret and no token', async ({ t }) => {
    const shop = await openShop(t, policyWith('nomad/jobs/api', ['read', 'write']))
    const jobs = { api: hcl('api', 'a') }
    const proxy = await t.proxy()
    await shop.deploy('a', jobs, { app: '', 'nomad-addr': proxy.address })
    expect(proxy.calls.filter(({ path }) => path.startsWith('/v1/var'))).toEqual([])
    const state = async () => [
      (await shop.job('api')).Version,
      (await shop.get('/v1/job/api/allocations')).map(({ ID }) => ID),
    ]
    const before = await state()
    expect((await shop.deploy('a', jobs)).changed).toEqual([])
    expect(await state()).toEqual(before)

    await shop.deploy('b', { api: hcl('api', 'b') }, { secrets: 'PASSWORD=made-up-horse' })
    const text = await dump(shop)
    expect(text).toContain('"RELEASE":"b"')
    for (const secret of ['made-up-horse', shop.inputs['nomad-token'], (await shop.job('api')).NomadTokenID]) {
      expect(text).not.toContain(secret)
    }
  })

  test.for([
    ['`read`', policyWithout('"read", ')],
    ['`write`', policyWithout('"write", ')],
    ['`destroy`', policyWithout(', "destroy"')],
    ['shop/log', policyWithout('/*').replace('apps/shop"', 'apps/other"')],
  ])('fails before any write without the right to %s', async ([right, policy], { t }) => {
    const shop = await openShop(t, policyWith('nomad/jobs/api', ['read', 'write'], policy))
    const { outputs } = await shop.deploy('a', jobsOf('a', 'api'), { secrets: 'A=value' }, 'failed')
    expect(outputs.message).toContain(right)
    expect(outputs.message).toContain(`on the variables at path "${RECORD}`)
    expect([await shop.registered(), await shop.variables()]).toEqual([{}, []])
  })

  test('can lie in a namespace that the step creates, and have jobs of two', async ({ t }) => {
    const shop = await openShop(t)
    const namespace = `${t.id}-new`
    const inputs = { namespace, 'create-namespace': 'true', 'nomad-token': t.api.token }
    const twins = (release) => ({
      here: parameterized('api', release),
      there: parameterized('api', release, { job: `parameterized {}\nnamespace = "${t.id}"` }),
    })
    for (const release of ['a', 'b'])
      await deployed(shop, release, twins(release), { ...inputs, allow: 'other-namespace' })
    const { results } = await shop.revert(inputs, 'scheduled')
    expect(results).toMatchObject([namespace, t.id].map((each) => ({ namespace: each, changed: true })))
    expect([await shop.registered(), await shop.variables()]).toEqual([{ api: 'a' }, []])
  })

  test('is only read by a plan and a dry run', async ({ t }) => {
    const shop = await openShop(t)
    await deployed(shop, 'a', jobsOf('a', 'api', 'old'))
    await deployed(shop, 'b', jobsOf('b', 'api', 'old'))
    const before = await shop.get('/v1/vars')
    const token = { 'nomad-token': await shop.tokenFor(READ_ONLY.replace('"read-job"', '"read-job", "submit-job"')) }
    const dry = { ...token, 'dry-run': 'true', 'prune-jobs': 'true' }
    expect((await shop.deploy('c', jobsOf('c', 'api'), dry)).warnings).toEqual([
      expect.stringContaining('A deploy stops it'),
    ])
    await shop.deploy('c', jobsOf('c', 'api'), { ...token, command: 'plan' })
    await shop.revert(dry)
    expect((await shop.step({ ...dry, command: 'stop', purge: 'true' })).log).toContain('would be removed')
    expect([await shop.registered(), await shop.get('/v1/vars')]).toEqual([{ api: 'b', old: 'b' }, before])
  })

  test('of a newer format, or one that is damaged, is refused and left untouched', async ({ t }) => {
    const shop = await openShop(t)
    const cases = [
      [{ format: '3', data: 'anything' }, 'has format 3'],
      [{ format: '2', data: 'anything' }, `nomad var purge -namespace ${t.id} ${RECORD}`],
      [{ password: 'made-up-horse' }, 'is no record of an app'],
    ]
    for (const [Items, message] of cases) {
      await shop.post(`/v1/var/${RECORD}`, { Items })
      const before = await shop.get('/v1/vars')
      for (const inputs of [{}, { command: 'status' }, { command: 'stop', purge: 'true' }]) {
        expect((await shop.deploy('a', jobsOf('a', 'api'), inputs, 'failed')).outputs.message).toContain(message)
      }
      expect([await shop.registered(), await shop.get('/v1/vars')]).toEqual([{}, before])
    }
  })

  test("refuses another app's job until that app has let it go", async ({ t }) => {
    const shop = await openShop(t, policyWith('nomad-deploy/apps/*', ['read']))
    const other = { app: 'billing', 'nomad-token': t.api.token }
    await deployed(shop, 'a', jobsOf('a', 'api', 'ledger'), other)
    for (const command of ['deploy', 'plan', 'stop']) {
      const { outputs } = await shop.deploy('b', jobsOf('b', 'api'), { command }, 'failed')
      expect(outputs.message).toMatch(/"api" belongs to app "billing".* app "shop" cannot/)
    }
    await deployed(shop, 'c', jobsOf('a', 'ledger'), other)
    await deployed(shop, 'b', jobsOf('a', 'api'))
    await deployed(shop, 'd', jobsOf('a', 'ledger'), { ...other, 'prune-jobs': 'true' })
    expect(await shop.registered()).toEqual({ api: 'a', ledger: 'a' })
  })

  test('keeps ten good releases and each distinct job once, and deletes the rest', async ({ t }) => {
    const shop = await openShop(t)
    await shop.post(`/v1/var/${RECORD}/notes`, { Items: { by: 'an operator' } })
    const commits = Array.from({ length: 12 }, (_, n) => `v${n}`)
    for (const commit of commits) await deployed(shop, commit, { ...jobsOf(commit, 'api'), ...jobsOf('same', 'web') })
    expect((await shop.status('scheduled')).releases.map(({ commit }) => commit)).toEqual(commits.slice(2).reverse())
    expect(await shop.variables(`${RECORD}/jobs/`)).toHaveLength(11)
    expect(await shop.variables(RECORD)).toHaveLength(11 + 2)

    await shop.revert({ 'to-commit': 'v2' }, 'scheduled')
    await shop.revert({}, 'scheduled')
    expect(await shop.registered()).toEqual({ api: 'v2', web: 'same' })
    expect(await shop.variables(`${RECORD}/jobs/`)).toHaveLength(11)
  })
})

describe.concurrent('a step with an app', () => {
  test.for([
    [0, 'scheduled', 'a'],
    [1, 'submitted', 'a'],
    [2, 'scheduled', 'b'],
    [3, 'scheduled', 'b'],
  ])(
    'that is killed after write %i leaves a record that opens and is true',
    async ([writes, status, commit], { t }) => {
      const shop = await openShop(t)
      await deployed(shop, 'a', jobsOf('a', 'api'))
      const seen = { writes: 0 }
      const proxy = await t.proxy(async (call) => {
        if (!isRecordWrite(call)) return call.forward()
        if (writes > 0) await call.send()
        if (++seen.writes >= writes) step.process.kill('SIGKILL')
        else call.reply(call.method === 'DELETE' ? 204 : 200, JSON.stringify(await shop.get(call.path)))
      })
      const step = shop.start('b', jobsOf('b', 'api'), { 'nomad-addr': proxy.address })
      expect((await step.result).code).toBeNull()

      const { outputs, results } = await shop.status(status)
      expect([outputs.commit, results[0].drift]).toEqual([commit, false])
      await deployed(shop, 'c', jobsOf('c', 'api'))
      expect(await shop.variables(RECORD)).toHaveLength(writes >= 2 ? 4 : 3)
      await shop.revert({ 'to-commit': 'a' }, 'scheduled')
      expect(await shop.registered()).toEqual({ api: 'a' })
    },
  )

  test('records its release once, although every write loses its reply', async ({ t }) => {
    const shop = await openShop(t)
    const lost = new Set()
    const proxy = await t.proxy((call) => {
      if (!isRecordWrite(call) || lost.has(call.url)) return call.forward()
      lost.add(call.url)
      return call.loseReply()
    })
    const lossy = { 'nomad-addr': proxy.address }
    for (const commit of ['a', 'b'])
      expect((await deployed(shop, commit, jobsOf(commit, 'api'), lossy)).warnings).toEqual([])
    expect(historyOf(await shop.status('scheduled'))).toEqual(['b successful', 'a successful'])
    expect(await shop.variables(RECORD)).toHaveLength(3)
    expect(proxy.calls.filter((call) => isRecordWrite(call) && !call.query.has('cas'))).toEqual([])
    await shop.step({ ...lossy, command: 'stop', purge: 'true' })
    expect(await shop.variables()).toEqual([])
  })

  test.for([
    ['another job', 'web', { api: 'slow', web: 'quick' }, ['quick', 'slow', 'a']],
    ['the same job', 'api', { api: 'quick', web: 'a' }, ['quick', 'slow', 'a']],
  ])('that a rival for %s overtakes loses nothing', async ([, id, jobs, commits], { t }) => {
    const shop = await openShop(t)
    await deployed(shop, 'a', jobsOf('a', 'api', 'web'))
    const only = (file) => ({ jobspec: `deploy/${file}.hcl` })
    // The rival runs after the slow step has stored its job, and deletes what the record does not name.
    const rival = {}
    const proxy = await t.proxy(async (call) => {
      if (isIndexWrite(call) && proxy.calls.some(({ isRegister }) => isRegister)) {
        rival.step ??= deployed(shop, 'quick', jobsOf('quick', 'api', 'web'), only(id))
        await rival.step
      }
      await call.forward()
    })
    await deployed(shop, 'slow', jobsOf('slow', 'api', 'web'), { ...only('api'), 'nomad-addr': proxy.address })
    const { releases, outputs } = await shop.status('scheduled')
    expect([releases.map(({ commit }) => commit), outputs.commit]).toEqual([commits, commits[0]])
    expect(await shop.registered()).toEqual(jobs)
    await shop.revert({ 'to-commit': 'a' }, 'scheduled')
    await shop.revert({ 'to-commit': 'slow' }, 'scheduled')
    expect((await shop.registered()).api).toBe('slow')
  })

  test('is one of five that start an app at once, and all their jobs are in it', async ({ t }) => {
    const shop = await openShop(t)
    const ids = ['a', 'b', 'c', 'd', 'e']
    const waiting = []
    const proxy = await t.proxy(async (call) => {
      if (isIndexWrite(call) && waiting.push(call) <= ids.length)
        await until('all steps', () => waiting.length >= ids.length)
      await call.forward()
    })
    const steps = ids.map((id) => deployed(shop, 'v1', jobsOf('v1', id), { 'nomad-addr': proxy.address }))
    expect((await Promise.all(steps)).flatMap(({ warnings }) => warnings)).toEqual([])
    const { releases } = await shop.status('scheduled')
    expect(releases.map(({ jobs }) => jobs.toSorted())).toEqual([ids])
    expect(await shop.variables(RECORD)).toHaveLength(ids.length + 1)
  })

  test('that is cancelled or times out still records what it has left', async ({ t }) => {
    const shop = await openShop(t)
    const slow = (release) => ({ api: hcl('api', release, { update: { min_healthy_time: '55s' } }) })
    await shop.deploy('a', { api: hcl('api', 'a') })
    const step = shop.start('b', slow('b'), { rollback: 'true' })
    const { result: cancelled } = await cancelAfter(step, 'registered version 1')
    expectStatus(expect, cancelled, 'cancelled')
    expect(cancelled.outputs.commit, cancelled.log).toBe('a')
    const late = await shop.deploy('c', slow('c'), { timeout: '20s' }, 'timed-out')
    expect([late.outputs.commit, historyOf(late)]).toEqual(['c', ['c timed-out', 'b cancelled', 'a successful']])
  })

  test.skipIf(isNomadBefore('1.7.0'))('changes nothing where it cannot enter itself', async ({ t }) => {
    const shop = await openShop(t)
    await deployed(shop, 'a', jobsOf('a', 'api'))
    const { Items } = await shop.get(`/v1/var/${RECORD}`)
    await shop.post(`/v1/var/${RECORD}?lock-acquire`, { Items, Lock: { TTL: '10m', LockDelay: '10s' } })
    expect((await shop.deploy('b', jobsOf('b', 'api'), {}, 'failed')).outputs.message).toContain('is locked')
    expect(await shop.registered()).toEqual({ api: 'a' })
  })

  test('that cannot end its entry says so, claims no more than the record, and is settled by the next', async ({
    t,
  }) => {
    const shop = await openShop(t)
    await deployed(shop, 'a', jobsOf('a', 'api'))
    const proxy = await t.proxy((call) =>
      isIndexWrite(call) && proxy.calls.some(({ isRegister }) => isRegister)
        ? call.reply(403, 'Permission denied')
        : call.forward(),
    )
    const cut = await deployed(shop, 'b', jobsOf('b', 'api'), { 'nomad-addr': proxy.address })
    expect(cut.warnings).toEqual([expect.stringContaining('does not say how this step ended')])
    expect([cut.outputs.commit, historyOf(cut)]).toEqual(['a', ['b under-way', 'a successful']])
    expect(historyOf(await deployed(shop, 'c', jobsOf('c', 'api')))).toEqual([
      'c successful',
      'b successful',
      'a successful',
    ])
    await shop.revert({}, 'scheduled')
    expect(await shop.registered()).toEqual({ api: 'b' })
  })

  test('deploys no stored job that was edited, and writes a missing one again', async ({ t }) => {
    const shop = await openShop(t)
    await deployed(shop, 'a', jobsOf('a', 'api'))
    const [path] = await shop.variables(`${RECORD}/jobs/`)
    await t.api.call('DELETE', `/v1/var/${path}?namespace=${t.id}`)
    await deployed(shop, 'a', jobsOf('a', 'api'))
    const [mended] = await shop.variables(`${RECORD}/jobs/`)
    await deployed(shop, 'b', jobsOf('b', 'api'))

    const { Items } = await shop.get(`/v1/var/${mended}`)
    const edited = gunzipSync(Buffer.from(Items.data, 'base64')).toString().replace('"RELEASE":"a"', '"RELEASE":"x"')
    await shop.post(`/v1/var/${mended}`, { Items: { data: gzipSync(edited).toString('base64') } })
    expect((await shop.revert({}, 'failed')).outputs.message).toContain(`"${mended}" is damaged or was edited`)
    expect(await shop.registered()).toEqual({ api: 'b' })
    await shop.post(`/v1/var/${mended}`, { Items })
    await shop.revert({}, 'scheduled')
    expect(await shop.registered()).toEqual({ api: 'a' })
  })
})

describe('the limits', () => {
  test('200 jobs fit, and add at most 8 requests to a deploy, and 2 for each changed job', async ({ t }) => {
    const shop = await openShop(t)
    const ids = Array.from({ length: 200 }, (_, n) => `job-${n}`)
    const proxy = await t.proxy()
    const requestsOf = async (commit, jobs, more = {}) => {
      proxy.calls.length = 0
      await deployed(shop, commit, jobs, { 'nomad-addr': proxy.address, timeout: '5m', ...more })
      return proxy.calls.length
    }
    const changed = (release) => ({ ...jobsOf('a', ...ids), ...jobsOf(release, ...ids.slice(0, 3)) })
    await requestsOf('a', changed('a'))
    const unchanged = await requestsOf('b', changed('a'))
    expect(unchanged - (await requestsOf('b', changed('a'), { app: '' }))).toBeLessThanOrEqual(8)
    await requestsOf('c', changed('c'))
    expect(proxy.calls.filter(({ path }) => path.startsWith('/v1/var')).length).toBeLessThanOrEqual(8 + 2 * 3)

    expect((await shop.revert({ timeout: '5m' }, 'scheduled')).changed).toHaveLength(3)
    expect((await shop.status('scheduled')).results).toHaveLength(200)
    expect((await shop.job('job-0')).TaskGroups[0].Tasks[0].Env.RELEASE).toBe('a')
  })

  test('a jobspec of 10 MB that does not compress fits, and comes back whole', async ({ t }) => {
    const shop = await openShop(t)
    const data = randomBytes(7_800_000).toString('base64')
    const job = await t.api.post('/v1/jobs/parse', { JobHCL: parameterized('api', 'a') })
    job.TaskGroups[0].Tasks[0].Templates = [{ EmbeddedTmpl: data, DestPath: 'local/data' }]
    const patient = { timeout: '5m' }
    await deployed(shop, 'a', { api: JSON.stringify({ Job: job }) }, patient)
    await deployed(shop, 'b', jobsOf('b', 'api'), patient)
    await shop.revert(patient, 'scheduled')
    expect((await shop.job('api')).TaskGroups[0].Tasks[0].Templates[0].EmbeddedTmpl === data).toBe(true)
    await shop.step({ command: 'stop', purge: 'true', ...patient })
    expect(await shop.variables()).toEqual([])
  })
})
