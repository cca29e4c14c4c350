// Works out the health of allocations. One of a service or system job is healthy when it has stayed up for
// `min_healthy_time`, and there is evidence that its checks pass.

import { hasSucceeded, isLive, restartsOf } from '../../model/allocation.ts'
import { countedChecks } from '../../model/checks.ts'
import { healthLimitsOf } from '../../model/deployment.ts'
import { isBatchWork, runsOnEveryNode } from '../../model/job.ts'
import type { Allocation, Job, TaskGroup } from '../../model/nomad.ts'
import { groupBy } from '../../support/collections.ts'
import type { SeenAllocation } from '../seen.ts'
import type { VersionState } from '../version.ts'
import { assessChecks, type Candidate, hasReadableChecks, sampleOf } from './checks.ts'
import type { Assessed, Health } from './health.ts'
import { markOf } from './mark.ts'
import { reactionOf, readersIn } from './reaction.ts'
import { uptimeNeededMs } from './uptime.ts'

export function assess(allocations: readonly SeenAllocation[], version: VersionState): Assessed[] {
  const groups = [...groupBy(allocations, (each) => each.TaskGroup).values()]
  return groups.flatMap((members) => assessGroup(members, version))
}

/** What an allocation shares with its replacements. All of a system job's have one name, so there the node tells. */
export function instanceKey({ TaskGroup, Name, NodeID }: Allocation, job: Job): string {
  if (!runsOnEveryNode(job)) return Name
  // A sysbatch group with a count runs that many allocations on each node, and each has a name of its own.
  return `${job.Type === 'sysbatch' ? Name : TaskGroup} ${NodeID}`
}

function assessGroup(members: readonly SeenAllocation[], version: VersionState): Assessed[] {
  const { job } = version
  const group = members[0]?.group
  if (!group || isBatchWork(job)) return members.map((alloc) => ({ ...alloc, health: byStatus(alloc, job) }))

  const checks = countedChecks(group)
  const isReadable = hasReadableChecks(group, version)
  const readers = readersIn(group, version)
  const crashes = groupBy(
    members.filter((each) => each.ClientStatus === 'failed' && each.CreateIndex >= job.JobModifyIndex),
    (each) => instanceKey(each, job),
  )
  const candidates = members.map((alloc): Candidate => {
    const crashed = crashes.get(instanceKey(alloc, job))?.filter((each) => each.CreateIndex < alloc.CreateIndex) ?? []
    const mark = markOf(alloc, group, crashed, version)
    const reaction = reactionOf(alloc, group, readers, version)
    const upAt = mark.coversUptime ? 0 : (alloc.upSince ?? 0) + uptimeNeededMs(alloc, group, crashed)
    const steadyAt = Math.max(upAt, reaction?.hasReacted ? reaction.settledAt : 0)
    const startedAt = startOfDeadline(alloc, reaction, version)
    return { alloc, group, checks, isReadable, mark, reaction, steadyAt, startedAt }
  })
  const sample = sampleOf(candidates, group, version)
  return candidates.map((candidate) => {
    const { alloc, reaction } = candidate
    const health = isLive(alloc) ? assessLive(candidate, sample.has(candidate), version) : byStatus(alloc, job)
    return { ...alloc, health, reaction }
  })
}

function byStatus(alloc: SeenAllocation, job: Job): Health {
  if (isLive(alloc)) return { state: 'working' }
  if (alloc.ClientStatus === 'failed') return { state: 'failed' }
  if (isBatchWork(job) && hasSucceeded(alloc, job)) return { state: 'done' }
  const isDisconnected = alloc.ClientStatus === 'unknown' && alloc.DesiredStatus === 'run' && !alloc.isGone
  return { state: isDisconnected ? 'disconnected' : 'stopped' }
}

/**
 * When `healthy_deadline` began. In a bake and after a changed variable any crash fails the version, so a restart is
 * one that was asked for, and earns the whole time again.
 */
function startOfDeadline(
  alloc: SeenAllocation,
  reaction: Assessed['reaction'],
  { policy, now }: VersionState,
): number | undefined {
  if (reaction?.hasReacted && alloc.upSince !== undefined) return reaction.reactedAt
  return policy.bake && restartsOf(alloc) > 0 ? (alloc.upSince ?? now) : alloc.startSeenAt
}

function assessLive(candidate: Candidate, isSampled: boolean, version: VersionState): Health {
  const { reaction } = candidate
  const health = byMark(candidate) ?? byUptime(candidate, version) ?? assessChecks(candidate, isSampled, version)
  // The new value of a variable may be what mends an unchanged job.
  if (!reaction?.isAwaited || (health.state === 'unhealthy' && version.isNew)) return health
  const until = reaction.phase === 'due' ? reaction.dueAt : reaction.settledAt
  return { state: 'reacting', until: reaction.phase === 'restarting' ? undefined : until }
}

/** The cases in which the deployment's own judgement of the allocation decides. */
function byMark({ alloc, group, mark }: Candidate): Health | undefined {
  if (mark.isHealthy === undefined && mark.isRequired) return { state: 'unmarked', about: 'deployment' }
  if (mark.isHealthy !== false) return undefined
  // An allocation that runs well now outweighs an old unhealthy mark, unless a person has set that.
  const isBinding = mark.isOfDeployment && (alloc.upSince === undefined || isSetByHand(group))
  const hasFailedTask = Object.values(alloc.TaskStates ?? {}).some((task) => task.Failed)
  return mark.isRequired || isBinding || hasFailedTask ? { state: 'unhealthy', fault: 'marked-unhealthy' } : undefined
}

function isSetByHand({ Update }: TaskGroup): boolean {
  return Update?.HealthCheck === 'manual'
}

function byUptime({ alloc, group, steadyAt, startedAt }: Candidate, { now }: VersionState): Health | undefined {
  if (alloc.upSince !== undefined && now >= steadyAt) return undefined
  const hasRestarted = restartsOf(alloc) > 0
  const deadline = startedAt === undefined ? undefined : startedAt + healthLimitsOf(group).deadlineMs
  if (alloc.upSince !== undefined) {
    const isLate = hasRestarted && deadline !== undefined && alloc.upSince > deadline
    return isLate ? { state: 'unhealthy', fault: 'still-restarts' } : { state: 'settling', until: steadyAt }
  }
  if (deadline !== undefined && now >= deadline) {
    return { state: 'unhealthy', fault: hasRestarted ? 'still-restarts' : 'not-started' }
  }
  const hasRun = hasRestarted || alloc.DeploymentStatus?.Healthy === true
  return { state: hasRun ? 'restarting' : 'starting', until: deadline }
}
