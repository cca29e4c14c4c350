import { describe, expect } from 'vitest'
import { startCluster } from '../../harness/cluster.ts'
import { block, jobHcl, nomadService } from '../../harness/jobs.ts'
import { runStep } from '../../harness/runner.ts'
import { until } from '../../harness/support.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'

const on = (value) => block('constraint', { attribute: '${node.unique.name}', value })
const GHOSTS = ['listed', 'healed', 'stopped']

// Real orphans: services on a client that is frozen while their jobs are purged. Before 1.8 a purge leaves the
// allocations in place, so these always run on a version where it does not.
const test = withNomad(async () => {
  const cluster = await startCluster({
    acl: true,
    version: '1.11.3',
    clients: { frozen: {}, live: {} },
    serverConfig: 'heartbeat_grace = "1h"',
  })
  const { api } = cluster
  const { process: client } = cluster.clients.frozen
  const stop = async () => {
    client.kill('SIGCONT')
    await until(
      'the purged jobs to end',
      () => cluster.clients.frozen.log.match(/marking allocation for GC/g)?.length >= GHOSTS.length,
      15_000,
    ).catch(() => {})
    await cluster.stop()
  }
  try {
    const files = Object.fromEntries(
      [...GHOSTS, 'stuck'].map((name) => [
        `${name}.nomad`,
        jobHcl(`ghost-${name}`, { job: on('frozen'), group: nomadService(name), script: 'exec sleep 120' }),
      ]),
    )
    expect(
      (await runStep({ jobspec: '*.nomad', 'nomad-addr': api.address, 'nomad-token': api.token }, { files })).code,
    ).toBe(0)
    client.kill('SIGSTOP')
    for (const name of GHOSTS) await api.call('DELETE', `/v1/job/ghost-${name}?purge=true`)
  } catch (error) {
    await stop()
    throw error
  }
  return { api, stop }
})

const deletes = (proxy) =>
  proxy.calls.filter((call) => call.method === 'DELETE' && call.path.startsWith('/v1/service/'))
const beside = (t, name, options) => jobHcl(t.id, { job: on('live'), group: nomadService(name), ...options })

describe.concurrent('an orphaned registration', () => {
  test('is listed and kept out of the addresses, and deleted only on request', async ({ t }) => {
    const [ghost] = await t.api.get('/v1/service/listed')
    const orphan = {
      name: 'listed',
      id: ghost.ID,
      allocId: ghost.AllocID,
      jobId: 'ghost-listed',
      address: `127.0.0.1:${ghost.Port}`,
    }
    const jobspec = beside(t, 'listed')
    const result = await t.run({ jobspec })
    expectStatus(expect, result, 'successful')
    expect(JSON.parse(result.outputs['orphaned-services'])).toEqual([{ ...orphan, pruned: false }])
    expect(result.warnings.join()).toContain(ghost.ID)
    expect(result.outputs.services + result.outputs.addresses + result.outputs.address).not.toContain(orphan.address)
    expect(await t.api.get('/v1/service/listed')).toHaveLength(2)

    const pruned = await t.run({ jobspec, 'prune-services': 'true' })
    expect(pruned.results[0]['orphaned-services']).toEqual([{ ...orphan, pruned: true }])
    expect((await t.api.get('/v1/service/listed')).map((each) => each.JobID)).toEqual([t.id])
  })

  test('of a purged job is pruned by heal, which is red while it cannot', async ({ t }) => {
    const inputs = { command: 'heal', job: 'ghost-healed' }
    const dry = await t.run({ ...inputs, job: '*', namespace: '*', 'dry-run': 'true' })
    expect(JSON.parse(dry.outputs['orphaned-services'])).toContainEqual(
      expect.objectContaining({ jobId: 'ghost-healed', pruned: false }),
    )
    const proxy = await t.proxy((call) =>
      call.method === 'DELETE' ? call.reply(403, 'Permission denied') : call.forward(),
    )
    expectStatus(expect, await t.run({ ...inputs, 'nomad-addr': proxy.address }), 'failed')
    expect(await t.api.get('/v1/service/healed')).toHaveLength(1)

    expectStatus(expect, await t.run(inputs), 'successful')
    expect(await t.api.get('/v1/service/healed')).toEqual([])
  })

  test('is reported by stop', async ({ t }) => {
    await t.run({ jobspec: beside(t, 'stopped') })
    const result = await t.run({ command: 'stop', job: t.id, purge: 'true' })
    expectStatus(expect, result, 'successful')
    expect(result.results[0]['orphaned-services']).toMatchObject([{ jobId: 'ghost-stopped', pruned: false }])
  })

  test('is not made by stop, which does not purge what it has not seen end', async ({ t }) => {
    const result = await t.run({
      command: 'stop',
      job: 'ghost-stuck',
      purge: 'true',
      'prune-services': 'true',
      timeout: '8s',
    })
    expectStatus(expect, result, 'timed-out')
    expect(result.outputs.message).toMatch(/on frozen.*not purged/)
    expect(result.warnings.join()).toContain((await t.api.get('/v1/service/stuck'))[0].ID)
  })
})

describe.concurrent('a live registration is never deleted', () => {
  const as =
    (ClientStatus, DesiredStatus = 'run') =>
    (call) =>
      call.edit((alloc) => ({ ...alloc, ClientStatus, DesiredStatus }))
  const FAULTS = {
    'a 403': (call) => call.reply(403, 'Permission denied'),
    'the 500 that hides a 403': (call) => call.reply(500, 'Unknown allocation "x"'),
    'no leader': (call) => call.reply(500, 'No cluster leader'),
    "a proxy's 404": (call) => call.reply(404, '404 page not found'),
    'another 404': (call) => call.reply(404, 'Unknown allocation'),
    'a pending allocation': as('pending'),
    'a disconnected allocation': as('unknown'),
    'an allocation that is told to stop': as('running', 'stop'),
    'one wrong answer': (call, asked) => (asked === 1 ? call.reply(404, 'alloc not found') : call.forward()),
  }

  test.for(Object.keys(FAULTS))('when it is in no list, and its lookup gives %s', async (fault, { t }) => {
    await t.run({ jobspec: beside(t, t.id) })
    let asked = 0
    const proxy = await t.proxy((call) => {
      if (call.path.endsWith('/allocations')) return call.edit(() => [])
      return call.path.startsWith('/v1/allocation/') ? FAULTS[fault](call, ++asked) : call.forward()
    })
    const result = await t.run({ command: 'heal', job: t.id, 'nomad-addr': proxy.address })
    expect(asked).toBeGreaterThan(0)
    expect(deletes(proxy)).toEqual([])
    expect(result.outputs['orphaned-services']).toBe('[]')
  })

  test('during a rolling update', async ({ t }) => {
    const options = { count: 3, update: { max_parallel: 1 }, task: 'shutdown_delay = "1s"' }
    await t.run({ jobspec: beside(t, t.id, options) })
    const proxy = await t.proxy()
    const step = t.start({
      jobspec: beside(t, t.id, { ...options, script: 'exec sleep 601' }),
      'prune-services': 'true',
      'nomad-addr': proxy.address,
    })
    while (step.process.exitCode === null) await t.run({ command: 'heal', job: t.id, 'nomad-addr': proxy.address })
    expectStatus(expect, await step.result, 'successful')
    expect(deletes(proxy)).toEqual([])
    expect(await t.api.get(`/v1/service/${t.id}`)).toHaveLength(3)
  })
})
