// The cluster under test, with all that watches it.
import { existsSync, rmSync, statfsSync } from 'node:fs'
import { constants, tmpdir } from 'node:os'
import type { Agent } from '../../harness/agent.ts'
import type { Json } from '../../harness/api.ts'
import { type Cluster, startCluster } from '../../harness/cluster.ts'
import { scratchFolder, until } from '../../harness/support.ts'
import type { Period } from '../judge/evidence.ts'
import { Balancer } from './balancer.ts'
import { type CheckServer, startCheckServer } from './checks.ts'
import { killDescendants } from './processes.ts'
import { ClusterRecord, isEligible } from './record.ts'
import { createTokens } from './tokens.ts'

export interface Testbed {
  cluster: Cluster
  balancer: Balancer
  record: ClusterRecord
  checks: CheckServer
  /** By the rules of its policy, a token with no other rights. */
  tokens: Map<string, string>
  /** The outages of servers so far. */
  blackouts: Period[]
  /** Every outage so far, of servers and of clients. */
  disruptions: Period[]
}

const SIZE = 3
/**
 * Six agents that sync every write to one disk would wait for that disk most of the time. `NOMAD_DEPLOY_SCRATCH` names
 * another folder.
 */
const MEMORY_FOLDER = '/dev/shm'
const NEEDED_BYTES = 4e9
const LOG_LINES = 30

/**
 * Heartbeats are short, so that a killed client is missed within a step's timeout, also just after an election.
 * Snapshots are frequent, so that a restarted server does not replay a long log.
 */
const SERVER_CONFIG = `
  min_heartbeat_ttl       = "2s"
  heartbeat_grace         = "4s"
  failover_heartbeat_ttl  = "15s"
  raft_snapshot_threshold = 512
  raft_snapshot_interval  = "5s"`

/** Whatever this process starts or writes from now on lasts no longer than the process, however it ends. */
export function leaveNothingBehind(): void {
  process.env.NOMAD_DEPLOY_SCRATCH ??= hasRoom(MEMORY_FOLDER) ? MEMORY_FOLDER : tmpdir()
  const scratch = scratchFolder()
  process.env.NOMAD_DEPLOY_SCRATCH = scratch
  process.once('exit', () => {
    killDescendants(process.pid)
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 })
  })
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(name, () => process.exit(128 + constants.signals[name]))
  }
}

/** Three servers and three clients. */
export async function openTestbed(): Promise<Testbed> {
  const clients = Object.fromEntries(Array.from({ length: SIZE }, (_, index) => [`client-${index}`, {}]))
  const cluster = await startCluster({ servers: SIZE, clients, acl: true, serverConfig: SERVER_CONFIG })
  for (const { api } of cluster.servers) api.token = cluster.api.token
  // The servers' logs are removed at the exit, and they tell why a run has broken off.
  process.once('uncaughtExceptionMonitor', () => console.error(cluster.servers.map(describeServer).join('\n\n')))
  const addresses = cluster.servers.map((server) => server.address)
  const tokens = await createTokens(cluster.api)
  const record = new ClusterRecord(addresses, cluster.api.token as string, await cluster.api.get('/v1/nodes'))
  await record.opened
  const checks = await startCheckServer(record)
  return { cluster, balancer: new Balancer(cluster.servers), record, checks, tokens, blackouts: [], disruptions: [] }
}

/** Whether the server runs, and the start of its last panic, or else the end of its log. */
function describeServer({ address, log, process: { exitCode, signalCode } }: Agent): string {
  const lines = log.trimEnd().split('\n')
  const panic = lines.findLastIndex((line) => /^(panic|fatal error):/.test(line))
  const shown = panic < 0 ? lines.slice(-LOG_LINES) : lines.slice(panic, panic + LOG_LINES)
  const ending = exitCode ?? signalCode
  return [`The server at ${address} ${ending === null ? 'runs' : `has ended with ${ending}`}:`, ...shown].join('\n  ')
}

function hasRoom(folder: string): boolean {
  if (!existsSync(folder)) return false
  const { bavail, bsize } = statfsSync(folder)
  return bavail * bsize >= NEEDED_BYTES
}

/** Waits until every server answers a consistent read, and says that the living clients are the eligible ones. */
export async function untilWhole({ cluster, balancer }: Testbed): Promise<void> {
  const isWhole = (nodes: Json[]): boolean =>
    nodes.length === SIZE && nodes.every(({ Name }) => Name in cluster.clients)
  await until('the cluster to be whole', async () => {
    const views: Json[][] = await Promise.all(cluster.servers.map(({ api }) => api.get('/v1/nodes')))
    return balancer.isWhole && views.every((nodes) => isWhole(nodes.filter(isEligible)))
  })
}
