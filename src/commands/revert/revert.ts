// `revert` returns a job to its previous release, or to the version that `to-version` names.

import type { AddressOptions } from '../../model/address.ts'
import { hasManualCanaries } from '../../model/job.ts'
import type { Job } from '../../model/nomad.ts'
import type { JobOutcome } from '../../model/outcome.ts'
import { versionFacts } from '../../model/outcome.ts'
import { attempt, isEnding, READING } from '../../release/attempt.ts'
import { warnOfLoweredCounts } from '../../release/counts.ts'
import type { ReleaseJob } from '../../release/release.ts'
import { release } from '../../release/release.ts'
import { rollOut } from '../../release/rollout.ts'
import type { RolloutOptions } from '../../release/rollout-options.ts'
import type { JobSelection } from '../../release/selection.ts'
import { selectRefs } from '../../release/selection.ts'
import type { JobContext, Step } from '../../release/step.ts'
import { contextOf, missingJobError } from '../../release/step.ts'
import { targetOf } from '../../release/waiting.ts'
import { checkAddressInputs, checkNamedJobs } from '../../services/address-inputs.ts'
import { UserError } from '../../support/errors.ts'
import { sentence } from '../../support/words.ts'
import type { RevertSettings } from '../../writes/revert.ts'
import { revertedJob, revertJob } from '../../writes/revert.ts'
import type { RevertChoice } from './choice.ts'
import { chooseRevert } from './choice.ts'

export interface RevertOptions extends RevertSettings {
  selection: JobSelection
  /** The version that the user means to take back. */
  jobVersion: number | undefined
  /** A version number or a tag. */
  toVersion: string | undefined
  /** It holds for the diff of an app's dry run. */
  showValues: boolean
  rollout: RolloutOptions & { addresses: AddressOptions }
}

export async function revert(step: Step, options: RevertOptions): Promise<JobOutcome[]> {
  const refs = await selectRefs(step, options.selection)
  if (refs.length > 1 && options.jobVersion !== undefined) {
    throw new UserError('`job-version` is about one job. Name one, or leave it out.')
  }
  if (refs.length > 1 && /^\d+$/.test(options.toVersion ?? '')) {
    throw new UserError('A number in `to-version` is about one job. Name one, or give a tag that all of them have.')
  }
  if (refs.length > 0)
    checkNamedJobs(
      refs.map(({ id }) => id),
      options.rollout.addresses,
    )
  const jobs = await Promise.all(
    refs.map(async (ref): Promise<ReleaseJob> => {
      const context = contextOf(step, ref, refs)
      const choice = await attempt(context.api, READING, () => choose(context, options))
      return {
        context,
        stream: undefined,
        run: async (inner) => (isEnding(choice) ? choice : returnTo(inner, choice, options)),
      }
    }),
  )
  return release(step, jobs, { rollout: options.rollout, rollback: undefined })
}

async function choose(context: JobContext, options: RevertOptions): Promise<RevertChoice | JobOutcome> {
  const versions = await context.api.versions(context.ref.id)
  const [current] = versions
  if (!current) throw missingJobError(context.ref)
  const choice = await attempt(context.api, READING, async () => {
    const found = await chooseRevert(context, versions, options)
    if (!context.isOneOfMany) checkAddressInputs([found.target], options.rollout.addresses)
    return found
  })
  return isEnding(choice) ? { ...choice, facts: versionFacts(current) } : choice
}

async function returnTo(context: JobContext, choice: RevertChoice, options: RevertOptions): Promise<JobOutcome> {
  const { api, reporter, step } = context
  const { current, target } = choice
  const { rollout, preserveCounts } = options
  if (choice.hasReturned) return judgeWhatRuns(context, choice, options)
  const warn = (): void => warnOfLoweredCounts(reporter, revertedJob(current, target, preserveCounts), current, target)
  if (step.isDryRun) {
    warn()
    const reason = `dry run: version ${current.Version} would be reverted to version ${target.Version}`
    return { status: 'successful', reason, facts: { ...versionFacts(current), changed: true } }
  }

  const registered = await attempt(api, 'reverting the job, which Nomad may have received', () =>
    revertJob(context, current, target, options),
  )
  if (isEnding(registered)) return { ...registered, facts: versionFacts(current) }
  warn()
  const { job, evalId, changed } = registered
  const what = `version ${target.Version}'s spec is registered as version ${job.Version}`
  if (rollout.detach) {
    const rolledBackTo = hasManualCanaries(job) ? null : target.Version
    return { status: 'submitted', reason: what, facts: { ...versionFacts(job, evalId), changed, rolledBackTo } }
  }
  reporter.progress(what)
  return withReturn(
    context,
    await rollOut(context, { ...targetOf(registered), isReturn: true }, rollout),
    target,
    changed,
  )
}

/** The job has returned already, so nothing is written, unless its canaries still have to be promoted. */
async function judgeWhatRuns(
  context: JobContext,
  { current, target }: RevertChoice,
  options: RevertOptions,
): Promise<JobOutcome> {
  const further = options.toVersion === undefined ? '; `to-version` goes further back' : ''
  const what = `nothing was changed, because version ${current.Version} has the spec of version ${target.Version} already${further}`
  if (context.step.isDryRun) return { status: 'successful', reason: `dry run: ${what}`, facts: versionFacts(current) }
  if (options.rollout.detach) return { status: 'submitted', reason: what, facts: versionFacts(current) }
  context.reporter.progress(what)
  const outcome = await rollOut(
    context,
    { job: current, goal: 'run', since: current.JobModifyIndex, isReturn: true },
    options.rollout,
  )
  return withReturn(context, { ...outcome, reason: `${sentence(outcome.reason)} ${sentence(what)}` }, target, false)
}

/** `rolled-back-to` is set only once the earlier spec really runs. */
function withReturn({ reporter }: JobContext, outcome: JobOutcome, target: Job, changed: boolean): JobOutcome {
  if (outcome.status === 'awaiting-promotion') {
    reporter.warning(
      `The revert is not finished: only its canaries run version ${target.Version}'s spec, and the version that you are taking back still serves. Promote them, or set \`promote\`.`,
    )
  }
  const hasReturned = outcome.status === 'successful' || outcome.status === 'scheduled'
  return { ...outcome, facts: { ...outcome.facts, changed, rolledBackTo: hasReturned ? target.Version : null } }
}
