// Decides, once the last stage has ended, what of a release is taken back.

import type { JobOutcome, RollbackResult } from '../../model/outcome.ts'
import type { Api } from '../../nomad/api.ts'
import { bounded } from '../../support/time.ts'
import type { ChangedVariable } from '../secrets/secrets.ts'
import { restoreSecrets } from '../secrets/secrets.ts'
import type { JobContext, Step } from '../step.ts'
import { callsForRollback, rollBack, SENDING_MS } from './rollback.ts'
import type { RollbackOptions } from './undo.ts'

type Sequel = Pick<JobOutcome, 'rollback' | 'isInRunningTable'>

/** Gives what to add to each job's outcome. It leaves no receipt open, except for a host that finishes later. */
export async function undoRelease(
  step: Step,
  outcomes: ReadonlyMap<JobContext, JobOutcome>,
  options: RollbackOptions,
): Promise<Map<JobContext, Sequel>> {
  const { journal } = step
  const isAll = options.scope === 'all'
  const isNeeded = hasReasonToRollBack(outcomes.values())
  // A job that has a rollback already was taken back the moment that it failed.
  const open = [...outcomes].filter(([, outcome]) => !outcome.rollback)
  const due = open.filter(([, outcome]) => isNeeded && (isAll || callsForRollback(outcome))).map(([context]) => context)
  for (const [context] of open) if (!due.includes(context)) journal.close(context.ref)

  const results = isNeeded ? await rollBack(step, due, options, (api) => restoreAllSecrets(step, api, true)) : undefined
  const sequels = new Map(
    open.map(([context, outcome]): [JobContext, Sequel] => [
      context,
      { rollback: results?.get(context) ?? whyNot(outcome), isInRunningTable: isAll && isNeeded },
    ]),
  )
  // A version that stays may need the items that the step added.
  if (isNeeded && open.every(([context, outcome]) => isAsBefore({ ...outcome, ...sequels.get(context) })))
    await removeSecrets(step)
  return sequels
}

/** A job that was cancelled for the sake of another is no reason of its own. */
export function hasReasonToRollBack(outcomes: Iterable<JobOutcome>): boolean {
  return [...outcomes].some((outcome) => callsForRollback(outcome) && !outcome.isBystander)
}

/** Restores the earlier items and removes the added ones. It has a short time of its own, and never throws. */
export function removeSecrets(step: Step): Promise<void> {
  return bounded(SENDING_MS / 2, undefined, ({ signal }) => restoreAllSecrets(step, step.api.until(signal), false))
}

function isAsBefore({ status, cause, facts, rollback }: JobOutcome): boolean {
  if (rollback?.kind === 'restored' || rollback?.kind === 'stopped') return true
  if (rollback?.kind === 'skipped' && rollback.isBatchWork) return true
  return status === 'skipped' || cause === 'refused' || facts?.changed === false
}

async function restoreAllSecrets(
  { journal, reporter }: Step,
  api: Api,
  keepsNewKeys: boolean,
): Promise<ChangedVariable[]> {
  const restored = await Promise.all(
    journal.secrets.map((receipt) => restoreSecrets(api, reporter, receipt, keepsNewKeys)),
  )
  return restored.filter((each) => each !== undefined)
}

/** Says why a red job that has a version was not taken back. */
function whyNot({ status, cause, facts }: JobOutcome): RollbackResult | undefined {
  const version = facts?.jobVersion
  if (typeof version !== 'number' || !['failed', 'timed-out', 'cancelled'].includes(status)) return undefined
  const current = { version, isStopped: false }
  if (cause === 'lost-contact') {
    return { kind: 'skipped', reason: 'the step could not follow the rollout, which says nothing against it', current }
  }
  return facts?.changed === false ? { kind: 'skipped', reason: 'this step did not change the job', current } : undefined
}
