// Finishes the rollback of a step that was cancelled or killed. Other steps have run since, so it first brings the
// journal up to date, and then takes back what any step would.

import type { Job } from '../model/nomad.ts'
import type { Ending, JobOutcome, RollbackResult } from '../model/outcome.ts'
import { keyOf } from '../model/outcome.ts'
import { isGreen } from '../model/status.ts'
import { outcomeFor } from '../release/attempt.ts'
import type { Finding, JournalEntry, SavedJournal } from '../release/journal.ts'
import type { JobContext, Step } from '../release/step.ts'
import { contextOf } from '../release/step.ts'
import { judgeNow } from '../release/waiting.ts'
import { isOurVersion } from '../writes/ownership.ts'
import { readVersionState } from './history.ts'
import type { RollbackOptions } from './options.ts'
import { BATCH_WORK_STAYS } from './outcome.ts'
import type { Applied } from './rollback.ts'
import { isFinished, rollBack } from './rollback.ts'
import { skipped } from './undo.ts'

interface Update {
  finding: Finding
  /** The job's latest version, where it could be read. */
  current?: Job
  /** Why the job needs no rollback any more, unless the rest of the release does. */
  spared?: string
}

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
      const unread: Update = { finding: entry.finding ?? 'cancelled' }
      const update = await (entry.change ? revisitChanged : revisitUnchanged)(context, entry).catch(() => unread)
      step.journal.note(entry.job, { finding: update.finding })
      return { entry, context, update }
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
        (entry.change && (entry.finding !== 'passed' || options.scope === 'all')),
    )
    .map(({ context, update }) => {
      const rollback = resultOf(applied.get(keyOf(context.ref)), update)
      const ending: Ending = isFinished(rollback)
        ? { status: 'successful', reason: '' }
        : { status: 'failed', cause: 'rollout', reason: '' }
      return outcomeFor(context, { ...ending, rollback })
    })
}

async function revisitChanged(context: JobContext, entry: JournalEntry): Promise<Update> {
  const state = await readVersionState(context.api, entry)
  const { current } = state
  switch (state.is) {
    case 'missing':
      if (entry.change && 'follows' in entry.change.after) return revisitUnchanged(context, entry)
      return { finding: 'inconclusive', current, spared: 'the version that the step registered is not there' }
    case 'replaced':
      return { finding: 'inconclusive', current, spared: `version ${current?.Version} is newer than this step's` }
    case 'current':
      return revisitRunning(context, entry, state.current)
    default:
      return { finding: 'failed', current }
  }
}

/** The step made no version of the job: it was unchanged, Nomad refused it, or its turn never came. */
async function revisitUnchanged(context: JobContext, entry: JournalEntry): Promise<Update> {
  const { intended, finding } = entry
  if (!intended || finding === 'passed' || finding === 'inconclusive') {
    return { finding: finding === undefined || finding === 'cancelled' ? 'abandoned' : finding }
  }
  const current = (await context.api.job(entry.job.id)).value ?? undefined
  if (current && current.JobModifyIndex > intended.follows) return { finding: 'inconclusive', current }
  const runsIntended = current && !current.Stop && (await isOurVersion(context.api, current, intended))
  return runsIntended ? revisitRunning(context, entry, current) : { finding: 'cancelled', current }
}

/** Nomad may call a version healthy that has failed a gate, so the step's own verdict stands where it had one. */
async function revisitRunning(context: JobContext, { finding, change }: JournalEntry, current: Job): Promise<Update> {
  if (finding !== undefined && finding !== 'cancelled') return { finding, current }
  if (change?.hasGates) return { finding: 'cancelled', current }
  // Once the secrets have been restored, the rollback has begun, and health says nothing about the release.
  if (context.step.journal.variables.some(({ restores }) => restores.length > 0))
    return { finding: 'cancelled', current }
  const { status } = (await judgeNow(context, current)).verdict
  const isUnpromoted = status === 'awaiting-promotion' && change?.willPromote
  if (status === 'waiting' || !isGreen(status) || isUnpromoted) return { finding: 'cancelled', current }
  return { finding: 'passed', current, spared: `version ${current.Version} has become healthy since the step ended` }
}

function resultOf(applied: Applied | undefined, { spared, current }: Update): RollbackResult {
  if (applied?.result) return applied.result
  if (applied?.decision.do === 'keep' && applied.decision.why === 'batch-work') return BATCH_WORK_STAYS
  return skipped(spared ?? 'no job of the release needs one any more', current)
}
