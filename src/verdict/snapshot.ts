// What is known of a job, including the last sight of whatever Nomad has since garbage-collected. No I/O.

import { type CheckReading, continueReading, countedChecks, firstRunMs } from '../model/checks.ts'
import { hasFinished } from '../model/deployment.ts'
import type { Run } from '../model/job.ts'
import type { Allocation, Deployment, Evaluation, Job, JobSummary, Node } from '../model/nomad.ts'
import type { PortHolder } from '../model/ports.ts'
import type { JobEvent, StreamState } from '../model/stream.ts'
import { sum } from '../support/collections.ts'
import { likelyStart, type Seen, type SeenAllocation, see } from './seen.ts'

/** The job version under judgement. */
export interface Target {
  /** The job as Nomad stores it at that version. */
  job: Job
  goal: 'run' | 'stop'
  /** The Raft index at which the work under judgement began. Whatever ended before it is history. */
  since: number
  /** The evaluation that this step's own write started, at `since`. */
  evalId?: string
  /** How many of the job's allocations had ever failed at `since`, where that is known. */
  failuresBefore?: number
  /** The version returns to an earlier release, and must not be left halfway. */
  isReturn?: boolean
  /** The step only looks, and asks for no evaluation. So what the scheduler has decided earlier stands. */
  isObserved?: boolean
}

/** A version that the step has not made, and whose past it does not judge. */
export function observedTarget(job: Job): Target {
  return { job, goal: 'run', since: Number.POSITIVE_INFINITY, isObserved: true }
}

/** The signs that a client may have been unable to report a crash. */
export interface Outages {
  /** When the step's time is up. */
  deadlineAt: number
  /** The outage that ends last, and when a report would have arrived all the same. */
  latest?: { what: string; reportedBy: number }
  /** When the latest search for an outage ended, and the nodes whose clients it found cut off. */
  search?: { endedAt: number; cutOffNodes: string[] }
  /** When a search first confirmed the present green verdict. It is undefined while the verdict is not green. */
  greenAt?: number
  /** The latest `greenAt` of this wait. It stays while the verdict waits again, such as for a lost node's replacement. */
  lastGreenAt?: number
}

/** The second look and the outputs need this much of the step's time. */
const BEFORE_DEADLINE_MS = 4000

/** From this time on, a verdict is no longer delayed for more evidence, since the step would time out. */
export function hurryAt({ deadlineAt }: Outages): number {
  return deadlineAt - BEFORE_DEADLINE_MS
}

export type SeenEvaluation = Seen<Evaluation> & { firstSeenAt: number }

interface Indexed {
  ID: string
  CreateIndex: number
  ModifyIndex: number
}

export class Snapshot {
  readonly target: Target
  /** The latest version seen. */
  job: Job
  /** When the job was found to be gone. */
  goneAt: number | undefined
  wasStopped = false
  readonly evaluations = new Map<string, SeenEvaluation>()
  readonly deployments = new Map<string, Seen<Deployment>>()
  /** The IDs of the deployments that were seen under way. */
  readonly witnessed = new Set<string>()
  readonly allocations = new Map<string, SeenAllocation>()
  /** The last sight of each of this version's allocations that a later version has updated in place. */
  readonly updatedAway = new Map<string, SeenAllocation>()
  /** The job's versions, which are read once another has replaced the target. */
  versions: Job[] = []
  /** The summary is read for a second look, and dropped at the next change, which outdates it. */
  summary: JobSummary | undefined
  /** The nodes are read for system and sysbatch jobs, where the token may read them. */
  nodes: Node[] | undefined
  /** For each node whose client does not answer, the first and the latest time at which it was asked in vain. */
  readonly silences = new Map<string, { since: number; until: number }>()
  /** The runs of a periodic or parameterized job, newest first, where they bear on its verdict. */
  runs: Run[] = []
  /** Who holds the static ports that the scheduler last found taken. */
  portHolders: PortHolder[] = []
  /** Whether any read of the job's checks has succeeded. */
  hasReadChecks = false
  stream: StreamState = 'none'
  readonly outages: Outages = { deadlineAt: Number.POSITIVE_INFINITY }
  /** Whether the step has Consul's address. */
  canReadConsul = false
  /** Whether a system job that lacks allocations will be evaluated again. */
  reevaluates = false
  /** How many failures the summary should count. Any more are failures that we never saw. */
  knownFailures: number | undefined
  /** The cluster's clock less ours. It is not finite where no reply had a Date header. */
  clockOffsetMs = 0
  changedAt: number
  /** Counts the changes. */
  revision = 0
  /** The index of the latest list of allocations. */
  allocationsIndex: number | undefined
  /** The index at which another version first replaced the target. */
  replacedAt = Number.POSITIVE_INFINITY
  /** The IDs of the allocations that only events have shown, so that their version is inferred. */
  private readonly unlisted = new Set<string>()
  private readonly sharedTaskNames: ReadonlySet<string>

  constructor(target: Target, now: number) {
    this.target = target
    this.job = target.job
    this.changedAt = now
    const names = target.job.TaskGroups.flatMap((group) => group.Tasks ?? []).map(({ Name }) => Name)
    this.sharedTaskNames = new Set(names.filter((name, at) => names.indexOf(name) < at))
    if (target.evalId) this.expect(target.evalId, target.since, now)
    this.knownFailures = target.failuresBefore
  }

  /** An evaluation that we started is pending until a list shows otherwise, or lacks it. */
  expect(id: string, index: number, now: number): void {
    const JobID = this.target.job.ID
    this.evaluations.set(id, {
      ID: id,
      JobID,
      Status: 'pending',
      TriggeredBy: 'job-register',
      CreateIndex: index,
      ModifyIndex: index,
      firstSeenAt: now,
    })
    this.touch(true, now)
  }

  /** This and the other `take` methods tell whether anything changed. */
  takeJob(job: Job | null, now: number): boolean {
    if (!job) {
      const isNews = this.goneAt === undefined
      this.goneAt ??= now
      return this.touch(isNews, now)
    }
    const hasReturned = this.goneAt !== undefined
    this.goneAt = undefined
    return this.touch(this.noteJob(job) || hasReturned, now)
  }

  takeEvaluations(list: readonly Evaluation[], index: number, now: number): boolean {
    const changed = merge(this.evaluations, list, index, (each) => this.seeEvaluation(each, now))
    return this.touch(changed, now)
  }

  takeDeployments(list: readonly Deployment[], index: number, now: number): boolean {
    for (const deployment of list) if (!hasFinished(deployment)) this.witnessed.add(deployment.ID)
    const changed = merge(this.deployments, list, index, (each) => each)
    return this.touch(changed, now)
  }

  takeAllocations(list: readonly Allocation[], index: number, now: number, clockOffsetMs = 0): boolean {
    this.clockOffsetMs = clockOffsetMs
    const changed = merge(this.allocations, list, index, (alloc) => {
      this.unlisted.delete(alloc.ID)
      return this.seeAllocation(alloc, now, this.allocationsIndex === undefined)
    })
    this.allocationsIndex = index
    return this.touch(changed, now)
  }

  /** A read of checks is no change in the job, so it leaves `changedAt` and the summary as they are. */
  takeChecks(id: string, reading: CheckReading): void {
    const alloc = this.allocations.get(id)
    if (!alloc || reading.at < Math.max(alloc.checks?.at ?? 0, alloc.markSeenAt ?? 0)) return
    const { group } = alloc
    const hasNeverPassed = group && alloc.upSince !== undefined && alloc.DeploymentStatus?.Healthy !== true
    const firstRunAt = hasNeverPassed
      ? Math.max(alloc.firstSeenAt, likelyStart(alloc) + firstRunMs(countedChecks(group)))
      : reading.at
    const checks = continueReading(alloc.checks, reading, Math.min(firstRunAt, reading.at))
    this.allocations.set(id, { ...alloc, checks })
    this.hasReadChecks ||= reading.results !== undefined
    this.revision++
  }

  takePortHolders(holders: PortHolder[]): void {
    this.portHolders = holders
    this.revision++
  }

  takeSilence(nodeId: string, isSilent: boolean, at: number): void {
    if (isSilent) this.silences.set(nodeId, { since: this.silences.get(nodeId)?.since ?? at, until: at })
    else this.silences.delete(nodeId)
    this.revision++
  }

  takeEvent({ job, evaluation, allocation, stoppedAt }: JobEvent, now: number): void {
    if (job) this.touch(this.noteJob(job), now)
    if (stoppedAt && stoppedAt > this.target.since) this.wasStopped = this.touch(true, now)
    if (evaluation && isNewer(evaluation, this.evaluations)) {
      this.evaluations.set(evaluation.ID, this.seeEvaluation(evaluation, now))
      this.touch(true, now)
    }
    if (allocation && isNewer(allocation, this.allocations)) {
      const known = this.allocations.get(allocation.ID)
      if (!known) this.unlisted.add(allocation.ID)
      const JobVersion = this.versionOf(allocation, known)
      this.allocations.set(allocation.ID, this.seeAllocation({ ...allocation, JobVersion }, now, false))
      this.touch(true, now)
    }
  }

  private noteJob(job: Job): boolean {
    if (job.JobModifyIndex > this.target.job.JobModifyIndex) this.noteReplacement(job.JobModifyIndex)
    if (job.ModifyIndex <= this.job.ModifyIndex) return false
    this.job = job
    return true
  }

  /** A replay after a cut can lack the registration of a later version, and show that version's allocations first. */
  private noteReplacement(index: number): void {
    if (index >= this.replacedAt) return
    this.replacedAt = index
    for (const [id, alloc] of this.allocations) {
      if (this.unlisted.has(id) && alloc.CreateIndex > index) this.allocations.set(id, { ...alloc, JobVersion: -1 })
    }
  }

  /** An event names no version, but only the version in force can have placed or updated an allocation. */
  private versionOf(alloc: Allocation, known: Allocation | undefined): number {
    const { job, evalId } = this.target
    if (alloc.EvalID === evalId && alloc.ModifyIndex < this.replacedAt) return job.Version
    if (known) return known.JobVersion
    return alloc.CreateIndex > job.JobModifyIndex && alloc.CreateIndex < this.replacedAt ? job.Version : -1
  }

  private seeEvaluation(evaluation: Evaluation, now: number): SeenEvaluation {
    return { ...evaluation, firstSeenAt: this.evaluations.get(evaluation.ID)?.firstSeenAt ?? now }
  }

  private seeAllocation(alloc: Allocation, now: number, isFirstList: boolean): SeenAllocation {
    const { job, since, evalId } = this.target
    const known = this.allocations.get(alloc.ID)
    const wasWell = known ? known.ClientStatus !== 'failed' : alloc.CreateIndex >= since
    if (alloc.ClientStatus === 'failed' && wasWell && this.knownFailures !== undefined) this.knownFailures++
    if (known?.JobVersion === job.Version && alloc.JobVersion > job.Version) this.updatedAway.set(alloc.ID, known)
    const writeIndex = evalId ? since : Number.POSITIVE_INFINITY
    const { sharedTaskNames, clockOffsetMs } = this
    return see(alloc, known, { job, sharedTaskNames, now, clockOffsetMs, isFirstList, writeIndex })
  }

  private touch(changed: boolean, now: number): boolean {
    if (changed) {
      this.changedAt = now
      this.revision++
      this.summary = undefined
    }
    return changed
  }
}

/** How many of a job's allocations have ever failed. The count outlives the allocations. */
export function failuresIn(summary: JobSummary | null | undefined): number {
  return sum(Object.values(summary?.Summary ?? {}).map((group) => group.Failed))
}

/** The summary counts a failed allocation that Nomad has garbage-collected before we saw it. */
export function hasLostFailure({ summary, allocations }: Snapshot): boolean {
  return failuresIn(summary) > [...allocations.values()].filter((each) => each.ClientStatus === 'failed').length
}

function isNewer(item: Indexed, known: ReadonlyMap<string, Indexed>): boolean {
  return item.ModifyIndex > (known.get(item.ID)?.ModifyIndex ?? 0)
}

/** Replies can overtake one another, so a list says nothing of what changed after its own index. */
function merge<T extends Indexed, S extends Seen<T>>(
  known: Map<string, S>,
  list: readonly T[],
  index: number,
  toSeen: (item: T) => S,
): boolean {
  let changed = false
  const listed = new Set<string>()
  for (const item of list) {
    listed.add(item.ID)
    const old = known.get(item.ID)
    if (old && old.ModifyIndex > item.ModifyIndex) continue
    changed ||= !old || old.ModifyIndex !== item.ModifyIndex || old.isGone === true
    known.set(item.ID, toSeen(item))
  }
  for (const [id, old] of known) {
    if (listed.has(id) || old.isGone || (index > 1 && old.ModifyIndex > index)) continue
    known.set(id, { ...old, isGone: true })
    changed = true
  }
  return changed
}
