// The rollback of a version that got no further than its canaries.
import { writeFileSync } from 'node:fs'
import { describe, expect } from 'vitest'
import { checkedService, failingServer } from '../../harness/jobs.ts'
import { until } from '../../harness/support.ts'
import { isNomadBefore } from '../support/access.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'
import { CRASHING, deployAll, running } from '../support/running.ts'

const test = withNomad()
const inputs = { rollback: 'true', 'fail-fast': 'true' }
const deployment = (t) => t.api.get(`/v1/job/${t.id}/deployment`)
const allocations = async (t) =>
  (await t.api.get(`/v1/job/${t.id}/allocations`)).filter((each) => each.ClientStatus === 'running')

/** With `health_check = "manual"`, the first deployment is ended by hand, and no later one ever ends. */
async function deployed(t, update) {
  const options = {
    count: 2,
    group: checkedService(t.id),
    script: failingServer(`${t.folder}/fails`),
    update: { canary: 1, healthy_deadline: '5m', progress_deadline: '10m', ...update },
  }
  await deployAll(t, 'A', options, { detach: 'true' })
  const passes = async ({ ID }) =>
    Object.values((await t.api.get(`/v1/client/allocation/${ID}/checks`)) ?? {})[0]?.Status === 'success'
  await until('the checks', async () => (await Promise.all((await allocations(t)).map(passes))).join() === 'true,true')
  const [{ ID }, ids] = [await deployment(t), (await allocations(t)).map((each) => each.ID)]
  if (update?.health_check)
    await t.api.post(`/v1/deployment/allocation-health/${ID}`, { DeploymentID: ID, HealthyAllocationIDs: ids })
  await until('a stable version', async () => (await t.job()).Stable)
  return { ids, passes, crash: (name, more) => deployAll(t, name, { ...options, ...CRASHING }, { ...inputs, ...more }) }
}

describe.concurrent('the rollback of a canary', () => {
  test.for([false, true])('does not wait for the old allocations (auto_revert: %s)', async (auto_revert, { t }) => {
    const { ids, crash } = await deployed(t, { auto_revert, health_check: 'manual' })
    // Four failures make more versions than Nomad keeps, and none of the reverts has become stable.
    for (const name of auto_revert ? 'B' : 'BCDE') {
      // An older Nomad copies the mark "stable" to a revert, which is then the version to return to.
      const stable = isNomadBefore('1.9.6') ? (await t.job()).Version : 0
      const result = await crash(name, { 'rollback-timeout': '60s' })
      expectStatus(expect, result, 'failed')
      expect(result.outputs['rolled-back-to'], result.log).toBe(`${stable}`)
      expect([await running(t), (await deployment(t)).Status]).toEqual(['AA', 'running'])
    }
    // The step ends once the canary is told to stop, which may be before its client has reported that.
    const kept = (await allocations(t)).filter(({ DesiredStatus }) => DesiredStatus === 'run')
    expect(kept.map(({ ID }) => ID).sort()).toEqual(ids.sort())
    const status = await t.run({ command: 'status', job: t.id })
    expect(status.code, status.log).toBe(0)
  })

  test('does not call old allocations healthy whose checks fail', async ({ t }) => {
    const { ids, passes, crash } = await deployed(t)
    writeFileSync(`${t.folder}/fails`, '')
    await until('a failing check', async () => !(await passes({ ID: ids[0] })))
    const result = await crash('B', { 'rollback-timeout': '4s' })
    expect([result.outputs['rolled-back-to'], result.outputs.message]).toEqual([
      '',
      expect.stringContaining('timed-out'),
    ])
  })
})
