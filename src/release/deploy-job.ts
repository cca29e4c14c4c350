// One job's part in a deploy: the checks before the first write, and then its registration and rollout.

import { randomUUID } from 'node:crypto'
import { isAnswering } from '../gates/probing.ts'
import { isBatchWork, isParent, runsOnEveryNode } from '../model/job.ts'
import type { Job, JobDefinition, RegisterFlags } from '../model/nomad.ts'
import type { JobOutcome } from '../model/outcome.ts'
import { isInScope, versionFacts } from '../model/outcome.ts'
import { isSameJob } from '../model/same-job.ts'
import { isGreen } from '../model/status.ts'
import type { Api } from '../nomad/api.ts'
import type { EventStream } from '../nomad/events.ts'
import { tidyError } from '../nomad/faults.ts'
import { kindOfChange } from '../rollback/kind-of-change.ts'
import type { RollbackOptions } from '../rollback/options.ts'
import { isRolledOut } from '../secrets/plan.ts'
import type { Target } from '../verdict/snapshot.ts'
import { failuresIn } from '../verdict/snapshot.ts'
import { TaskLogs } from '../watch/task-logs.ts'
import { amend } from '../writes/amend.ts'
import { marked, pendingVersionOf } from '../writes/ownership.ts'
import { checkRegistrable, planInMissingNamespace, requireSameKind } from '../writes/plan.ts'
import type { Registered } from '../writes/register.ts'
import { readPrior, register, requireIndex } from '../writes/register.ts'
import type { Prior } from '../writes/register-request.ts'
import { attempt, bestEffort, endingOf, isEnding, outcomeFor, READING } from './attempt.ts'
import { warnOfLoweredCounts } from './counts.ts'
import { describeMovingImages, hazardsOf } from './hazards.ts'
import type { Change, JournalEntry } from './journal.ts'
import type { Preflight } from './preflight.ts'
import { hasFailedBefore } from './preflight.ts'
import { warnOfUnpreservedResources } from './resources.ts'
import { rollOut } from './rollout.ts'
import type { RolloutOptions } from './rollout-options.ts'
import type { SelectedJob } from './selection.ts'
import { placeOf } from './selection.ts'
import type { JobContext } from './step.ts'
import { targetOf } from './waiting.ts'

export interface DeployJobOptions {
  redeploy: boolean
  preserveCounts: boolean
  checkIndex?: number
  flags: RegisterFlags
  rollout: RolloutOptions
  rollback: RollbackOptions | undefined
  /** The jobs return to an earlier release, and must not be left halfway. */
  isReturn?: boolean
}

/** A job that has passed every check that comes before the first write. */
export interface PreparedJob extends Baseline {
  context: JobContext
  selected: SelectedJob
  /** The new value of the job's meta that makes Nomad replace its allocations, where `redeploy` asks for that. */
  stamp: string | undefined
}

/** The job as it is before it is registered. */
interface Baseline {
  prior: Prior
  /** How many of a system job's allocations have ever failed. */
  failuresBefore: number | undefined
}

export async function prepareJob(
  context: JobContext,
  selected: SelectedJob,
  { missingNamespaces, secrets }: Preflight,
  { redeploy, preserveCounts, checkIndex, flags }: DeployJobOptions,
): Promise<PreparedJob | JobOutcome> {
  const { api, ref, step } = context
  const prepared = await attempt(api, READING, async (): Promise<PreparedJob> => {
    const baseline = await readBaseline(api, selected)
    const prior = baseline.prior.job
    requireIndex(ref.id, prior, checkIndex)
    const job = amend(selected.job, prior, { stamp: undefined, preserveCounts })
    // Where registering this job is the step's only write, that is check enough.
    const isOnlyWrite = !context.isOneOfMany && secrets.every(({ keys }) => keys.length === 0)
    if (missingNamespaces.some((scope) => isInScope(ref, scope))) await planInMissingNamespace(api, job)
    else if (isOnlyWrite) requireSameKind(job, prior)
    else await checkRegistrable(api, job, prior, flags)
    return { context, selected, stamp: redeploy || isRolledOut(secrets, ref) ? randomUUID() : undefined, ...baseline }
  })
  return isEnding(prepared) ? outcomeFor(context, { ...prepared, place: placeOf(step, selected) }) : prepared
}

export function journalEntryOf({ context, selected, prior, stamp }: PreparedJob): JournalEntry {
  const job = amend(selected.job, prior.job, { stamp, preserveCounts: false })
  return {
    job: context.ref,
    stage: selected.stage ?? 1,
    intended: pendingVersionOf(job, prior.job, selected.submission),
  }
}

/** It never throws. */
export async function deployJob(
  prepared: PreparedJob,
  stream: EventStream | undefined,
  options: DeployJobOptions,
): Promise<JobOutcome> {
  const { context, selected } = prepared
  const { api, ref, step } = context
  const { rollout, isReturn } = options
  const wasAnswering = await isAnswering(context, prepared.prior.job, rollout)
  let activity = 'preparing to register the job; it was not registered'
  const written = await registerJob(prepared, stream, options, () => {
    activity = 'registering the job; if Nomad has received it, Nomad carries on'
  }).catch((error) => endingOf(error, api, activity))
  if (isEnding(written)) {
    // Only a registration that was cut short may have made a version of ours.
    if (written.cause === 'refused' || written.cause === 'conflict' || written.status === 'superseded')
      step.journal.note(ref, { change: undefined })
    return { ...written, place: written.cause === 'refused' ? placeOf(step, selected) : undefined }
  }

  const { registered, failuresBefore } = written
  const { job, changed } = registered
  reportRegistered(context, registered, selected)
  if (options.flags.PreserveResources) warnOfUnpreservedResources(context.reporter, job, registered.prior)
  if (rollout.detach && !isParent(job)) {
    const reason = `version ${job.Version} is registered, and was not waited for`
    return { status: 'submitted', reason, facts: { ...versionFacts(job, registered.evalId), changed }, stored: job }
  }
  const showsLogs = selected.stage !== undefined && isBatchWork(job) && changed && rollout.logLines > 0
  const logs = showsLogs ? new TaskLogs(api, context.reporter, step) : undefined
  const follow = (target: Target): Promise<JobOutcome> =>
    rollOut(context, { ...target, isReturn }, { ...rollout, wasAnswering }, { stream, logs })
  const own = await follow(targetOf(registered, failuresBefore))
  const twin = own.status === 'superseded' ? await findTwin(context, job) : undefined
  const outcome = twin ? await follow({ job: twin, goal: 'run', since: twin.JobModifyIndex }) : own
  if (!isGreen(outcome.status)) logs?.reportTails(rollout.logLines)
  return { ...outcome, facts: { ...outcome.facts, changed }, stored: twin ?? job }
}

/**
 * Two runs of one commit can each make a version: when their tokens differ, and before Nomad 2.0.1 when they register
 * in the same moment. The later version is then the very job that this step was asked to deploy.
 */
async function findTwin(context: JobContext, ours: Job): Promise<Job | undefined> {
  const read = await bestEffort(context, 'the newer version', () => context.api.briefly((brief) => brief.job(ours.ID)))
  const current = read?.value
  if (current?.CreateIndex !== ours.CreateIndex || current.Version === ours.Version || !isSameJob(current, ours))
    return undefined
  context.reporter.progress(`version ${current.Version} has the same spec, and is followed instead`)
  return current
}

async function registerJob(
  prepared: PreparedJob,
  stream: EventStream | undefined,
  { preserveCounts, checkIndex, flags, rollback, rollout }: DeployJobOptions,
  onSend: () => void,
): Promise<{ registered: Registered; failuresBefore: number | undefined }> {
  const { api, ref, step, reporter } = prepared.context
  const { selected } = prepared
  // The earlier stages have taken their time, and the job may have changed meanwhile.
  const { prior, failuresBefore } = (selected.stage ?? 1) > 1 ? await readBaseline(api, selected) : prepared
  const isRerun = selected.stage !== undefined && !prepared.stamp && (await hasFailedBefore(api, prior.job))
  if (isRerun) reporter.progress('the work failed last time, so it runs again')
  const stamp = isRerun ? randomUUID() : prepared.stamp
  const journal = (before: Job | null, after: Change['after'] | undefined): void => {
    const kind = kindOfChange(selected.job, rollout)
    step.journal.note(ref, { change: after && { before: stateOf(before), after, ...kind } })
  }
  const jobFor = (before: Job | null): JobDefinition => amend(selected.job, before, { stamp, preserveCounts })

  const registered = await register(
    api,
    {
      jobFor,
      submission: rollback ? marked(selected.submission) : selected.submission,
      checkIndex,
      flags,
      stream,
      onPending: (before, pending) => {
        onSend()
        journal(before, pending)
      },
    },
    prior,
  )
  journal(registered.prior, registered.changed ? { index: registered.job.JobModifyIndex } : undefined)
  // A job that was purged in the meantime starts a new count of failures.
  const isReborn = registered.job.CreateIndex !== prior.job?.CreateIndex && failuresBefore !== undefined
  return { registered, failuresBefore: isReborn ? 0 : failuresBefore }
}

async function readBaseline(api: Api, { job, ref }: SelectedJob): Promise<Baseline> {
  const [prior, summary] = await Promise.all([
    readPrior(api, ref.id),
    runsOnEveryNode(job) ? api.summary(ref.id) : undefined,
  ])
  return { prior, failuresBefore: summary && failuresIn(summary.value) }
}

function stateOf(job: Job | null): Change['before'] {
  if (!job) return 'absent'
  return job.Stop ? 'stopped' : 'registered'
}

function reportRegistered(
  { reporter }: JobContext,
  { job, prior, changed, warnings }: Registered,
  selected: SelectedJob,
): void {
  reporter.progress(changed ? `registered version ${job.Version}` : `unchanged at version ${job.Version}`)
  if (warnings) reporter.warning(`Nomad warns: ${tidyError(warnings)}`)
  const movingImages = changed ? undefined : describeMovingImages(job)
  if (movingImages) reporter.notice(movingImages)
  if (!changed) return
  warnOfLoweredCounts(reporter, job, prior, selected.job)
  for (const hazard of hazardsOf(job, prior)) reporter.warning(hazard)
  if (prior && prior.NomadTokenID !== job.NomadTokenID && isSameJob(prior, job)) {
    const effect = job.Type === 'batch' && !isParent(job) ? ', and finished batch work runs again' : ''
    reporter.notice(
      `The jobspec is unchanged, but the token differs from the last one, so Nomad made a new version${effect}.`,
    )
  }
}
