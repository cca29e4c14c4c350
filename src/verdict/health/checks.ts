// Whether there is evidence that an allocation's checks pass: a fresh mark, else a read of the checks, else any mark.

import { isLive, restartsOf } from '../../model/allocation.ts'
import type { CheckReading, DeclaredCheck } from '../../model/checks.ts'
import { allPass, CHECK_SAMPLE, checkCycleMs, countedChecks, failingChecks, firstRunMs } from '../../model/checks.ts'
import { awaitsPromotion, groupsIn, healthLimitsOf, migrateWindowMs } from '../../model/deployment.ts'
import { isBatchWork } from '../../model/job.ts'
import type { TaskGroup } from '../../model/nomad.ts'
import type { SeenAllocation } from '../seen.ts'
import { hurryAt } from '../snapshot.ts'
import { activeDeployment, type VersionState } from '../version.ts'
import type { Health, Healthy, Reaction } from './health.ts'
import { type Mark, marksAllocations } from './mark.ts'

/** An allocation of a service or system job, with the facts that its health follows from. */
export interface Candidate {
  alloc: SeenAllocation
  group: TaskGroup
  /** The group's checks that count, and whether there is a way to read them. */
  checks: DeclaredCheck[]
  isReadable: boolean
  mark: Mark
  reaction: Reaction | undefined
  /** When its `healthy_deadline` began. */
  startedAt: number | undefined
  /** When its tasks will have run for long enough, if they are up. */
  steadyAt: number
}

/** The time that Nomad's mark takes to reach us. */
export const MARK_LAG_MS = 1500
/** Many checks fail for a moment. One that has failed for this long is reported, and fails a bake. */
export const KEEPS_FAILING_MS = 10_000
/** A rollout that nothing holds up ends within two seconds of its last mark. */
const LATE_MS = 4000
/** How long a client may take to replace its checks after an in-place update. */
const IN_PLACE_MS = 2000
/** At `healthy_deadline`, how long one more read of a failing check is waited for. */
const LAST_READ_MS = 5000
/** How long checks that cannot be read are tried again, before the step goes by Nomad's mark. */
const UNREADABLE_MS = { canary: 30_000, other: 10_000 }
const DOUBT = { unwell: 0, restarted: 1, unmarked: 2, oldMark: 3, none: 4 }

/** Whether the group has checks that count, and there is a way to read them. */
export function hasReadableChecks(group: TaskGroup, { job, snapshot }: VersionState): boolean {
  const provider = isBatchWork(job) ? undefined : countedChecks(group)[0]?.provider
  return provider === 'nomad' || (provider === 'consul' && snapshot.canReadConsul)
}

/** The allocations of one group whose checks must be read: the most doubtful ones. */
export function sampleOf(candidates: readonly Candidate[], group: TaskGroup, version: VersionState): Set<Candidate> {
  if (!hasReadableChecks(group, version)) return new Set()
  const { groups, own, now, checksAfter } = version
  const size = Math.ceil(CHECK_SAMPLE / groups.filter((each) => hasReadableChecks(each, version)).length)
  // Even the latest mark is no longer news, as after an outage of the servers. A check may have begun to fail since.
  const isLate = checksAfter > 0 || own.every(({ markedAt }) => markedAt === undefined || now - markedAt >= LATE_MS)
  // A healthy mark will do until the time from which a read counts.
  const trusted = now < checksAfter ? DOUBT.oldMark : DOUBT.none
  const ranked = candidates
    .filter(({ alloc }) => isLive(alloc))
    .map((candidate) => ({ candidate, alloc: candidate.alloc, doubt: doubtOf(candidate, isLate) }))
    .filter(({ doubt }) => doubt < trusted)
    .sort(
      (a, b) => a.doubt - b.doubt || b.alloc.CreateIndex - a.alloc.CreateIndex || (a.alloc.ID < b.alloc.ID ? -1 : 1),
    )
  // An allocation that is known to have been unwell is never cleared by its neighbours.
  const sample = ranked.filter(({ doubt }, at) => doubt === DOUBT.unwell || at < size)
  return new Set(sample.map(({ candidate }) => candidate))
}

function doubtOf({ alloc, mark, reaction }: Candidate, isLate: boolean): number {
  const hasFailed = failingChecks(alloc.checks).length > 0 || alloc.checks?.recoveredAt !== undefined
  if (mark.isHealthy === false || hasFailed) return DOUBT.unwell
  if (reaction?.hasReacted) return DOUBT.restarted
  if (mark.isFresh) return isLate ? DOUBT.oldMark : DOUBT.none
  if (restartsOf(alloc) > 0) return DOUBT.restarted
  return mark.isHealthy ? DOUBT.oldMark : DOUBT.unmarked
}

/** The health of an allocation that has stayed up for long enough. */
export function assessChecks(candidate: Candidate, isSampled: boolean, version: VersionState): Health {
  const { alloc, checks, mark, reaction } = candidate
  // The mark does not show how a task has taken a changed variable, and a client that is down reports no restart.
  const proof = mark.coversUptime && !reaction ? 'mark' : 'uptime'
  const healthy: Healthy = { state: 'healthy', proof, hasMark: mark.isCurrent }
  const readAfter = Math.max(
    version.now >= version.checksAfter ? version.checksAfter : 0,
    reaction?.hasReacted ? reaction.settledAt : 0,
  )
  const isUnreadable = alloc.checks && !alloc.checks.results && alloc.checks.at >= readAfter
  if (isSampled && !isUnreadable) return byReading(candidate, readAfter, version) ?? healthy
  const awaited = isSampled ? awaitReadable(candidate, version) : undefined
  return awaited ?? (mark.isFresh || checks.length === 0 ? healthy : withoutReading(candidate, healthy, version))
}

/**
 * Checks that cannot be read may be readable in a moment. A promotion cannot be taken back, so it never goes ahead
 * without checks that the step has been able to read before.
 */
function awaitReadable({ alloc, group }: Candidate, version: VersionState): Health | undefined {
  const { snapshot, now } = version
  const since = alloc.checks?.unreadableSince
  if (since === undefined || snapshot.target.isObserved) return undefined
  const state = groupsIn(activeDeployment(version)).get(group.Name)
  const isCanary = state !== undefined && awaitsPromotion(state) && !snapshot.target.isReturn
  // A green verdict that only waits for a late report has had its evidence.
  if (!isCanary && snapshot.outages.lastGreenAt !== undefined) return undefined
  if (isCanary && snapshot.hasReadChecks) {
    const until = since + Math.max(UNREADABLE_MS.canary, healthLimitsOf(group).deadlineMs)
    return now < until ? { state: 'checking', until } : { state: 'unhealthy', fault: 'checks-unread' }
  }
  const until = isCanary
    ? since + UNREADABLE_MS.canary
    : Math.min(since + UNREADABLE_MS.other, hurryAt(snapshot.outages))
  return now < until ? { state: 'checking', until } : undefined
}

function byReading(candidate: Candidate, readAfter: number, version: VersionState): Health | undefined {
  const { alloc, group, steadyAt } = candidate
  const reading = alloc.checks?.results && alloc.checks
  const updatedAt = isUpdatedInPlace(alloc, version) ? alloc.versionSeenAt + IN_PLACE_MS : 0
  if (reading && !allPass(reading) && reading.at >= updatedAt) return awaitPassing(candidate, reading, version)
  // As in Nomad, checks that have failed must then pass for `min_healthy_time`.
  const recoveredAt = (reading?.recoveredAt ?? Number.NEGATIVE_INFINITY) + healthLimitsOf(group).minHealthyMs
  const readAt = Math.max(steadyAt, readAfter, updatedAt, recoveredAt)
  if (reading && reading.at >= readAt) return undefined
  return { state: 'checking', readAt, until: version.now < readAt ? readAt : undefined }
}

/** A check that does not pass is a reason to wait until `healthy_deadline`, and then to fail. */
function awaitPassing(candidate: Candidate, reading: CheckReading, { now, policy }: VersionState): Health {
  const { group, mark, reaction } = candidate
  const failing = failingChecks(reading)
  const failingSince = Math.min(...failing.map((check) => check.failingSince ?? reading.at))
  if (failing.length > 0 && mark.isHealthy === false && mark.isOfDeployment) {
    return { state: 'unhealthy', fault: 'marked-unhealthy' }
  }
  if (policy.bake && keepsFailing(candidate, reading.at, failingSince, policy.bake.startedAt)) {
    return { state: 'unhealthy', fault: 'check-fails-in-bake' }
  }
  // An allocation that was healthy gets the whole time again, from when its check began to fail.
  const hasRelapsed = failing.length > 0 && (mark.isHealthy || policy.bake) && !reaction?.hasReacted
  const deadline = Math.max(watchedSince(candidate), hasRelapsed ? failingSince : 0) + healthLimitsOf(group).deadlineMs
  const until = deadline + LAST_READ_MS
  if (reading.at < deadline && now < until) return { state: 'checking', until }
  if (failing.length === 0) return { state: 'unhealthy', fault: 'check-not-run' }
  return { state: 'unhealthy', fault: reading.outage ? 'check-unreadable' : 'check-fails' }
}

/** Only a read can show that a check still fails, and it has to fail on two runs in a row. */
function keepsFailing({ alloc, group }: Candidate, readAt: number, failingSince: number, bakeStart: number): boolean {
  const upSince = alloc.upSince ?? readAt
  const cycleMs = checkCycleMs(group)
  // After a restart or a move, a task may take as long to pass its checks as it may in a rollout.
  const isStarting = upSince > bakeStart && failingSince <= upSince + cycleMs + KEEPS_FAILING_MS
  return !isStarting && readAt - Math.max(failingSince, upSince) >= Math.max(KEEPS_FAILING_MS, cycleMs)
}

function withoutReading(candidate: Candidate, healthy: Healthy, version: VersionState): Health {
  const { alloc, group, checks, isReadable, mark } = candidate
  const obstacle = isReadable ? alloc.checks?.obstacle : 'CONSUL_HTTP_ADDR is not set, and Nomad has not judged them'
  const unverified = { ...healthy, unverified: { obstacle } }
  if (!mark.coversChecks || mark.isPremature) return unverified
  if (mark.isHealthy === false) return { state: 'unhealthy', fault: 'marked-unhealthy' }
  if (mark.isHealthy) {
    // An in-place update outside a deployment keeps the mark that the checks of an older version earned.
    const isAboutOtherChecks = alloc.hasOldMark && isUpdatedInPlace(alloc, version) && !mark.isOfDeployment
    return alloc.checks?.obstacle || (isAboutOtherChecks && obstacle) ? unverified : healthy
  }
  if (!marksAllocations(version)) return unverified

  const since = watchedSince(candidate)
  const markDueAt = Math.max(alloc.upSince ?? 0, since) + firstRunMs(checks) + migrateWindowMs(group)
  const until = Math.max(since + healthLimitsOf(group).deadlineMs, markDueAt + 2 * MARK_LAG_MS)
  return version.now < until
    ? { state: 'unmarked', about: 'checks', until }
    : { state: 'unhealthy', fault: 'not-marked' }
}

function isUpdatedInPlace(alloc: SeenAllocation, { isNew, job }: VersionState): boolean {
  return isNew && alloc.CreateIndex < job.JobModifyIndex
}

function watchedSince({ alloc, startedAt }: Candidate): number {
  return Math.max(startedAt ?? 0, alloc.versionSeenAt)
}
