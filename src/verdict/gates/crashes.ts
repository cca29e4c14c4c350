// Since when the failure of a task fails the version, although Nomad would try again. The times here are by the clock
// of the allocation's client, and are compared only with one another.

import { isLive, nameOf } from '../../model/allocation.ts'
import { describeFailure } from '../explain/cause.ts'
import { afterChange, duringBake } from '../explain/health.ts'
import type { Assessed } from '../health/health.ts'
import { pathsReadAtStart } from '../health/reaction.ts'
import { type FailedTask, failedTasksOf } from '../health/task-failure.ts'
import { survey } from '../jobs/coverage.ts'
import type { FinalVerdict } from '../types.ts'
import type { View } from '../view.ts'

export interface Crash {
  alloc: Assessed
  failure: FailedTask
  /** When it came, in words. `fail-fast` needs none. */
  occasion?: string
}

/** A failure counts if it is later than `from`. */
interface Period extends Pick<Crash, 'occasion'> {
  from: number
}

const ALWAYS = Number.NEGATIVE_INFINITY
const NEVER = Number.POSITIVE_INFINITY

export function countedCrash(view: View): Crash | undefined {
  const { failsAt, bake, crashesAfter, changedVariables } = view.policy
  if (!failsAt && !bake && !crashesAfter && !changedVariables?.length) return undefined
  for (const alloc of [...view.own, ...view.besideCanaries]) {
    const failures = ownFailuresOf(alloc)
    const crash = failures.length > 0 && crashAmong(failures, alloc, view)
    if (crash) return crash
  }
  return undefined
}

export function crashFailure({ alloc, failure, occasion }: Crash): FinalVerdict {
  const reason = [`${describeFailure(failure, alloc)} (${nameOf(alloc)})`, occasion].filter(Boolean).join(' ')
  return { status: 'failed', reason, culprit: alloc }
}

/**
 * What befalls a task on a lost node, or once Nomad has told it to stop, is not the version's failure. An allocation
 * that failed and was rescheduled is marked to stop too.
 */
function ownFailuresOf(alloc: Assessed): FailedTask[] {
  const { ClientStatus, DesiredStatus, group } = alloc
  if (ClientStatus === 'lost' || ClientStatus === 'unknown') return []
  if (DesiredStatus === 'run') return failedTasksOf(alloc)
  const isPoststop = ({ task }: FailedTask): boolean =>
    group?.Tasks?.find(({ Name }) => Name === task)?.Lifecycle?.Hook === 'poststop'
  return ClientStatus === 'failed' ? failedTasksOf(alloc).filter((each) => !isPoststop(each)) : []
}

function crashAmong(failures: readonly FailedTask[], alloc: Assessed, view: View): Crash | undefined {
  const { reaction } = alloc
  const after = (time: number): FailedTask | undefined => failures.find(({ at }) => (at ?? 0) > time)
  const withNewValue = reaction && after(reaction.newValueFrom)
  if (withNewValue) return { alloc, failure: withNewValue, occasion: afterChange(reaction) }
  if (alloc.JobVersion < view.job.Version) return undefined
  const { from, occasion } = periodOf(alloc, view)
  // A task that still has the old value of a variable may crash because of that.
  const failure = after(Math.max(from, reaction?.oldValueUntil ?? ALWAYS))
  return failure && { alloc, failure, occasion }
}

function periodOf(alloc: Assessed, view: View): Period {
  const { policy, isNew } = view
  const gate = policy.bake ? { ...policy.bake, occasion: duringBake(policy.bake) } : policy.crashesAfter
  if (gate) return { from: gate.baseline.get(alloc.ID) ?? ALWAYS, occasion: gate.occasion }
  const from = countsInFull(alloc, view) ? ALWAYS : alloc.oldEventsUntil
  const paths = alloc.reaction ? [] : pathsReadAtStart(alloc, view)
  if (paths.length > 0) return { from, occasion: afterChange({ paths }) }
  if (policy.failsAt === 'first-failure') return { from }
  return policy.failsAt === 'after-healthy' && isNew ? periodAfterHealthy(alloc, view) : { from: NEVER }
}

function periodAfterHealthy(alloc: Assessed, view: View): Period {
  const { deployment } = view
  const mark = alloc.DeploymentStatus
  const occasion = `after ${mark?.Healthy ? 'it was healthy' : 'the rollout'}, and before its bake was over`
  const isAfterRollout = deployment?.Status === 'successful' && alloc.CreateIndex > deployment.ModifyIndex
  const healthyAt = isAfterRollout ? ALWAYS : (mark?.Healthy && Date.parse(mark.Timestamp ?? '')) || NEVER
  return { from: Math.max(healthyAt, isPlacedByStep(alloc, view) ? ALWAYS : alloc.oldEventsUntil), occasion }
}

/** A fault can delay the step's first read past the crash of such an allocation. */
function isPlacedByStep(alloc: Assessed, { snapshot, since }: View): boolean {
  return snapshot.target.evalId !== undefined && alloc.CreateIndex >= since
}

/**
 * Whether `fail-fast` counts failures even from before the step's first read. It does not where the allocation was
 * updated in place, where the job is unchanged, or where it has recovered in a rollout that was over before the step.
 */
function countsInFull(alloc: Assessed, view: View): boolean {
  const { snapshot, since, deployment, job } = view
  if (alloc.CreateIndex < since) return false
  if (isPlacedByStep(alloc, view) || snapshot.witnessed.has(deployment?.ID ?? '')) return true
  if (isLive(alloc)) return alloc.upSince === undefined
  if (alloc.NextAllocation) return false
  if (job.Type !== 'system') return true
  // A system job's allocation may never get a `NextAllocation`, and needs no replacement on a node that is no longer
  // eligible. Only the nodes can tell that, so without them the job's own rule decides.
  const placements = snapshot.nodes ? survey(view).placements : []
  return placements.some((placement) => placement.state === 'crashed' && placement.alloc?.ID === alloc.ID)
}
