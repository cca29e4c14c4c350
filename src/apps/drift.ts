// Whether a job in the cluster is what the app's record says.

import type { Job } from '../model/nomad.ts'
import { isSameJob } from '../model/same-job.ts'
import { NO_DRIFT, specDigestOf } from './digests.ts'
import type { AppJob } from './record.ts'
import { isGood, lastGoodVersion } from './record.ts'
import type { App } from './store.ts'
import { readJob } from './store.ts'

export type Comparison =
  | { state: 'same' }
  /** The recorded version was not seen to succeed, and `auto_revert` or a rollback has returned to `earlier` since. */
  | { state: 'taken-back'; earlier: AppJob }
  | { state: 'drifted'; recorded: Job }

export async function compareWithRecord(app: App, job: AppJob, live: Job): Promise<Comparison> {
  // To stop batch work that has ended changes nothing.
  const found = job.work && isGood(job) ? { ...live, Stop: false } : live
  const recorded = await readIfDifferent(app, job, found)
  if (!recorded) return { state: 'same' }
  const earlier = isGood(job) ? undefined : lastGoodVersion(app.record, job)
  if (earlier && !(await readIfDifferent(app, earlier, found))) return { state: 'taken-back', earlier }
  return { state: 'drifted', recorded }
}

/** The recorded job, where `live` differs from it in more than an autoscaler or `redeploy` would change. */
export async function readIfDifferent(app: App, job: AppJob, live: Job): Promise<Job | undefined> {
  if (specDigestOf(live) === job.spec) return undefined
  const recorded = await readJob(app, job)
  return isSameJob(recorded, live, NO_DRIFT) ? undefined : recorded
}
