// Whether the live allocations of a service or system job are healthy. Each must have stayed up for
// `min_healthy_time`, and there must be evidence that its checks pass. No I/O.

import { isLive, restartsOf } from '../model/allocation.ts'
import { healthLimitsOf } from '../model/deployment.ts'
import type { TaskGroup } from '../model/nomad.ts'
import { formatDuration } from '../support/time.ts'
import { count } from '../support/words.ts'
import { blame, causeOf } from './cause.ts'
import { type Evidence, evidenceFor, judgeChecks, type Unverified } from './check-evidence.ts'
import { failure, worstOf } from './common.ts'
import { isInDeployment, markCoversUptime } from './marks.ts'
import { isListBehind, overdueAt } from './overdue.ts'
import type { SeenAllocation } from './snapshot.ts'
import type { FinalVerdict, Verdict, Waiting } from './types.ts'
import { uptimeNeededMs } from './uptime.ts'
import { hasBecomeStable, type View } from './view.ts'

/** How long a list of allocations may take to catch up with the deployment. */
const CATCH_UP_MS = 2000

/** What keeps these live allocations of one group from counting as healthy. It is undefined where nothing does. */
export function judgeHealth(live: readonly SeenAllocation[], group: TaskGroup, view: View): Verdict | undefined {
  const evidence = evidenceFor(live, group, view)
  const unhealthy = evidence.byDoubt.flatMap((alloc) => {
    const health = judgeAllocation(alloc, evidence, view)
    return health && health.status !== 'unverified' ? [{ alloc, health }] : []
  })
  const worst = worstOf(unhealthy.map(({ health }) => health))
  if (worst?.status !== 'waiting') return worst
  // One allocation speaks for the group, which keeps the progress line short.
  const example = unhealthy.find(({ alloc }) => causeOf(alloc)) ?? unhealthy[0]
  const found = { ...worst, reason: example?.health.reason ?? worst.reason }
  // The marks that a successful deployment has counted are on their way, and make reading the checks needless.
  const caughtUpAt = view.snapshot.changedAt + CATCH_UP_MS
  if (found.needsChecks?.length && view.now < caughtUpAt && isListBehind(group, view)) {
    return { ...found, needsChecks: [], until: Math.min(found.until ?? caughtUpAt, caughtUpAt) }
  }
  return { ...found, needsChecks: found.needsChecks?.slice(0, evidence.sampleSize) }
}

/** Adds to a green verdict which checks it could not verify. */
export function withUnverifiedChecks(green: FinalVerdict, view: View): FinalVerdict {
  const found = view.groups.flatMap((group) => unverifiedIn(group, view))
  if (found.length === 0) return green
  const obstacles = found.filter(({ obstacle }) => obstacle !== undefined)
  const warnings = obstacles.map(
    ({ group, obstacle }) => `The checks of group "${group}" were not verified: ${obstacle}.`,
  )
  return {
    ...green,
    reason: `${green.reason}; the checks of ${count(found.length, 'allocation')} were not verified${obstacles.length === 0 ? ', and those of a sample pass' : ''}`,
    isProven: false,
    warnings: [...new Set(warnings)],
  }
}

function unverifiedIn(group: TaskGroup, view: View): (Unverified & { group: string })[] {
  const live = view.own.filter((alloc) => alloc.TaskGroup === group.Name && isLive(alloc))
  const evidence = evidenceFor(live, group, view)
  if (evidence.checks.length === 0) return []
  return live.flatMap((alloc) => {
    const health = judgeAllocation(alloc, evidence, view)
    return health?.status === 'unverified' ? [{ ...health, group: group.Name }] : []
  })
}

function judgeAllocation(alloc: SeenAllocation, evidence: Evidence, view: View): Verdict | Unverified | undefined {
  const { group } = evidence
  const marked = judgeMark(alloc, group, view)
  if (marked) return marked
  if (alloc.upSince === undefined) return judgeStart(alloc, group, view)
  const steadyAt = markCoversUptime(alloc, group, view) ? 0 : alloc.upSince + uptimeNeededMs(alloc, group, view)
  if (view.now >= steadyAt) return judgeChecks(alloc, evidence, view, steadyAt)

  const { deadlineMs } = healthLimitsOf(group)
  if (restartsOf(alloc) > 0 && alloc.upSince > (alloc.startSeenAt ?? alloc.firstSeenAt) + deadlineMs) {
    return failure(alloc, `and it still restarts after ${formatDuration(deadlineMs)}`)
  }
  return awaitUptime(alloc, evidence, view, steadyAt)
}

/** The cases in which the deployment's own judgement of the allocation decides. */
function judgeMark(alloc: SeenAllocation, group: TaskGroup, view: View): Verdict | undefined {
  const { deployment, job, snapshot } = view
  const mark = alloc.DeploymentStatus?.Healthy
  const isStable = (job.Stable && !snapshot.target.evalId) || (!deployment && hasBecomeStable(snapshot))
  const hasRolledOut = deployment?.Status === 'successful' || isStable
  // Such a group always gets a deployment. If we cannot see how that ended, the allocation's mark shows it.
  const needsMark = view.isNew && job.Type === 'service' && (group.Update?.MaxParallel ?? 0) > 0 && !hasRolledOut
  if (mark !== false) {
    return needsMark && mark !== true ? { status: 'waiting', reason: 'waiting for the deployment' } : undefined
  }
  // An allocation that runs well now outweighs an old unhealthy mark, unless a person has set that.
  const isBinding =
    isInDeployment(alloc, group, view) && (alloc.upSince === undefined || group.Update?.HealthCheck === 'manual')
  const hasFailedTask = Object.values(alloc.TaskStates ?? {}).some((task) => task.Failed)
  return needsMark || isBinding || hasFailedTask ? failure(alloc, 'and Nomad has marked it unhealthy') : undefined
}

/** An allocation whose tasks do not all run has until `healthy_deadline`. */
function judgeStart(alloc: SeenAllocation, group: TaskGroup, view: View): Verdict {
  const { deadlineMs } = healthLimitsOf(group)
  const until = alloc.startSeenAt === undefined ? undefined : alloc.startSeenAt + deadlineMs
  if (until !== undefined && view.now >= until) {
    const state = restartsOf(alloc) > 0 ? 'still restarts' : 'has not started'
    return failure(alloc, `and it ${state} after ${formatDuration(deadlineMs)}`)
  }
  return { status: 'waiting', reason: causeOf(alloc) ? blame(alloc) : `group "${group.Name}" is starting`, until }
}

function awaitUptime(alloc: SeenAllocation, { group, isReadable }: Evidence, view: View, steadyAt: number): Waiting {
  const watching = `watching that group "${group.Name}" stays up for ${formatDuration(steadyAt - (alloc.upSince ?? 0))}`
  const reason = causeOf(alloc) ? `${watching}: ${blame(alloc)}` : watching
  const readAt = isReadable ? overdueAt(alloc, group) : steadyAt
  return view.now < readAt
    ? { status: 'waiting', reason, until: Math.min(readAt, steadyAt) }
    : { status: 'waiting', reason, until: steadyAt, needsChecks: [alloc.ID] }
}
