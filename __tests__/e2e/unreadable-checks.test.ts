import { writeFileSync } from 'node:fs'
import { expect } from 'vitest'
import { startAgent } from '../../harness/agent.ts'
import { checkedService, failingServer } from '../../harness/jobs.ts'
import { until } from '../../harness/support.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'
import { releaseHcl, running } from '../support/running.ts'

const test = withNomad(() => startAgent())

test('a canary whose check fails is not promoted while that check cannot be read', async ({ t }) => {
  const script = failingServer(`${t.folder}/$RELEASE`)
  const options = { script, group: checkedService(t.id), memory: 64, update: { canary: 1 } }
  for (const name of 'AB') await t.run({ jobspec: releaseHcl(t.id, name, options) })
  writeFileSync(`${t.folder}/B`, '')
  const { ID } = (await t.job('/allocations')).find((each) => each.JobVersion === 1)
  const checks = async () => Object.values(await t.api.get(`/v1/client/allocation/${ID}/checks`))
  await until('the check to fail', async () => (await checks())[0].Status === 'failure')

  let reads = 0
  const proxy = await t.proxy((call) =>
    call.path.endsWith('/checks') && ++reads <= 5 ? call.reply(404, 'No path to node') : call.forward(),
  )
  const step = t.start({ command: 'promote', job: t.id, 'nomad-addr': proxy.address })
  await until('the step to name the check', () => step.log().includes('answers 503') || step.process.exitCode !== null)
  step.process.kill('SIGINT')
  expectStatus(expect, await step.result, 'cancelled')
  expect([(await t.job('/deployment')).TaskGroups.app.Promoted, await running(t)]).toEqual([false, 'AB'])
})
