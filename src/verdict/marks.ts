// What Nomad's health mark on an allocation shows. A client sets it once, and never revises it. Inside a deployment
// it goes by the group's `update` block, and outside by `migrate` (client/allocrunner/health_hook.go). No I/O.

import { isLive, restartsOf } from '../model/allocation.ts'
import { hasFinished, healthLimitsOf } from '../model/deployment.ts'
import type { TaskGroup } from '../model/nomad.ts'
import { isGreen } from '../model/status.ts'
import { NANOS_PER_MS } from '../support/time.ts'
import { type SeenAllocation, startedAt } from './snapshot.ts'
import type { Verdict } from './types.ts'
import { crashedBefore, type View } from './view.ts'

const DEFAULT_MIGRATE_MS = 10_000
/** A rollout that nothing holds up ends within two seconds of its last mark. */
const LATE_MS = 4000

/** Nomad found it healthy, and it has not restarted since. */
export function hasHealthyMark(alloc: SeenAllocation, { deployment }: View): boolean {
  if (alloc.DeploymentStatus?.Healthy !== true || alloc.upSince === undefined) return false
  if (restartsOf(alloc) === 0) return true
  const sinceStartMs = markedAfterStartMs(alloc)
  if (!Number.isNaN(sinceStartMs)) return sinceStartMs >= 0
  return deployment?.Status === 'successful' && alloc.ModifyIndex <= deployment.ModifyIndex
}

/** How long after the latest start of a task the mark was set, by the client's clock. It is NaN if not known. */
export function markedAfterStartMs(alloc: SeenAllocation): number {
  return Date.parse(alloc.DeploymentStatus?.Timestamp ?? '') - startedAt(alloc)
}

/** Whether this version's deployment has placed or updated the allocation. A list of allocations does not say. */
export function isInDeployment(alloc: SeenAllocation, group: TaskGroup, view: View): boolean {
  const { deployment, job } = view
  // A service's rolling group always gets a deployment, even if we never see it.
  if (!deployment) return job.Type === 'service' && (group.Update?.MaxParallel ?? 0) > 0
  if (!deployment.TaskGroups?.[group.Name]) return false
  if (!hasFinished(deployment)) return true
  return alloc.CreateIndex < (view.isHistory ? Math.min(view.since, deployment.ModifyIndex) : deployment.ModifyIndex)
}

/** The healthy mark shows that the tasks stayed up for as long as `update` demands. */
export function markCoversUptime(alloc: SeenAllocation, group: TaskGroup, view: View): boolean {
  if (!hasHealthyMark(alloc, view)) return false
  // The allocation before it had a healthy mark too, and then crashed.
  if (crashedBefore(alloc, view).some((each) => each.DeploymentStatus?.Healthy)) return false
  return isInDeployment(alloc, group, view) || migrateWindowMs(group) >= healthLimitsOf(group).minHealthyMs
}

/** Names in a green verdict the allocations whose uptime no mark shows. */
export function withUnmarked(verdict: Verdict, view: View): Verdict {
  if (verdict.status === 'waiting' || !isGreen(verdict.status)) return verdict
  const unmarked = view.own.filter(
    (alloc) => isLive(alloc) && alloc.group && !markCoversUptime(alloc, alloc.group, view),
  )
  return unmarked.length > 0 ? { ...verdict, unmarked, isProven: false } : verdict
}

/** Whether the allocation's mark, once it has one, takes the checks into account. */
export function markCoversChecks(alloc: SeenAllocation, group: TaskGroup, view: View): boolean {
  return isInDeployment(alloc, group, view) || (group.Migrate?.HealthCheck || 'checks') === 'checks'
}

/** The mark was set during this step, and shows all that reading the checks could. */
export function hasFreshMark(alloc: SeenAllocation, group: TaskGroup, view: View): boolean {
  return !alloc.hasOldMark && markCoversUptime(alloc, group, view) && markCoversChecks(alloc, group, view)
}

/** Even the latest mark is no longer news, as after an outage of the servers. A check may have begun to fail since. */
export function areMarksLate({ own, now }: View): boolean {
  return own.every(({ markedAt }) => markedAt === undefined || now - markedAt >= LATE_MS)
}

/** Clients mark the allocations of system jobs only from Nomad 1.11 on, which also brought their deployments. */
export function marksAllocations({ job, snapshot }: View): boolean {
  return job.Type === 'service' || snapshot.deployments.size > 0
}

export function migrateWindowMs({ Migrate }: TaskGroup): number {
  return Migrate ? Migrate.MinHealthyTime / NANOS_PER_MS : DEFAULT_MIGRATE_MS
}
