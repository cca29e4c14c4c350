// Which allocations are so late in becoming healthy that their checks are worth reading. No I/O.

import { allPass, countedChecks, firstRunMs } from '../model/checks.ts'
import { groupsIn, healthLimitsOf } from '../model/deployment.ts'
import { isBatchWork } from '../model/job.ts'
import type { TaskGroup } from '../model/nomad.ts'
import { likelyStart, type SeenAllocation } from './snapshot.ts'
import type { Waiting } from './types.ts'
import type { View } from './view.ts'

/** A few allocations are enough to name the check that fails. */
const SAMPLE = 3
/** The time that Nomad's mark takes to reach us. */
export const MARK_LAG_MS = 1500
/** A check that has failed for 10 s must be reported within 15 s, and the default `min_healthy_time` is 10 s too. */
const PATIENCE_MS = 10_500
/** A client drops the results when it stops the allocation, which a revert can make it do right at the deadline. */
const BEFORE_DEADLINE_MS = 2000

/** Whether the group has checks that count, and there is a way to read them. */
export function hasReadableChecks(group: TaskGroup, { job, snapshot }: View): boolean {
  const provider = isBatchWork(job) ? undefined : countedChecks(group)[0]?.provider
  return provider === 'nomad' || (provider === 'consul' && snapshot.canReadConsul)
}

/** The allocations whose checks may explain a red verdict or a timeout: their tasks run, but they are not healthy. */
export function suspects(view: View): string[] {
  return view.groups.flatMap((group) => unmarked(group, view).slice(0, SAMPLE)).map((alloc) => alloc.ID)
}

/** During a deployment: the overdue allocations, and when the next one will be. A healthy rollout has none. */
export function overdueChecks(view: View): Pick<Waiting, 'needsChecks' | 'until'> {
  const states = groupsIn(view.deployment)
  const needsChecks: string[] = []
  let until: number | undefined
  for (const group of view.groups) {
    const state = states.get(group.Name)
    if (!state || state.HealthyAllocs >= state.PlacedAllocs || isListBehind(group, view)) continue
    const waits = unmarked(group, view).map((alloc) => ({
      alloc,
      at: overdueAt(alloc, group, state.HealthyAllocs > 0),
    }))
    const overdue = waits.filter(({ at }) => at <= view.now)
    needsChecks.push(...overdue.slice(0, SAMPLE).map(({ alloc }) => alloc.ID))
    for (const { at } of waits) if (at > view.now) until = Math.min(until ?? at, at)
  }
  return { needsChecks, until }
}

/** When to read the checks of an allocation that is up. `isGroupProven` says that another has become healthy. */
export function overdueAt(alloc: SeenAllocation, group: TaskGroup, isGroupProven = false): number {
  if (alloc.DeploymentStatus?.Healthy === false) return 0
  const { minHealthyMs, deadlineMs } = healthLimitsOf(group)
  const markDueAt = likelyStart(alloc) + firstRunMs(countedChecks(group)) + MARK_LAG_MS
  if (allPass(alloc.checks)) return Math.max(markDueAt, alloc.checks?.recoveredAt ?? 0) + minHealthyMs + MARK_LAG_MS
  const patienceMs = isGroupProven ? Math.max(minHealthyMs + MARK_LAG_MS, PATIENCE_MS) : PATIENCE_MS
  const lastChanceAt = Math.max(alloc.firstSeenAt + deadlineMs - BEFORE_DEADLINE_MS, markDueAt + minHealthyMs)
  return Math.min(markDueAt + patienceMs, lastChanceAt)
}

/** The deployment counts healthy allocations that our list does not show as such yet. */
export function isListBehind(group: TaskGroup, { deployment, isHistory, own, snapshot }: View): boolean {
  if (!deployment || isHistory || (snapshot.allocationsIndex ?? 0) >= deployment.ModifyIndex) return false
  const marked = own.filter((alloc) => alloc.TaskGroup === group.Name && alloc.DeploymentStatus?.Healthy)
  return marked.length < (deployment.TaskGroups?.[group.Name]?.HealthyAllocs ?? 0)
}

/** The oldest come first, so the sample stays the same from one verdict to the next. */
function unmarked(group: TaskGroup, view: View): SeenAllocation[] {
  if (!hasReadableChecks(group, view)) return []
  return view.own
    .filter((alloc) => alloc.TaskGroup === group.Name && alloc.upSince !== undefined && !alloc.isGone)
    .filter((alloc) => alloc.DeploymentStatus?.Healthy !== true)
    .sort((a, b) => a.CreateIndex - b.CreateIndex || (a.ID < b.ID ? -1 : 1))
}
