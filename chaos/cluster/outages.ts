// The faults of the cluster itself. Each ends by itself.
import { type Agent, endProcess } from '../../harness/agent.ts'
import type { Json } from '../../harness/api.ts'
import { sleep, until } from '../../harness/support.ts'
import { hitsServer, type Outage } from '../draw/round.ts'
import { killNode } from './processes.ts'
import { type Testbed, untilWhole } from './testbed.ts'

const OUTAGE_MS = 4000
const GC_EVERY_MS = 300
const DRAIN_DEADLINE_NS = 500_000_000

const OUTAGES: Record<Outage['kind'], (testbed: Testbed, victim: number) => Promise<void>> = {
  async 'leader-killed'(testbed) {
    const leader = await leaderOf(testbed)
    await endProcess(leader.process, 'SIGKILL')
    await sleep(OUTAGE_MS)
    await leader.restart()
  },
  async 'leader-frozen'(testbed) {
    const leader = await leaderOf(testbed)
    leader.process.kill('SIGSTOP')
    await sleep(OUTAGE_MS)
    leader.process.kill('SIGCONT')
  },
  async 'server-restarted'(testbed, victim) {
    const leader = await leaderOf(testbed)
    const followers = testbed.cluster.servers.filter((server) => server !== leader)
    await followers[victim % followers.length]?.restart()
  },
  async 'client-drained'(testbed, victim) {
    const { api } = testbed.cluster
    const [name] = clientOf(testbed, victim)
    const path = `/v1/node/${(await api.get('/v1/nodes')).find((node: Json) => node.Name === name).ID}/drain`
    await until('the drain', () => api.post(path, { DrainSpec: { Deadline: DRAIN_DEADLINE_NS } }))
    await sleep(OUTAGE_MS)
    await until('the end of the drain', () => api.post(path, { DrainSpec: null, MarkEligible: true }))
  },
  async 'client-killed'(testbed, victim) {
    const [name, client] = clientOf(testbed, victim)
    killNode(client.process)
    delete testbed.cluster.clients[name]
    await testbed.cluster.addClient(`${name}x`)
  },
}

/** A server's outage is a blackout too, until every server answers a consistent read again. */
export async function inflict(testbed: Testbed, outage: Outage): Promise<void> {
  const period = { from: Date.now(), until: Number.POSITIVE_INFINITY }
  testbed.disruptions.push(period)
  if (hitsServer(outage)) testbed.blackouts.push(period)
  await OUTAGES[outage.kind](testbed, outage.victim)
  await untilWhole(testbed)
  period.until = Date.now()
}

export async function forceGc({ balancer }: Testbed, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    // It fails while there is no leader.
    const collection = balancer.next().call('PUT', '/v1/system/gc')
    await Promise.all([collection.catch(() => {}), sleep(GC_EVERY_MS)])
  }
}

function leaderOf({ cluster }: Testbed): Promise<Agent> {
  return until('a leader', async () => {
    const address = await cluster.api.get('/v1/status/leader')
    return cluster.servers.find((server) => address === `127.0.0.1:${server.ports.rpc}`)
  })
}

function clientOf({ cluster }: Testbed, victim: number): [string, Agent] {
  const clients = Object.entries(cluster.clients)
  return clients[victim % clients.length] as [string, Agent]
}
