// `prune-jobs`: the jobs that have left the repository are named, and once a release has succeeded, stopped.

import type { Departure } from '../../apps/departures.ts'
import { examineLeftovers, isRunning } from '../../apps/leftovers.ts'
import type { AppJob } from '../../apps/record.ts'
import { findJob, isGood, isSameName } from '../../apps/record.ts'
import type { App } from '../../apps/store.ts'
import { refOf } from '../../apps/store.ts'
import type { JobOutcome, JobRef } from '../../model/outcome.ts'
import { isGreen } from '../../model/status.ts'
import { attempt, isEnding, outcomeFor } from '../../release/attempt.ts'
import type { Step } from '../../release/step.ts'
import { contextOf } from '../../release/step.ts'
import { stopByStage } from './stop-by-stage.ts'

export interface Removal {
  /** The jobs that have left. One that an earlier step has found so is among them for as long as it runs. */
  left: AppJob[]
  /** Those that run no more or are another app's, and so need no place in the record. */
  forgotten: AppJob[]
  /** Those that may be stopped. */
  due: Departure[]
  /** The jobs that run on, because the step cannot be sure of them. */
  kept: Departure[]
}

interface PruneOptions {
  pruneJobs: boolean
  pruneServices: boolean
}

/** `deployed` are the step's own jobs. */
export async function examineDepartures(
  step: Step,
  app: App,
  departures: readonly Departure[],
  deployed: readonly JobRef[],
): Promise<Removal> {
  const { record } = app
  const departureOf = (job: AppJob): Departure | undefined => departures.find((each) => each.job === job)
  const gone = record.jobs.filter(
    (job) => departureOf(job)?.isCertain || (job.hasLeft && !deployed.some((ref) => isSameName(record, ref, job))),
  )
  const leftovers = await examineLeftovers(step, app, gone)
  const running = leftovers.filter(isRunning).map(({ job, state }): Departure => {
    const departure = departureOf(job) ?? { job, isCertain: false, reason: 'its file is there, and this step lacks it' }
    if (state === 'ours' || !departure.isCertain) return departure
    return {
      job,
      isCertain: false,
      reason: `${departure.reason}, but someone has changed the job since its last release`,
    }
  })
  return {
    left: leftovers.filter((each) => isRunning(each) || !each.job.hasLeft).map(({ job }) => job),
    forgotten: leftovers.filter((each) => !isRunning(each)).map(({ job }) => job),
    due: running.filter(({ isCertain }) => isCertain),
    kept: [...running, ...departures.filter(({ job }) => !gone.includes(job))].filter(({ isCertain }) => !isCertain),
  }
}

/** For a plan and a dry run. It gives an outcome for each job that a deploy would stop. */
export function planRemovals(step: Step, app: App, removal: Removal, pruneJobs: boolean): JobOutcome[] {
  warnOfKept(step, removal, pruneJobs)
  warnOfDue(step, removal.due, pruneJobs ? 'A deploy stops it' : 'It runs on; `prune-jobs` would stop it')
  if (!pruneJobs) return []
  const refs = removal.due.map(({ job }) => refOf(app, job))
  return removal.due.map(({ job, reason }) =>
    outcomeFor(contextOf(step, refOf(app, job), refs), {
      status: 'successful',
      reason: `the job would be stopped, since it has left the app: ${reason}`,
      facts: { changed: true },
      isStop: true,
    }),
  )
}

/** `app` has the step's release, whose jobs ended in `outcomes`. It gives an outcome for each job that did not stop. */
export async function prune(
  step: Step,
  app: App,
  removal: Removal,
  outcomes: readonly JobOutcome[],
  { pruneJobs, pruneServices }: PruneOptions,
): Promise<JobOutcome[]> {
  warnOfKept(step, removal, pruneJobs)
  const obstacle = pruneJobs ? obstacleIn(outcomes) : '`prune-jobs` would stop it'
  if (obstacle) warnOfDue(step, removal.due, `It runs on; ${obstacle}`)
  if (obstacle || removal.due.length === 0) return []

  // The rollout has taken its time, and another step may have deployed one of these jobs meanwhile.
  const jobs = removal.due.flatMap(({ job }) => findJob(app.record, job) ?? []).filter(({ hasLeft }) => hasLeft)
  const leftovers = await attempt(step.api, 'reading the jobs to prune', () => examineLeftovers(step, app, jobs))
  if (isEnding(leftovers)) return [leftovers]
  const ours = leftovers.filter(({ state }) => state === 'ours').map(({ job, ref }) => ({ ref, stage: job.stage }))
  const stopped = await stopByStage(step, ours, { purge: false, detach: false, pruneServices })
  for (const { job } of stopped.filter(({ status }) => isGreen(status))) {
    const why = removal.due.find((each) => job && isSameName(app.record, each.job, job.ref))?.reason
    step.reporter.notice(`Stopped job "${job?.ref.id}", which has left the app: ${why}.`)
  }
  return stopped
    .filter(({ status }) => !isGreen(status))
    .map((outcome) => ({ ...outcome, reason: `the release runs, but this job was not pruned: ${outcome.reason}` }))
}

function obstacleIn(outcomes: readonly JobOutcome[]): string | undefined {
  if (outcomes.every(isGood)) return undefined
  return outcomes.every(({ status }) => isGreen(status))
    ? 'the release is not out yet, so give `prune-jobs` to the `wait` or `promote` that finishes it'
    : 'the release did not succeed'
}

function warnOfDue({ reporter }: Step, due: readonly Departure[], consequence: string): void {
  for (const { job, reason } of due) reporter.warning(`Job "${job.id}" has left the app: ${reason}. ${consequence}.`)
}

/** A step that deploys a part of an app and prunes nothing has no reason to speak of the other parts. */
function warnOfKept({ reporter }: Step, { kept, left }: Removal, pruneJobs: boolean): void {
  for (const { job, reason } of kept.filter(({ job }) => pruneJobs || left.includes(job))) {
    reporter.warning(`Job "${job.id}" is not in this step, and is kept: ${reason}.`)
  }
}
