// The faults of the cluster itself. Each ends by itself.
import { type Agent, endProcess } from '../../harness/agent.ts'
import type { Json } from '../../harness/api.ts'
import { sleep, until } from '../../harness/support.ts'
import type { Outage } from '../draw/round.ts'
import type { Period } from '../judge/evidence.ts'
import { killDescendants } from './processes.ts'
import type { Stage } from './stage.ts'

const OUTAGE_MS = 4000
const GC_EVERY_MS = 300
const DRAIN_DEADLINE_NS = 500_000_000

const OUTAGES: Record<Outage['kind'], (stage: Stage, victim: number) => Promise<void>> = {
  async 'leader-killed'(stage) {
    const leader = await leaderOf(stage)
    await endProcess(leader.process, 'SIGKILL')
    await sleep(OUTAGE_MS)
    await leader.restart()
  },
  async 'leader-frozen'(stage) {
    const leader = await leaderOf(stage)
    leader.process.kill('SIGSTOP')
    await sleep(OUTAGE_MS)
    leader.process.kill('SIGCONT')
  },
  async 'server-restarted'(stage, victim) {
    const leader = await leaderOf(stage)
    const followers = stage.cluster.servers.filter((server) => server !== leader)
    await followers[victim % followers.length]?.restart()
  },
  async 'client-drained'(stage, victim) {
    const { api } = stage.cluster
    const [name] = clientOf(stage, victim)
    const path = `/v1/node/${(await api.get('/v1/nodes')).find((node: Json) => node.Name === name).ID}/drain`
    await api.post(path, { DrainSpec: { Deadline: DRAIN_DEADLINE_NS } })
    await sleep(OUTAGE_MS)
    await api.post(path, { DrainSpec: null, MarkEligible: true })
  },
  async 'client-killed'(stage, victim) {
    const [name, client] = clientOf(stage, victim)
    // Stopped first, so that it cannot report the death of its tasks: the whole machine is gone.
    client.process.kill('SIGSTOP')
    killDescendants(client.process.pid as number)
    client.process.kill('SIGKILL')
    delete stage.cluster.clients[name]
    await stage.cluster.addClient(`${name}x`)
  },
}

/** A server's outage is a blackout, until every server answers a consistent read again. */
export async function inflict(stage: Stage, { kind, afterMs, victim }: Outage, blackouts: Period[]): Promise<void> {
  await sleep(afterMs)
  const period = { from: Date.now(), until: Number.POSITIVE_INFINITY }
  if (!kind.startsWith('client')) blackouts.push(period)
  await OUTAGES[kind](stage, victim)
  await until('the servers', () => Promise.all(stage.cluster.servers.map(({ api }) => api.get('/v1/nodes'))))
  period.until = Date.now()
}

export async function forceGc({ balancer }: Stage, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    // It fails while there is no leader.
    const collection = balancer.next().call('PUT', '/v1/system/gc')
    await Promise.all([collection.catch(() => {}), sleep(GC_EVERY_MS)])
  }
}

function leaderOf({ cluster }: Stage): Promise<Agent> {
  return until('a leader', async () => {
    const address = await cluster.api.get('/v1/status/leader')
    return cluster.servers.find((server) => address === `127.0.0.1:${server.ports.rpc}`)
  })
}

function clientOf({ cluster }: Stage, victim: number): [string, Agent] {
  const clients = Object.entries(cluster.clients)
  return clients[victim % clients.length] as [string, Agent]
}
