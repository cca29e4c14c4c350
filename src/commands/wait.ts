// `wait` and `promote` take over the rollout of a version that is registered already. They differ in one option.
import type { AddressOptions } from '../model/address.ts'
import type { Job } from '../model/nomad.ts'
import type { JobOutcome } from '../model/outcome.ts'
import { autoRevertSource } from '../model/versions.ts'
import { attempt, isEnding, READING } from '../release/attempt.ts'
import type { ReleaseJob } from '../release/release.ts'
import { release } from '../release/release.ts'
import type { RollbackOptions } from '../release/rollback.ts'
import type { RolloutOptions } from '../release/rollout.ts'
import { rollOut } from '../release/rollout.ts'
import type { JobSelection } from '../release/selection.ts'
import { selectRefs } from '../release/selection.ts'
import type { JobContext, Step } from '../release/step.ts'
import { contextOf, missingJobError } from '../release/step.ts'
import { checkAddressInputs } from '../services/address.ts'
import { OutcomeError, UserError } from '../support/errors.ts'
import type { Target } from '../verdict/snapshot.ts'

export interface WaitOptions {
  selection: JobSelection
  jobVersion: number | undefined
  rollout: RolloutOptions & { addresses: AddressOptions }
  rollback: RollbackOptions | undefined
}

export async function wait(step: Step, options: WaitOptions): Promise<JobOutcome[]> {
  const refs = await selectRefs(step, options.selection)
  if (options.jobVersion !== undefined && refs.length > 1) {
    throw new UserError('`job-version` is about one job. Name one, or leave it out.')
  }
  const stage = await Promise.all(refs.map((ref) => takeOver(contextOf(step, ref, refs), options)))
  return release([stage], options.rollback)
}

async function takeOver(context: JobContext, options: WaitOptions): Promise<ReleaseJob> {
  const { api, ref, step } = context
  const job = await attempt(api, READING, () => findVersion(context, options))
  if (isEnding(job)) return { context, stream: undefined, run: async () => job }
  const since = job.JobModifyIndex
  if (options.rollback && !step.isDryRun) step.journal.record({ job: ref, after: { index: since } })
  const target: Target = { job, goal: 'run', since, failuresBefore: job.Version === 0 ? 0 : undefined }
  // The server may still hold the events of work that it is about to garbage-collect.
  return {
    context,
    stream: { job, index: since },
    run: (stream) => rollOut(context, target, options.rollout, { stream }),
  }
}

/** The version to judge is `job-version`, else the latest. */
async function findVersion({ api, ref, isOneOfMany }: JobContext, options: WaitOptions): Promise<Job> {
  const wanted = options.jobVersion
  const versions = await api.versions(ref.id)
  const [latest] = versions
  if (!latest && wanted !== undefined) {
    throw new OutcomeError(
      'unknown',
      `there is no job "${ref.id}" in namespace "${ref.namespace}": it was collected or purged, or \`job\` or \`namespace\` is wrong`,
    )
  }
  if (!latest) throw missingJobError(ref)
  if (wanted !== undefined && wanted > latest.Version) {
    throw new UserError(`\`job-version\` is ${wanted}, but the job's latest version is ${latest.Version}.`)
  }
  // An automatic revert is not what anyone deployed: the version before it is.
  const number = wanted ?? latest.Version - (autoRevertSource(versions, latest.Version) === undefined ? 0 : 1)
  const job = versions.find((each) => each.Version === number)
  if (!job) {
    throw new OutcomeError('unknown', `Nomad no longer has version ${number}; the job is at version ${latest.Version}`)
  }
  if (!isOneOfMany) checkAddressInputs([job], options.rollout.addresses)
  return job
}
