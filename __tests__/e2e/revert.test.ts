import { describe, expect } from 'vitest'
import { expectStatus, withNomad } from '../support/nomad.ts'
import { CRASHING, deployAll, isOld, releaseHcl, releaseOf, running, scale } from '../support/running.ts'

const test = withNomad()
const PARENT = { type: 'batch', job: 'parameterized {}' }
const revert = (t, inputs) => t.run({ command: 'revert', job: t.id, ...inputs })

async function scaleAndWait(t, count) {
  await scale(t, count)
  await t.run({ command: 'wait', job: t.id })
}

describe.concurrent('revert', () => {
  test('goes past a stop and a start, and changes nothing the second time', async ({ t }) => {
    await deployAll(t, 'AB')
    await t.run({ command: 'stop', job: t.id })
    await deployAll(t, 'B')
    for (const changed of ['true', 'false']) {
      const result = await revert(t, { 'job-version': '3' })
      expectStatus(expect, result, 'successful')
      expect(result.outputs).toMatchObject({ changed, 'rolled-back-to': '0', 'job-version': '4' })
      expect(result.outputs.message.includes('`to-version` goes further')).toBe(changed === 'false')
      expect(await running(t)).toBe('A')
    }
  })

  test('changes nothing after auto_revert, and wait judges a jobspec that equals what runs', async ({ t }) => {
    const update = { auto_revert: true }
    await deployAll(t, 'AB', { update })
    await deployAll(t, 'C', { update, ...CRASHING })
    const result = await revert(t)
    expectStatus(expect, result, 'successful')
    expect([result.outputs.changed, await running(t)]).toEqual(['false', 'B'])

    await deployAll(t, 'B', { update }, { detach: 'true' })
    const waited = await t.run({ command: 'wait', jobspec: releaseHcl(t.id, 'B', { update }) })
    expectStatus(expect, waited, 'successful')
    expect(waited.outputs['job-version']).toBe('3')
  })

  test('goes to to-version, is safe to repeat, and refuses what it cannot mean', async ({ t }) => {
    await deployAll(t, 'ABC')
    for (const [inputs, says] of [
      [{ 'to-version': '9' }, /no such version or tag.*2 \(stable\), 1 \(stable\), 0 \(stable\)/],
      [{ 'job-version': '0' }, /`job-version` is 0.*use `to-version`/],
    ]) {
      const refused = await revert(t, inputs)
      expectStatus(expect, refused, 'failed')
      expect([refused.outputs.message, (await t.job()).Version]).toEqual([expect.stringMatching(says), 2])
    }
    for (const changed of ['true', 'false']) {
      const result = await revert(t, { 'to-version': '0', 'job-version': '2' })
      expectStatus(expect, result, 'successful')
      expect([result.outputs.changed, await running(t), (await t.job()).Version]).toEqual([changed, 'A', 3])
    }
  })

  test.skipIf(isOld)('goes to a tag', async ({ t }) => {
    await deployAll(t, 'AB')
    await t.api.post(`/v1/job/${t.id}/versions/golden/tag`, { Version: 0 })
    expectStatus(expect, await revert(t, { 'to-version': 'golden' }), 'successful')
    expect(await running(t)).toBe('A')
  })

  test.skipIf(isOld)("refuses a number that is another version's tag", async ({ t }) => {
    await deployAll(t, 'ABC', PARENT)
    await t.api.post(`/v1/job/${t.id}/versions/1/tag`, { Version: 0 })
    const refused = await revert(t, { 'to-version': '1' })
    expectStatus(expect, refused, 'failed')
    expect(refused.outputs.message).toMatch(/two readings.*v1 for the first, or v0 for the second/)
    expect(releaseOf(await t.job())).toBe('C')
    await revert(t, { 'to-version': 'v0' })
    expect(releaseOf(await t.job())).toBe('A')
  })

  test('warns that the bad version serves on where `promote` is false, and otherwise promotes', async ({ t }) => {
    await deployAll(t, 'AB', { count: 2, update: { canary: 1 } }, { promote: 'true' })
    const held = await revert(t, { promote: 'false' })
    expectStatus(expect, held, 'awaiting-promotion')
    expect([held.outputs['rolled-back-to'], await running(t)]).toEqual(['', 'ABB'])
    expect(held.warnings.join()).toContain('still serves')
    const done = await revert(t)
    expectStatus(expect, done, 'successful')
    expect([done.outputs['rolled-back-to'], await running(t)]).toEqual(['0', 'AA'])
  })

  test('promotes its canaries by default', async ({ t }) => {
    await deployAll(t, 'AB', { count: 2, update: { canary: 1 } }, { promote: 'true' })
    const result = await revert(t)
    expectStatus(expect, result, 'successful')
    expect([result.outputs['rolled-back-to'], await running(t)]).toEqual(['0', 'AA'])
  })

  test('sets no rolled-back-to when the earlier release no longer starts', async ({ t }) => {
    await deployAll(t, 'A', { script: `mkdir ${t.folder}/once && exec sleep 600` })
    await deployAll(t, 'B')
    const result = await revert(t)
    expectStatus(expect, result, 'failed')
    expect(result.outputs['rolled-back-to']).toBe('')
  })

  test.for([
    { 'preserve-counts': 'true', runs: 'AA', warnings: [] },
    { 'preserve-counts': 'false', runs: 'A', warnings: [expect.stringContaining('goes down from 2 to 1')] },
  ])('leaves $runs after a scaling, as preserve-counts says', async ({ runs, warnings, ...inputs }, { t }) => {
    await deployAll(t, 'AB')
    await scaleAndWait(t, 2)
    const result = await revert(t, inputs)
    expectStatus(expect, result, 'successful')
    expect([await running(t), result.warnings]).toEqual([runs, warnings])
    expect((await revert(t, inputs)).outputs.changed).toBe('false')
  })

  test('is safe to repeat when it has pushed its own target out of the history', async ({ t }) => {
    await deployAll(t, 'AB')
    for (const count of [2, 1, 2, 1]) await scaleAndWait(t, count)
    for (const changed of ['true', 'false']) {
      const result = await revert(t)
      expectStatus(expect, result, 'successful')
      expect([result.outputs.changed, await running(t)]).toEqual([changed, 'A'])
    }
  })

  test('refuses a second revert where nothing is left of the version that the first returned to', async ({ t }) => {
    // A parameterized job has no allocations, as a service has none of its old versions after garbage collection.
    await deployAll(t, 'A', PARENT)
    for (let count = 1; count <= 5; count++) await deployAll(t, 'B', { ...PARENT, count })
    expectStatus(expect, await revert(t), 'scheduled')
    for (const inputs of [{ 'dry-run': 'true' }, {}]) {
      const refused = await revert(t, inputs)
      expectStatus(expect, refused, 'failed')
      expect(refused.outputs.message).toMatch(/Version 6 was a revert itself.*`to-version`/)
    }
    expect([(await t.job()).Version, releaseOf(await t.job())]).toEqual([6, 'A'])
    expectStatus(expect, await revert(t, { 'to-version': '5' }), 'scheduled')
    await deployAll(t, 'C', PARENT)
    expectStatus(expect, await revert(t), 'scheduled')
    expect(releaseOf(await t.job())).toBe('B')
  })

  test('works with a token that may revert a job, and not register one', async ({ t }) => {
    await deployAll(t, 'AB', PARENT)
    const proxy = await t.proxy((call) => (call.isRegister ? call.reply(403, 'Permission denied') : call.forward()))
    expectStatus(expect, await revert(t, { 'nomad-addr': proxy.address }), 'scheduled')
    expect(releaseOf(await t.job())).toBe('A')
  })

  test('says so when the history no longer reaches', async ({ t }) => {
    await deployAll(t, 'A', PARENT)
    for (let count = 1; count <= 6; count++) await deployAll(t, 'B', { ...PARENT, count })
    const result = await revert(t)
    expectStatus(expect, result, 'failed')
    expect([result.outputs.message, releaseOf(await t.job())]).toEqual([
      expect.stringContaining('no longer reaches'),
      'B',
    ])
  })
})
