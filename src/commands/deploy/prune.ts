// `prune-jobs`: the jobs that have left the repository are named, and once a release has succeeded, stopped.

import { planStop } from '../../actions/stop.ts'
import { Turns } from '../../actions/turns.ts'
import type { Departure } from '../../apps/departures.ts'
import { examineLeftovers, isRunning } from '../../apps/leftovers.ts'
import type { AppJob } from '../../apps/record.ts'
import { findJob } from '../../apps/record.ts'
import { isGoodStatus } from '../../apps/releases.ts'
import type { App } from '../../apps/store.ts'
import { openApp, refOf } from '../../apps/store.ts'
import type { JobOutcome, JobRef } from '../../model/outcome.ts'
import { isGreen } from '../../model/status.ts'
import type { Removal, StepPlan } from '../../plan/plan.ts'
import { tryTo } from '../../release/attempt.ts'
import type { JobContext, Step } from '../../release/step.ts'
import { contextOf } from '../../release/step.ts'

export interface Pruning {
  /** The jobs that have left. One that an earlier step has found so is among them for as long as it runs. */
  left: JobRef[]
  /** Those that run no more or are another app's, and so need no place in the record. */
  forgotten: JobRef[]
  /** Those that the step sets out to stop. */
  removes: JobRef[]
  plan: Pick<StepPlan, 'removals' | 'mayRemove' | 'left'>
}

interface PruneOptions {
  pruneJobs: boolean
  pruneServices: boolean
}

/** `deployed` are the step's own jobs. */
export async function planPruning(
  step: Step,
  app: App,
  departures: readonly Departure[],
  deployed: readonly JobRef[],
  { pruneJobs, pruneServices }: PruneOptions,
): Promise<Pruning> {
  const { record } = app
  const departureOf = (job: AppJob): Departure | undefined => departures.find((each) => each.job === job)
  const own = new Set(deployed.map((ref) => findJob(record, ref)))
  const gone = Object.values(record.jobs).filter(
    (job) => departureOf(job)?.isCertain || (job.hasLeft && job.runs && !own.has(job)),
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
  const due = running.filter(({ isCertain }) => isCertain)
  const kept = [...running, ...departures.filter(({ job }) => !gone.includes(job))].filter(
    ({ isCertain }) => !isCertain,
  )
  // A step that deploys a part of an app and prunes nothing has no reason to speak of the other parts.
  for (const { job, reason } of kept.filter(({ job }) => pruneJobs || gone.includes(job))) {
    step.reporter.warning(`Job "${job.id}" is not in this step, and is kept: ${reason}.`)
  }
  if (!pruneJobs) for (const each of due) warnOfDue(step, each, 'It runs on; `prune-jobs` would stop it')

  const removes = pruneJobs ? due.map(({ job }) => refOf(app, job)) : []
  const turns = new Turns()
  const removals = removes.map((ref, at) =>
    prune(contextOf(step, ref, removes), app, due[at] as Departure, pruneServices, turns),
  )
  const mayRemove = (outcomes: readonly JobOutcome[]): boolean => {
    const obstacle = obstacleIn(outcomes)
    for (const each of obstacle && pruneJobs ? due : []) warnOfDue(step, each, `It runs on; ${obstacle}`)
    return obstacle === undefined
  }
  const left = leftovers.filter((each) => isRunning(each) || !each.job.hasLeft).map(({ ref }) => ref)
  const forgotten = leftovers.filter((each) => !isRunning(each)).map(({ ref }) => ref)
  return { left, forgotten, removes, plan: { removals, mayRemove, left } }
}

function prune(context: JobContext, app: App, departure: Departure, pruneServices: boolean, turns: Turns): Removal {
  const { step } = context
  const { job, reason } = departure
  const stop = planStop(context, job.stage, { purge: false, detach: false, pruneServices }, turns)
  const stopIfUnwanted = async (): Promise<JobOutcome | undefined> => {
    // The rollout has taken its time, and another step or an operator may have deployed the job meanwhile.
    const latest = await openApp(app.api, app.name)
    const now = findJob(latest.record, context.ref)
    const [leftover] = now?.wanted === null ? await examineLeftovers(step, latest, [now]) : []
    return leftover?.state === 'ours' ? stop.apply() : undefined
  }
  return {
    ...stop,
    isPrune: true,
    async describe() {
      warnOfDue(step, departure, 'A deploy stops it')
      const what = `the job would be stopped, since it has left the app: ${reason}`
      return { status: 'successful', reason: what, facts: { changed: true }, isStop: true }
    },
    async apply() {
      const stopped = await tryTo(context.api, 'reading the job to prune', stopIfUnwanted)
      const outcome = stopped.is === 'done' ? stopped.value : stopped.ending
      if (!outcome) return undefined
      if (!isGreen(outcome.status))
        return { ...outcome, reason: `the release runs, but this job was not pruned: ${outcome.reason}` }
      step.reporter.notice(`Stopped job "${job.id}", which has left the app: ${reason}.`)
      return outcome
    },
  }
}

function obstacleIn(outcomes: readonly JobOutcome[]): string | undefined {
  if (outcomes.every(({ status }) => isGoodStatus(status))) return undefined
  return outcomes.every(({ status }) => isGreen(status))
    ? 'the release is not out yet, so give `prune-jobs` to the `wait` or `promote` that finishes it'
    : 'the release did not succeed'
}

function warnOfDue({ reporter }: Step, { job, reason }: Departure, consequence: string): void {
  reporter.warning(`Job "${job.id}" has left the app: ${reason}. ${consequence}.`)
}
