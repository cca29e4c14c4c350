// `revert` of an app. It registers the jobs of an earlier release from the record, so it needs neither Nomad's history nor
// a checkout.

import type { EarlierRelease } from '../../apps/earlier-release.ts'
import { chooseRelease, stagesOfRevert } from '../../apps/earlier-release.ts'
import type { Leftover } from '../../apps/leftovers.ts'
import type { AppOptions } from '../../apps/open.ts'
import { openSelected, outcomeOf, requireRelease, withHistory } from '../../apps/open.ts'
import { refuseHeldJobs } from '../../apps/other-apps.ts'
import { activeJobs, findJob, isGood, isSameName } from '../../apps/record.ts'
import type { Part } from '../../apps/recording.ts'
import { recordRelease } from '../../apps/recording.ts'
import type { App } from '../../apps/store.ts'
import { refOf, requireWriteRights } from '../../apps/store.ts'
import type { CommandOutcome } from '../../model/app.ts'
import { nameOfCommit } from '../../model/app.ts'
import { NO_GATES } from '../../model/gates.ts'
import type { JobOutcome, JobRef } from '../../model/outcome.ts'
import { versionFacts } from '../../model/outcome.ts'
import { isGreen } from '../../model/status.ts'
import { outcomeFor } from '../../release/attempt.ts'
import type { DeployJobOptions } from '../../release/deploy-job.ts'
import { deployJob } from '../../release/deploy-job.ts'
import { checkStages } from '../../release/preflight.ts'
import type { ReleaseJob } from '../../release/release.ts'
import { release } from '../../release/release.ts'
import { rollOut } from '../../release/rollout.ts'
import type { SelectedJob } from '../../release/selection.ts'
import type { JobContext, Step } from '../../release/step.ts'
import { contextOf } from '../../release/step.ts'
import { checkNamedJobs } from '../../services/address-inputs.ts'
import { UserError } from '../../support/errors.ts'
import { sentence, some } from '../../support/words.ts'
import type { DeployOptions } from '../deploy.ts'
import { prepareDeploy } from '../deploy.ts'
import { NOTHING_AROUND, planJobs } from '../plan.ts'
import type { RevertOptions } from '../revert/revert.ts'
import type { Return } from './returns.ts'
import { findAdditions, findReturn } from './returns.ts'
import { stopByStage } from './stop-by-stage.ts'

export async function revertApp(step: Step, options: RevertOptions, settings: AppOptions): Promise<CommandOutcome> {
  const { app, named } = await openSelected(step, settings.name, options.selection)
  if (named?.length === 0) return outcomeOf(app, [])
  await requireRelease(app)
  return withHistory(app, () => {
    const { record } = app
    const other = named && activeJobs(record).find((job) => !named.some((ref) => isSameName(record, ref, job)))
    if (other) {
      throw new UserError(
        `With \`app\`, \`revert\` takes back the whole app, which has job "${other.id}" too. Leave \`job\` and \`jobspec\` out, or leave \`app\` out to revert single jobs.`,
      )
    }
    return returnTo(step, app, chooseRelease(record, settings.toCommit), options, settings)
  })
}

async function returnTo(
  step: Step,
  app: App,
  target: EarlierRelease,
  revertOptions: RevertOptions,
  { author, toCommit }: AppOptions,
): Promise<CommandOutcome> {
  const options = asDeploy(revertOptions)
  const { record } = app
  const wanted = target.jobs.filter((job) => !job.work && isGreen(job.status))
  const refs = wanted.map((job) => refOf(app, job))
  checkNamedJobs(
    refs.map(({ id }) => id),
    options.rollout.addresses,
  )
  const [returns, additions] = await Promise.all([
    Promise.all(wanted.map((job, at) => findReturn(contextOf(step, refs[at] as JobRef, refs), app, job, options))),
    findAdditions(step, app, target),
    refuseHeldJobs(
      app,
      refs.filter((ref) => !findJob(record, ref, activeJobs(record))),
    ),
    step.isDryRun || requireWriteRights(app),
  ])
  const staged = inStages(returns, options.rollout.detach)
  const changes = staged.flatMap(({ selected, stage }) => (selected ? { ...selected, stage } : []))
  checkStages(step, changes, options.rollout)
  const isNoChange = changes.length === 0 && additions.length === 0
  announce(step, app, target, isNoChange && toCommit === undefined)
  if (step.isDryRun) return outcomeOf(app, await previewReturn(step, target, staged, changes, additions, options))

  const prepared = await prepareDeploy(step, changes, options)
  if ('refusals' in prepared) return outcomeOf(app, prepared.refusals)
  const jobs = staged.map(({ context, stage, live }): ReleaseJob => {
    const ready = prepared.ready.find(({ selected }) => selected.ref === context.ref)
    if (!ready) return { context, stage, stream: undefined, run: (inner) => judgeAsItIs(inner, live, target, options) }
    const stream = options.rollout.detach ? undefined : { job: ready.selected.job, index: ready.prior.index }
    return { context, stage, stream, run: (inner, events) => deployJob({ ...ready, context: inner }, events, options) }
  })
  const released = await release(step, jobs, options)
  const stopped = await stopAdditions(step, additions, released, options)
  const outcomes = withSomething([...released, ...stopped], target)

  const parts = staged.flatMap(({ job: { origin, commit, stage }, context: { ref }, live }): Part[] => {
    const outcome = released.find((each) => each.job?.ref === ref)
    return outcome ? [{ ref, stage, prior: live, outcome, origin, work: null, commit }] : []
  })
  const recorded = await recordRelease(step, app, {
    author: { ...author, commit: target.commit },
    returnsTo: target.jobs,
    parts,
    outcomes,
    keepsCounts: true,
    left: [],
    forgotten: stopped.flatMap(({ status, job }) => (isGreen(status) && job ? job.ref : [])),
  })
  return outcomeOf(recorded, outcomes)
}

/** A revert is a deploy of jobs that come from the record. */
function asDeploy(options: RevertOptions): DeployOptions & DeployJobOptions {
  const unused = { checkIndex: undefined, secrets: undefined, gates: NO_GATES, rollback: undefined }
  return { ...options, ...unused, redeploy: false, createNamespace: false, isReturn: true }
}

/** With `detach` nothing is waited for, so there can be no order. */
function inStages(returns: readonly Return[], detach: boolean): (Return & { stage: number | undefined })[] {
  const stages = stagesOfRevert(returns)
  const isStaged = !detach && stages.some((stage) => stage > 1)
  return returns
    .map((each, at) => ({ ...each, stage: isStaged ? stages[at] : undefined }))
    .sort((a, b) => (a.stage ?? 0) - (b.stage ?? 0))
}

function announce(
  { reporter, isDryRun }: Step,
  { name, record }: App,
  target: EarlierRelease,
  hasNoEffect: boolean,
): void {
  const commit = nameOfCommit(target.commit)
  const further = hasNoEffect ? ' It runs already; `to-commit` goes further back.' : ''
  reporter.info(`App "${name}" ${isDryRun ? 'would return' : 'returns'} to release ${commit}.${further}`)
  const work = [...new Set([...target.jobs, ...activeJobs(record)].filter((job) => job.work).map(({ id }) => id))]
  const names = work.length > 0 ? ` (${some(work, 10, ', ')})` : ''
  reporter.notice(`Batch work${names} is neither undone nor run again, and secrets stay as they are.`)
  for (const { id, status } of target.jobs.filter((job) => !job.work && !isGreen(job.status))) {
    reporter.warning(
      `Job "${id}" stays as it is, because the version that release ${commit} had of it ended ${status}.`,
    )
  }
}

/** Nothing is registered, but canaries that an earlier revert has left may still have to be promoted. */
async function judgeAsItIs(
  context: JobContext,
  live: Return['live'],
  target: EarlierRelease,
  { rollout }: DeployOptions,
): Promise<JobOutcome> {
  const job = live as NonNullable<typeof live>
  const what = isAsIn(target)
  if (rollout.detach) return { status: 'submitted', reason: what, facts: versionFacts(job), stored: job }
  const outcome = await rollOut(context, { job, goal: 'run', since: job.JobModifyIndex, isReturn: true }, rollout)
  const reason = `${sentence(outcome.reason)} ${sentence(what)}`
  return { ...outcome, reason, facts: { ...outcome.facts, changed: false }, stored: job }
}

/** The jobs that a later release has added are stopped only once the earlier versions serve without them. */
async function stopAdditions(
  step: Step,
  additions: readonly Leftover[],
  released: readonly JobOutcome[],
  { rollout: { detach, pruneServices } }: DeployOptions,
): Promise<JobOutcome[]> {
  if (released.some(({ status }) => status === 'awaiting-promotion')) {
    step.reporter.warning(
      'The revert is not finished: only its canaries run the earlier release. Run it again with `promote`.',
    )
  }
  if (!released.every((outcome) => isGood(outcome) || outcome.status === 'submitted')) return []
  const jobs = additions.map(({ ref, job }) => ({ ref, stage: job.stage }))
  return stopByStage(step, jobs, { purge: false, detach, pruneServices })
}

async function previewReturn(
  step: Step,
  target: EarlierRelease,
  returns: readonly Return[],
  changes: readonly SelectedJob[],
  additions: readonly Leftover[],
  options: DeployOptions,
): Promise<JobOutcome[]> {
  const planned = await planJobs(step, changes, options, () => NOTHING_AROUND)
  const outcomes = returns.map(({ context, live }) => {
    const facts = live ? versionFacts(live) : undefined
    const same = outcomeFor(context, { status: 'successful', reason: `dry run: ${isAsIn(target)}`, facts })
    return { ...(planned.find(({ job }) => job?.ref === context.ref) ?? same), stage: undefined }
  })
  return withSomething([...outcomes, ...(await stopAdditions(step, additions, [], options))], target)
}

function isAsIn({ commit }: EarlierRelease): string {
  return `the job is as in release ${nameOfCommit(commit)} already`
}

function withSomething(outcomes: JobOutcome[], { commit }: EarlierRelease): JobOutcome[] {
  const reason = `release ${nameOfCommit(commit)} has no job that a revert would change`
  return outcomes.length > 0 ? outcomes : [{ status: 'successful', reason }]
}
