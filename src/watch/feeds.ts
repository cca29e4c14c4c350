// Keeps a snapshot fresh: one paced blocking query for each part of the job, and full reads on demand.

import { isLive } from '../model/allocation.ts'
import { isBatchWork, isParent, runsOnEveryNode } from '../model/job.ts'
import type { Node } from '../model/nomad.ts'
import type { Api } from '../nomad/api.ts'
import { readAllocations, readDeployments, readEvaluations, readJobAgain, readSummary } from '../nomad/job-reads.ts'
import type { NodeDirectory } from '../nomad/nodes.ts'
import { findPortHolders } from '../nomad/port-holders.ts'
import { readRuns } from '../nomad/runs.ts'
import { Notifier } from '../support/time.ts'
import { whyUnavailable } from '../verdict/jobs/eligibility.ts'
import { prohibitsOverlap } from '../verdict/jobs/parent.ts'
import type { Snapshot } from '../verdict/snapshot.ts'
import type { Part } from '../verdict/types.ts'
import { Pace } from './pace.ts'

/** Beyond this many nodes without an allocation, their attributes are not worth a request each. */
const DETAIL_LIMIT = 50

export class Feeds {
  /** It notifies when the snapshot has changed. */
  readonly news: Notifier = new Notifier()
  private readonly snapshot: Snapshot
  private readonly nodes: NodeDirectory
  private readonly parts: Part[]
  private readonly indexes = new Map<Part, number>()
  private readonly paces = new Map<Part, Pace>()
  private readonly repacing = new Notifier()
  private evaluationChanges = 0
  /** The search for the port holders that explain one evaluation. */
  private holderSearch: { evalId: string; done: Promise<void> } | undefined

  constructor(snapshot: Snapshot, nodes: NodeDirectory) {
    const { job, goal } = snapshot.target
    this.snapshot = snapshot
    this.nodes = nodes
    this.parts = ['job', 'allocations', 'evaluations']
    if (goal === 'run' && !isBatchWork(job)) this.parts.push('deployments')
    this.indexes.set('job', job.ModifyIndex)
  }

  /** Reads every part but the job itself, which the caller has just read. */
  async open(api: Api): Promise<void> {
    const reads = this.parts.filter((part) => part !== 'job').map((part) => this.read(api, part))
    await Promise.all([...reads, this.readRuns(api)])
  }

  async readJob(api: Api): Promise<void> {
    await this.read(api, 'job')
  }

  /**
   * Reads everything again. It tells whether the parts fit together: a scheduler writes its allocations before
   * it completes its evaluation, so they do unless the evaluations, read last, have changed.
   */
  async refresh(api: Api): Promise<boolean> {
    const { snapshot } = this
    const { job, goal } = snapshot.target
    const before = this.evaluationChanges
    await this.read(api, 'allocations')
    const [summary, nodes] = await Promise.all([
      goal === 'run' ? readSummary(api, job) : undefined,
      this.readNodes(api),
      this.readRuns(api),
      ...this.parts.filter((part) => part !== 'allocations').map((part) => this.read(api, part)),
    ])
    if (snapshot.job.Version > job.Version && snapshot.goneAt === undefined) {
      snapshot.versions = await api.versions(job.ID)
    }
    snapshot.nodes = nodes
    snapshot.summary = summary
    return before === this.evaluationChanges
  }

  /** Follows every part until the signal aborts or Nomad refuses. It never resolves. */
  follow(api: Api): Promise<unknown> {
    return Promise.all(this.parts.map((part) => this.followPart(api, part)))
  }

  /** The verdict depends on these parts, so the others are read more seldom. */
  prioritize(parts: readonly Part[] = this.parts): void {
    for (const part of this.parts) this.paceOf(part).setUrgent(parts.includes(part))
    this.repacing.notify()
  }

  private async readNodes(api: Api): Promise<Node[] | undefined> {
    const { job, goal } = this.snapshot.target
    if (goal === 'stop') return job.Type === 'sysbatch' ? this.nodes.list(api) : undefined
    return runsOnEveryNode(job) ? readNodes(api, this.snapshot, this.nodes, DETAIL_LIMIT) : undefined
  }

  /** A look at a job judges its runs, and needs them. A deploy only mentions one that holds up the schedule. */
  private async readRuns(api: Api): Promise<void> {
    const { snapshot } = this
    const { job, goal, isObserved } = snapshot.target
    if (!isParent(job) || goal === 'stop') return
    if (isObserved) snapshot.runs = await readRuns(api, job)
    else if (prohibitsOverlap(job)) snapshot.runs = await api.briefly((brief) => readRuns(brief, job)).catch(() => [])
  }

  private async readPortHolders(api: Api): Promise<void> {
    const { snapshot } = this
    const tried = [...snapshot.evaluations.values()].filter(
      ({ Status }) => Status === 'complete' || Status === 'blocked',
    )
    const [latest] = tried.sort((a, b) => b.ModifyIndex - a.ModifyIndex)
    if (!latest?.FailedTGAllocs || latest.ModifyIndex < snapshot.target.job.JobModifyIndex) return
    if (this.holderSearch?.evalId !== latest.ID) {
      const done = findPortHolders(api, latest.FailedTGAllocs).then((holders) => snapshot.takePortHolders(holders))
      this.holderSearch = { evalId: latest.ID, done }
    }
    await this.holderSearch.done
  }

  private async followPart(api: Api, part: Part): Promise<never> {
    const pace = this.paceOf(part)
    for (;;) {
      while (pace.dueAt() > Date.now()) await this.repacing.wait(pace.dueAt() - Date.now(), api.signal)
      const began = Date.now()
      pace.asked(began)
      // Index 0 would never block.
      const { changed, size } = await this.read(api, part, Math.max(1, this.indexes.get(part) ?? 0))
      pace.replied(Date.now(), { tookMs: Date.now() - began, changed, size })
    }
  }

  private async read(api: Api, part: Part, after = 0): Promise<{ changed: boolean; size: number }> {
    const { index, changed, size } = await this.take(api, part, after)
    this.indexes.set(part, index)
    if (part === 'evaluations') {
      if (changed) this.evaluationChanges++
      await this.readPortHolders(api)
    }
    if (changed) {
      for (const pace of this.paces.values()) pace.resetBackoff()
      this.repacing.notify()
      this.news.notify()
    }
    return { changed, size }
  }

  private async take(api: Api, part: Part, after: number): Promise<{ index: number; changed: boolean; size: number }> {
    const { snapshot } = this
    const { job } = snapshot.target
    const id = job.ID
    switch (part) {
      case 'job': {
        const { value, index } = await (after ? api.job(id, after) : readJobAgain(api, snapshot.job))
        return { index, size: Number(value !== null), changed: snapshot.takeJob(value, Date.now()) }
      }
      case 'evaluations': {
        const { value, index } = await (after ? api.evaluations(id, after) : readEvaluations(api, job))
        return { index, size: value.length, changed: snapshot.takeEvaluations(value, index, Date.now()) }
      }
      case 'deployments': {
        const { value, index } = await (after ? api.deployments(id, after) : readDeployments(api, job))
        return { index, size: value.length, changed: snapshot.takeDeployments(value, index, Date.now()) }
      }
      case 'allocations': {
        const { value, index } = await (after ? api.allocations(id, after) : readAllocations(api, job))
        const changed = snapshot.takeAllocations(value, index, Date.now(), api.client.clockOffsetMs)
        return { index, size: value.length, changed }
      }
    }
  }

  private paceOf(part: Part): Pace {
    const pace = this.paces.get(part) ?? new Pace(part, Date.now())
    this.paces.set(part, pace)
    return pace
  }
}

/** All nodes, with the attributes of up to `limit` of those where the job could run and has no allocation. */
export async function readNodes(
  api: Api,
  snapshot: Snapshot,
  directory: NodeDirectory,
  limit: number,
): Promise<Node[] | undefined> {
  const { job } = snapshot.target
  const nodes = await directory.list(api)
  const placed = [...snapshot.allocations.values()].filter(
    (each) => isLive(each) || (isBatchWork(job) && each.JobVersion === job.Version),
  )
  const placements = new Set(placed.map((each) => `${each.NodeID} ${each.TaskGroup}`))
  const isBare = (node: Node): boolean =>
    !whyUnavailable(node, job) && job.TaskGroups.some(({ Name }) => !placements.has(`${node.ID} ${Name}`))
  return nodes && directory.withDetails(api, nodes, nodes.filter(isBare).slice(0, limit))
}
