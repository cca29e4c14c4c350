// `deploy` and `plan` of an app. They compare the jobs with the record first, and a deploy then adds a release to it.

import { readCheckout } from '../../apps/checkout.ts'
import { findDepartures } from '../../apps/departures.ts'
import { workDigestOf } from '../../apps/digests.ts'
import { compareWithRecord } from '../../apps/drift.ts'
import type { AppOptions } from '../../apps/open.ts'
import { locateApp, outcomeOf, withHistory } from '../../apps/open.ts'
import { refuseHeldJobs } from '../../apps/other-apps.ts'
import type { AppJob, Origin } from '../../apps/record.ts'
import { activeJobs, findJob } from '../../apps/record.ts'
import type { Part } from '../../apps/recording.ts'
import { recordRelease } from '../../apps/recording.ts'
import { secretsOfStep } from '../../apps/secret-items.ts'
import type { App } from '../../apps/store.ts'
import { requireWriteRights } from '../../apps/store.ts'
import type { CommandOutcome } from '../../model/app.ts'
import { nameOfCommit } from '../../model/app.ts'
import { isBatchWork } from '../../model/job.ts'
import type { Job } from '../../model/nomad.ts'
import type { JobOutcome, JobRef } from '../../model/outcome.ts'
import { versionFacts } from '../../model/outcome.ts'
import { isGreen } from '../../model/status.ts'
import type { SelectedJob } from '../../release/selection.ts'
import { selectJobs } from '../../release/selection.ts'
import type { JobContext, Step } from '../../release/step.ts'
import { contextOf } from '../../release/step.ts'
import { amend } from '../../writes/amend.ts'
import { planChange } from '../../writes/plan.ts'
import type { DeployOptions } from '../deploy.ts'
import { prepareDeploy, runDeploy, selectForDeploy } from '../deploy.ts'
import type { PreviewOptions } from '../preview.ts'
import { previewJobs } from '../preview.ts'
import { doneWorkOutcome, findDoneWork } from './done-work.ts'
import type { Removal } from './prune.ts'
import { examineDepartures, planRemovals, prune } from './prune.ts'

/** What the record and the checkout say of a step's jobs. */
interface Survey {
  origins: (Origin | null)[]
  removal: Removal
  /** The batch work that is not run again. */
  done: Map<JobRef, AppJob>
}

export async function deployApp(step: Step, options: DeployOptions, settings: AppOptions): Promise<CommandOutcome> {
  const jobs = await selectForDeploy(step, options)
  const app = await locateApp(step, settings.name, options.selection, refsOf(jobs))
  if (jobs.length === 0) return outcomeOf(app, [])
  return withHistory(app, () => (step.isDryRun ? previewApp : releaseApp)(step, app, jobs, options, settings))
}

export async function planApp(step: Step, options: PreviewOptions, settings: AppOptions): Promise<CommandOutcome> {
  const jobs = await selectJobs(step, options.selection)
  const app = await locateApp(step, settings.name, options.selection, refsOf(jobs))
  if (jobs.length === 0) return outcomeOf(app, [])
  return withHistory(app, () => previewApp(step, app, jobs, options, settings))
}

async function releaseApp(
  step: Step,
  app: App,
  jobs: readonly SelectedJob[],
  options: DeployOptions,
  { author, pruneJobs }: AppOptions,
): Promise<CommandOutcome> {
  const [{ origins, removal, done }] = await Promise.all([survey(step, app, jobs, options), requireWriteRights(app)])
  const prepared = await prepareDeploy(step, jobs, options)
  if ('refusals' in prepared) return outcomeOf(app, prepared.refusals, removal.left)

  const finished = new Map<JobRef, JobOutcome>()
  const reviews = prepared.ready.map(async ({ context, selected, prior }) => {
    const work = done.get(selected.ref)
    const drift = await warnOfDrift(context, app, selected, prior.job, work !== undefined, options)
    if (work) finished.set(selected.ref, skippedWork(work, prior.job))
    return drift
  })
  const drifts = await Promise.all(reviews)
  const outcomes = await runDeploy(step, prepared, options, finished)

  const parts = prepared.ready.flatMap(({ selected: { ref, stage, job }, prior }, at): Part[] => {
    const outcome = outcomes.find((each) => each.job?.ref === ref)
    const work = isBatchWork(job) ? workDigestOf(job) : null
    const origin = origins[at] ?? null
    return outcome ? [{ ref, stage, prior: prior.job, outcome, origin, work, commit: author.commit }] : []
  })
  const hasFailed = outcomes.some(({ status }) => !isGreen(status))
  const recorded = await recordRelease(step, app, {
    author,
    parts,
    outcomes,
    keepsCounts: options.preserveCounts,
    left: hasFailed ? [] : removal.left,
    forgotten: removal.forgotten,
    readSecrets: (api) => secretsOfStep(api, prepared.found.secrets, hasFailed),
  })
  const failures = await prune(step, recorded, removal, outcomes, { pruneJobs, ...options.rollout })
  // A job that the step has registered is what the new release says. Any other has drifted if it had before.
  const registered = new Set(parts.filter(({ outcome }) => outcome.stored).map(({ ref }) => ref))
  const remaining = jobs.map(({ ref }, at) => drifts[at] === true && !registered.has(ref))
  return outcomeOf(recorded, [...withDrift(outcomes, jobs, remaining), ...failures], removal.left)
}

async function previewApp(
  step: Step,
  app: App,
  jobs: readonly SelectedJob[],
  options: PreviewOptions,
  { pruneJobs }: AppOptions,
): Promise<CommandOutcome> {
  const { removal, done } = await survey(step, app, jobs, options)
  const refs = refsOf(jobs)
  const outcomes = await previewJobs(step, jobs, { ...options, isDone: (ref) => done.has(ref) })
  const reviews = jobs.map(async (selected) => {
    const context = contextOf(step, selected.ref, refs)
    if (!findJob(app.record, selected.ref)) return false
    const { value: live } = await context.api.job(selected.ref.id)
    return warnOfDrift(context, app, selected, live, done.has(selected.ref), options)
  })
  const drifts = await Promise.all(reviews)
  const stops = planRemovals(step, app, removal, pruneJobs)
  return outcomeOf(app, [...withDrift(outcomes, jobs, drifts), ...stops], removal.left)
}

async function survey(step: Step, app: App, jobs: readonly SelectedJob[], options: PreviewOptions): Promise<Survey> {
  const { record } = app
  const joining = refsOf(jobs).filter((ref) => !findJob(record, ref, activeJobs(record)))
  const [{ checkout, origins }] = await Promise.all([
    readCheckout(step, options.selection, jobs),
    refuseHeldJobs(app, joining),
  ])
  const deployed = jobs.map(({ ref }, at) => ({ ref, origin: origins[at] ?? null }))
  const done = jobs.flatMap((selected): [JobRef, AppJob][] => {
    const work = options.redeploy ? undefined : findDoneWork(record, selected)
    return work ? [[selected.ref, work]] : []
  })
  const removal = await examineDepartures(step, app, findDepartures(record, deployed, checkout), refsOf(jobs))
  return { origins, removal, done: new Map(done) }
}

/** Tells whether the job has drifted. There is no warning where the jobspec has taken the change over. */
async function warnOfDrift(
  { api, reporter, ref }: JobContext,
  app: App,
  selected: SelectedJob,
  live: Job | null,
  isDone: boolean,
  { preserveCounts, flags }: PreviewOptions,
): Promise<boolean> {
  const job = findJob(app.record, ref, activeJobs(app.record))
  if (!job || !live) return job !== undefined && job.work === null
  if ((await compareWithRecord(app, job, live)).state !== 'drifted') return false

  const since = `since release ${nameOfCommit(job.commit)}`
  const change = `The job was changed by hand ${since}, or by a step that left no record, and is at version ${live.Version}`
  if (isDone)
    reporter.warning(`${change}. It stays so, because its work is done. \`redeploy: true\` would run the jobspec's.`)
  else if (live.Stop) reporter.warning(`The job was stopped ${since}. A deploy starts it again.`)
  else {
    const wanted = amend(selected.job, live, { stamp: undefined, preserveCounts })
    // A job that cannot be planned gets its own error.
    const plan = await planChange(api, wanted, live, flags).catch(() => undefined)
    if (plan?.changed) reporter.warning(`${change}. A deploy overwrites that change.`)
  }
  return true
}

function skippedWork(work: AppJob, live: Job | null): JobOutcome {
  const { reason, facts } = doneWorkOutcome(work)
  return {
    status: 'successful',
    reason: `${reason} and is unchanged, so it did not run again; \`redeploy: true\` would run it`,
    facts: { ...facts, ...(live && versionFacts(live)) },
  }
}

function withDrift(
  outcomes: readonly JobOutcome[],
  jobs: readonly SelectedJob[],
  drifts: readonly boolean[],
): JobOutcome[] {
  return outcomes.map((outcome) => {
    const drift = drifts[jobs.findIndex(({ ref }) => ref === outcome.job?.ref)]
    return drift === undefined ? outcome : { ...outcome, facts: { ...outcome.facts, drift } }
  })
}

function refsOf(jobs: readonly SelectedJob[]): JobRef[] {
  return jobs.map(({ ref }) => ref)
}
