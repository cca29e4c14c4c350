import { randomUUID } from 'node:crypto'
import type { AddressOptions } from '../model/address.ts'
import { isParent, runsOnEveryNode } from '../model/job.ts'
import type { Job, JobDefinition } from '../model/nomad.ts'
import type { JobOutcome } from '../model/outcome.ts'
import { versionFacts } from '../model/outcome.ts'
import { isSameSpec } from '../model/versions.ts'
import type { EventStream } from '../nomad/events.ts'
import { tidyError } from '../nomad/faults.ts'
import { attempt, isEnding, outcomeFor, READING } from '../release/attempt.ts'
import { warnOfLoweredCounts } from '../release/counts.ts'
import type { ReleaseJob } from '../release/release.ts'
import { release } from '../release/release.ts'
import type { RollbackOptions } from '../release/rollback.ts'
import type { RolloutOptions } from '../release/rollout.ts'
import { rollOut } from '../release/rollout.ts'
import type { SelectedJob } from '../release/selection.ts'
import { placeOf, selectJobs } from '../release/selection.ts'
import type { JobContext, Step } from '../release/step.ts'
import { contextOf } from '../release/step.ts'
import { targetOf } from '../release/waiting.ts'
import { checkAddressInputs } from '../services/address.ts'
import { UserError } from '../support/errors.ts'
import { sentence } from '../support/words.ts'
import { failuresIn } from '../verdict/snapshot.ts'
import { amend } from '../writes/amend.ts'
import { pendingVersionOf } from '../writes/ownership.ts'
import { checkRegistrable } from '../writes/plan.ts'
import type { Prior, Registered, RegisterRequest } from '../writes/register.ts'
import { readPrior, register, requireIndex } from '../writes/register.ts'
import type { PlanOptions } from './plan.ts'
import { planJobs } from './plan.ts'

export interface DeployOptions extends PlanOptions {
  checkIndex: number | undefined
  rollout: RolloutOptions & { addresses: AddressOptions }
  rollback: RollbackOptions | undefined
}

/** A job that has passed every check that comes before the first write. */
interface PreparedJob extends Omit<RegisterRequest, 'stream'> {
  context: JobContext
  selected: SelectedJob
  prior: Prior
  failuresBefore: number | undefined
}

export async function deploy(step: Step, options: DeployOptions): Promise<JobOutcome[]> {
  const jobs = await selectJobs(step, options.selection)
  if (options.checkIndex !== undefined && jobs.length > 1) {
    throw new UserError('`check-index` is about one job. Give one jobspec, or leave it out.')
  }
  checkAddressInputs(
    jobs.map(({ job }) => job),
    options.rollout.addresses,
    step.reporter,
  )
  if (step.isDryRun) return planJobs(step, jobs, options)

  const refs = jobs.map(({ ref }) => ref)
  const prepared = await Promise.all(jobs.map((job) => prepare(contextOf(step, job.ref, refs), job, options)))
  const ready = prepared.filter((each): each is PreparedJob => !isEnding(each))
  if (ready.length < prepared.length) return refuseAll(prepared)
  const stage = ready.map(
    (job): ReleaseJob => ({
      context: job.context,
      stream: options.rollout.detach ? undefined : { job: job.selected.job, index: job.prior.index },
      run: (stream) => deployJob(job, stream, options),
    }),
  )
  return release([stage], options.rollback)
}

async function prepare(
  context: JobContext,
  selected: SelectedJob,
  { redeploy, preserveCounts, checkIndex, flags }: DeployOptions,
): Promise<PreparedJob | JobOutcome> {
  const { api, ref, step } = context
  const stamp = redeploy ? randomUUID() : undefined
  const jobFor = (prior: Job | null): JobDefinition => amend(selected.job, prior, { stamp, preserveCounts })
  const prepared = await attempt(api, READING, async (): Promise<PreparedJob> => {
    const [prior, summary] = await Promise.all([
      readPrior(api, ref.id),
      runsOnEveryNode(selected.job) ? api.summary(ref.id) : undefined,
    ])
    requireIndex(ref.id, prior.job, checkIndex)
    // For one job, the register itself is the check.
    if (context.isOneOfMany) await checkRegistrable(api, jobFor(prior.job), prior.job, flags)
    const failuresBefore = summary && failuresIn(summary.value)
    return { context, selected, prior, jobFor, submission: selected.submission, checkIndex, flags, failuresBefore }
  })
  return isEnding(prepared) ? outcomeFor(context, { ...prepared, place: placeOf(step, selected) }) : prepared
}

/** One job that cannot be registered keeps all the others from being registered. */
function refuseAll(prepared: readonly (PreparedJob | JobOutcome)[]): JobOutcome[] {
  const refused = prepared.find((each): each is JobOutcome => isEnding(each))
  const reason = `Nothing was registered, because of job "${refused?.job?.ref.id}": ${sentence(refused?.reason ?? '')}`
  return prepared.map((each) =>
    'context' in each
      ? outcomeFor(each.context, { status: refused?.status ?? 'failed', cause: 'refused', reason, isBystander: true })
      : each,
  )
}

async function deployJob(
  job: PreparedJob,
  stream: EventStream | undefined,
  options: DeployOptions,
): Promise<JobOutcome> {
  const { context, prior, submission } = job
  const { api, ref, step } = context
  if (options.rollback) step.journal.record({ job: ref, after: pendingVersionOf(prior.job, submission) })
  const registered = await attempt(api, 'registering the job; if Nomad has received it, Nomad carries on', () =>
    register(api, { ...job, stream }, prior),
  )
  if (isEnding(registered)) return { ...registered, place: placeOf(step, job.selected) }

  const { job: stored, changed } = registered
  // A version that was stable before this step is not this step's to take back.
  if (options.rollback && (changed || !stored.Stable))
    step.journal.record({ job: ref, after: { index: stored.JobModifyIndex } })
  else step.journal.close(ref)
  reportRegistered(context, registered)
  if (options.rollout.detach && !isParent(stored)) {
    const reason = `version ${stored.Version} is registered, and was not waited for`
    return { status: 'submitted', reason, facts: { ...versionFacts(stored, registered.evalId), changed } }
  }
  // A job that was purged in the meantime starts a new count of failures.
  const isReborn = stored.CreateIndex !== prior.job?.CreateIndex && job.failuresBefore !== undefined
  const outcome = await rollOut(context, targetOf(registered, isReborn ? 0 : job.failuresBefore), options.rollout, {
    stream,
  })
  return { ...outcome, facts: { ...outcome.facts, changed } }
}

function reportRegistered({ reporter }: JobContext, { job, prior, changed, warnings }: Registered): void {
  reporter.progress(changed ? `registered version ${job.Version}` : `unchanged at version ${job.Version}`)
  if (warnings) reporter.warning(`Nomad warns: ${tidyError(warnings)}`)
  if (!changed) return
  warnOfLoweredCounts(reporter, job, prior)
  if (prior && prior.NomadTokenID !== job.NomadTokenID && isSameSpec(prior, job)) {
    const effect = job.Type === 'batch' && !isParent(job) ? ', and finished batch work runs again' : ''
    reporter.notice(
      `The jobspec is unchanged, but the token is another than last time, so Nomad made a new version${effect}.`,
    )
  }
}
