// The job is no longer the version under judgement: it was stopped, collected, reverted or replaced.

import { groupsIn } from '../model/deployment.ts'
import { isBatchWork } from '../model/job.ts'
import { STREAM_LAG_MS } from '../model/stream.ts'
import { autoRevertSource } from '../model/versions.ts'
import { blame, worstAllocation } from './cause.ts'
import type { FinalVerdict, Verdict } from './types.ts'
import type { View } from './view.ts'

export function judgeSuccession(view: View): Verdict | undefined {
  const { snapshot, job, deployment, isHistory } = view
  const current = snapshot.job
  const isReplaced = current.JobModifyIndex > job.JobModifyIndex
  const isReborn = current.CreateIndex !== job.CreateIndex
  const culprit = worstAllocation(view)
  const trouble = culprit ? `; ${blame(culprit)}` : ''
  const stopped: FinalVerdict = { status: 'failed', reason: `someone stopped the job${trouble}`, culprit }

  const source = isReborn ? undefined : autoRevertSource(snapshot.versions, job.Version + 1)
  if (source !== undefined) {
    return {
      status: 'failed',
      reason: `version ${job.Version} failed, and Nomad reverted to version ${source}${trouble}`,
      culprit,
      rolledBackTo: source,
    }
  }
  if (current.Stop) return stopped
  if (isReborn) return { status: 'superseded', reason: 'someone purged the job and registered it anew' }
  if (isReplaced) {
    const covered = groupsIn(deployment)
    const hadFinished =
      job.Type === 'service' &&
      deployment?.Status === 'successful' &&
      !isHistory &&
      view.groups.every((each) => covered.has(each.Name))
    return hadFinished
      ? {
          status: 'successful',
          reason: `version ${job.Version} rolled out healthy, and version ${current.Version} has since replaced it`,
        }
      : {
          status: 'superseded',
          reason: `version ${current.Version} replaced version ${job.Version} before it finished`,
        }
  }
  if (snapshot.goneAt !== undefined) {
    // Nomad collects a long-running job only after a stop.
    if (snapshot.wasStopped || !isBatchWork(job)) return stopped
    const until = snapshot.goneAt + STREAM_LAG_MS
    if (snapshot.stream !== 'none' && view.now < until) {
      return { status: 'waiting', reason: 'Nomad has collected the job; waiting for its last events', until }
    }
    if (snapshot.stream === 'whole' && culprit?.ClientStatus === 'failed') {
      return { status: 'failed', reason: blame(culprit), culprit }
    }
    return {
      status: 'unknown',
      reason: `the job was collected or purged before its outcome could be read${trouble}`,
      culprit,
    }
  }
  // The cause is a newer version or a stop, which the job is about to show.
  if (deployment?.Status === 'cancelled' && !isHistory) {
    return { status: 'superseded', reason: deployment.StatusDescription }
  }
  return undefined
}
