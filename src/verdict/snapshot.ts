// What is known of a job, including the last sight of whatever Nomad has since garbage-collected. No I/O.

import { groupOf, isUp, restartsOf } from '../model/allocation.ts'
import { type CheckReading, continueReading, countedChecks, firstRunMs } from '../model/checks.ts'
import { hasFinished } from '../model/deployment.ts'
import type { Allocation, Deployment, Evaluation, Job, JobSummary, Node, TaskGroup } from '../model/nomad.ts'
import type { JobEvent, StreamState } from '../model/stream.ts'
import { sum } from '../support/collections.ts'

/** A task that ends by itself sooner than this after its start may be in a crash loop. */
export const SHORT_RUN_MS = 60_000

/** During a deployment, the list of allocations is read this seldom. */
const SIGHT_LAG_MS = 3000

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

export type Seen<T> = T & { isGone?: boolean }

export type SeenAllocation = Seen<Allocation> & {
  firstSeenAt: number
  /** Since when, by our clock, all its tasks have run without a restart. */
  upSince: number | undefined
  /** When we first saw Nomad's healthy mark on it. */
  markSeenAt?: number
  /** When that mark was most likely set, by our clock. It is good only for deciding whether to read the checks. */
  markedAt?: number
  /** That mark was there before the step began. */
  hasOldMark?: boolean
  /**
   * When its `healthy_deadline` began: when we first saw its client at work on it, or saw a steady run end. Before
   * that it may be waiting for the allocation that it replaces.
   */
  startSeenAt?: number
  /** When we first saw that it was told to stop. */
  stopSeenAt?: number
  /** Its group in the version under judgement. */
  group?: TaskGroup
  /** When we first saw it at its present version. An in-place update changes that. */
  versionSeenAt?: number
  /** The latest read of its checks, where the verdict has asked for one. */
  checks?: CheckReading
}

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
  readonly evaluations = new Map<string, Seen<Evaluation>>()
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
  stream: StreamState = 'none'
  /** Whether the step has Consul's address. */
  canReadConsul = false
  /** Whether a system job that lacks allocations will be evaluated again. */
  reevaluates = false
  /** How many failures the summary should count. Any more are failures that we never saw. */
  knownFailures: number | undefined
  changedAt: number
  /** Counts the changes. */
  revision = 0
  /** The index of the latest list of allocations. */
  allocationsIndex: number | undefined
  /** The index at which another version first replaced the target. */
  private replacedAt = Number.POSITIVE_INFINITY
  /** The IDs of the allocations that only events have shown, so that their version is inferred. */
  private readonly unlisted = new Set<string>()
  private clockOffsetMs = 0

  constructor(target: Target, now: number) {
    this.target = target
    this.job = target.job
    this.changedAt = now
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
    return this.touch(
      merge(this.evaluations, list, index, (each) => each),
      now,
    )
  }

  takeDeployments(list: readonly Deployment[], index: number, now: number): boolean {
    for (const deployment of list) if (!hasFinished(deployment)) this.witnessed.add(deployment.ID)
    return this.touch(
      merge(this.deployments, list, index, (each) => each),
      now,
    )
  }

  /** `clockOffsetMs` is the cluster's clock less ours. */
  takeAllocations(list: readonly Allocation[], index: number, now: number, clockOffsetMs = 0): boolean {
    const { evalId, since } = this.target
    this.clockOffsetMs = clockOffsetMs
    const changed = merge(this.allocations, list, index, (alloc, known) => {
      this.unlisted.delete(alloc.ID)
      // A client's clock may be wrong, so it is believed only about what ran before we looked.
      const predatesUs = this.allocationsIndex === undefined && (!evalId || alloc.CreateIndex < since)
      return this.see(alloc, known, now, predatesUs ? startedAt(alloc) - clockOffsetMs : now)
    })
    this.allocationsIndex = index
    return this.touch(changed, now)
  }

  /** A read of checks is no change in the job, so it leaves `changedAt` and the summary as they are. */
  takeChecks(id: string, reading: CheckReading): void {
    const alloc = this.allocations.get(id)
    if (!alloc || reading.at < Math.max(alloc.checks?.at ?? 0, alloc.markSeenAt ?? 0)) return
    const group = groupOf(alloc, this.target.job)
    const hasNeverPassed = group && alloc.upSince !== undefined && alloc.DeploymentStatus?.Healthy !== true
    const firstRunAt = hasNeverPassed
      ? Math.max(alloc.firstSeenAt, likelyStart(alloc) + firstRunMs(countedChecks(group)))
      : reading.at
    const checks = continueReading(alloc.checks, reading, Math.min(firstRunAt, reading.at))
    this.allocations.set(id, { ...alloc, checks })
    this.revision++
  }

  takeEvent({ job, evaluation, allocation, stoppedAt }: JobEvent, now: number): void {
    if (job) this.touch(this.noteJob(job), now)
    if (stoppedAt && stoppedAt > this.target.since) this.wasStopped = this.touch(true, now)
    if (evaluation && isNewer(evaluation, this.evaluations)) {
      this.evaluations.set(evaluation.ID, evaluation)
      this.touch(true, now)
    }
    if (allocation && isNewer(allocation, this.allocations)) {
      const known = this.allocations.get(allocation.ID)
      if (!known) this.unlisted.add(allocation.ID)
      this.allocations.set(
        allocation.ID,
        this.see({ ...allocation, JobVersion: this.versionOf(allocation, known) }, known, now, now),
      )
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

  private see(alloc: Allocation, known: SeenAllocation | undefined, now: number, startGuess: number): SeenAllocation {
    const { job, since } = this.target
    const wasWell = known ? known.ClientStatus !== 'failed' : alloc.CreateIndex >= since
    if (alloc.ClientStatus === 'failed' && wasWell && this.knownFailures !== undefined) this.knownFailures++
    if (known?.JobVersion === job.Version && alloc.JobVersion > job.Version) this.updatedAway.set(alloc.ID, known)
    return {
      ...alloc,
      ...timesOf(alloc, known, now),
      ...this.evidenceOf(alloc, known, now),
      group: groupOf(alloc, job),
      upSince: isUp(alloc, job) ? upSinceOf(alloc, known, now, startGuess) : undefined,
    }
  }

  private evidenceOf(
    { DeploymentStatus: mark, JobVersion, ModifyIndex }: Allocation,
    known: SeenAllocation | undefined,
    now: number,
  ): Pick<SeenAllocation, 'markSeenAt' | 'markedAt' | 'hasOldMark' | 'checks'> {
    const checks = known?.JobVersion === JobVersion ? known.checks : undefined
    if (!mark?.Healthy) return { checks }
    if (known?.DeploymentStatus?.Healthy && known.DeploymentStatus.Timestamp === mark.Timestamp) {
      return { markSeenAt: known.markSeenAt, markedAt: known.markedAt, hasOldMark: known.hasOldMark, checks }
    }
    const { evalId, since } = this.target
    const predatesWrite = !evalId || (mark.ModifyIndex || ModifyIndex) < since
    const markedAt = Math.min(now, Date.parse(mark.Timestamp ?? '') - this.clockOffsetMs || now)
    // Checks that were read before a healthy mark no longer describe the allocation.
    return { markSeenAt: now, markedAt, hasOldMark: this.allocationsIndex === undefined && predatesWrite }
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

/**
 * When an allocation that is up most likely started. We see a start up to a few seconds late, and within that margin
 * the client's clock is believed. It is good for deciding when to read checks, and never for judging uptime.
 */
export function likelyStart(alloc: SeenAllocation): number {
  const seenAt = alloc.upSince ?? 0
  return Math.max(seenAt - SIGHT_LAG_MS, Math.min(seenAt, startedAt(alloc) || seenAt))
}

function timesOf(
  alloc: Allocation,
  known: SeenAllocation | undefined,
  now: number,
): Pick<SeenAllocation, 'firstSeenAt' | 'versionSeenAt' | 'startSeenAt' | 'stopSeenAt'> {
  const hasBegun =
    alloc.ClientStatus !== 'pending' ||
    Object.values(alloc.TaskStates ?? {}).some(({ Events }) => Events?.some(({ Type }) => Type !== 'Received'))
  return {
    firstSeenAt: known?.firstSeenAt ?? now,
    versionSeenAt: known?.JobVersion === alloc.JobVersion ? known.versionSeenAt : now,
    startSeenAt: (endsSteadyRun(alloc, known, now) ? undefined : known?.startSeenAt) ?? (hasBegun ? now : undefined),
    stopSeenAt: known?.stopSeenAt ?? (alloc.DesiredStatus === 'run' ? undefined : now),
  }
}

/** The allocation was well until now, so its way back to health is a new start. */
function endsSteadyRun(alloc: Allocation, known: SeenAllocation | undefined, now: number): boolean {
  if (known?.upSince === undefined || isSameRun(alloc, known)) return false
  const hasEarnedMark = !known.hasOldMark && known.upSince <= (known.markSeenAt ?? 0)
  return hasEarnedMark || now - known.upSince >= SHORT_RUN_MS
}

function isSameRun(alloc: Allocation, known: Allocation): boolean {
  return restartsOf(known) === restartsOf(alloc) && Object.is(startedAt(known), startedAt(alloc))
}

function upSinceOf(alloc: Allocation, known: SeenAllocation | undefined, now: number, startGuess: number): number {
  return Math.min((known && isSameRun(alloc, known) && known.upSince) || now, startGuess || now)
}

/** When the last of its running tasks started, by the client's clock. It is NaN where that is not known. */
export function startedAt(alloc: Allocation): number {
  const running = Object.values(alloc.TaskStates ?? {}).filter((task) => task.State === 'running')
  return running.length === 0 ? Number.NaN : Math.max(...running.map((task) => Date.parse(task.StartedAt ?? '')))
}

function isNewer(item: Indexed, known: ReadonlyMap<string, Indexed>): boolean {
  return item.ModifyIndex > (known.get(item.ID)?.ModifyIndex ?? 0)
}

/** Replies can overtake one another, so a list says nothing of what changed after its own index. */
function merge<T extends Indexed, S extends Seen<T>>(
  known: Map<string, S>,
  list: readonly T[],
  index: number,
  see: (item: T, known: S | undefined) => S,
): boolean {
  let changed = false
  const listed = new Set<string>()
  for (const item of list) {
    listed.add(item.ID)
    const old = known.get(item.ID)
    if (old && old.ModifyIndex > item.ModifyIndex) continue
    changed ||= !old || old.ModifyIndex !== item.ModifyIndex || old.isGone === true
    known.set(item.ID, see(item, old))
  }
  for (const [id, old] of known) {
    if (listed.has(id) || old.isGone || (index > 1 && old.ModifyIndex > index)) continue
    known.set(id, { ...old, isGone: true })
    changed = true
  }
  return changed
}
