import { readFileSync } from 'node:fs'
import { describe, expect } from 'vitest'
import { runPost, writeFiles } from '../../harness/runner.ts'
import { until } from '../../harness/support.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'
import { CRASHING, releaseHcl, releaseOf, running, SLOW } from '../support/running.ts'

const test = withNomad()
const STAGES = 'migrate.nomad\n---\napi.nomad\n---\n*.nomad'
const CANARY = { update: { canary: 1 } }

/** The files of a step: `jobs` gives each job's options, by the end of its ID. */
function filesOf(t, name, jobs) {
  const all = {
    migrate: { type: 'batch', script: `echo migrating to ${name}; echo ${name} >> ${t.folder}/runs` },
    ...jobs,
  }
  return {
    files: Object.fromEntries(
      Object.entries(all).map(([job, options]) => [`${job}.nomad`, releaseHcl(`${t.id}-${job}`, name, options)]),
    ),
  }
}
const statuses = ({ results }) => results.map(({ status }) => status)
const stored = (t, job) => t.api.get(`/v1/job/${t.id}-${job}`)
const runs = (t) => readFileSync(`${t.folder}/runs`, 'utf8').split('\n').join('')

describe.concurrent('stages', () => {
  test('start when the one before is green, and a second run changes nothing', async ({ t }) => {
    const options = filesOf(t, 'A', { api: { script: `test -e ${t.folder}/runs && exec sleep 600` }, web: {} })
    const planned = await t.run({ command: 'plan', jobspec: STAGES }, options)
    expect(planned.summary).toMatch(/Stage/)
    const result = await t.run({ jobspec: STAGES }, options)
    expectStatus(expect, result, 'successful')
    expect(JSON.parse(result.outputs['changed-jobs'])).toEqual(['migrate', 'api', 'web'].map((job) => `${t.id}-${job}`))
    expect(result.log).toMatch(/Stage 1 of 3[\s\S]*stdout \| migrating to A[\s\S]*Stage 2 of 3/)
    const [{ ModifyIndex }, web] = await Promise.all([t.api.get(`/v1/job/${t.id}-api/deployment`), stored(t, 'web')])
    expect(web.CreateIndex).toBeGreaterThan(ModifyIndex)
    expect([(await t.run({ jobspec: STAGES }, options)).outputs['changed-jobs'], runs(t)]).toEqual(['[]', 'A'])
  })

  test('are skipped after a failed migration, which a re-run tries again', async ({ t }) => {
    const options = filesOf(t, 'A', {
      migrate: { type: 'batch', script: `test -e ${t.folder}/mended` },
      api: {},
      web: {},
    })
    const failed = await t.run({ jobspec: STAGES }, options)
    expectStatus(expect, failed, 'failed')
    expect([statuses(failed), await stored(t, 'api')]).toEqual([['failed', 'skipped', 'skipped'], null])
    writeFiles(t.folder, { mended: '' })
    expect((await t.run({ command: 'plan', jobspec: STAGES }, options)).results[0].changed).toBe(true)
    expectStatus(expect, await t.run({ jobspec: STAGES }, options), 'successful')
    expect(await running(t, `${t.id}-web`)).toBe('A')
  })

  test.for([
    { inputs: { detach: 'true' }, jobs: {}, says: /`detach`.*next stage/ },
    { inputs: {}, jobs: { api: CANARY }, says: /canaries that wait for promotion.*`promote`/ },
    { inputs: { secrets: 'KEY=hunter22' }, jobs: {}, says: /`secrets` needs `secrets-path`/ },
    {
      inputs: { secrets: 'KEY=hunter22', 'secrets-path': 'shop' },
      jobs: { web: { task: 'kill_timeout = "10m"' } },
      says: /ProgressDeadline/,
    },
    { inputs: {}, jobs: { web: { job: 'namespace = "nowhere"' } }, says: /no namespace "nowhere".*`create-namespace`/ },
  ])('are refused before any write: $says', async ({ inputs, jobs, says }, { t }) => {
    const proxy = await t.proxy()
    const result = await t.run(
      { jobspec: STAGES, 'nomad-addr': proxy.address, ...inputs },
      filesOf(t, 'A', { api: {}, web: {}, ...jobs }),
    )
    expectStatus(expect, result, 'failed')
    expect([result.outputs.message, proxy.calls.filter((call) => call.isWrite)]).toEqual([
      expect.stringMatching(says),
      [],
    ])
  })

  test('say that a parameterized job gates nothing', async ({ t }) => {
    const options = filesOf(t, 'A', { migrate: { type: 'batch', job: 'parameterized {}' }, api: {} })
    const result = await t.run({ jobspec: 'migrate.nomad\n---\napi.nomad', 'dry-run': 'true' }, options)
    expect([result.code, result.notices]).toEqual([0, [expect.stringContaining('does not wait for its work')]])
  })

  test('an empty list is green, with nothing to do', async ({ t }) => {
    const result = await t.run({ jobspec: '[]' })
    expectStatus(expect, result, 'successful')
    expect(result.outputs).toMatchObject({ results: '[]', 'changed-jobs': '[]', changed: 'false' })
  })
})

describe.concurrent('rollback: all', () => {
  const inputs = { jobspec: STAGES, rollback: 'all', promote: 'true', 'fail-fast': 'true' }

  test('takes back every job, last stage first, stops a new one, and leaves batch work done', async ({ t }) => {
    await t.run(inputs, filesOf(t, 'A', { api: CANARY, web: {} }))
    const proxy = await t.proxy()
    const result = await t.run(
      { ...inputs, 'nomad-addr': proxy.address },
      filesOf(t, 'B', { api: CANARY, new: SLOW, web: CRASHING }),
    )
    expectStatus(expect, result, 'failed')
    expect([statuses(result), result.outputs['job-id']]).toEqual([
      ['successful', 'successful', 'cancelled', 'failed'],
      `${t.id}-web`,
    ])
    const now = await Promise.all(['api', 'new', 'web'].map((job) => running(t, `${t.id}-${job}`)))
    expect([now, (await stored(t, 'new')).Stop, runs(t)]).toEqual([['A', '', 'A'], true, 'AB'])
    const reverts = proxy.calls
      .filter((call) => call.path.endsWith('/revert'))
      .map((call) => call.path.split(/[-/]/).at(-2))
    expect(reverts).toEqual(['web', 'api'])
    expect(result.results[0].message).toContain('stays done')
    for (const text of [result.log, result.summary])
      expect(text).toMatch(/(runs now|State)[\s\S]*is back at an earlier version/)
    expect((await runPost(result)).log).toBe('')
  })

  test('goes on after a revert that is refused', async ({ t }) => {
    await t.run(inputs, filesOf(t, 'A', { api: {}, web: {} }))
    const proxy = await t.proxy((call) =>
      call.path.endsWith('-web/revert') ? call.reply(403, 'Permission denied') : call.forward(),
    )
    const result = await t.run({ ...inputs, 'nomad-addr': proxy.address }, filesOf(t, 'B', { api: {}, web: CRASHING }))
    expect([result.outputs.message, await running(t, `${t.id}-api`)]).toEqual([
      expect.stringContaining('The rollback failed'),
      'A',
    ])
  })

  test('sends every revert when it is cancelled, and post sees them through', async ({ t }) => {
    await t.run(inputs, filesOf(t, 'A', { api: CANARY, web: {} }))
    const step = t.start(inputs, filesOf(t, 'B', { api: CANARY, web: SLOW }))
    await until('the last stage', async () => (await running(t, `${t.id}-web`)) === 'B')
    step.process.kill('SIGINT')
    const result = await step.result
    expectStatus(expect, result, 'cancelled')
    expect([releaseOf(await stored(t, 'api')), releaseOf(await stored(t, 'web'))]).toEqual(['A', 'A'])
    const post = await runPost(result)
    expect(post.code, post.log).toBe(0)
    expect([await running(t, `${t.id}-api`), await running(t, `${t.id}-web`)]).toEqual(['A', 'A'])
  })
})
