// `wait` and `promote` take over the rollout of a version that is registered already. They differ in one option.

import { planGates } from '../gates/assign.ts'
import type { AddressOptions } from '../model/address.ts'
import type { GateOptions } from '../model/gates.ts'
import type { Job } from '../model/nomad.ts'
import type { JobOutcome, JobRef } from '../model/outcome.ts'
import { isInScope } from '../model/outcome.ts'
import { autoRevertSource } from '../model/versions.ts'
import { attempt, isEnding, READING } from '../release/attempt.ts'
import { isExclusion, isPattern } from '../release/job-lines.ts'
import type { Change } from '../release/journal.ts'
import type { ReleaseJob } from '../release/release.ts'
import { release } from '../release/release.ts'
import { rollOut } from '../release/rollout.ts'
import type { RolloutOptions } from '../release/rollout-options.ts'
import type { JobSelection } from '../release/selection.ts'
import { selectJobs, selectRefs } from '../release/selection.ts'
import type { JobContext, Step } from '../release/step.ts'
import { contextOf, missingJobError } from '../release/step.ts'
import { kindOfChange } from '../rollback/kind-of-change.ts'
import type { RollbackOptions } from '../rollback/options.ts'
import { isUnderWay } from '../rollback/under-way.ts'
import { checkAddressInputs, checkNamedJobs } from '../services/address-inputs.ts'
import { requirePortLabels } from '../services/port-labels.ts'
import { OutcomeError, UserError } from '../support/errors.ts'
import type { Target } from '../verdict/snapshot.ts'
import { amend } from '../writes/amend.ts'
import { isOurVersion, pendingVersionOf, unlessDenied } from '../writes/ownership.ts'
import { planChange } from '../writes/plan.ts'

export interface WaitOptions {
  selection: JobSelection
  jobVersion: number | undefined
  rollout: RolloutOptions & { addresses: AddressOptions }
  gates: GateOptions
  rollback: RollbackOptions | undefined
}

export async function wait(step: Step, options: WaitOptions): Promise<JobOutcome[]> {
  return waitForJobs(step, await selectRefs(step, options.selection), options)
}

export async function waitForJobs(step: Step, refs: readonly JobRef[], options: WaitOptions): Promise<JobOutcome[]> {
  if (options.jobVersion !== undefined && refs.length > 1) {
    throw new UserError('`job-version` is about one job. Name one, or leave it out.')
  }
  if (refs.length > 0)
    checkNamedJobs(
      refs.map(({ id }) => id),
      options.rollout.addresses,
    )
  const contexts = refs.map((ref) => contextOf(step, ref, refs))
  const found = await Promise.all(
    contexts.map(async (context) => ({
      context,
      job: await attempt(context.api, READING, () => findVersion(context, options)),
    })),
  )
  const known = found.map(({ context: { ref }, job }) => ({ ref, job: isEnding(job) ? { ID: ref.id } : job }))
  const gates = await planGates(step, known, options.gates, step.isDryRun)
  const jobs = found.map(async ({ context, job }): Promise<ReleaseJob> => {
    const rollout = { ...options.rollout, gates: gates.get(context.ref) }
    const taken = isEnding(job)
      ? job
      : await attempt(context.api, READING, () => takeOver(context, job, { ...options, rollout }))
    // A job that was named by mistake is not in the journal, and so is no reason to take the others back.
    return isEnding(taken) ? { context, stream: undefined, run: async () => taken } : taken
  })
  return release(step, await Promise.all(jobs), options)
}

/** With `rollback`, a rollout that is still under way counts as the step's own change. */
async function takeOver(context: JobContext, job: Job, { rollout, rollback }: WaitOptions): Promise<ReleaseJob> {
  const { step, ref } = context
  const since = job.JobModifyIndex
  requirePortLabels(job)
  if (rollback && !step.isDryRun) {
    const change: Change = { before: 'registered', after: { index: since }, ...kindOfChange(job, rollout) }
    step.journal.enter({ job: ref, stage: 1, change: (await isUnderWay(context, job)) ? change : undefined })
  }
  const target: Target = { job, goal: 'run', since, failuresBefore: job.Version === 0 ? 0 : undefined }
  // The server may still hold the events of work that it is about to garbage-collect.
  return { context, stream: { job, index: since }, run: (inner, stream) => rollOut(inner, target, rollout, { stream }) }
}

/** The version to judge is `job-version`, else the latest. */
async function findVersion(context: JobContext, options: WaitOptions): Promise<Job> {
  const { api, ref, isOneOfMany } = context
  const wanted = options.jobVersion
  const versions = await api.versions(ref.id)
  const [latest] = versions
  if (!latest && wanted !== undefined) {
    throw new OutcomeError(
      'unknown',
      `there is no job "${ref.id}" in namespace "${ref.namespace}": it was garbage-collected or purged, or \`job\` or \`namespace\` is wrong`,
    )
  }
  if (!latest) throw missingJobError(ref)
  if (wanted !== undefined && wanted > latest.Version) {
    throw new UserError(`\`job-version\` is ${wanted}, but the job's latest version is ${latest.Version}.`)
  }
  const number = wanted ?? (await defaultVersion(context, versions, options.selection))
  const job = versions.find((each) => each.Version === number)
  if (!job) {
    throw new OutcomeError('unknown', `Nomad no longer has version ${number}; the job is at version ${latest.Version}`)
  }
  if (!isOneOfMany) checkAddressInputs([job], options.rollout.addresses)
  return job
}

/** An automatic revert is not what anyone deployed, so the version before it is judged, unless the jobspec says otherwise. */
async function defaultVersion(
  { api, ref, step }: JobContext,
  versions: readonly Job[],
  selection: JobSelection,
): Promise<number> {
  const latest = versions[0] as Job
  if (autoRevertSource(versions, latest.Version) === undefined) return latest.Version
  if (!selection.jobspec) return latest.Version - 1
  const ids = selection.jobs.filter((line) => !isExclusion(line) && !isPattern(line))
  const jobs = await selectJobs(step, { ...selection, jobs: selection.jobs.length > 1 ? [] : ids })
  const selected = jobs.find((each) => each.ref.id === ref.id && isInScope(each.ref, ref))
  if (!selected) return latest.Version - 1
  const job = amend(selected.job, latest, { stamp: undefined, preserveCounts: false })
  const failed = versions.find((each) => each.Version === latest.Version - 1) ?? latest
  const pending = pendingVersionOf(job, null, selected.submission)
  // A token that may only read cannot plan. The jobspec's source then has to tell the two versions apart.
  const plan = await planChange(api, job, latest, {}).catch(unlessDenied)
  const runs = plan
    ? !plan.changed
    : (await isOurVersion(api, latest, pending)) && !(await isOurVersion(api, failed, pending))
  return runs ? latest.Version : failed.Version
}
