// Before 2.0.1 Nomad accepts two writes that enforce one index if they arrive together. The proxy makes that certain:
// it lets a rival in first, and then sends the step's write on without its index.
import { describe, expect } from 'vitest'
import { expectStatus, once, withNomad } from '../support/nomad.ts'
import { CRASHING, deployAll, releaseOf, running, scale } from '../support/running.ts'

const test = withNomad()
const isRevert = (call) => call.path.endsWith('/revert')

function together(t, matches, rival, fate = 'forward') {
  return t.proxy(
    once(matches, async (call) => {
      await rival(t)
      if (call.body) {
        call.body = JSON.stringify({ ...JSON.parse(call.body), EnforceIndex: false, EnforcePriorVersion: null })
        call.headers['content-length'] = String(Buffer.byteLength(call.body))
      }
      await call[fate]()
    }),
  )
}

/** Registers release R, which is version 0 with a task that stays up. */
async function registerRival(t) {
  const job = (await t.job('/versions')).Versions.at(-1)
  const [task] = job.TaskGroups[0].Tasks
  Object.assign(task, { Env: { RELEASE: 'R' }, Config: { command: '/bin/sh', args: ['-c', 'exec sleep 600'] } })
  await t.api.post('/v1/jobs', { Job: job })
}

const runs = (t, releases) => t.until(`${releases} to run`, '', async () => (await running(t)) === releases)

describe.concurrent("a rival's version that arrives with the step's write", () => {
  test('is put back by a rollback', async ({ t }) => {
    await deployAll(t, 'A')
    const proxy = await together(t, isRevert, registerRival)
    const result = await deployAll(t, 'B', CRASHING, { rollback: 'true', 'nomad-addr': proxy.address })
    expectStatus(expect, result, 'failed')
    expect([result.outputs['rolled-back-to'], result.outputs.message, result.warnings]).toEqual([
      '',
      expect.stringContaining('version 4 is newer'),
      [expect.stringContaining("version 2 arrived at the same moment as this step's revert")],
    ])
    await runs(t, 'R')
  })

  test('is put back by a rollback that stops a new job', async ({ t }) => {
    const proxy = await together(t, (call) => call.method === 'DELETE', registerRival)
    const result = await deployAll(t, 'B', CRASHING, { rollback: 'all', 'nomad-addr': proxy.address })
    expectStatus(expect, result, 'failed')
    expect(await t.job()).toMatchObject({ Version: 3, Stop: false })
    await runs(t, 'R')
  })

  test('is put back by revert', async ({ t }) => {
    await deployAll(t, 'AB')
    const proxy = await together(t, (call) => call.isRegister, registerRival)
    const result = await t.run({ command: 'revert', job: t.id, 'nomad-addr': proxy.address })
    expectStatus(expect, result, 'superseded')
    expect(result.outputs.message).toContain('was put back as version 4')
    await runs(t, 'R')
  })

  test('is put back where it is a stop', async ({ t }) => {
    await deployAll(t, 'AB')
    const proxy = await together(
      t,
      (call) => call.isRegister,
      () => t.api.call('DELETE', `/v1/job/${t.id}`),
    )
    expectStatus(expect, await t.run({ command: 'revert', job: t.id, 'nomad-addr': proxy.address }), 'superseded')
    const job = await t.job()
    expect([job.Stop, releaseOf(job)]).toEqual([true, 'B'])
    await runs(t, '')
  })

  test('is not put back where it only scales the release that is taken back', async ({ t }) => {
    await deployAll(t, 'AB')
    const proxy = await together(
      t,
      (call) => call.isRegister,
      () => scale(t, 2),
    )
    expectStatus(expect, await t.run({ command: 'revert', job: t.id, 'nomad-addr': proxy.address }), 'successful')
    expect([(await t.job()).Version, await running(t)]).toEqual([3, 'A'])
  })

  test.for(['false', 'true'])(
    'does not hide a registration whose reply is lost (rollback: %s)',
    async (rollback, { t }) => {
      await deployAll(t, 'A')
      const proxy = await together(t, (call) => call.isRegister, registerRival, 'loseReply')
      const result = await deployAll(t, 'B', {}, { rollback, 'nomad-addr': proxy.address })
      expectStatus(expect, result, 'successful')
      expect([result.outputs['job-version'], (await t.job()).Version, await running(t)]).toEqual(['2', 2, 'B'])
    },
  )
})
