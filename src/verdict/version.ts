// A snapshot narrowed to the version under judgement, before anything is said of its health.

import { hasFinished } from '../model/deployment.ts'
import { countOf } from '../model/job.ts'
import type { Deployment, Evaluation, Job, TaskGroup } from '../model/nomad.ts'
import { isSameRelease } from '../model/same-job.ts'
import { newest } from '../support/collections.ts'
import { endOfBake, type Policy } from './policy.ts'
import type { Seen, SeenAllocation } from './seen.ts'
import type { SeenEvaluation, Snapshot } from './snapshot.ts'

export interface VersionState {
  snapshot: Snapshot
  policy: Policy
  now: number
  job: Job
  since: number
  /** The whole life of this version is under judgement, not only what runs now. */
  isNew: boolean
  /** Later versions have only scaled the job during a gate. Their counts and allocations are taken as this one's. */
  isScaled: boolean
  /** The groups that should run. */
  groups: TaskGroup[]
  /** This version's deployment. */
  deployment: Seen<Deployment> | undefined
  /** That deployment ended before the step began. */
  isHistory: boolean
  /** The allocations of this version, and those of earlier ones. */
  own: SeenAllocation[]
  earlier: SeenAllocation[]
  /** The evaluations that can have scheduled this version, the last to change first. */
  evaluations: SeenEvaluation[]
  /** The evaluations that wait for a scheduler, as opposed to a time or to capacity. */
  pending: SeenEvaluation[]
  isEvaluating: boolean
  /** An evaluation waits for capacity. */
  isBlocked: boolean
  /** Nomad has nothing planned for the job. */
  isQuiet: boolean
  /** A read of the checks counts only from this time on. In a bake, it is the bake's end. */
  checksAfter: number
}

export function versionStateOf(snapshot: Snapshot, policy: Policy, now: number): VersionState {
  const { job, since } = snapshot.target
  const deployment = deploymentOf(snapshot)
  const isInGate = policy.bake !== undefined || policy.crashesAfter !== undefined
  // A scaling cancels the deployment of canaries, so their gates cannot go on.
  const isScaled = isInGate && deployment?.Status !== 'cancelled' && hasOnlyBeenScaled(snapshot)
  // A purge restarts the numbering of versions, so a version is known by its job's CreateIndex too.
  const reborn = snapshot.job.CreateIndex > job.CreateIndex ? snapshot.job.CreateIndex : Number.POSITIVE_INFINITY
  const allocations = [...snapshot.allocations.values()].filter(
    (each) => each.CreateIndex >= job.CreateIndex && each.CreateIndex < reborn,
  )
  const own = allocations.filter((each) =>
    isScaled ? each.JobVersion >= job.Version : each.JobVersion === job.Version,
  )
  const evaluations = [...snapshot.evaluations.values()].sort((a, b) => b.ModifyIndex - a.ModifyIndex)
  const open = evaluations.filter((each) => !each.isGone && ['pending', 'blocked'].includes(each.Status))
  const pending = open.filter((each) => each.Status === 'pending' && !isDelayed(each))
  return {
    snapshot,
    policy,
    now,
    job,
    since,
    isNew: since <= job.JobModifyIndex,
    isScaled,
    groups: (isScaled ? snapshot.job : job).TaskGroups.filter((group) => countOf(group) > 0),
    deployment,
    // Its ModifyIndex cannot tell: the system scheduler writes a finished deployment again at each evaluation.
    isHistory: deployment !== undefined && deployment.CreateIndex < since && !snapshot.witnessed.has(deployment.ID),
    own,
    earlier: allocations.filter((each) => each.JobVersion >= 0 && each.JobVersion < job.Version),
    evaluations: evaluations.filter((each) => each.ModifyIndex >= job.JobModifyIndex),
    pending,
    isEvaluating: pending.length > 0,
    isBlocked: open.some((each) => each.Status === 'blocked'),
    isQuiet: open.every((each) => each.TriggeredBy === 'max-disconnect-timeout'),
    checksAfter: Math.max(policy.checksAfter ?? 0, policy.bake ? endOfBake(policy.bake, own) : 0),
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

/** This version's deployment, while it is under way. */
export function activeDeployment({ deployment }: VersionState): Deployment | undefined {
  return deployment && !deployment.isGone && !hasFinished(deployment) ? deployment : undefined
}

/**
 * Nomad marks a version stable in the same write that ends its deployment as successful. A copy of a stable version,
 * such as a revert makes, can be stable from the start, so only a change counts.
 */
export function hasBecomeStable({ job, target }: Snapshot): boolean {
  return job.JobModifyIndex === target.job.JobModifyIndex && job.Stable && !target.job.Stable
}

function hasOnlyBeenScaled({ job, target, goneAt }: Snapshot): boolean {
  const isLater = job.CreateIndex === target.job.CreateIndex && job.Version > target.job.Version
  return isLater && !job.Stop && goneAt === undefined && isSameRelease(target.job, job)
}

/** The scheduler's latest attempt at this version, if that failed. */
export function failedEvaluation({ evaluations }: VersionState): Evaluation | undefined {
  const latest = evaluations.find((each) => each.Status === 'complete' || each.Status === 'failed')
  return latest?.Status === 'failed' ? latest : undefined
}

function isDelayed({ WaitUntil, TriggeredBy }: Evaluation): boolean {
  return Date.parse(WaitUntil ?? '') > 0 || TriggeredBy === 'failed-follow-up'
}
