// An allocation, with what only watching it over time can tell. All times are by our clock unless they say otherwise.

import { groupOf, isUp, restartsOf } from '../model/allocation.ts'
import type { CheckReading } from '../model/checks.ts'
import type { Allocation, Job, TaskGroup } from '../model/nomad.ts'
import { NANOS_PER_MS } from '../support/time.ts'

/** A task that ends by itself sooner than this after its start may be in a crash loop. */
export const SHORT_RUN_MS = 60_000

/** During a deployment, the list of allocations is read this seldom. */
const SIGHT_LAG_MS = 3000

export type Seen<T> = T & { isGone?: boolean }

export interface SeenAllocation extends Seen<Allocation> {
  /** Its group in the version under judgement. */
  group?: TaskGroup
  /** The names that tasks of several of that version's groups have. */
  sharedTaskNames?: ReadonlySet<string>
  firstSeenAt: number
  /** When we first saw it at its present version. An in-place update changes that. */
  versionSeenAt: number
  /**
   * When its `healthy_deadline` began: when we first saw its client at work on it, or saw a steady run end. Before
   * that it may be waiting for the allocation that it replaces.
   */
  startSeenAt?: number
  /** Since when all its tasks have run without a restart. */
  upSince: number | undefined
  /** When we first saw that it was told to stop. */
  stopSeenAt?: number
  /** When we first saw Nomad's healthy mark on it. */
  markSeenAt?: number
  /** When that mark was most likely set. It is good only for deciding whether to read the checks. */
  markedAt?: number
  /** That mark was there before the step began. */
  hasOldMark?: boolean
  /**
   * The task events up to this time were there at the step's first read. It is by the client's clock, and is compared
   * only with that, so the clock may be wrong.
   */
  oldEventsUntil: number
  /** The latest read of its checks. */
  checks?: CheckReading
}

/** The circumstances in which an allocation is seen. */
export interface Sighting {
  job: Job
  sharedTaskNames: ReadonlySet<string>
  now: number
  /** The cluster's clock less ours. */
  clockOffsetMs: number
  isFirstList: boolean
  /** The Raft index of the step's own write. It is infinite where the step has made none. */
  writeIndex: number
}

export function see(alloc: Allocation, known: SeenAllocation | undefined, sighting: Sighting): SeenAllocation {
  const { job, sharedTaskNames, now, isFirstList } = sighting
  const isSameVersion = known?.JobVersion === alloc.JobVersion
  return {
    ...alloc,
    group: groupOf(alloc, job),
    sharedTaskNames,
    firstSeenAt: known?.firstSeenAt ?? now,
    versionSeenAt: isSameVersion ? known.versionSeenAt : now,
    startSeenAt: startSeenAt(alloc, known, now),
    upSince: isUp(alloc, job) ? upSince(alloc, known, sighting) : undefined,
    stopSeenAt: known?.stopSeenAt ?? (alloc.DesiredStatus === 'run' ? undefined : now),
    oldEventsUntil: isFirstList ? latestEventTime(alloc) : (known?.oldEventsUntil ?? Number.NEGATIVE_INFINITY),
    checks: isSameVersion ? known.checks : undefined,
    ...seeMark(alloc, known, sighting),
  }
}

function seeMark(
  { DeploymentStatus: mark, ModifyIndex }: Allocation,
  known: SeenAllocation | undefined,
  { now, clockOffsetMs, isFirstList, writeIndex }: Sighting,
): Pick<SeenAllocation, 'markSeenAt' | 'markedAt' | 'hasOldMark' | 'checks'> {
  if (!mark?.Healthy) return {}
  if (known?.DeploymentStatus?.Healthy && known.DeploymentStatus.Timestamp === mark.Timestamp) {
    return { markSeenAt: known.markSeenAt, markedAt: known.markedAt, hasOldMark: known.hasOldMark }
  }
  return {
    markSeenAt: now,
    markedAt: Math.min(now, Date.parse(mark.Timestamp ?? '') - clockOffsetMs || now),
    hasOldMark: isFirstList && (mark.ModifyIndex || ModifyIndex) < writeIndex,
    // Checks that were read before a healthy mark no longer describe the allocation.
    checks: undefined,
  }
}

function startSeenAt(alloc: Allocation, known: SeenAllocation | undefined, now: number): number | undefined {
  if (known?.startSeenAt !== undefined && !endsSteadyRun(alloc, known, now)) return known.startSeenAt
  const hasBegun =
    alloc.ClientStatus !== 'pending' ||
    Object.values(alloc.TaskStates ?? {}).some(({ Events }) => Events?.some(({ Type }) => Type !== 'Received'))
  return hasBegun ? now : undefined
}

/** The allocation was well until now, so its way back to health is a new start. */
function endsSteadyRun(alloc: Allocation, known: SeenAllocation, now: number): boolean {
  if (known.upSince === undefined || isSameRun(alloc, known)) return false
  const hasEarnedMark = !known.hasOldMark && known.upSince <= (known.markSeenAt ?? 0)
  return hasEarnedMark || now - known.upSince >= SHORT_RUN_MS
}

function upSince(alloc: Allocation, known: SeenAllocation | undefined, sighting: Sighting): number {
  const { now, clockOffsetMs, isFirstList, writeIndex } = sighting
  const seenUpAt = (known && isSameRun(alloc, known) && known.upSince) || now
  // A client's clock may be wrong, so it is believed only about what ran before we looked.
  const ranBefore = isFirstList && alloc.CreateIndex < writeIndex
  return ranBefore ? Math.min(seenUpAt, startedAt(alloc) - clockOffsetMs || now) : seenUpAt
}

function isSameRun(alloc: Allocation, known: Allocation): boolean {
  return restartsOf(known) === restartsOf(alloc) && Object.is(startedAt(known), startedAt(alloc))
}

/** When the last of its running tasks started, by the client's clock. It is NaN where that is not known. */
export function startedAt(alloc: Allocation): number {
  const running = Object.values(alloc.TaskStates ?? {}).filter((task) => task.State === 'running')
  return running.length === 0 ? Number.NaN : Math.max(...running.map((task) => Date.parse(task.StartedAt ?? '')))
}

/**
 * When an allocation that is up most likely started. We see a start up to a few seconds late, and within that margin
 * the client's clock is believed. It is good for deciding when to read checks, and never for judging uptime.
 */
export function likelyStart(alloc: SeenAllocation): number {
  const seenAt = alloc.upSince ?? 0
  return Math.max(seenAt - SIGHT_LAG_MS, Math.min(seenAt, startedAt(alloc) || seenAt))
}

/** It is by the client's clock. */
export function latestEventTime({ TaskStates }: Allocation): number {
  const times = Object.values(TaskStates ?? {}).flatMap(({ StartedAt, Events }) => [
    Date.parse(StartedAt ?? '') || 0,
    ...(Events ?? []).map(({ Time }) => Time / NANOS_PER_MS || 0),
  ])
  return Math.max(0, ...times)
}
