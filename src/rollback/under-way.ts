// Whether a version's rollout was still under way when `wait` or `promote` began. Only such a version may be taken back:
// one that has rolled out is what the cluster is meant to run, whatever is wrong with it today.

import { healthLimitsOf } from '../model/deployment.ts'
import { isParent } from '../model/job.ts'
import type { Job } from '../model/nomad.ts'
import { isGreen } from '../model/status.ts'
import type { JobContext } from '../release/step.ts'
import { judgeNow } from '../release/waiting.ts'
import { NANOS_PER_MS } from '../support/time.ts'

export async function isUnderWay(context: JobContext, job: Job): Promise<boolean> {
  if (job.Stable || isParent(job)) return false
  const { verdict, view } = await judgeNow(context, job)
  // A deployment that has failed has left its rollout unfinished. That can happen in the moment after `detach`.
  if (view.deployment) return view.deployment.Status !== 'successful'
  if (verdict.status !== 'waiting' && isGreen(verdict.status)) return false
  // Without a deployment Nomad keeps no record of a rollout, so it is over once `healthy_deadline` has passed.
  const ageMs = context.api.client.clusterTime() - job.SubmitTime / NANOS_PER_MS
  return job.TaskGroups.some((group) => ageMs < healthLimitsOf(group).deadlineMs)
}
