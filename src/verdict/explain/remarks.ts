// Causes of a long wait or a failure that no task event shows. No I/O.

import { hasEnded, isLive, nameOf } from '../../model/allocation.ts'
import { countedChecks, firstRunMs, nameOfCheck } from '../../model/checks.ts'
import { groupsIn, hasFinished, healthLimitsOf } from '../../model/deployment.ts'
import { isBatchWork, isParent } from '../../model/job.ts'
import type { TaskGroup } from '../../model/nomad.ts'
import { oneLine, shortId, some } from '../../support/words.ts'
import { MARK_LAG_MS } from '../health/checks.ts'
import type { SeenAllocation } from '../seen.ts'
import type { Verdict } from '../types.ts'
import { failedEvaluation } from '../version.ts'
import type { View } from '../view.ts'
import { causeOf, holdersOf } from './cause.ts'

/** An allocation that stops faster than this holds nothing up that is worth a progress line. */
const SLOW_STOP_MS = 3000

/** Adds the remarks to the reason of a wait or a failure. */
export function withRemarks(verdict: Verdict, view: View): Verdict {
  if (verdict.status !== 'waiting' && verdict.status !== 'failed') return verdict
  if (view.snapshot.target.goal === 'stop' || isParent(view.job)) return verdict
  const groups = isBatchWork(view.job) ? [] : view.groups
  const remarks = [
    aboutEvaluation(view),
    aboutPredecessor(view),
    ...groups.map((group) => aboutJobspec(group, view) ?? aboutConsul(group, view, verdict)),
  ].filter((remark) => remark !== undefined)
  return remarks.length > 0 ? { ...verdict, reason: [verdict.reason, ...remarks.slice(0, 3)].join('; ') } : verdict
}

/** Names an allocation that has been told to stop, and says whether a poststop task or a `shutdown_delay` holds it. */
export function describeStopping(alloc: SeenAllocation): string {
  const { group } = alloc
  const [holder] = holdersOf(alloc)
  if (holder) return `${nameOf(alloc)} is still stopping: ${holder.text}`
  // Only a task's delay leaves an event, so a group's is taken from the jobspec at hand.
  const isDelayed = Object.values(alloc.TaskStates ?? {}).some(
    ({ Events }) => Events?.at(-1)?.Type === 'Waiting for shutdown delay',
  )
  const hasDelay = [group, ...(group?.Tasks ?? [])].some((each) => each?.ShutdownDelay)
  return isDelayed || hasDelay
    ? `${nameOf(alloc)} is still in its shutdown_delay`
    : `${nameOf(alloc)} is still stopping, which a shutdown_delay or kill_timeout prolongs`
}

/** The allocations that have run on for a while since they were told to stop. */
export function slowToStop({ snapshot, now }: View): SeenAllocation[] {
  return [...snapshot.allocations.values()].filter(
    (each) => !each.isGone && each.ClientStatus === 'running' && now - (each.stopSeenAt ?? now) >= SLOW_STOP_MS,
  )
}

function aboutEvaluation(view: View): string | undefined {
  const failed = failedEvaluation(view)
  return (
    failed && `the scheduler gave up on evaluation ${shortId(failed.ID)}: ${oneLine(failed.StatusDescription ?? '')}`
  )
}

/** A client starts a replacement only once the allocation that it replaces has ended. */
function aboutPredecessor(view: View): string | undefined {
  const waiting = view.own.filter((each) => isLive(each) && each.ClientStatus === 'pending')
  const names = new Set(waiting.map((each) => each.Name))
  const old = slowToStop(view).find((each) => names.has(each.Name) || view.obstacles.length > 0)
  return old && `the old ${describeStopping(old)}`
}

/** What in the jobspec keeps a group from ever becoming healthy by itself. */
function aboutJobspec(group: TaskGroup, view: View): string | undefined {
  const members = view.own.filter((each) => each.TaskGroup === group.Name)
  if (members.some((each) => hasEnded(each) && hasExitedCleanly(each, group))) {
    return `work that ends needs type = "${view.job.Type === 'system' ? 'sysbatch' : 'batch'}"`
  }
  if (!members.some((each) => each.upSince !== undefined && each.DeploymentStatus?.Healthy !== true)) return undefined
  const { deployment } = view
  if (!deployment || !groupsIn(deployment).has(group.Name)) return undefined
  if (group.Update?.HealthCheck === 'manual' && !hasFinished(deployment)) {
    return `group "${group.Name}" has health_check = "manual", so Nomad waits until its health is set through the API`
  }
  const { minHealthyMs, deadlineMs } = healthLimitsOf(group)
  const native = countedChecks(group).filter(({ provider }) => provider === 'nomad')
  return native.length > 0 && firstRunMs(native) + minHealthyMs >= deadlineMs
    ? `group "${group.Name}" cannot become healthy: half of its check's interval and its min_healthy_time exceed its healthy_deadline`
    : undefined
}

function hasExitedCleanly({ TaskStates }: SeenAllocation, { Tasks }: TaskGroup): boolean {
  return (Tasks ?? []).some(({ Name, Lifecycle }) => {
    const state = TaskStates?.[Name]
    const exit = state?.Events?.findLast(({ Type }) => Type === 'Terminated')
    const wasKilled = state?.Events?.some(({ Type }) => Type === 'Restart Signaled' || Type === 'Killed')
    return !Lifecycle && state?.Failed && !wasKilled && exit?.Details?.exit_code === '0' && exit.Details.signal === '0'
  })
}

/** Nomad does not say which of Consul's checks fails, so without Consul the best that we can do is to name them all. */
function aboutConsul(group: TaskGroup, view: View, verdict: Verdict): string | undefined {
  const checks = countedChecks(group).filter(({ provider }) => provider === 'consul')
  if (checks.length === 0) return undefined
  const dueMs = healthLimitsOf(group).minHealthyMs + MARK_LAG_MS
  const isOverdue = (alloc: SeenAllocation): boolean =>
    alloc.TaskGroup === group.Name &&
    alloc.DeploymentStatus?.Healthy !== true &&
    !alloc.checks?.results &&
    view.now - (alloc.upSince ?? Number.POSITIVE_INFINITY) >= (verdict.status === 'failed' ? 0 : dueMs)
  const alloc = view.own.find(isOverdue)
  if (!alloc || (view.snapshot.canReadConsul && !alloc.checks)) return undefined
  const help = view.snapshot.canReadConsul ? alloc.checks?.obstacle : 'set CONSUL_HTTP_ADDR to see why'
  // The cause of an unhealthy mark names the checks already.
  if (causeOf(alloc)?.kind === 'unhealthy') return `the tasks are running, and Consul runs the checks (${help})`
  return `the tasks are running, and Nomad waits for Consul's ${some(checks.map(nameOfCheck), 3, ', ')} (${help})`
}
