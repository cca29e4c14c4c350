import { restartsOf } from '../model/allocation.ts'
import type { TaskGroup } from '../model/nomad.ts'
import { formatDuration, NANOS_PER_MS } from '../support/time.ts'
import { blame, causeOf } from './cause.ts'
import { failure } from './common.ts'
import type { SeenAllocation } from './snapshot.ts'
import type { Verdict } from './types.ts'
import type { View } from './view.ts'

/** Nomad's own, for groups without an `update` block. */
const DEFAULTS = { MinHealthyTime: 10_000 * NANOS_PER_MS, HealthyDeadline: 300_000 * NANOS_PER_MS }

/** Nomad found it healthy, and it has not restarted since. */
export function hasHealthyMark(alloc: SeenAllocation, { deployment }: View): boolean {
  const isAsFound =
    restartsOf(alloc) === 0 || (deployment?.Status === 'successful' && alloc.ModifyIndex <= deployment.ModifyIndex)
  return alloc.DeploymentStatus?.Healthy === true && alloc.upSince !== undefined && isAsFound
}

/** What keeps a live allocation of a long-running group from counting as healthy; undefined where nothing does. */
export function judgeHealth(alloc: SeenAllocation, group: TaskGroup, view: View): Verdict | undefined {
  if (hasHealthyMark(alloc, view)) return undefined
  const { MinHealthyTime, HealthyDeadline } = group.Update ?? DEFAULTS
  const mark = alloc.DeploymentStatus?.Healthy
  // Such a group always gets a deployment. If we cannot see that, only Nomad's mark shows that its checks pass.
  const hasRolledOut = view.deployment?.Status === 'successful' || (view.job.Stable && !view.snapshot.target.evalId)
  const needsMark = view.isNew && view.job.Type === 'service' && (group.Update?.MaxParallel ?? 0) > 0 && !hasRolledOut
  // The mark is never lifted, so running well outweighs it only where running is all that Nomad would have checked.
  if (mark === false && (needsMark || alloc.upSince === undefined || needsMoreThanRunning(group))) {
    return failure(alloc, 'and Nomad has marked it unhealthy')
  }
  if (needsMark && mark !== true) return { status: 'waiting', reason: 'waiting for the deployment' }

  const windowMs = MinHealthyTime / NANOS_PER_MS
  if (alloc.upSince !== undefined) {
    const until = alloc.upSince + windowMs
    const reason = `watching that group "${group.Name}" stays up for ${formatDuration(windowMs)}`
    return view.now < until ? { status: 'waiting', reason, until } : undefined
  }
  const deadlineMs = (HealthyDeadline || DEFAULTS.HealthyDeadline) / NANOS_PER_MS
  const until = restartsOf(alloc) > 0 ? alloc.firstSeenAt + deadlineMs : undefined
  if (until !== undefined && view.now >= until) {
    return failure(alloc, `and it still restarts after ${formatDuration(deadlineMs)}`)
  }
  return { status: 'waiting', reason: causeOf(alloc) ? blame(alloc) : `group "${group.Name}" is starting`, until }
}

function needsMoreThanRunning(group: TaskGroup): boolean {
  const kind = group.Update?.HealthCheck ?? 'checks'
  const services = [group, ...(group.Tasks ?? [])].flatMap((each) => each.Services ?? [])
  return kind === 'manual' || (kind === 'checks' && services.some((service) => service.Checks?.length))
}
