// Finishes the rollback that a cancelled step has left. Other steps have run since, and may have mended the job.
import type { Job } from '../../model/nomad.ts'
import type { Ending, JobOutcome } from '../../model/outcome.ts'
import { isGreen } from '../../model/status.ts'
import { autoRevertSource } from '../../model/versions.ts'
import { outcomeFor } from '../attempt.ts'
import type { JobContext, Step } from '../step.ts'
import { contextOf } from '../step.ts'
import { openWatch } from '../waiting.ts'
import type { Receipt } from './journal.ts'
import { isFinished, rollBack } from './rollback.ts'
import type { RollbackOptions } from './undo.ts'
import { findOwnVersion, skipped } from './undo.ts'

/** How long the version is watched to learn whether it has become healthy. */
const CHECK_MS = 5000

interface Finding {
  /** The job's latest version, where it could be read. */
  current?: Job
  /** Why the job is left as it is. It is undefined where the version has to be taken back, or is being taken back. */
  spared?: string
}

export async function resumeRollback(
  step: Step,
  receipts: readonly Receipt[],
  options: RollbackOptions,
): Promise<JobOutcome[]> {
  const refs = receipts.map(({ job }) => job)
  const jobs = await Promise.all(
    receipts.map(async (receipt) => {
      const context = contextOf(step, receipt.job, refs)
      // If the job cannot be read, the rollback meets the same error, and reports it.
      return { receipt, context, ...(await examineReceipt(context, receipt).catch((): Finding => ({}))) }
    }),
  )
  // With `rollback: all`, a job that was green is taken back only for the sake of one that was not.
  const isReleaseBroken = jobs.some(
    ({ receipt, spared }) => !spared && (receipt.verdict !== 'green' || receipt.isBeingUndone),
  )
  const due = jobs.filter(({ spared }) => isReleaseBroken && !spared)
  for (const { receipt } of due) step.journal.record(receipt)
  const results = await rollBack(
    step,
    due.map(({ context }) => context),
    options,
  )
  return jobs.map(({ context, current, spared = 'no job of the release needs one any more' }) => {
    const rollback = results.get(context) ?? skipped(spared, current)
    const ending: Ending = isFinished(rollback)
      ? { status: 'successful', reason: '' }
      : { status: 'failed', cause: 'rollout', reason: '' }
    return outcomeFor(context, { ...ending, rollback })
  })
}

async function examineReceipt(context: JobContext, receipt: Receipt): Promise<Finding> {
  const { api, ref } = context
  const versions = await api.versions(ref.id)
  const [current] = versions
  const ours = await findOwnVersion(api, versions, receipt)
  if (!ours || !current) return { current, spared: 'the version that the step registered is not there' }
  if (current !== ours) {
    const mayBeRevert =
      current.Version === ours.Version + 1 &&
      (receipt.isBeingUndone || autoRevertSource(versions, current.Version) !== undefined)
    return { current, spared: mayBeRevert ? undefined : `version ${current.Version} is newer than this step's` }
  }
  // Nomad may call a version healthy that has failed a gate, so the step's own verdict stands.
  if (receipt.verdict || !(await isHealthyNow(context, ours))) return { current }
  return { current, spared: `version ${ours.Version} has become healthy since the step ended` }
}

async function isHealthyNow(context: JobContext, job: Job): Promise<boolean> {
  const watch = openWatch(context, { job, goal: 'run', since: job.JobModifyIndex }, { reevaluateMs: 0 })
  const verdict = await context.api.briefly((brief) => watch.finish(brief), CHECK_MS).catch(() => undefined)
  return verdict ? isGreen(verdict.status) : watch.view.deployment?.Status === 'successful'
}
