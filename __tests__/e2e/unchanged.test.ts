// Jobs that Nomad would give a needless version, on a cluster without ACLs.
import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { describe, expect } from 'vitest'
import { startAgent } from '../../harness/agent.ts'
import { jobHcl } from '../../harness/jobs.ts'
import { isNomadBefore } from '../support/access.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'
import { releaseHcl } from '../support/running.ts'

const test = withNomad(() => startAgent())

const scaled = (t, release, max) => releaseHcl(t.id, release, { plain: true, group: `scaling { max = ${max} }` })

describe.concurrent('an unchanged job keeps its version', () => {
  test('after each change of its `scaling` block', async ({ t }) => {
    for (const [version, max] of [2, 3].entries()) {
      const jobspec = scaled(t, 'A', max)
      const changes = []
      for (const command of ['deploy', 'plan', 'deploy'])
        changes.push((await t.run({ command, jobspec })).outputs.changed)
      expect([changes, (await t.job()).Version]).toEqual([['true', 'false', 'false'], version])
    }
  })

  // Versions have tags from Nomad 1.9 on.
  test.skipIf(isNomadBefore('1.9.0'))('when that has a tag, and its work does not run again', async ({ t }) => {
    const jobspec = jobHcl(t.id, { type: 'batch', plain: true })
    await t.run({ jobspec })
    await t.api.post(`/v1/job/${t.id}/versions/kept/tag`, { Version: 0 })
    expectStatus(expect, await t.run({ jobspec }), 'successful')
    expect([(await t.job()).Version, (await t.job('/allocations')).length]).toEqual([0, 1])
  })
})

// Older versions have no `nomad job start`, or leave scaling policies on at a stop.
describe.concurrent.skipIf(isNomadBefore('1.11.0'))('`nomad job start` switches autoscaling on again', () => {
  async function isScalingAfterRestart(t) {
    for (const command of ['stop', 'start']) {
      await promisify(execFile)(t.nomad.binary, ['job', command, `-address=${t.api.address}`, '-detach', t.id])
    }
    return (await t.job()).TaskGroups[0].Scaling.Enabled
  }

  test("after an app's revert", async ({ t }) => {
    for (const commit of ['A', 'B']) await t.run({ app: t.id, commit, jobspec: scaled(t, commit, 3) })
    expectStatus(expect, await t.run({ app: t.id, command: 'revert' }), 'successful')
    expect(await isScalingAfterRestart(t)).toBe(true)
  })

  test('after a deploy of JSON with `Job` around it', async ({ t }) => {
    const Job = await t.api.post('/v1/jobs/parse', { JobHCL: scaled(t, 'A', 3), Canonicalize: true })
    const files = { 'web.json': JSON.stringify({ Job }) }
    expectStatus(expect, await t.run({ jobspec: 'web.json' }, { files }), 'successful')
    expect(await isScalingAfterRestart(t)).toBe(true)
  })
})
