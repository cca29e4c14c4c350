// The job is no longer the version under judgement: it was stopped, garbage-collected, reverted or replaced.

import { allPass } from '../../model/checks.ts'
import { groupsIn } from '../../model/deployment.ts'
import { isBatchWork } from '../../model/job.ts'
import { STREAM_LAG_MS } from '../../model/stream.ts'
import { autoRevertSource } from '../../model/versions.ts'
import { blame } from '../explain/cause.ts'
import type { Assessed } from '../health/health.ts'
import { failedTasksOf } from '../health/task-failure.ts'
import type { SeenAllocation } from '../seen.ts'
import type { FinalVerdict, Verdict } from '../types.ts'
import type { View } from '../view.ts'
import { culpritOf } from './deployment.ts'

export const STOPPED = 'someone stopped the job'

export function judgeSuccession(view: View): Verdict | undefined {
  const { snapshot, job, deployment, isHistory } = view
  if (view.isScaled) return undefined
  const current = snapshot.job
  const isReborn = current.CreateIndex !== job.CreateIndex
  const source = isReborn ? undefined : autoRevertSource(snapshot.versions, job.Version + 1)
  if (source !== undefined) {
    const reason = `version ${job.Version} failed, and Nomad reverted to version ${source}`
    return { ...withCulprit('failed', reason, view), rolledBackTo: source }
  }
  if (current.Stop) return withCulprit('failed', STOPPED, view)
  if (isReborn) return { status: 'superseded', reason: 'someone purged the job and registered it anew' }
  if (current.JobModifyIndex > job.JobModifyIndex) return judgeReplaced(view)
  if (snapshot.goneAt !== undefined) return judgeGone(snapshot.goneAt, view)
  // The cause is a newer version or a stop, which the job is about to show.
  if (deployment?.Status === 'cancelled' && !isHistory) {
    return { status: 'superseded', reason: deployment.StatusDescription }
  }
  return undefined
}

function judgeReplaced(view: View): FinalVerdict {
  const { job, deployment, snapshot } = view
  const successor = `version ${snapshot.job.Version}`
  const covered = groupsIn(deployment)
  const hadFinished =
    job.Type === 'service' &&
    deployment?.Status === 'successful' &&
    !view.isHistory &&
    view.groups.every((each) => covered.has(each.Name)) &&
    view.instances.every(({ current }) => wasWell(current, snapshot.replacedAt)) &&
    ![...snapshot.updatedAway.values()].some(hasRelapsed)
  return hadFinished
    ? {
        status: 'successful',
        reason: `version ${job.Version} rolled out healthy, and ${successor} has since replaced it`,
      }
    : { status: 'superseded', reason: `${successor} replaced version ${job.Version} before it finished` }
}

/**
 * A deployment's success is not enough. It goes on counting an allocation that has died after its healthy mark, and
 * counts one twice that is moved.
 */
function wasWell(alloc: Assessed, replacedAt: number): boolean {
  const { health, ModifyIndex, DeploymentStatus } = alloc
  if (health.state === 'healthy') return true
  const isStoppedBySuccessor = health.state === 'stopped' && ModifyIndex >= replacedAt
  // Where a marked allocation only waits for a read of its checks, the newer version may stop it before that.
  const awaitsRead = health.state === 'checking'
  return (isStoppedBySuccessor || awaitsRead) && DeploymentStatus?.Healthy === true && !hasRelapsed(alloc)
}

/** A check does not pass, or a task has failed since the healthy mark. */
function hasRelapsed(alloc: SeenAllocation): boolean {
  const markedAt = Date.parse(alloc.DeploymentStatus?.Timestamp ?? '')
  const hasCrashed = failedTasksOf(alloc).some(({ isOver, at = 0 }) => !isOver || at > markedAt)
  return hasCrashed || (alloc.checks?.results !== undefined && !allPass(alloc.checks))
}

function judgeGone(goneAt: number, view: View): Verdict {
  const { snapshot } = view
  // Nomad garbage-collects a long-running job only after a stop.
  if (snapshot.wasStopped || !isBatchWork(view.job)) return withCulprit('failed', STOPPED, view)
  const until = goneAt + STREAM_LAG_MS
  if (snapshot.stream !== 'none' && view.now < until) {
    return { status: 'waiting', reason: 'Nomad has garbage-collected the job; waiting for its last events', until }
  }
  const culprit = culpritOf(view)
  return snapshot.stream === 'whole' && culprit?.ClientStatus === 'failed'
    ? { status: 'failed', reason: blame(culprit), culprit }
    : withCulprit('unknown', 'the job was garbage-collected or purged before its outcome could be read', view)
}

function withCulprit(status: FinalVerdict['status'], reason: string, view: View): FinalVerdict {
  const culprit = culpritOf(view)
  return { status, reason: culprit ? `${reason}; ${blame(culprit)}` : reason, culprit }
}
