// Finishes the rollback that a cancelled step has left. Other steps have run since, and may have mended the job.
import type { Ending, JobOutcome, RollbackResult } from '../model/outcome.ts'
import { isGreen } from '../model/status.ts'
import { autoRevertSource } from '../model/versions.ts'
import { outcomeFor } from './attempt.ts'
import type { Receipt } from './journal.ts'
import { isFinished, rollBack } from './rollback.ts'
import type { JobContext, Step } from './step.ts'
import { contextOf } from './step.ts'
import type { RollbackOptions } from './undo.ts'
import { findOwnVersion, skipped } from './undo.ts'
import { openWatch } from './waiting.ts'

/** How long the version is watched to learn whether it has become healthy. */
const CHECK_MS = 5000

export async function resumeRollback(
  step: Step,
  receipts: readonly Receipt[],
  options: RollbackOptions,
): Promise<JobOutcome[]> {
  const refs = receipts.map(({ job }) => job)
  const jobs = await Promise.all(
    receipts.map(async (receipt) => {
      const context = contextOf(step, receipt.job, refs)
      return { receipt, context, spared: await whySpared(context, receipt).catch(() => undefined) }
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
  return jobs.map(({ context, spared }) => {
    const rollback = results.get(context) ?? spared ?? skipped('no job of the release needs one any more', undefined)
    const ending: Ending = isFinished(rollback)
      ? { status: 'successful', reason: '' }
      : { status: 'failed', cause: 'rollout', reason: '' }
    return outcomeFor(context, { ...ending, rollback })
  })
}

/** It gives undefined where the version still has to be taken back, or is being taken back. */
async function whySpared(context: JobContext, receipt: Receipt): Promise<RollbackResult | undefined> {
  if (receipt.isBeingUndone) return undefined
  const { api, ref } = context
  const versions = await api.versions(ref.id)
  const [current] = versions
  const ours = await findOwnVersion(api, versions, receipt)
  if (!ours || !current) return skipped('the version that the step registered is not there', current)
  if (current !== ours) {
    const isAutomatic =
      autoRevertSource(versions, current.Version) !== undefined && current.Version === ours.Version + 1
    return isAutomatic ? undefined : skipped(`version ${current.Version} is newer than this step's`, current)
  }
  if (receipt.verdict) return undefined
  const watch = openWatch(context, { job: ours, goal: 'run', since: ours.JobModifyIndex }, { reevaluateMs: 0 })
  const verdict = await api.briefly((brief) => watch.finish(brief), CHECK_MS).catch(() => undefined)
  const isHealthy = verdict ? isGreen(verdict.status) : watch.view.deployment?.Status === 'successful'
  return isHealthy ? skipped(`version ${ours.Version} has become healthy since the step ended`, current) : undefined
}
