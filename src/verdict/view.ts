// A snapshot narrowed to the version under judgement. No I/O.

import { isLive } from '../model/allocation.ts'
import { hasFinished } from '../model/deployment.ts'
import { countOf, runsOnEveryNode } from '../model/job.ts'
import type { Deployment, DeploymentGroup, Evaluation, Job, TaskGroup } from '../model/nomad.ts'
import { groupBy, newest, sum } from '../support/collections.ts'
import { describePlacement } from './placement.ts'
import type { Seen, SeenAllocation, Snapshot } from './snapshot.ts'

export interface View {
  snapshot: Snapshot
  now: number
  job: Job
  since: number
  /** The whole life of this version is under judgement, not only what runs now. */
  isNew: boolean
  /** The groups that should run. */
  groups: TaskGroup[]
  /** This version's deployment. */
  deployment: Seen<Deployment> | undefined
  /** That deployment ended before the step began. */
  isHistory: boolean
  /** The allocations of this version, and those of earlier ones. */
  own: SeenAllocation[]
  earlier: SeenAllocation[]
  /** The allocations of this version that it has placed and that have failed, by allocation index. */
  crashed: Map<string, SeenAllocation[]>
  /** The evaluations that can have scheduled this version. */
  evaluations: Seen<Evaluation>[]
  /** An evaluation waits for a scheduler, as opposed to a time or to capacity. */
  isEvaluating: boolean
  /** Nomad has nothing planned for the job. */
  isQuiet: boolean
  /** What stops placement now. */
  obstacles: string[]
}

export function viewOf(snapshot: Snapshot, now: number): View {
  const { job, since } = snapshot.target
  // A purge restarts the numbering of versions, so a version is known by its job's CreateIndex too.
  const reborn = snapshot.job.CreateIndex > job.CreateIndex ? snapshot.job.CreateIndex : Number.POSITIVE_INFINITY
  const allocations = [...snapshot.allocations.values()].filter(
    (each) => each.CreateIndex >= job.CreateIndex && each.CreateIndex < reborn,
  )
  const own = allocations.filter((each) => each.JobVersion === job.Version)
  const failed = own.filter((each) => hasCrashedSince(each, job.JobModifyIndex))
  const deployment = deploymentOf(snapshot)
  const open = [...snapshot.evaluations.values()].filter(
    (each) => !each.isGone && ['pending', 'blocked'].includes(each.Status),
  )
  const evaluations = [...snapshot.evaluations.values()].filter((each) => each.ModifyIndex >= job.JobModifyIndex)
  const refusals = evaluations.filter((each) => each.FailedTGAllocs).sort((a, b) => b.ModifyIndex - a.ModifyIndex)
  return {
    snapshot,
    now,
    job,
    since,
    isNew: since <= job.JobModifyIndex,
    groups: job.TaskGroups.filter((group) => countOf(group) > 0),
    deployment,
    // Its ModifyIndex cannot tell: the system scheduler writes a finished deployment again at each evaluation.
    isHistory: deployment !== undefined && deployment.CreateIndex < since && !snapshot.witnessed.has(deployment.ID),
    own,
    earlier: allocations.filter((each) => each.JobVersion >= 0 && each.JobVersion < job.Version),
    crashed: groupBy(failed, (each) => allocationIndexOf(each, job)),
    evaluations,
    isEvaluating: open.some((each) => each.Status === 'pending' && !isDelayed(each)),
    isQuiet: open.every((each) => each.TriggeredBy === 'max-disconnect-timeout'),
    obstacles: open.some((each) => each.Status === 'blocked')
      ? describePlacement(refusals[0]?.FailedTGAllocs, job)
      : [],
  }
}

/** The target's deployment. One that was garbage-collected before we saw its end has succeeded if the job says so. */
function deploymentOf(snapshot: Snapshot): Seen<Deployment> | undefined {
  const { job } = snapshot.target
  const deployment = newest(
    [...snapshot.deployments.values()].filter(
      (each) => each.JobCreateIndex === job.CreateIndex && each.JobVersion === job.Version,
    ),
  )
  if (!deployment?.isGone || hasFinished(deployment) || !hasBecomeStable(snapshot)) return deployment
  return { ...deployment, Status: 'successful', ModifyIndex: snapshot.job.ModifyIndex }
}

/**
 * Nomad marks a version stable in the same write that ends its deployment as successful. A copy of a stable version,
 * such as a revert makes, can be stable from the start, so only a change counts.
 */
export function hasBecomeStable({ job, target }: Snapshot): boolean {
  return job.JobModifyIndex === target.job.JobModifyIndex && job.Stable && !target.job.Stable
}

/** The allocations of one group, by the index in their name, or by node in a system or sysbatch job. */
export function byAllocationIndex(
  allocations: readonly SeenAllocation[],
  group: TaskGroup,
  job: Job,
): Map<string, SeenAllocation[]> {
  const members = allocations.filter((each) => each.TaskGroup === group.Name)
  return groupBy(members, (each) => allocationIndexOf(each, job))
}

/** What an allocation shares with its replacements in one group: its name, or in a system or sysbatch job its node. */
function allocationIndexOf({ Name, NodeID }: SeenAllocation, job: Job): string {
  return runsOnEveryNode(job) ? NodeID : Name
}

/** The allocation was placed at that Raft index or later, and has failed. */
export function hasCrashedSince({ ClientStatus, CreateIndex }: SeenAllocation, since: number): boolean {
  return ClientStatus === 'failed' && CreateIndex >= since
}

/** The allocations of this version that have failed, and whose place this one has taken. */
export function crashedBefore(alloc: SeenAllocation, { crashed, job }: View): SeenAllocation[] {
  const history = crashed.get(allocationIndexOf(alloc, job)) ?? []
  return history.filter((each) => each.TaskGroup === alloc.TaskGroup && each.CreateIndex < alloc.CreateIndex)
}

/** The history of each allocation index of the group in which this version has no live allocation. */
export function vacanciesOf(group: TaskGroup, { own, job }: View): SeenAllocation[][] {
  return [...byAllocationIndex(own, group, job).values()].filter((history) => !history.some(isLive))
}

/** The allocations that the deployment has placed as one group's canaries, whether or not they still run. */
export function canariesOf(state: DeploymentGroup | undefined, { own }: View): SeenAllocation[] {
  const ids = new Set(state?.PlacedCanaries)
  return own.filter((each) => ids.has(each.ID))
}

/** The summary counts allocations as starting or running of which the list shows none. */
export function hasUnlistedAllocations({ snapshot }: View): boolean {
  const counted = sum(Object.values(snapshot.summary?.Summary ?? {}).map((group) => group.Starting + group.Running))
  const known = [...snapshot.allocations.values()]
  // The summary goes on counting an allocation that was garbage-collected before its client had started it.
  const neverStarted = known.filter((each) => each.isGone && each.ClientStatus === 'pending').length
  return counted > neverStarted && !known.some(isLive)
}

/** Nomad 1.11 leaves a sysbatch allocation `running` on a disconnected node, so there only the node's status tells. */
export function disconnectedNodes({ snapshot }: View): Set<string> {
  return new Set(snapshot.nodes?.filter(({ Status }) => Status === 'disconnected').map(({ ID }) => ID))
}

/** The scheduler's latest attempt at this version, if that failed. */
export function failedEvaluation({ evaluations }: View): Evaluation | undefined {
  const ended = evaluations.filter((each) => each.Status === 'complete' || each.Status === 'failed')
  const latest = ended.sort((a, b) => b.ModifyIndex - a.ModifyIndex)[0]
  return latest?.Status === 'failed' ? latest : undefined
}

function isDelayed({ WaitUntil, TriggeredBy }: Evaluation): boolean {
  return Date.parse(WaitUntil ?? '') > 0 || TriggeredBy === 'failed-follow-up'
}
