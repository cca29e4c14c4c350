// Decides whose checks to read, and when. A rollout that is healthy on time needs no read at all.

import { isLive, isMarkedUnhealthy } from '../model/allocation.ts'
import { allPass, CHECK_SAMPLE, countedChecks, firstRunMs } from '../model/checks.ts'
import { groupsIn, healthLimitsOf } from '../model/deployment.ts'
import type { TaskGroup } from '../model/nomad.ts'
import { hasReadableChecks, KEEPS_FAILING_MS, MARK_LAG_MS } from '../verdict/health/checks.ts'
import type { Assessed } from '../verdict/health/health.ts'
import type { Bake } from '../verdict/policy.ts'
import { likelyStart } from '../verdict/seen.ts'
import type { Waiting } from '../verdict/types.ts'
import { activeDeployment } from '../verdict/version.ts'
import { liveIn, type View } from '../verdict/view.ts'

export interface CheckPlan {
  /** The allocations whose checks are read, and read again while they stay in the plan. */
  ids: string[]
  /** Those among them for which the verdict needs just one new read. */
  urgent: string[]
  /** When the plan changes if nothing else does. */
  until: number
}

interface Read {
  alloc: Assessed
  at: number
}

/** A few allocations of a group are enough to name the check that fails. */
const SUSPECTS = 3
/** A check that has failed for 10 s must be reported within 15 s, and the default `min_healthy_time` is 10 s too. */
const OVERDUE_MS = KEEPS_FAILING_MS + 500
/** A client drops the results when it stops the allocation, which a revert can make it do right at the deadline. */
const BEFORE_DEADLINE_MS = 2000
/** How long a list of allocations may take to catch up with the deployment. */
const CATCH_UP_MS = 2000
/** A bake reads this many allocations at a time, and then the next ones. The shortest turn limits the requests. */
const TURN = { size: 4, shortestMs: 5000, longestMs: 30_000 }

export function planChecks({ awaited = [], delayed }: Waiting, view: View): CheckPlan {
  const { now, policy, own } = view
  const readable = view.groups.filter((group) => hasReadableChecks(group, view))
  const reads = readable.map((group) => awaitedReads(awaited, group, view))
  const overdue = readable.map((group) => overdueReads(group, view))
  const due = (list: readonly Read[], limit: number): Assessed[] =>
    list.flatMap(({ alloc, at }) => (at <= now ? alloc : [])).slice(0, limit)
  const wanted = [
    ...reads.flatMap((list) => due(list, Math.ceil(CHECK_SAMPLE / readable.length))),
    ...overdue.flatMap((list) => due(list, SUSPECTS)),
  ]
  // The checks that a delayed verdict has read must not grow old meanwhile.
  const refreshed = delayed?.unmarked?.filter(({ checks }) => checks?.results) ?? []
  const baked = policy.bake && !delayed ? turnOf(policy.bake, own.filter(isUpIn(readable)), view) : []
  return {
    ids: [...new Set([...wanted, ...refreshed, ...baked].map(({ ID }) => ID))],
    urgent: wanted
      .filter(({ health }) => health.state === 'checking' && health.readAt !== undefined)
      .map(({ ID }) => ID),
    until: [...reads, ...overdue].flat().reduce((first, { at }) => (at > now ? Math.min(first, at) : first), Infinity),
  }
}

/** The allocations whose checks may explain a red verdict or a timeout: their tasks run, but they are not healthy. */
export function suspects(view: View): string[] {
  const readable = view.groups.filter((group) => hasReadableChecks(group, view))
  return readable.flatMap((group) => unmarkedIn(group, view).slice(0, SUSPECTS)).map(({ ID }) => ID)
}

/** The reads that the verdict waits for come first, and then those that may explain a long `min_healthy_time`. */
function awaitedReads(awaited: readonly Assessed[], group: TaskGroup, view: View): Read[] {
  // The marks that a successful deployment has counted are on their way, and make reading the checks needless.
  const notBefore = isListBehind(group, view) ? view.snapshot.changedAt + CATCH_UP_MS : 0
  const members = awaited.filter((alloc) => alloc.TaskGroup === group.Name)
  const checking = members.flatMap((alloc) =>
    alloc.health.state === 'checking' ? { alloc, at: alloc.health.readAt ?? 0 } : [],
  )
  const settling = members.flatMap((alloc) =>
    alloc.health.state === 'settling' ? { alloc, at: overdueAt(alloc, group) } : [],
  )
  return [...checking, ...settling].map(({ alloc, at }) => ({ alloc, at: Math.max(at, notBefore) }))
}

/** While a deployment waits for marks, the checks are read only to tell why one is late. */
function overdueReads(group: TaskGroup, view: View): Read[] {
  const state = groupsIn(activeDeployment(view)).get(group.Name)
  if (!state || state.HealthyAllocs >= state.PlacedAllocs || isListBehind(group, view)) return []
  return unmarkedIn(group, view).map((alloc) => ({ alloc, at: overdueAt(alloc, group, state.HealthyAllocs > 0) }))
}

/** When to read the checks of an allocation that is up. `isGroupProven` says that another has become healthy. */
function overdueAt(alloc: Assessed, group: TaskGroup, isGroupProven = false): number {
  if (isMarkedUnhealthy(alloc)) return 0
  const { minHealthyMs, deadlineMs } = healthLimitsOf(group)
  const markDueAt = likelyStart(alloc) + firstRunMs(countedChecks(group)) + MARK_LAG_MS
  if (allPass(alloc.checks)) return Math.max(markDueAt, alloc.checks?.recoveredAt ?? 0) + minHealthyMs + MARK_LAG_MS
  const overdueMs = isGroupProven ? Math.max(minHealthyMs + MARK_LAG_MS, OVERDUE_MS) : OVERDUE_MS
  const lastChanceAt = Math.max(alloc.firstSeenAt + deadlineMs - BEFORE_DEADLINE_MS, markDueAt + minHealthyMs)
  return Math.min(markDueAt + overdueMs, lastChanceAt)
}

/** The deployment counts healthy allocations that our list does not show as such yet. */
function isListBehind(group: TaskGroup, { deployment, isHistory, own, snapshot }: View): boolean {
  if (!deployment || isHistory || (snapshot.allocationsIndex ?? 0) >= deployment.ModifyIndex) return false
  const marked = own.filter((alloc) => alloc.TaskGroup === group.Name && alloc.DeploymentStatus?.Healthy)
  return marked.length < (deployment.TaskGroups?.[group.Name]?.HealthyAllocs ?? 0)
}

/** The oldest come first, so that the sample stays the same from one verdict to the next. */
function unmarkedIn(group: TaskGroup, view: View): Assessed[] {
  return liveIn(group, view)
    .filter((alloc) => alloc.upSince !== undefined && alloc.DeploymentStatus?.Healthy !== true)
    .sort((a, b) => a.CreateIndex - b.CreateIndex || (a.ID < b.ID ? -1 : 1))
}

function isUpIn(groups: readonly TaskGroup[]): (alloc: Assessed) => boolean {
  return (alloc) => isLive(alloc) && alloc.upSince !== undefined && groups.some(({ Name }) => Name === alloc.TaskGroup)
}

/** Whose turn it is in a bake. Those whose checks do not pass are read alone, so that their turn comes sooner. */
function turnOf({ startedAt, durationMs }: Bake, up: readonly Assessed[], { now }: View): Assessed[] {
  const doubtful = up.filter(({ checks }) => checks?.results && !allPass(checks))
  if (doubtful.length > 0 || up.length === 0) return doubtful.slice(0, TURN.size)
  const fittingMs = durationMs / Math.ceil(up.length / TURN.size)
  const turnMs = Math.max(TURN.shortestMs, Math.min(TURN.longestMs, fittingMs))
  const turn = Math.max(0, Math.floor(Math.min(now - startedAt, durationMs - 1) / turnMs))
  const first = (turn * TURN.size) % up.length
  const sorted = up.toSorted((a, b) => (a.ID < b.ID ? -1 : 1))
  return [...sorted.slice(first), ...sorted.slice(0, first)].slice(0, TURN.size)
}
