// What the cluster lacks, and has too many of, compared with an earlier release of an app.

import { digestsOf, NO_DRIFT } from '../../apps/digests.ts'
import { compareWithRecord } from '../../apps/drift.ts'
import type { EarlierRelease, Need } from '../../apps/earlier-release.ts'
import type { Leftover } from '../../apps/leftovers.ts'
import { examineLeftovers, isRunning } from '../../apps/leftovers.ts'
import type { AppJob } from '../../apps/record.ts'
import { activeJobs, findJob } from '../../apps/record.ts'
import type { App } from '../../apps/store.ts'
import { readJob } from '../../apps/store.ts'
import { nameOfCommit } from '../../model/app.ts'
import type { Job } from '../../model/nomad.ts'
import { isSameJob } from '../../model/same-job.ts'
import type { SelectedJob } from '../../release/selection.ts'
import type { JobContext, Step } from '../../release/step.ts'
import { stringifyExact } from '../../support/json.ts'

/** One job of the earlier release. */
export interface Return {
  context: JobContext
  job: AppJob
  live: Job | null
  need: Need
  /** What to register. It is undefined where nothing is needed. */
  selected?: SelectedJob
}

export async function findReturn(
  context: JobContext,
  app: App,
  job: AppJob,
  { preserveCounts }: { preserveCounts: boolean },
): Promise<Return> {
  const { api, ref, reporter } = context
  const { value: live } = await api.job(ref.id)
  const found = { context, job, live }
  if (live && digestsOf(live).content === job.content) return { ...found, need: 'none' }
  const earlier = await readJob(app, job)
  const current = findJob(app.record, ref)
  if (live && isSameJob(earlier, live, NO_DRIFT)) {
    const restoresCounts = !preserveCounts && current && (await hasOtherCounts(app, earlier, current, live))
    if (!restoresCounts) return { ...found, need: 'none' }
  }

  if (live && !live.Stop && current && (await compareWithRecord(app, current, live)).state === 'drifted') {
    reporter.warning(
      `The job was changed by hand since release ${nameOfCommit(current.commit)}, or by a step that left no record. The revert overwrites that change.`,
    )
  }
  const exact = await readJob(app, job, { exact: true })
  const submission = { Source: stringifyExact({ Job: exact }), Format: 'json' as const }
  const selected = { ref, file: job.origin?.file ?? 'its jobspec', job: exact, submission }
  return { ...found, need: live && !live.Stop ? 'change' : 'start', selected }
}

/** A count that a release has changed goes back. One that only an autoscaler has changed is no reason to register. */
async function hasOtherCounts(app: App, earlier: Job, current: AppJob, live: Job): Promise<boolean> {
  return !isSameJob(earlier, live, ['redeploy']) && !isSameJob(earlier, await readJob(app, current), ['redeploy'])
}

/** The jobs that the app has started since the earlier release. One that ran before it joined the app is not its to stop. */
export async function findAdditions(step: Step, app: App, { commit, jobs }: EarlierRelease): Promise<Leftover[]> {
  const added = activeJobs(app.record).filter((job) => !job.work && !findJob(app.record, job, jobs))
  const leftovers = await examineLeftovers(step, app, added)
  const kept = leftovers.filter((each) => isRunning(each) && (each.job.isAdopted || each.state === 'changed'))
  for (const { job } of kept) {
    const why = job.isAdopted ? 'it ran before it joined the app' : 'someone has changed it since its last release'
    step.reporter.warning(`Job "${job.id}" is not in release ${nameOfCommit(commit)}, and is kept: ${why}.`)
  }
  return leftovers.filter((each) => each.state !== 'taken' && !kept.includes(each))
}
