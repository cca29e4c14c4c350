import { request } from 'undici'
import type { Agent } from '../../harness/agent.ts'
import type { Api } from '../../harness/api.ts'

const CHECK_MS = { every: 500, patience: 1000 }

/** Takes the servers in turn. Like a real load balancer, it learns of a dead one only by its next health check. */
export class Balancer {
  private readonly servers: Agent[]
  private readonly down = new Set<Agent>()
  private turn = 0

  constructor(servers: Agent[]) {
    this.servers = servers
    for (const server of servers) setInterval(() => this.check(server), CHECK_MS.every).unref()
  }

  get isWhole(): boolean {
    return this.down.size === 0
  }

  next(): Api {
    const living = this.servers.filter((server) => !this.down.has(server))
    const choices = living.length > 0 ? living : this.servers
    return (choices[this.turn++ % choices.length] as Agent).api
  }

  private async check(server: Agent): Promise<void> {
    const signal = AbortSignal.timeout(CHECK_MS.patience)
    const leader = await request(`${server.address}/v1/status/leader?stale`, { signal })
      .then((reply) => reply.body.json())
      .catch(() => undefined)
    if (leader) this.down.delete(server)
    else this.down.add(server)
  }
}
