import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { describe, expect } from 'vitest'
import { startCluster } from '../../harness/cluster.ts'
import { block, jobHcl } from '../../harness/jobs.ts'
import { until } from '../../harness/support.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'
import { deployAll, isOld, running } from '../support/running.ts'
import { READ_NODES } from '../support/tokens.ts'

const test = withNomad(async () => {
  const cluster = await startCluster({
    acl: true,
    clients: { a: { role: 'web' }, b: { role: 'web' }, filtered: { role: 'db' }, drained: { role: 'web' } },
  })
  const drained = (await cluster.api.get('/v1/nodes')).find((node) => node.Name === 'drained')
  await cluster.api.post(`/v1/node/${drained.ID}/drain`, { DrainSpec: { Deadline: 1e9 } })
  await until('the drain', async () => !(await cluster.api.get(`/v1/node/${drained.ID}`)).DrainStrategy)
  return cluster
})

const onRole = (value) => block('constraint', { attribute: '${meta.role}', value })
const NODE = 'env { NODE = "${node.unique.name}" }'
const evaluations = (proxy) => proxy.calls.filter((call) => call.path.endsWith('/evaluate'))
const withoutNodes = (call) =>
  call.path.startsWith('/v1/node') ? call.reply(403, 'Permission denied') : call.forward()
const OTHERS = [
  { node: 'drained', eligible: false, reason: 'it is drained or marked ineligible' },
  { node: 'filtered', eligible: false, reason: 'constraint "${meta.role} = web" excludes it' },
]

/** Runs on nodes a and b, and dies for good on a node for as long as the outage file of that node exists. */
function fragile(t, id = t.id, options = {}) {
  const script = `while ! test -e ${t.folder}/${id}-$NODE; do sleep 0.5; done; echo "Vault is down" >&2; exit 1`
  return jobHcl(id, { type: 'system', job: onRole('web'), task: NODE, script, ...options })
}

async function breakOn(t, node, id = t.id, query = '') {
  writeFileSync(`${t.folder}/${id}-${node}`, '')
  await until('the crash', async () =>
    (await t.api.get(`/v1/job/${id}/allocations${query}`)).some((each) => each.ClientStatus === 'failed'),
  )
}

describe.concurrent.for(['system', 'sysbatch'])('a %s job', (type) => {
  test('succeeds on the nodes that a constraint and a drain leave, and says why not on the others', async ({ t }) => {
    const proxy = await t.proxy()
    const jobspec = jobHcl(t.id, { type, job: onRole('web') })
    // Both steps use one token, since an older Nomad makes a new version for another one.
    const token = await t.withRights('`deploy`', READ_NODES)
    const result = await t.run({ jobspec, 'nomad-addr': proxy.address, ...token })
    expectStatus(expect, result, 'successful')
    expect(result.results[0].coverage).toEqual({ running: 2, eligible: 2, nodes: OTHERS })
    expect(result.log).toMatch(/on 2 of 2 eligible nodes[\s\S]*not on filtered: constraint/)
    expect(evaluations(proxy)).toEqual([])

    const blind = await t.run({ jobspec, 'nomad-addr': (await t.proxy(withoutNodes)).address, ...token })
    expectStatus(expect, blind, 'successful')
    expect(blind.results[0].coverage).toEqual({ running: 2, eligible: 2, nodes: [] })
  })

  test('fails when it crashes on one node', async ({ t }) => {
    const script = `test $NODE = b && exit 5; ${type === 'system' ? 'exec sleep 600' : 'exit 0'}`
    const jobspec = jobHcl(t.id, { type, job: onRole('web'), task: NODE, script, update: { min_healthy_time: '4s' } })
    const result = await t.run({ jobspec, 'reevaluate-interval': '1s' })
    expectStatus(expect, result, 'failed')
    expect(result.outputs).toMatchObject({ 'exit-code': '5', message: expect.stringContaining('on b') })
  })

  test('times out when it fits on no node, naming the resource', async ({ t }) => {
    const result = await t.run({ jobspec: jobHcl(t.id, { type, memory: 900_000 }), timeout: '10s' })
    expectStatus(expect, result, 'timed-out')
    expect(result.outputs.message).toMatch(/0 of 3 eligible nodes.*memory exhausted/)
  })

  test.for([
    ['its constraint', onRole('mainframe')],
    ['its datacenter', 'datacenters = ["mars"]'],
  ])('fails when %s leaves no node', async ([, job], { t }) => {
    const result = await t.run({ jobspec: jobHcl(t.id, { type, job }) })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toContain('no eligible node')
  })
})

describe.concurrent('a system job without a deployment', () => {
  const update = { max_parallel: 0, min_healthy_time: '3s' }

  test('is evaluated again until its dead allocation is replaced', async ({ t }) => {
    const proxy = await t.proxy()
    const script = `test $NODE = b && mkdir ${t.folder}/tried && exit 1; exec sleep 600`
    const jobspec = jobHcl(t.id, { type: 'system', job: onRole('web'), task: NODE, script, update })
    expectStatus(
      expect,
      await t.run({ jobspec, 'reevaluate-interval': '1s', 'nomad-addr': proxy.address }),
      'successful',
    )
    expect(evaluations(proxy)).toHaveLength(1)
  })

  test.for([
    { interval: '1s', runs: 3 },
    { interval: '0', runs: 1 },
  ])('fails after $runs crashes on one node with an interval of $interval', async ({ interval, runs }, { t }) => {
    const jobspec = jobHcl(t.id, {
      type: 'system',
      job: onRole('db'),
      script: `printf x >> ${t.folder}/runs; exit 1`,
      update,
    })
    expectStatus(expect, await t.run({ jobspec, 'reevaluate-interval': interval }), 'failed')
    expect(readFileSync(`${t.folder}/runs`, 'utf8')).toHaveLength(runs)
  })

  test('is not hurried through a rolling update', async ({ t }) => {
    const rolling = { type: 'system', update: { max_parallel: 1, stagger: '3s' } }
    await t.run({ jobspec: jobHcl(t.id, rolling) })
    const proxy = await t.proxy()
    const result = await t.run({
      jobspec: jobHcl(t.id, { ...rolling, script: 'exec sleep 601' }),
      'reevaluate-interval': '0.2s',
      'nomad-addr': proxy.address,
    })
    expectStatus(expect, result, 'successful')
    expect(result.results[0].coverage).toMatchObject({ running: 3, eligible: 3 })
    expect(evaluations(proxy)).toEqual([])
  })
})

describe.concurrent('heal', () => {
  test('evaluates only what lacks allocations, and one failure does not stop the others', async ({ t }) => {
    const namespace = t.id
    const query = `?namespace=${namespace}`
    const [well, mended, broken, stopped] = ['well', 'mended', 'broken', 'stopped'].map((name) => `${t.id}-${name}`)
    const files = Object.fromEntries([well, mended, broken, stopped].map((id) => [`${id}.nomad`, fragile(t, id)]))
    await t.api.post('/v1/namespace', { Name: namespace })
    expectStatus(expect, await t.run({ jobspec: '*.nomad', namespace }, { files }), 'successful')
    await t.api.call('DELETE', `/v1/job/${stopped}${query}`)
    const proxy = await t.proxy()
    const heal = (inputs) =>
      t.run({
        command: 'heal',
        job: '*',
        namespace,
        'reevaluate-interval': '1s',
        'nomad-addr': proxy.address,
        ...inputs,
      })

    expectStatus(expect, await heal({}), 'successful')
    await Promise.all([breakOn(t, 'a', mended, query), breakOn(t, 'b', broken, query)])
    rmSync(`${t.folder}/${mended}-a`)
    const dry = await heal({ 'dry-run': 'true' })
    expectStatus(expect, dry, 'successful')
    expect(dry.warnings).toHaveLength(2)
    expect(proxy.calls.filter((call) => call.method !== 'GET')).toEqual([])

    const result = await heal({})
    expectStatus(expect, result, 'failed')
    expect(
      Object.fromEntries(result.results.map((each) => [each['job-id'], [each.status, each.coverage.running]])),
    ).toEqual({
      [well]: ['successful', 2],
      [mended]: ['successful', 2],
      [broken]: ['failed', 1],
    })
    expect(result.outputs['job-id']).toBe(broken)
    expect(result.log).toContain('| Vault is down')
    expect(new Set(evaluations(proxy).map((call) => call.path.split('/')[3]))).toEqual(new Set([mended, broken]))
  })

  test.for(['heal', 'deploy'])('%s brings back an unchanged job whose deployment failed', async (command, { t }) => {
    const jobspec = fragile(t, t.id, { job: onRole('db') })
    writeFileSync(`${t.folder}/${t.id}-filtered`, '')
    expectStatus(expect, await t.run({ jobspec, 'reevaluate-interval': '0' }), 'failed')
    await t.until('Nomad to give up', '/allocations', (all) => all.every((each) => each.ClientStatus === 'failed'))
    rmSync(`${t.folder}/${t.id}-filtered`)
    expectStatus(expect, await t.run({ command, jobspec }), 'successful')
  })

  test('refuses a job that is not there', async ({ t }) => {
    const result = await t.run({ command: 'heal', job: t.id })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toContain(`no job "${t.id}"`)
  })
})

// Forced garbage collection would take the other tests' allocations too, so these run last and alone.
describe('after a failed allocation has been garbage-collected', () => {
  test.for([
    ['may', (call) => call.forward()],
    ['may not', withoutNodes],
  ])('heal finds the gap where the token %s read nodes', async ([, rule], { t }) => {
    await t.run({ jobspec: fragile(t) })
    await breakOn(t, 'a')
    rmSync(`${t.folder}/${t.id}-a`)
    await until(
      'the garbage collection',
      async () => (await t.api.call('PUT', '/v1/system/gc')) && (await t.job('/allocations')).length === 1,
    )
    const result = await t.run({ command: 'heal', job: t.id, 'nomad-addr': (await t.proxy(rule)).address })
    expectStatus(expect, result, 'successful')
    expect(result.results[0].coverage).toMatchObject({ running: 2, eligible: 2 })
  })
})

test.skipIf(isOld)('a rollback reaches every node, although Nomad 1.11 stops after its first step', async ({ t }) => {
  const rolling = { type: 'system', update: { max_parallel: 1 } }
  await deployAll(t, 'A', rolling)
  const failsOnTheThird = `mkdir ${t.folder}/1 || mkdir ${t.folder}/2 || exit 1; exec sleep 600`
  const inputs = { rollback: 'true', 'reevaluate-interval': '1s', 'rollback-timeout': '50s' }
  const result = await deployAll(t, 'B', { ...rolling, script: failsOnTheThird }, inputs)
  expectStatus(expect, result, 'failed')
  expect([result.outputs['rolled-back-to'], await running(t)], result.log).toEqual(['0', 'AAA'])
})
