// The rule of `fail-fast`: a version fails at its first failure, although Nomad would try again.

import { hasEnded, isLive } from '../model/allocation.ts'
import { groupsIn } from '../model/deployment.ts'
import { isParent, runsOnEveryNode } from '../model/job.ts'
import type { PlacementMetrics } from '../model/nomad.ts'
import { isGreen } from '../model/status.ts'
import type { Baseline } from './baseline.ts'
import { cutoffFor, failureAfter } from './baseline.ts'
import { blame } from './cause.ts'
import { survey } from './coverage.ts'
import { earlyFailure, taskFailure, withAllocations } from './early.ts'
import type { SeenAllocation } from './snapshot.ts'
import type { FinalVerdict, Rule } from './types.ts'
import { type View, viewOf } from './view.ts'

// These are the scheduler's words for why it filters a node: see the FilterConstraint constants in its feasible.go.
/** A storage plugin or a volume's claim that is in the way now may not be so a moment later. */
const PASSING_FILTER = /^CSI (plugin .* (is unhealthy|has the maximum)|volume .* exhausted its available|volume lookup)/
/** Another allocation of the job can be what is in the way. */
const SHARED_FILTER = /^(distinct_hosts|distinct_property|missing compatible host volumes)/

/** `baseline` is what the step saw at its first look. */
export function failingFast(rule: Rule, baseline: Baseline): Rule {
  return (snapshot, now) => {
    const current = rule(snapshot, now)
    const isOver = current.status !== 'waiting' && !isGreen(current.status)
    if (isOver || isParent(snapshot.target.job)) return current
    const view = viewOf(snapshot, now)
    if (current.status !== 'waiting') return failedTask(view, baseline) ?? current
    return firstFailure(view, baseline) ?? withAllocations(current)
  }
}

/** The failure at which `fail-fast` ends a rollout, if there has been one. */
export function firstFailure(view: View, baseline: Baseline): FinalVerdict | undefined {
  return failedTask(view, baseline) ?? unhealthyMark(view) ?? impossiblePlacement(view)
}

function failedTask(view: View, baseline: Baseline): FinalVerdict | undefined {
  for (const alloc of view.own) {
    if (!failureAfter(alloc, view.job, Number.NEGATIVE_INFINITY)) continue
    const cutoff = countsInFull(alloc, view) ? Number.NEGATIVE_INFINITY : cutoffFor(alloc, baseline)
    const cause = failureAfter(alloc, view.job, cutoff)
    if (cause) return taskFailure(alloc, cause)
  }
  return undefined
}

/**
 * Whether the allocation's failures count even from before the step's first look. They do not where it was updated in
 * place, where the job is unchanged, or where it has recovered in a rollout that was over before the step began.
 */
function countsInFull(alloc: SeenAllocation, view: View): boolean {
  const { snapshot, since, deployment } = view
  if (alloc.CreateIndex < since) return false
  const isOurRollout = snapshot.target.evalId !== undefined || snapshot.witnessed.has(deployment?.ID ?? '')
  return isOurRollout || (isLive(alloc) ? alloc.upSince === undefined : awaitsReplacement(alloc, view))
}

/**
 * A system job's allocation may never get a `NextAllocation`, and needs no replacement on a node that is no longer
 * eligible. Only the nodes can tell that, so without them the job's own rule decides.
 */
function awaitsReplacement(alloc: SeenAllocation, view: View): boolean {
  if (alloc.NextAllocation) return false
  if (view.job.Type !== 'system') return true
  if (!view.snapshot.nodes) return false
  return survey(view).placements.some((placement) => placement.state === 'crashed' && placement.alloc?.ID === alloc.ID)
}

/** Only a deployment's marks count. Outside one, Nomad marks by the group's `migrate` block, whose deadline may be shorter. */
function unhealthyMark({ own, deployment, isHistory, since }: View): FinalVerdict | undefined {
  const covered = groupsIn(isHistory ? undefined : deployment)
  const marked = own.find(
    (alloc) =>
      covered.has(alloc.TaskGroup) &&
      isLive(alloc) &&
      alloc.DeploymentStatus?.Healthy === false &&
      (alloc.DeploymentStatus.ModifyIndex ?? alloc.ModifyIndex) >= since,
  )
  return marked && earlyFailure(`${blame(marked)}, and Nomad has marked it unhealthy`, marked)
}

/** A system job is meant to pass over the nodes that do not suit it, and its own rule fails it where none is left. */
function impossiblePlacement(view: View): FinalVerdict | undefined {
  if (runsOnEveryNode(view.job) || view.isEvaluating || view.obstacles.length === 0) return undefined
  const [refusal] = view.evaluations
    .filter((each) => each.FailedTGAllocs && each.ModifyIndex >= view.since)
    .sort((a, b) => b.ModifyIndex - a.ModifyIndex)
  if (!refusal) return undefined
  const isReleasing = view.earlier.some(
    (alloc) =>
      alloc.DesiredStatus !== 'run' && (hasEnded(alloc) ? alloc.ModifyIndex > refusal.ModifyIndex : !alloc.isGone),
  )
  const isImpossible = Object.values(refusal.FailedTGAllocs ?? {}).some((metrics) => leavesNoNode(metrics, isReleasing))
  return isImpossible ? earlyFailure(view.obstacles.join('; ')) : undefined
}

/** A node that lacks only capacity or a free port counts as exhausted, not as filtered. */
function leavesNoNode(metrics: PlacementMetrics, isReleasing: boolean): boolean {
  if (metrics.NodesExhausted || metrics.QuotaExhausted?.length) return false
  const mayPass = (filter: string): boolean =>
    PASSING_FILTER.test(filter) || (isReleasing && SHARED_FILTER.test(filter))
  return !Object.keys(metrics.ConstraintFiltered ?? {}).some(mayPass)
}
