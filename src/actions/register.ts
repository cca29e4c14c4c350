// The action that registers a job and sees its rollout through. The job comes from a jobspec, or from an app's record.

import { randomUUID } from 'node:crypto'
import { isAnswering } from '../gates/probing.ts'
import { isBatchWork, isParent, runsOnEveryNode } from '../model/job.ts'
import type { Job, JobDefinition, Plan, RegisterFlags } from '../model/nomad.ts'
import type { Ending, JobOutcome } from '../model/outcome.ts'
import { versionFacts } from '../model/outcome.ts'
import { isSameJob, withStamp } from '../model/same-job.ts'
import { isGreen } from '../model/status.ts'
import type { Api } from '../nomad/api.ts'
import type { EventStream } from '../nomad/events.ts'
import { tidyError } from '../nomad/faults.ts'
import { checkChange, describeMovingImages } from '../plan/hazards.ts'
import type { JobAction } from '../plan/plan.ts'
import { bestEffort, tryTo } from '../release/attempt.ts'
import type { Change } from '../release/journal.ts'
import { rollOut } from '../release/rollout.ts'
import type { RolloutOptions } from '../release/rollout-options.ts'
import type { SelectedJob } from '../release/selection.ts'
import { placeOf } from '../release/selection.ts'
import type { JobContext } from '../release/step.ts'
import { targetOf } from '../release/waiting.ts'
import { kindOfChange } from '../rollback/kind-of-change.ts'
import { changesFor, secretsStampFor } from '../secrets/write.ts'
import { hasEndedUndone } from '../verdict/jobs/batch.ts'
import { PLAIN } from '../verdict/policy.ts'
import type { Target } from '../verdict/snapshot.ts'
import { failuresIn } from '../verdict/snapshot.ts'
import { viewOf } from '../verdict/view.ts'
import { observing } from '../watch/checkup.ts'
import { TaskLogs } from '../watch/task-logs.ts'
import { amend } from '../writes/amend.ts'
import { marked, pendingVersionOf } from '../writes/ownership.ts'
import type { PlannedChange } from '../writes/plan.ts'
import {
  planChange,
  planInMissingNamespace,
  requireRegistrable,
  requireSameKind,
  unlessUnableToPlan,
} from '../writes/plan.ts'
import type { Registered } from '../writes/register.ts'
import { readPrior, register, requireIndex } from '../writes/register.ts'
import type { Prior } from '../writes/register-request.ts'
import { putBackReplaced, revertJob } from '../writes/revert.ts'
import { deregister } from '../writes/stop.ts'
import { leaveIfUnchanged } from '../writes/unchanged.ts'
import { describeRegistration } from './describe-registration.ts'
import { warnOfUnpreservedResources } from './resources.ts'
import type { SecretsAction } from './secrets.ts'

export interface RegisterOptions {
  preserveCounts: boolean | undefined
  checkIndex?: number
  flags: RegisterFlags
  showValues: boolean
  /** It holds this job's gates. */
  rollout: RolloutOptions
  /** It is set in a step with `rollback`. */
  rollback?: Pick<Change, 'avoids'>
  /** Nomad is to replace the allocations, although the job may be unchanged. */
  isRedeployed?: boolean
  /** The job returns to an earlier release, with this `redeploy` meta, and must not be left halfway. */
  returnsWith?: { stamp: string | undefined }
  secrets?: SecretsAction
  /** The job's namespace is missing, and the step creates it. */
  isNamespaceMissing?: boolean
  /** The step writes nothing else, so Nomad's answer to the registration is check enough. */
  isOnlyWrite?: boolean
  /** Corrects Nomad's plan for what the step creates before it registers the job, such as a volume. */
  correctPlan?(planned: Plan): Plan
}

export interface RegisterAction extends JobAction {
  /** The job as the plan has found it, and as it would be sent. */
  prior: Job | null
  wanted: JobDefinition
  /** Whether Nomad would make a new version. It is true where the token cannot ask. */
  isChange(): Promise<boolean>
}

/** The job as it is before it is registered. */
interface Baseline {
  prior: Prior
  /** How many of a system job's allocations have ever failed. */
  failuresBefore: number | undefined
  /** In a step with stages, batch work that has ended without succeeding runs again. */
  isRerun: boolean
}

/** It throws what registering the job would be refused with. */
export async function planRegistration(
  context: JobContext,
  selected: SelectedJob,
  options: RegisterOptions,
): Promise<RegisterAction> {
  const { api, ref } = context
  const { flags, rollout, secrets, isNamespaceMissing } = options
  const baseline = await readBaseline(api, selected)
  const prior = baseline.prior.job
  requireIndex(ref.id, prior, options.checkIndex)
  requireSameKind(selected.job, prior)
  const isRedeployed = options.isRedeployed || secrets?.rollsOut(ref)
  const stamp = isRedeployed ? randomUUID() : undefined
  const wanted = jobFor(selected, prior, stamp, options)

  let asked: Promise<PlannedChange> | undefined
  const askNomad = (): Promise<PlannedChange> => {
    asked ??= isNamespaceMissing
      ? planInMissingNamespace(api, wanted)
      : planChange(api, wanted, prior, flags, selected.submission).then((change) => ({
          ...change,
          planned: options.correctPlan?.(change.planned) ?? change.planned,
        }))
    return asked
  }
  const isChange = async (): Promise<boolean> => (await askNomad().catch(unlessUnableToPlan))?.changed ?? true
  if (!options.isOnlyWrite || isNamespaceMissing) await requireRegistrable(api, wanted, askNomad())

  const refusals = await checkChange(context, { written: selected.job, job: wanted, prior, askNomad })
  const notes = [
    ...(secrets?.notesFor(ref) ?? []),
    ...(secrets?.rollsOut(ref) ? ['it would be rolled out, so that its tasks get the secrets'] : []),
    ...(baseline.isRerun ? ['its work failed last time, and would run again'] : []),
  ]
  return {
    context,
    stage: selected.stage,
    refusals: [...(selected.refusals ?? []), ...refusals],
    prior,
    wanted,
    isChange,
    stream: rollout.detach ? undefined : { job: selected.job, index: baseline.prior.index },
    journalEntry: { intended: pendingVersionOf(wanted, prior, selected.submission) },
    async describe() {
      const change = await tryTo(api, 'planning the job', askNomad)
      if (change.is === 'ended') return { ...change.ending, place: placeOf(context.step, selected) }
      return describeRegistration(context, { ...options, ...change.value, job: wanted, prior, notes })
    },
    apply(inner, stream) {
      const written = secrets?.written ?? []
      const own = { ...options, rollout: { ...rollout, changedVariables: changesFor(ref, written) } }
      const newStamp = secretsStampFor(ref, written) ?? stamp
      const plan = newStamp ? undefined : asked
      return deployJob(inner, selected, { ...baseline, stamp: newStamp, stream, plan }, own)
    },
  }
}

interface Registration extends Baseline {
  /** The new value of the job's meta that makes Nomad replace its allocations. */
  stamp: string | undefined
  stream: EventStream | undefined
  /** Nomad's plan of the job as it will be sent, where the step has asked for that. */
  plan: Promise<PlannedChange> | undefined
}

function jobFor(
  { job }: SelectedJob,
  prior: Job | null,
  stamp: string | undefined,
  options: RegisterOptions,
): JobDefinition {
  const amended = amend(job, prior, { stamp, preserveCounts: options.preserveCounts })
  return options.returnsWith ? withStamp(amended, options.returnsWith.stamp) : amended
}

/** It never throws. */
async function deployJob(
  context: JobContext,
  selected: SelectedJob,
  registration: Registration,
  options: RegisterOptions,
): Promise<JobOutcome> {
  const { api, ref, step } = context
  const { rollout } = options
  const { stream } = registration
  const wasAnswering = await isAnswering(context, registration.prior.job, rollout)
  let activity = 'preparing to register the job; it was not registered'
  const onSend = (): void => {
    activity = 'registering the job; if Nomad has received it, Nomad carries on'
  }
  const written = await tryTo(
    api,
    () => activity,
    () => registerJob(context, selected, registration, options, onSend),
  )
  if (written.is === 'ended') {
    const { cause, status } = written.ending
    // Only a registration that was cut short may have made a version of ours.
    if (cause === 'refused' || cause === 'conflict' || status === 'superseded')
      step.journal.note(ref, { change: undefined })
    return { ...written.ending, place: cause === 'refused' ? placeOf(step, selected) : undefined }
  }

  const { registered } = written.value
  const { job, changed } = registered
  const facts = { ...versionFacts(job, registered.evalId), changed }
  reportRegistered(context, registered)
  const overtaken = await takeBackIfOvertaken(context, registered, options.flags)
  if (overtaken) return { ...overtaken, facts, stored: job }
  if (options.flags.PreserveResources) warnOfUnpreservedResources(context.reporter, job, registered.prior)
  if (rollout.detach && !isParent(job)) {
    return {
      status: 'submitted',
      reason: `version ${job.Version} is registered, and was not waited for`,
      facts,
      stored: job,
    }
  }
  return followRegistered(context, selected, written.value, stream, {
    ...options,
    rollout: { ...rollout, wasAnswering },
  })
}

async function followRegistered(
  context: JobContext,
  { stage }: SelectedJob,
  { registered, failuresBefore }: { registered: Registered; failuresBefore: number | undefined },
  stream: EventStream | undefined,
  { rollout, returnsWith }: RegisterOptions,
): Promise<JobOutcome> {
  const { job, changed } = registered
  const showsLogs = stage !== undefined && isBatchWork(job) && changed && rollout.logLines > 0
  const logs = showsLogs ? new TaskLogs(context.api, context.reporter, context.step) : undefined
  const follow = (target: Target): Promise<JobOutcome> =>
    rollOut(context, { ...target, isReturn: returnsWith !== undefined }, rollout, { stream, logs })
  const own = await follow(targetOf(registered, failuresBefore))
  const twin = own.status === 'superseded' ? await findTwin(context, job) : undefined
  const outcome = twin ? await follow({ job: twin, goal: 'run', since: twin.JobModifyIndex }) : own
  if (!isGreen(outcome.status)) logs?.reportTails(rollout.logLines)
  return { ...outcome, facts: { ...outcome.facts, changed }, stored: twin ?? job }
}

/**
 * A later step may have entered itself, and read the job, while this registration was on its way. It would not know of
 * the version, so this step takes it back. Batch work that has started is left to finish, unless the app is stopped.
 * A version that is not good is not started again only for the later step to replace it.
 */
async function takeBackIfOvertaken(
  context: JobContext,
  { job, prior, changed }: Registered,
  flags: RegisterFlags,
): Promise<Ending | undefined> {
  const { api, ref, step } = context
  const rival = changed ? await step.precedence.lookBriefly(api) : undefined
  if (!rival || rival.wants(ref) === 'same' || (isBatchWork(job) && !isParent(job) && !rival.isStop)) return undefined
  step.journal.note(ref, { change: undefined })
  const ending = (fate: string): Ending => ({
    status: 'superseded',
    cause: 'rollout',
    reason: `${rival.reason}, so version ${job.Version} ${fate}`,
  })
  const goesBack = prior && !prior.Stop && rival.wants(ref) === 'other'
  if (goesBack && rival.hasTaken(ref) && rival.replacesUnproven(ref)) return ending('is left for that step to replace')
  const taken = await tryTo(api, 'taking the version back', async () => {
    const { value: live } = await api.job(ref.id)
    if (live?.JobModifyIndex !== job.JobModifyIndex) return
    if (goesBack) await revertJob(context, job, prior, { preserveCounts: false, flags })
    else {
      const { JobModifyIndex } = await deregister(api, job, false)
      if (JobModifyIndex) await putBackReplaced(context, job, JobModifyIndex, flags)
    }
  })
  const isGone = taken.is === 'done' || taken.ending.status === 'superseded'
  return ending(isGone ? 'was taken back' : `may still run: ${taken.ending.reason}`)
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
  { api, ref, step, reporter }: JobContext,
  selected: SelectedJob,
  registration: Registration,
  options: RegisterOptions,
  onSend: () => void,
): Promise<{ registered: Registered; failuresBefore: number | undefined }> {
  const { checkIndex, flags, rollback, rollout } = options
  const unchanged = await findUnchanged(api, selected, registration, options)
  if (unchanged) {
    step.journal.note(ref, { change: undefined })
    return { registered: unchanged, failuresBefore: undefined }
  }
  // The earlier stages have taken their time, and the job may have changed meanwhile.
  const baseline = (selected.stage ?? 1) > 1 ? await readBaseline(api, selected) : registration
  const { prior, failuresBefore } = baseline
  const isRerun = baseline.isRerun && !registration.stamp
  if (isRerun) reporter.progress('the work failed last time, so it runs again')
  const stamp = isRerun ? randomUUID() : registration.stamp
  const journal = (before: Job | null, after: Change['after'] | undefined): void => {
    const kind = { ...kindOfChange(selected.job, rollout), ...rollback }
    step.journal.note(ref, { change: after && { before: stateOf(before), after, ...kind } })
  }
  const registered = await register(
    api,
    {
      jobFor: (before) => jobFor(selected, before, stamp, options),
      submission: rollback ? marked(selected.submission) : selected.submission,
      checkIndex,
      flags,
      stream: registration.stream,
      onPending: (before, pending) => {
        onSend()
        journal(before, pending)
      },
      onConflict: () => step.precedence.require(api),
    },
    prior,
  )
  journal(registered.prior, registered.changed ? { index: registered.job.JobModifyIndex } : undefined)
  // A job that was purged in the meantime starts a new count of failures.
  const isReborn = registered.job.CreateIndex !== prior.job?.CreateIndex && failuresBefore !== undefined
  return { registered, failuresBefore: isReborn ? 0 : failuresBefore }
}

async function findUnchanged(
  api: Api,
  selected: SelectedJob,
  { prior: { job: prior }, plan }: Registration,
  options: RegisterOptions,
): Promise<Registered | undefined> {
  const planned = await plan?.catch(unlessUnableToPlan)
  if (!prior || !planned) return undefined
  return leaveIfUnchanged(api, jobFor(selected, prior, undefined, options), prior, planned)
}

async function readBaseline(api: Api, { job, ref, stage }: SelectedJob): Promise<Baseline> {
  const [prior, summary] = await Promise.all([
    readPrior(api, ref.id),
    runsOnEveryNode(job) ? api.summary(ref.id) : undefined,
  ])
  const isRerun = stage !== undefined && (await hasFailedBefore(api, prior.job))
  return { prior, failuresBefore: summary && failuresIn(summary.value), isRerun }
}

/** Whether the job's batch work has ended without succeeding. */
export async function hasFailedBefore(api: Api, prior: Job | null): Promise<boolean> {
  if (!prior || prior.Stop || !isBatchWork(prior) || isParent(prior)) return false
  const snapshot = observing(prior)
  const { value, index } = await api.allocations(prior.ID)
  snapshot.takeAllocations(value, index, Date.now())
  return hasEndedUndone(viewOf(snapshot, PLAIN, Date.now()))
}

function stateOf(job: Job | null): Change['before'] {
  if (!job) return 'absent'
  return job.Stop ? 'stopped' : 'registered'
}

function reportRegistered({ reporter }: JobContext, { job, prior, changed, warnings }: Registered): void {
  reporter.progress(changed ? `registered version ${job.Version}` : `unchanged at version ${job.Version}`)
  if (warnings) reporter.warning(`Nomad warns: ${tidyError(warnings)}`)
  const movingImages = changed ? undefined : describeMovingImages(job)
  if (movingImages) reporter.notice(movingImages)
  if (changed && prior && prior.NomadTokenID !== job.NomadTokenID && isSameJob(prior, job)) {
    const effect = job.Type === 'batch' && !isParent(job) ? ', and finished batch work runs again' : ''
    reporter.notice(
      `The jobspec is unchanged, but the token differs from the last one, so Nomad made a new version${effect}.`,
    )
  }
}
