// System and sysbatch jobs on two nodes, with tokens that may not read the nodes. The cases run one after the other.
import { expect } from 'vitest'
import { killNode } from '../../chaos/cluster/processes.ts'
import { startCluster } from '../../harness/cluster.ts'
import { jobHcl } from '../../harness/jobs.ts'
import { until } from '../../harness/support.ts'
import { isNomadBefore } from '../support/access.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'
import { releaseHcl, running } from '../support/running.ts'

const serverConfig = 'min_heartbeat_ttl = "2s"\nheartbeat_grace = "6s"'
const test = withNomad(() => startCluster({ acl: true, clients: { a: {}, b: {} }, serverConfig }))

// System jobs have canaries from Nomad 1.11 on.
test.skipIf(isNomadBefore('1.11.0'))("a system job's canaries on half of the nodes are promoted", async ({ t }) => {
  const jobspec = (name) => releaseHcl(t.id, name, { type: 'system', update: { canary: 50 } })
  await t.run({ jobspec: jobspec('A') })
  expectStatus(expect, await t.run({ jobspec: jobspec('B') }), 'awaiting-promotion')
  expect(await running(t)).toBe('AB')
  expectStatus(expect, await t.run({ command: 'promote', job: t.id }), 'successful')
  expect(await running(t)).toBe('BB')
  expectStatus(expect, await t.run({ jobspec: jobspec('C'), promote: 'true', rollback: 'true' }), 'successful')
  expect(await running(t)).toBe('CC')
})

// Only a tag, which needs Nomad 1.9, keeps a job through a forced garbage collection.
test.skipIf(isNomadBefore('1.9.0')).for([
  ['exit 0', 'successful', '2 complete and none failed'],
  ['exit 7', 'failed', '0 complete and 2 failed'],
])('`status` goes by the summary of collected sysbatch work: %s', async ([script, status, counts], { t }) => {
  await t.run({ jobspec: jobHcl(t.id, { type: 'sysbatch', script }) })
  await t.api.post(`/v1/job/${t.id}/versions/kept/tag`, { Version: 0 })
  await until('the collection', async () => {
    await t.api.call('PUT', '/v1/system/gc')
    return (await t.job('/allocations')).length + (await t.job('/evaluations')).length === 0
  })
  const result = await t.run({ command: 'status', job: t.id })
  expectStatus(expect, result, status)
  expect([result.outputs.message, result.warnings]).toEqual([expect.stringContaining(counts), []])
})

test('sysbatch work fails when a node dies during it', async ({ t }) => {
  const script = 'if [ $NODE = b ]; then exec sleep 600; fi'
  const jobspec = jobHcl(t.id, { type: 'sysbatch', script, task: 'env { NODE = "${node.unique.name}" }' })
  const step = t.start({ jobspec, timeout: '30s' })
  await t.until('the work on b', '/allocations', (list) =>
    list.some(({ NodeName, ClientStatus }) => NodeName === 'b' && ClientStatus === 'running'),
  )
  killNode(t.nomad.clients.b.process)
  const result = await step.result
  expectStatus(expect, result, 'failed')
  expect(result.outputs.message).toMatch(/1 of 2 eligible nodes; b: its work did not finish/)
})
