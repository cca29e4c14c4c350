// What Nomad's health mark on an allocation shows. A client sets it once, and never revises it. Inside a deployment
// it goes by the group's `update` block, and outside by `migrate` (client/allocrunner/health_hook.go).

import { restartsOf } from '../../model/allocation.ts'
import { hasFinished, healthLimitsOf, isRolling, migrateWindowMs } from '../../model/deployment.ts'
import type { TaskGroup } from '../../model/nomad.ts'
import { type SeenAllocation, startedAt } from '../seen.ts'
import { hasBecomeStable, type VersionState } from '../version.ts'

export interface Mark {
  /** It is undefined until the client has set the mark. */
  isHealthy: boolean | undefined
  /** This version's deployment has placed or updated the allocation, so the mark goes by `update`. */
  isOfDeployment: boolean
  /** The allocation's group always gets a deployment. We cannot see how that ended, so the mark has to show it. */
  isRequired: boolean
  /** It is healthy, and no task has restarted since. */
  isCurrent: boolean
  /** It shows that the tasks stayed up for as long as `update` demands. */
  coversUptime: boolean
  /** It takes the checks into account, or will once it is set. */
  coversChecks: boolean
  /** It was set during this step, and shows all that reading the checks could. */
  isFresh: boolean
  /** The deadline of `migrate` passed before the tasks had started, so an unhealthy mark says nothing of the checks. */
  isPremature: boolean
}

/** `crashed` are the failed allocations whose place this one has taken. */
export function markOf(
  alloc: SeenAllocation,
  group: TaskGroup,
  crashed: readonly SeenAllocation[],
  version: VersionState,
): Mark {
  const isHealthy = alloc.DeploymentStatus?.Healthy ?? undefined
  const isOwn = alloc.JobVersion >= version.job.Version
  const isOfDeployment = isOwn && isInDeployment(alloc, group, version)
  const isCurrent = isHealthy === true && isSinceLastStart(alloc, version)
  // Where the allocation before it had a healthy mark too, and then crashed, the mark's time is too short.
  const hasMisled = crashed.some((each) => each.DeploymentStatus?.Healthy)
  const isLongEnough = isOfDeployment || migrateWindowMs(group) >= healthLimitsOf(group).minHealthyMs
  const coversUptime = isCurrent && isLongEnough && !hasMisled
  const coversChecks = isOfDeployment || (group.Migrate?.HealthCheck || 'checks') === 'checks'
  return {
    isHealthy,
    isOfDeployment,
    isRequired: isOwn && version.isNew && isRolling(group, version.job) && !hasRolledOut(version),
    isCurrent,
    coversUptime,
    coversChecks,
    isFresh: !alloc.hasOldMark && coversUptime && coversChecks,
    isPremature: isHealthy === false && !isOfDeployment && markedAfterStartMs(alloc) < migrateWindowMs(group),
  }
}

/** Clients mark the allocations of system jobs only from Nomad 1.11 on, which also brought their deployments. */
export function marksAllocations({ job, snapshot }: VersionState): boolean {
  return job.Type === 'service' || snapshot.deployments.size > 0
}

/** A list of allocations does not name their deployments. */
function isInDeployment(alloc: SeenAllocation, group: TaskGroup, version: VersionState): boolean {
  const { deployment, job, isHistory, since } = version
  if (!deployment) return isRolling(group, job)
  if (!deployment.TaskGroups?.[group.Name]) return false
  if (!hasFinished(deployment)) return true
  return alloc.CreateIndex < (isHistory ? Math.min(since, deployment.ModifyIndex) : deployment.ModifyIndex)
}

function hasRolledOut({ deployment, job, snapshot }: VersionState): boolean {
  const isStable = (job.Stable && !snapshot.target.evalId) || (!deployment && hasBecomeStable(snapshot))
  return deployment?.Status === 'successful' || isStable
}

function isSinceLastStart(alloc: SeenAllocation, { deployment }: VersionState): boolean {
  if (alloc.upSince === undefined) return false
  if (restartsOf(alloc) === 0) return true
  const sinceStartMs = markedAfterStartMs(alloc)
  if (!Number.isNaN(sinceStartMs)) return sinceStartMs >= 0
  return deployment?.Status === 'successful' && alloc.ModifyIndex <= deployment.ModifyIndex
}

/** How long after the latest start of a task the mark was set, by the client's clock. It is NaN if not known. */
function markedAfterStartMs(alloc: SeenAllocation): number {
  return Date.parse(alloc.DeploymentStatus?.Timestamp ?? '') - startedAt(alloc)
}
