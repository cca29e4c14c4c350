// What becomes of a count that scaling has set, where `preserve-counts` is left out.
import { writeFileSync } from 'node:fs'
import { describe, expect } from 'vitest'
import { block, groupHcl } from '../../harness/jobs.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'
import { CRASHING, deployAll, releaseHcl, releaseOf, running, scale } from '../support/running.ts'

const test = withNomad()
const scaled = (more, bounds) => ({ group: block('scaling', { min: 0, max: 5, ...bounds }), ...more })
const countsOf = async (t) => (await t.job()).TaskGroups.map(({ Count }) => Count)

async function scaleAndWait(t, count) {
  await scale(t, count)
  await t.run({ command: 'wait', job: t.id })
}

describe.concurrent("an autoscaler's count", () => {
  test('survives a revert, while a count that the release changed goes back', async ({ t }) => {
    const worker = (count) => groupHcl('worker', scaled({ count }))
    await deployAll(t, 'A', scaled({ job: worker(1) }))
    await deployAll(t, 'B', scaled({ job: worker(2) }))
    await scaleAndWait(t, 2)
    for (const changed of ['true', 'false']) {
      const result = await t.run({ command: 'revert', job: t.id, 'to-version': '0' })
      expectStatus(expect, result, 'successful')
      expect([result.outputs.changed, result.warnings, await countsOf(t)]).toEqual([changed, [], [2, 1]])
      expect(await running(t)).toBe('AAA')
    }
  })

  test('survives the rollback of a version that was scaled during its bake', async ({ t }) => {
    await deployAll(t, 'A', scaled())
    const crash = `${t.folder}/crash`
    const jobspec = releaseHcl(t.id, 'B', scaled({ script: `until test -e ${crash}; do sleep 0.2; done; exit 1` }))
    const step = t.run({ jobspec, bake: '50s', rollback: 'true', timeout: '100s' })
    await t.until('the bake', '/deployment', ({ JobVersion, Status }) => JobVersion === 1 && Status === 'successful')
    await scale(t, 2)
    await t.until('the second allocation', '', async () => (await running(t)) === 'BB')
    writeFileSync(crash, '')
    const result = await step
    expectStatus(expect, result, 'failed')
    expect([result.outputs['rolled-back-to'], await running(t)], result.log).toEqual(['0', 'AA'])
    expect(result.warnings).toEqual([])
  })

  test('is not kept above a lower `max`, which the warning names', async ({ t }) => {
    await deployAll(t, 'A', scaled())
    await scaleAndWait(t, 3)
    const result = await deployAll(t, 'A', scaled({}, { max: 2 }), { 'preserve-counts': 'true' })
    expectStatus(expect, result, 'successful')
    expect(await countsOf(t)).toEqual([2])
    expect(result.warnings).toEqual([
      expect.stringMatching(/from 3 to 2, which is the `max`[^.]*\. To keep more, raise `max`\.$/),
    ])
  })
})

test('`rollback: all` takes a job that had a count of 0 back to that', async ({ t }) => {
  await deployAll(t, 'A', { count: 0 })
  const files = { 'a.hcl': releaseHcl(t.id, 'B'), 'b.hcl': releaseHcl(`${t.id}-bad`, 'B', CRASHING) }
  const result = await t.run({ jobspec: 'a.hcl\n---\nb.hcl', rollback: 'all' }, { files })
  expectStatus(expect, result, 'failed')
  expect([releaseOf(await t.job()), await countsOf(t), await running(t)], result.log).toEqual(['A', [0], ''])
})
