import { rmSync } from 'node:fs'
import { constants } from 'node:os'
import type { Json } from '../../harness/api.ts'
import { type Cluster, startCluster } from '../../harness/cluster.ts'
import { scratchFolder, until } from '../../harness/support.ts'
import { Balancer } from './balancer.ts'
import { killDescendants } from './processes.ts'
import { isEligible } from './record.ts'

export interface Stage {
  cluster: Cluster
  balancer: Balancer
}

const SIZE = 3

/** Short heartbeats, so that a killed client is missed within a run's timeout. */
const SERVER_CONFIG = `
  min_heartbeat_ttl = "2s"
  heartbeat_grace   = "4s"`

/** Three servers and three clients that last as long as this process, however it ends. */
export async function openStage(): Promise<Stage> {
  const scratch = scratchFolder()
  process.env.NOMAD_DEPLOY_SCRATCH = scratch
  process.once('exit', () => {
    killDescendants(process.pid)
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 })
  })
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(name, () => process.exit(128 + constants.signals[name]))
  }
  const clients = Object.fromEntries(Array.from({ length: SIZE }, (_, index) => [`client-${index}`, {}]))
  const cluster = await startCluster({ servers: SIZE, clients, serverConfig: SERVER_CONFIG })
  return { cluster, balancer: new Balancer(cluster.servers) }
}

/** Waits until the cluster is whole, and empties it, so that no round depends on an earlier one. */
export async function resetStage({ cluster, balancer }: Stage): Promise<void> {
  const { api, clients } = cluster
  await until('the cluster to be whole', async () => {
    const nodes: Json[] = (await api.get('/v1/nodes')).filter(isEligible)
    return balancer.isWhole && nodes.length === SIZE && nodes.every((node) => node.Name in clients)
  })
  await until('the jobs to stop', () => api.stopJobs().then(() => api.call('PUT', '/v1/system/gc')))
}
