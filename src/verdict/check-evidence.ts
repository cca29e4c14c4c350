// Whether there is evidence that an allocation's checks pass: a fresh mark, else a read of the checks, else any mark.
// No I/O.

import { restartsOf } from '../model/allocation.ts'
import type { DeclaredCheck } from '../model/checks.ts'
import { allPass, CHECK_SAMPLE, countedChecks, failingChecks, firstRunMs } from '../model/checks.ts'
import { healthLimitsOf } from '../model/deployment.ts'
import type { TaskGroup } from '../model/nomad.ts'
import { formatDuration } from '../support/time.ts'
import { blame } from './cause.ts'
import { failure } from './common.ts'
import {
  areMarksLate,
  hasFreshMark,
  isInDeployment,
  markCoversChecks,
  markedAfterStartMs,
  marksAllocations,
  migrateWindowMs,
} from './marks.ts'
import { hasReadableChecks, MARK_LAG_MS } from './overdue.ts'
import type { SeenAllocation } from './snapshot.ts'
import type { Verdict } from './types.ts'
import type { View } from './view.ts'

/** What can be learned about the checks of one group. */
export interface Evidence {
  group: TaskGroup
  checks: DeclaredCheck[]
  isReadable: boolean
  /** The group's live allocations, the most doubtful first. */
  byDoubt: readonly SeenAllocation[]
  sampleSize: number
  /** The IDs of the allocations whose checks must be read. */
  sample: ReadonlySet<string>
}

/** The allocation runs, and nothing can tell whether its checks pass. Without an obstacle, it is outside the sample. */
export interface Unverified {
  status: 'unverified'
  obstacle: string | undefined
}

/** How long a client may take to replace its checks after an in-place update. */
const IN_PLACE_MS = 2000
/** At `healthy_deadline`, how long one more read of a failing check is waited for. */
const LAST_READ_MS = 5000
const DOUBT = { unwell: 0, restarted: 1, unmarked: 2, oldMark: 3, none: 4 }

export function evidenceFor(live: readonly SeenAllocation[], group: TaskGroup, view: View): Evidence {
  const checks = countedChecks(group)
  const isReadable = hasReadableChecks(group, view)
  if (!isReadable) return { group, checks, isReadable, byDoubt: live, sampleSize: 0, sample: new Set() }
  const sampleSize = Math.ceil(CHECK_SAMPLE / view.groups.filter((each) => hasReadableChecks(each, view)).length)
  const isLate = areMarksLate(view)
  const ranked = live
    .map((alloc) => ({ alloc, doubt: doubtOf(alloc, group, view, isLate) }))
    .sort(
      (a, b) => a.doubt - b.doubt || b.alloc.CreateIndex - a.alloc.CreateIndex || (a.alloc.ID < b.alloc.ID ? -1 : 1),
    )
  // An allocation that is known to have been unwell is never cleared by its neighbours.
  const sample = ranked.filter(({ doubt }, at) => doubt === DOUBT.unwell || (at < sampleSize && doubt < DOUBT.none))
  return {
    group,
    checks,
    isReadable,
    byDoubt: ranked.map(({ alloc }) => alloc),
    sampleSize,
    sample: new Set(sample.map(({ alloc }) => alloc.ID)),
  }
}

/** For an allocation that has stayed up until `steadyAt`. It gives undefined where its checks are known to pass. */
export function judgeChecks(
  alloc: SeenAllocation,
  evidence: Evidence,
  view: View,
  steadyAt: number,
): Verdict | Unverified | undefined {
  const { group, checks, isReadable, sample } = evidence
  if (checks.length === 0) return undefined
  if (sample.has(alloc.ID) && !(alloc.checks && !alloc.checks.results))
    return judgeReading(alloc, group, view, steadyAt)
  if (hasFreshMark(alloc, group, view)) return undefined
  const obstacle = isReadable ? alloc.checks?.obstacle : 'CONSUL_HTTP_ADDR is not set, and Nomad has not judged them'
  return judgeByMark(alloc, evidence, view, { status: 'unverified', obstacle })
}

function doubtOf(alloc: SeenAllocation, group: TaskGroup, view: View, isLate: boolean): number {
  const mark = alloc.DeploymentStatus?.Healthy
  const hasFailed = failingChecks(alloc.checks).length > 0 || alloc.checks?.recoveredAt !== undefined
  if (mark === false || hasFailed) return DOUBT.unwell
  if (hasFreshMark(alloc, group, view)) return isLate ? DOUBT.oldMark : DOUBT.none
  if (restartsOf(alloc) > 0) return DOUBT.restarted
  return mark === true ? DOUBT.oldMark : DOUBT.unmarked
}

function judgeReading(alloc: SeenAllocation, group: TaskGroup, view: View, steadyAt: number): Verdict | undefined {
  const reading = alloc.checks
  // As in Nomad, checks that have failed must then pass for `min_healthy_time`.
  const recoveredAt = reading?.recoveredAt ?? Number.NEGATIVE_INFINITY
  const settledAt = isUpdatedInPlace(alloc, view) ? (alloc.versionSeenAt ?? 0) + IN_PLACE_MS : 0
  const validFrom = Math.max(steadyAt, settledAt, recoveredAt + healthLimitsOf(group).minHealthyMs)
  const reason = `waiting for the checks of group "${group.Name}"`
  if (reading && !allPass(reading) && reading.at >= settledAt) return awaitPassing(alloc, group, view, reason)
  if (reading && reading.at >= validFrom) return undefined
  return view.now < validFrom
    ? { status: 'waiting', reason, until: validFrom }
    : { status: 'waiting', reason, needsChecks: [alloc.ID] }
}

/** A check that does not pass is a reason to wait until `healthy_deadline`, and then to fail. */
function awaitPassing(alloc: SeenAllocation, group: TaskGroup, view: View, reason: string): Verdict {
  const { deadlineMs } = healthLimitsOf(group)
  const failing = failingChecks(alloc.checks)
  const mark = alloc.DeploymentStatus?.Healthy
  if (failing.length > 0 && mark === false && isInDeployment(alloc, group, view)) {
    return failure(alloc, 'and Nomad has marked it unhealthy')
  }
  // An allocation that was healthy gets the whole time again, from when its check began to fail.
  const relapsedAt = mark === true ? (failing[0]?.failingSince ?? 0) : 0
  const deadline = Math.max(watchedSince(alloc), relapsedAt) + deadlineMs
  const until = deadline + LAST_READ_MS
  if ((alloc.checks?.at ?? 0) < deadline && view.now < until) {
    return { status: 'waiting', reason: failing.length > 0 ? blame(alloc) : reason, until, needsChecks: [alloc.ID] }
  }
  const late = `by the healthy_deadline of ${formatDuration(deadlineMs)}`
  if (failing.length > 0) return failure(alloc, `and has not passed ${late}`)
  const pending = alloc.checks?.results?.find(({ status }) => status === 'pending')
  return { status: 'failed', reason: `check "${pending?.name}" has not run ${late}: ${blame(alloc)}`, culprit: alloc }
}

/** For an allocation whose checks are not read. */
function judgeByMark(
  alloc: SeenAllocation,
  { group, checks }: Evidence,
  view: View,
  unverified: Unverified,
): Verdict | Unverified | undefined {
  const mark = alloc.DeploymentStatus?.Healthy
  if (!markCoversChecks(alloc, group, view)) return unverified
  if (mark === true) {
    // An in-place update outside a deployment keeps the mark that the checks of an older version earned.
    const isAboutOtherChecks = alloc.hasOldMark && isUpdatedInPlace(alloc, view) && !isInDeployment(alloc, group, view)
    return alloc.checks?.obstacle || (isAboutOtherChecks && unverified.obstacle) ? unverified : undefined
  }
  if (mark === false) {
    // The deadline of `migrate` passed before the tasks had started, so the mark says nothing about the checks.
    const wasSlow = !isInDeployment(alloc, group, view) && markedAfterStartMs(alloc) < migrateWindowMs(group)
    return wasSlow ? unverified : failure(alloc, 'and Nomad has marked it unhealthy')
  }
  if (!marksAllocations(view)) return unverified

  const { deadlineMs } = healthLimitsOf(group)
  const markDueAt = Math.max(alloc.upSince ?? 0, watchedSince(alloc)) + firstRunMs(checks) + migrateWindowMs(group)
  const until = Math.max(watchedSince(alloc) + deadlineMs, markDueAt + 2 * MARK_LAG_MS)
  return view.now < until
    ? { status: 'waiting', reason: `waiting for Nomad to see the checks of group "${group.Name}" pass`, until }
    : failure(alloc, `and Nomad has not seen its checks pass by the healthy_deadline of ${formatDuration(deadlineMs)}`)
}

function isUpdatedInPlace(alloc: SeenAllocation, { isNew, job }: View): boolean {
  return isNew && alloc.CreateIndex < job.JobModifyIndex
}

function watchedSince(alloc: SeenAllocation): number {
  return Math.max(alloc.startSeenAt ?? alloc.firstSeenAt, alloc.versionSeenAt ?? 0)
}
