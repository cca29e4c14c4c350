import { isBatchWork, isParent } from '../model/job.ts'
import { autoRevertSource } from '../model/versions.ts'
import { EventStream } from '../nomad/events.ts'
import { checkAddressInputs } from '../services/address.ts'
import { OutcomeError, UserError } from '../support/errors.ts'
import { conclude, type Options } from './conclude.ts'
import type { JobRun } from './job-run.ts'
import { withRollback } from './rollback.ts'

/** Takes over the rollout of a version that is registered already: `job-version`, else the latest. */
export async function resume(run: JobRun, options: Options): Promise<void> {
  const { settings } = run.step
  const wanted = settings.jobVersion
  if (wanted !== undefined && run.isOneOfMany) {
    throw new UserError('`job-version` is about one job. Name one, or leave it out.')
  }
  const versions = await run.api.versions(run.ref.id)
  const [latest] = versions
  if (!latest && wanted !== undefined) {
    throw new OutcomeError(
      'unknown',
      `there is no job "${run.ref.id}" in namespace "${run.ref.namespace}": it was collected or purged, or \`job\` or \`namespace\` is wrong`,
    )
  }
  if (!latest) return run.missing()
  if (wanted !== undefined && wanted > latest.Version) {
    throw new UserError(`\`job-version\` is ${wanted}, but the job's latest version is ${latest.Version}.`)
  }
  // An automatic revert is not what anyone deployed: the version before it is.
  const number = wanted ?? latest.Version - (autoRevertSource(versions, latest.Version) === undefined ? 0 : 1)
  const job = versions.find((each) => each.Version === number)
  if (!job) {
    throw new OutcomeError('unknown', `Nomad no longer has version ${number}; the job is at version ${latest.Version}`)
  }
  if (!run.isOneOfMany) checkAddressInputs([job], settings)

  run.record(job)
  const since = job.JobModifyIndex
  await withRollback(run, async (arm) => {
    arm({ index: since })
    // The server may still hold the events of work that it is about to collect.
    const isFleeting = isBatchWork(job) && !isParent(job) && !run.isOneOfMany
    const stream = isFleeting ? await EventStream.open(run.api, [job.ID], since) : undefined
    const failuresBefore = job.Version === 0 ? 0 : undefined
    await conclude(run, { job, goal: 'run', since, failuresBefore }, { ...options, stream })
  })
}
