import { Agent, bootstrapAcls, freePorts, startAgent, untilReady } from './agent.ts'
import type { Api } from './api.ts'
import { findNomad } from './programs.ts'
import { until } from './support.ts'

export interface ClusterOptions {
  version?: string
  servers?: number
  /** With it, the cluster's `api` holds the management token. */
  acl?: boolean
  /** Each client's node name and meta. */
  clients: Record<string, Record<string, string>>
  /** More HCL for the `server` block. */
  serverConfig?: string
}

export interface Cluster {
  servers: Agent[]
  clients: Record<string, Agent>
  /** Speaks to the first server. */
  api: Api
  /** Starts one more client, on fresh state. It may not be ready yet. */
  addClient(name: string, meta?: Record<string, string>): Promise<Agent>
  stop(): Promise<void>
}

/** Separate servers and clients, all on 127.0.0.1. */
export async function startCluster(options: ClusterOptions): Promise<Cluster> {
  const binary = await findNomad(options.version)
  const ports = await Promise.all(Array.from({ length: options.servers ?? 1 }, freePorts))
  const peers = (kind: 'serf' | 'rpc'): string => JSON.stringify(ports.map((each) => `127.0.0.1:${each[kind]}`))
  const servers = ports.map((own, index) => {
    const config = `
      name = "server-${index}"
      server {
        enabled          = true
        bootstrap_expect = ${ports.length}
        server_join {
          retry_join     = ${peers('serf')}
          retry_interval = "1s"
        }
        ${options.serverConfig ?? ''}
      }`
    return new Agent(binary, own, [], { config, acl: options.acl, isServerOnly: true })
  })
  const { api } = servers[0] as Agent
  const clients: Record<string, Agent> = {}

  async function addClient(name: string, meta: Record<string, string> = {}): Promise<Agent> {
    const config = `
      name = "${name}"
      client {
        enabled = true
        servers = ${peers('rpc')}
        meta {
          ${Object.entries(meta)
            .map(([key, value]) => `${key} = "${value}"`)
            .join('\n')}
        }
      }`
    const client = new Agent(binary, await freePorts(), [], { config, acl: options.acl })
    clients[name] = client
    return client
  }

  async function end(): Promise<void> {
    await Promise.all(Object.values(clients).map((agent) => agent.end()))
    await Promise.all(servers.map((agent) => agent.end()))
  }

  try {
    if (options.acl) await bootstrapAcls(api)
    await untilReady(api, 0)
    for (const [name, meta] of Object.entries(options.clients)) await addClient(name, meta)
    await untilReady(api, Object.keys(clients).length)
  } catch (error) {
    await end()
    throw error
  }
  return { servers, clients, api, addClient, stop: () => api.stopJobs().finally(end) }
}

export interface Federation {
  /** The authoritative region's agent. */
  us: Agent
  eu: Agent
  /** It speaks to `us`. Like each agent's own, it holds the management token. */
  api: Api
  stop(): Promise<void>
}

/** Two regions with ACLs, each one agent that is both server and client. */
export async function startFederation({ acl = true } = {}): Promise<Federation> {
  const us = await startAgent({ acl, config: 'region = "us"' })
  const config = `
    region = "eu"
    ${acl ? `acl { replication_token = "${us.api.token}" }` : ''}
    server {
      authoritative_region = "us"
      server_join {
        retry_join     = ["127.0.0.1:${us.ports.serf}"]
        retry_interval = "1s"
      }
    }`
  const eu = new Agent(us.binary, await freePorts(), ['-dev'], { acl, config })
  eu.api.token = us.api.token
  try {
    await untilReady(eu.api, 1)
    await until('a path to the second region', () => us.api.get('/v1/nodes?region=eu'))
  } catch (error) {
    await Promise.all([us.end(), eu.end()])
    throw error
  }
  return { us, eu, api: us.api, stop: () => eu.stop().finally(() => us.stop()) }
}
