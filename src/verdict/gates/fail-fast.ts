// What `fail-fast` gives up at, besides the failure of a task.

import { hasEnded, isLive, isMarkedUnhealthy } from '../../model/allocation.ts'
import { groupsIn } from '../../model/deployment.ts'
import { runsOnEveryNode } from '../../model/job.ts'
import type { PlacementMetrics } from '../../model/nomad.ts'
import { describeFault } from '../explain/health.ts'
import type { FinalVerdict } from '../types.ts'
import type { View } from '../view.ts'

// These are the scheduler's words for why it filters a node: see the FilterConstraint constants in its feasible.go.
/** A storage plugin or a volume's claim that is in the way now may not be so a moment later. */
const PASSING_FILTER = /^CSI (plugin .* (is unhealthy|has the maximum)|volume .* exhausted its available|volume lookup)/
/** Another allocation of the job can be what is in the way. */
const SHARED_FILTER = /^(distinct_hosts|distinct_property|missing compatible host volumes)/

export function failFast(view: View): FinalVerdict | undefined {
  return view.policy.failsAt === 'first-failure' ? (unhealthyMark(view) ?? impossiblePlacement(view)) : undefined
}

/** Only a deployment's marks count. Outside one, Nomad marks by the group's `migrate` block, whose deadline may be shorter. */
function unhealthyMark({ own, deployment, isHistory, since, policy }: View): FinalVerdict | undefined {
  const covered = groupsIn(isHistory ? undefined : deployment)
  const marked = own.find(
    (alloc) =>
      covered.has(alloc.TaskGroup) &&
      isLive(alloc) &&
      isMarkedUnhealthy(alloc) &&
      (alloc.DeploymentStatus?.ModifyIndex ?? alloc.ModifyIndex) >= since,
  )
  return marked && { status: 'failed', reason: describeFault(marked, 'marked-unhealthy', policy), culprit: marked }
}

/** A system job is meant to pass over the nodes that do not suit it, and its own rule fails it where none is left. */
function impossiblePlacement(view: View): FinalVerdict | undefined {
  if (runsOnEveryNode(view.job) || view.isEvaluating || view.obstacles.length === 0) return undefined
  const refusal = view.evaluations.find((each) => each.FailedTGAllocs && each.ModifyIndex >= view.since)
  if (!refusal) return undefined
  const isReleasing = view.earlier.some(
    (alloc) =>
      alloc.DesiredStatus !== 'run' && (hasEnded(alloc) ? alloc.ModifyIndex > refusal.ModifyIndex : !alloc.isGone),
  )
  const isImpossible = Object.values(refusal.FailedTGAllocs ?? {}).some((metrics) => leavesNoNode(metrics, isReleasing))
  return isImpossible ? { status: 'failed', reason: view.obstacles.join('; ') } : undefined
}

/** A node that lacks only capacity or a free port counts as exhausted, not as filtered. */
function leavesNoNode(metrics: PlacementMetrics, isReleasing: boolean): boolean {
  if (metrics.NodesExhausted || metrics.QuotaExhausted?.length) return false
  const mayPass = (filter: string): boolean =>
    PASSING_FILTER.test(filter) || (isReleasing && SHARED_FILTER.test(filter))
  return !Object.keys(metrics.ConstraintFiltered ?? {}).some(mayPass)
}
