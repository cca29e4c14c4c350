// Batch work that the record shows as done is not run again, whether or not Nomad still knows the job.

import { workDigestOf } from '../../apps/digests.ts'
import type { AppJob, AppRecord } from '../../apps/record.ts'
import { findJob, isDoneWork } from '../../apps/record.ts'
import { nameOfCommit } from '../../model/app.ts'
import type { JobOutcome } from '../../model/outcome.ts'
import type { SelectedJob } from '../../release/selection.ts'

/** The recorded job, if it is the very work that `selected` asks for, and has succeeded. */
export function findDoneWork(record: AppRecord, { ref, job }: SelectedJob): AppJob | undefined {
  const recorded = findJob(record, ref)
  return recorded && isDoneWork(recorded) && recorded.work === workDigestOf(job) ? recorded : undefined
}

export function doneWorkOutcome({ commit }: AppJob): JobOutcome {
  const reason = `the work was done in release ${nameOfCommit(commit)}`
  return { status: 'successful', reason, facts: { exitCode: 0, drift: false } }
}
