import { readFileSync } from 'node:fs'
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { startFederation } from '../../harness/cluster.ts'
import { jobHcl } from '../../harness/jobs.ts'
import { CLI, runPost, runStep, startStep } from '../../harness/runner.ts'
import { scratchFolder, until } from '../../harness/support.ts'
import { untilLogged } from '../support/live-log.ts'
import { expectStatus } from '../support/nomad.ts'
import { run } from '../support/workspace.ts'

vi.setConfig({ testTimeout: 300_000 })

/** A service that has its release and its region in its environment, and that crashes in the region `badIn`. */
const web = (id, release, { badIn = 'none', ...options } = {}) => `variable "region" {}
  ${jobHcl(id, {
    script: `[ "$PLACE" != ${badIn} ] && exec sleep 600`,
    task: `env {\nRELEASE = "${release}"\nPLACE = var.region\n}`,
    ...options,
  })}`

function toolsFor(federation, app) {
  const { api } = federation
  const inputs = {
    app,
    'nomad-addr': api.address,
    'nomad-token': api.token ?? '',
    region: 'eu\n---\nus',
    timeout: '100s',
  }
  const get = (region, path) => federation[region].api.get(path)
  const envOf = (job) => job.TaskGroups[0].Tasks[0].Env
  return {
    inputs,
    get,
    async step(more, status = 'successful', files = {}) {
      const result = await runStep({ ...inputs, ...more }, { files })
      expectStatus(expect, result, status)
      return result
    },
    /** What the job's running allocations in the region have in their environment. */
    async running(region, id = app) {
      const all = (await get(region, `/v1/job/${id}/allocations`)) ?? []
      const up = all.filter(({ ClientStatus, DesiredStatus }) => ClientStatus === 'running' && DesiredStatus === 'run')
      const jobs = await Promise.all(up.map(async ({ ID }) => (await get(region, `/v1/allocation/${ID}`)).Job))
      return jobs.map((job) => `${envOf(job).RELEASE} in ${envOf(job).PLACE}`).join()
    },
  }
}

// The step always speaks to the agent of "us".
describe.each([true, false])('waves, with ACLs: %s', (acl) => {
  const shared = {}
  beforeAll(async () => {
    shared.federation = await startFederation({ acl })
  })
  afterAll(() => shared.federation?.stop())

  test.concurrent('go out in order, keep one record, and go back and stop together', async () => {
    const { step, get, running, inputs } = toolsFor(shared.federation, 'shop')
    const both = async () => [await running('eu'), await running('us')]
    const runs = `${scratchFolder()}/runs`
    const migrate = jobHcl('migrate', { type: 'batch', job: 'region = "eu"', script: `echo once >> ${runs}` })
    const deploy = (commit, more = {}, status = 'successful') =>
      step({ commit, jobspec: 'migrate.hcl\n---\nweb.hcl', ...more }, status, {
        'migrate.hcl': migrate,
        'web.hcl': web('shop', commit),
      })

    const first = await deploy('a')
    expect(first.log).toMatch(/Stage 1 of 3: migrate in eu.*Stage 2 of 3: shop in eu.*Stage 3 of 3: shop in us/s)
    expect([await both(), readFileSync(runs, 'utf8'), await get('us', '/v1/job/migrate')]).toEqual([
      ['a in eu', 'a in us'],
      'once\n',
      null,
    ])

    await deploy('b', { region: 'us, eu' })
    expect(await get('us', '/v1/vars?prefix=nomad-deploy/apps/shop')).toEqual([])
    const env = { NOMAD_ADDR: inputs['nomad-addr'], NOMAD_TOKEN: inputs['nomad-token'] }
    const { stdout } = await run(
      process.execPath,
      [CLI, 'status', '--job', 'shop', '--region', 'eu', '--then', '--region', 'us'],
      { env },
    )
    expect(stdout).toMatch(/shop in eu +successful.*shop in us +successful/s)

    await step({ command: 'revert', region: '' })
    expect(await both()).toEqual(['a in eu', 'a in us'])
    expect((await step({ command: 'status', region: 'us' })).results).toHaveLength(3)

    const kept = await deploy('c', { region: 'eu' })
    expect(kept.warnings).toEqual([expect.stringMatching(/region "us" has left `region`.*`prune-jobs`/)])
    await deploy('d', { region: 'eu', 'prune-jobs': 'true' })
    expect(await both()).toEqual(['d in eu', ''])
    await step({ command: 'revert' })
    await step({ command: 'stop', purge: 'true', region: 'us' })
    expect([await get('eu', '/v1/job/shop'), await get('us', '/v1/job/shop')]).toEqual([null, null])
    expect(await get('eu', '/v1/vars?prefix=nomad-deploy/apps/shop')).toEqual([])
  })

  test.concurrent('keep a failure from the next wave, and take the earlier one back', async () => {
    const { step, get, running } = toolsFor(shared.federation, 'cart')
    const deploy = (commit, badIn, status, more = {}) =>
      step({ commit, jobspec: web('cart', commit, { badIn }), secrets: `KEY=value-of-${commit}`, ...more }, status)
    const state = async (region) => [await running(region), (await get(region, '/v1/var/nomad/jobs/cart')).Items.KEY]
    await deploy('a', 'none', 'successful')

    const early = await deploy('b', 'eu', 'failed', { rollback: 'all' })
    expect(early.results.map(({ status }) => status)).toEqual(['failed', 'skipped'])
    const { CreateIndex, ModifyIndex } = await get('us', '/v1/var/nomad/jobs/cart')
    expect([ModifyIndex, (await get('us', '/v1/job/cart')).Version]).toEqual([CreateIndex, 0])

    const late = await deploy('c', 'us', 'failed', { rollback: 'all' })
    expect(late.log).toMatch(/cart in us: .*rolling back.*cart in eu: .*rolling back/s)
    expect([await state('eu'), await state('us')]).toEqual([
      ['a in eu', 'value-of-a'],
      ['a in us', 'value-of-a'],
    ])
  })

  test.concurrent('are refused before any write, for a region that is unknown or that a jobspec alone names', async () => {
    const { step, get } = toolsFor(shared.federation, 'typo')
    const refusal = async (more) => (await step({ jobspec: web('typo', 'a'), ...more }, 'failed')).outputs.message
    expect(await refusal({ region: 'eu\n---\nuss' })).toMatch(/"uss".*Did you mean "us"/)
    expect(await refusal({ region: 'eu --- us' })).toContain('a line of its own')
    expect(await refusal({ jobspec: jobHcl('typo', { job: 'region = "ap"' }) })).toContain('allow: other-namespace')
    expect(await refusal({ detach: 'true' })).toContain('`---` lines of `region`')
    expect([await get('eu', '/v1/job/typo'), await get('eu', '/v1/vars?prefix=nomad-deploy/apps/typo')]).toEqual([
      null,
      [],
    ])
  })
})

test('a region that goes away keeps no other from going back, is named, and is finished by `post`', async () => {
  const federation = await startFederation({ acl: false })
  onTestFinished(() => {
    federation.eu.process.kill('SIGCONT')
    return federation.stop()
  })
  const { step, inputs, running, get } = toolsFor(federation, 'shop')
  const waves = { region: 'us\n---\neu', rollback: 'all' }
  await step({ ...waves, commit: 'a', jobspec: web('shop', 'a') })

  const more = {
    ...inputs,
    ...waves,
    commit: 'b',
    jobspec: web('shop', 'b'),
    timeout: '40s',
    'rollback-timeout': '20s',
  }
  const gated = { ...more, verify: '[ "$(cat marker)" = first ] && echo second > marker || sleep 600' }
  const started = startStep(gated, { files: { marker: 'first' } })
  await untilLogged(started, /shop in eu: .*registered version 1/)
  federation.eu.process.kill('SIGSTOP')
  const result = await started.result
  expectStatus(expect, result, 'timed-out')
  expect(result.warnings).toContainEqual(expect.stringContaining('Region "eu" cannot be reached'))
  expect(await running('us')).toBe('a in us')

  federation.eu.process.kill('SIGCONT')
  await until('a path to the region', () => get('us', '/v1/jobs?region=eu').catch(() => false))
  expect((await runPost(result)).code).toBe(0)
  expect(await running('eu')).toBe('a in eu')
})
