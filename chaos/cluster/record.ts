// The cluster's own record: the event streams of all servers, read past the faults, so that losing one loses nothing.
import { hash } from 'node:crypto'
import { request } from 'undici'
import type { Json } from '../../harness/api.ts'
import { sleep, until } from '../../harness/support.ts'
import { RELEASES, type Release } from '../draw/deploy.ts'
import type { Entry, Fact, NodeFact } from '../judge/evidence.ts'

const FACTS: Record<string, (object: Json) => Fact> = {
  Job: (job) => ({
    topic: 'job',
    release: releaseOfJob(job),
    version: job.Version,
    createIndex: job.CreateIndex,
    jobModifyIndex: job.JobModifyIndex,
    isStopped: job.Stop || undefined,
    redeploy: job.Meta?.nomad_deploy_redeploy,
  }),
  Deployment: (deployment) => ({
    topic: 'deployment',
    of: deployment.JobSpecModifyIndex,
    // Only the description tells who failed it: see DeploymentStatusDescriptionFailedByUser in Nomad's structs.
    status: deployment.StatusDescription.includes('marked as failed') ? 'failed-on-request' : deployment.Status,
    isPromoted: Object.values<Json>(deployment.TaskGroups ?? {}).some((group) => group.Promoted) || undefined,
  }),
  Allocation: (allocation) => {
    const release = releaseOf(Object.keys(allocation.AllocatedResources.Tasks))
    const task = allocation.TaskStates?.[release]
    return {
      topic: 'allocation',
      id: allocation.ID,
      release,
      name: allocation.Name,
      group: allocation.TaskGroup,
      node: allocation.NodeID,
      createIndex: allocation.CreateIndex,
      desired: allocation.DesiredStatus,
      status: allocation.ClientStatus,
      healthy: allocation.DeploymentStatus?.Healthy ?? undefined,
      isCanary: allocation.DeploymentStatus?.Canary || undefined,
      startedAt: task?.State === 'running' ? Date.parse(task.StartedAt) : undefined,
      hasRestarted: Object.values<Json>(allocation.TaskStates ?? {}).some((each) => each.Restarts > 0) || undefined,
      isRescheduled: allocation.RescheduleTracker?.Events?.length > 0 || undefined,
    }
  },
  Evaluation: ({ ID, Status }) => ({ topic: 'evaluation', id: ID, isPending: Status === 'pending' }),
  Node: (node) => ({ topic: 'node', id: node.ID, isEligible: isEligible(node) }),
}

function releaseOf(tasks: string[]): Release {
  return RELEASES.find((release) => tasks.includes(release)) as Release
}

function releaseOfJob(job: Json): Release {
  return releaseOf(job.TaskGroups[0].Tasks.map((task: Json) => task.Name))
}

export function isEligible(node: Json): boolean {
  return node.Status === 'ready' && node.SchedulingEligibility === 'eligible'
}

export class ClusterRecord {
  /** Resolves once every server has begun to stream. */
  readonly opened: Promise<unknown>
  /** By job ID. The nodes' are under the empty one, and those of a job's children under its ID and a slash. */
  private readonly entries = new Map<string, Entry[]>()
  private readonly seen = new Set<string>()
  private readonly heardFrom = new Set<string>()
  private readonly nodes = new Map<string, NodeFact & { index: number }>()
  private readonly startIndex: number = 0
  private readonly token: string
  private index = 0

  constructor(addresses: string[], token: string, nodes: Json[]) {
    this.token = token
    for (const node of nodes) this.take('Node', node, node.ModifyIndex)
    this.startIndex = this.index
    for (const address of addresses) void this.follow(address)
    this.opened = until('the event streams', () => this.heardFrom.size === addresses.length)
  }

  of(jobId: string): Entry[] {
    return [jobId, ''].flatMap((key) => this.entries.get(key) ?? []).sort((a, b) => a.index - b.index)
  }

  /** Adds a fact that the harness knows by itself. */
  add(jobId: string, fact: Fact, index: number = this.index): void {
    this.entries.set(jobId, [...(this.entries.get(jobId) ?? []), { ...fact, index, at: Date.now() }])
  }

  private async follow(address: string): Promise<void> {
    const topics = Object.keys(FACTS).map((topic) => `topic=${topic}`)
    for (;;) {
      for await (const line of this.lines(`${address}/v1/event/stream?index=${this.index}&${topics.join('&')}`)) {
        this.heardFrom.add(address)
        // Every server sends the same line, and parsing it once is enough.
        if (!this.isNew(hash('sha1', line))) continue
        for (const { Topic, Payload, Index } of eventsIn(line)) this.take(Topic, Payload[Topic], Index)
      }
      await sleep(200)
    }
  }

  private async *lines(url: string): AsyncGenerator<string> {
    try {
      const { body } = await request(url, { headers: { 'x-nomad-token': this.token } })
      let rest = ''
      for await (const chunk of body) {
        const lines = (rest + chunk).split('\n')
        rest = lines.pop() ?? ''
        yield* lines
      }
    } catch {
      // The server is down, and the others carry the record meanwhile.
    }
  }

  private isNew(key: string): boolean {
    return this.seen.size < this.seen.add(key).size
  }

  /** Each report from a client is a node event, and a restarted server tells its whole history again. */
  private isChange(node: NodeFact, index: number): boolean {
    const last = this.nodes.get(node.id)
    if (last ? index <= last.index : index <= this.startIndex) return false
    this.nodes.set(node.id, { ...node, index })
    return node.isEligible !== last?.isEligible
  }

  private take(topic: string, object: Json, index: number): void {
    const fact = FACTS[topic]?.(object)
    const key = JSON.stringify([index, object.ID, fact])
    if (!fact || !this.isNew(key) || (fact.topic === 'node' && !this.isChange(fact, index))) return
    this.index = Math.max(this.index, index)
    const jobId: string = topic === 'Job' ? object.ID : (object.JobID ?? '')
    this.add(jobId.replace(/\/.*/, '/'), fact, index)
  }
}

/** A server that closes the stream says why in plain text. */
function eventsIn(line: string): Json[] {
  try {
    return JSON.parse(line).Events ?? []
  } catch {
    return []
  }
}
