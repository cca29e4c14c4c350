// Finishes the rollback of a step that was cancelled or killed. Other steps have run since, so it first brings the
// journal up to date, and then takes back what any step would.

import type { Job } from '../model/nomad.ts'
import type { Ending, JobOutcome, RollbackResult } from '../model/outcome.ts'
import { keyOf } from '../model/outcome.ts'
import { outcomeFor } from '../release/attempt.ts'
import type { JournalEntry, SavedJournal } from '../release/journal.ts'
import type { JobContext, Step } from '../release/step.ts'
import { contextOf } from '../release/step.ts'
import { judgeNow } from '../release/waiting.ts'
import { isOurVersion } from '../writes/ownership.ts'
import { readVersionState } from './history.ts'
import type { RollbackOptions } from './options.ts'
import { BATCH_WORK_STAYS } from './outcome.ts'
import type { JobInPost } from './plan.ts'
import { findingInPost } from './plan.ts'
import type { JobRollback } from './rollback.ts'
import { isFinished, rollBack } from './rollback.ts'
import { skipped } from './undo.ts'

export async function resumeRollback(
  step: Step,
  { entries, variables }: SavedJournal,
  options: RollbackOptions,
): Promise<JobOutcome[]> {
  for (const entry of entries) step.journal.enter(entry)
  for (const variable of variables) step.journal.enterVariable(variable)
  const refs = entries.map(({ job }) => job)
  const jobs = await Promise.all(
    entries.map(async (entry) => {
      const context = contextOf(step, entry.job, refs)
      // If the job cannot be read, the rollback meets the same error, and reports it.
      const job = await readJob(context, entry).catch((): JobInPost => ({ is: 'unread', current: undefined }))
      const { finding, reasonToKeep } = findingInPost(entry, job)
      step.journal.note(entry.job, { finding })
      return { entry, context, kept: skipped(reasonToKeep ?? 'no job of the release needs one any more', job.current) }
    }),
  )
  const applied = await rollBack(
    step,
    jobs.map(({ context }) => context),
    options,
  )
  return jobs
    .filter(
      ({ entry }) =>
        applied.get(keyOf(entry.job))?.result ||
        (entry.change && options.scope !== 'secrets' && (entry.finding !== 'passed' || options.scope === 'all')),
    )
    .map(({ context, kept }) => {
      const rollback = resultOf(applied.get(keyOf(context.ref)), kept)
      const ending: Ending = isFinished(rollback)
        ? { status: 'successful', reason: '' }
        : { status: 'failed', cause: 'rollout', reason: '' }
      return outcomeFor(context, { ...ending, rollback })
    })
}

async function readJob(context: JobContext, entry: JournalEntry): Promise<JobInPost> {
  const { api } = context
  const { change, intended, finding } = entry
  if (change) {
    const state = await readVersionState(api, entry)
    if (state.is === 'current') return readRunning(context, state.current)
    if (state.is !== 'missing' || 'index' in change.after) return state
  }
  // The step made no version of the job: it was unchanged, Nomad refused it, or its turn never came.
  if (!intended || finding === 'passed' || finding === 'inconclusive') return { is: 'untouched', current: undefined }
  const current = (await api.job(entry.job.id)).value ?? undefined
  if (current && current.JobModifyIndex > intended.follows) return { is: 'overtaken', current }
  const runsIntended = current && !current.Stop && (await isOurVersion(api, current, intended))
  return runsIntended ? readRunning(context, current) : { is: 'not-reached', current }
}

async function readRunning(context: JobContext, current: Job): Promise<JobInPost> {
  // Once the secrets have been restored, the rollback has begun, and health says nothing about the release.
  const hasBegun = context.step.journal.variables.some(({ restores }) => restores.length > 0)
  const verdict = hasBegun ? undefined : (await judgeNow(context, current)).verdict.status
  return { is: 'running', current, verdict }
}

function resultOf(applied: JobRollback | undefined, kept: RollbackResult): RollbackResult {
  if (applied?.result) return applied.result
  return applied?.decision.do === 'keep' && applied.decision.why === 'batch-work' ? BATCH_WORK_STAYS : kept
}
