import { describe, expect } from 'vitest'
import { block, jobHcl } from '../../harness/jobs.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'

const test = withNomad()
const register = (t, ...suffixes) => Promise.all(suffixes.map((suffix) => t.api.register(jobHcl(t.id + suffix))))
const running = async (t) =>
  (await t.api.get(`/v1/jobs?prefix=${t.id}`)).filter((job) => !job.Stop).map((job) => job.ID.slice(t.id.length))

describe.concurrent('stop', () => {
  test('takes a pattern and exclusions, and lists the matches in a dry run', async ({ t }) => {
    await register(t, '', '-pr-1', '-pr-2', '-pr-30')
    const inputs = { command: 'stop', job: `${t.id}-pr-*\n${t.id}-pr-1\n!${t.id}-pr-3*` }
    const dry = await t.run({ ...inputs, 'dry-run': 'true' })
    expect(dry.results.map((each) => each['job-id'])).toEqual([`${t.id}-pr-1`, `${t.id}-pr-2`])
    expect(dry.log).toContain(`2 jobs would be stopped\n  | ${t.id}-pr-1\n  | ${t.id}-pr-2\n`)
    expect(await running(t)).toHaveLength(4)

    expectStatus(expect, await t.run({ ...inputs, purge: 'true' }), 'successful')
    expect(await running(t)).toEqual(['', '-pr-30'])
    const again = await t.run(inputs)
    expectStatus(expect, again, 'successful')
    const none = await t.run({ command: 'stop', job: `${t.id}-none-*` })
    expectStatus(expect, none, 'successful')
    expect([none.outputs.changed, none.outputs.message]).toEqual(['false', expect.stringContaining('matches no job')])
  })

  test('takes an ID that looks like a pattern for that job alone', async ({ t }) => {
    await register(t, '-*', '-a')
    expectStatus(expect, await t.run({ command: 'stop', job: `${t.id}-*` }), 'successful')
    expect(await running(t)).toEqual(['-a'])
  })

  test("leaves a periodic job's runs out of a pattern", async ({ t }) => {
    await t.api.register(jobHcl(t.id, { type: 'batch', job: block('periodic', { cron: '0 0 1 1 *' }) }))
    await t.api.call('POST', `/v1/job/${t.id}/periodic/force`)
    const result = await t.run({ command: 'stop', job: `${t.id}*`, 'dry-run': 'true' })
    expect(result.results.map((each) => each['job-id'])).toEqual([t.id])
  })

  test('refuses what was meant for a running job, and stops nothing', async ({ t }) => {
    await register(t, '', '-b')
    for (const [job, says] of [
      [`${t.id}-b\n${t.id},other`, 'one ID on each line'],
      [`"${t.id}"`, 'without commas or quotes'],
      [`other-*,${t.id}-*`, 'one ID on each line'],
      [`${t.id}@default`, '`namespace: default`'],
      [`${t.id}*\n!${t.id},${t.id}-b`, 'excludes nothing'],
      [`!${t.id}`, 'only `!` lines'],
      ['*-b', 'must start with literal text'],
      ['*', '*'],
    ]) {
      const result = await t.run({ command: 'stop', job })
      expectStatus(expect, result, 'failed')
      expect(result.outputs.message).toContain(says)
    }
    expectStatus(expect, await t.run({ command: 'stop', job: 'gone,also-gone' }), 'successful')
    expect(await running(t)).toEqual(['', '-b'])
  })
})

describe.concurrent('a namespace', () => {
  test('that does not exist is a warning for stop, and red for heal', async ({ t }) => {
    for (const job of ['web', 'web-*']) {
      const stopped = await t.run({ command: 'stop', job, namespace: 'prdo' })
      expectStatus(expect, stopped, 'successful')
      expect(stopped.warnings).toEqual([expect.stringContaining('There is no namespace "prdo"')])
    }
    const healed = await t.run({ command: 'heal', job: '*', namespace: 'prdo' })
    expectStatus(expect, healed, 'failed')
    expect(healed.outputs.message).toContain('There is no namespace "prdo"')
  })

  test('that exists is named by heal, and gets no warning from stop', async ({ t }) => {
    await t.api.call('POST', `/v1/namespace/${t.id}`, { Name: t.id })
    expect((await t.run({ command: 'stop', job: 'web', namespace: t.id })).warnings).toEqual([])
    const empty = await t.run({ command: 'heal', job: '*', namespace: t.id })
    expectStatus(expect, empty, 'successful')
    expect(empty.outputs.message).toContain(`0 jobs in namespace "${t.id}"`)

    await t.run({ jobspec: jobHcl(t.id), namespace: t.id })
    const all = await t.run({ command: 'heal', job: '*', namespace: '*', 'dry-run': 'true' })
    expect(all.log).toMatch(new RegExp(`in namespaces? .*"${t.id}"`))
  })
})
