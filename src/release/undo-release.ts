// Decides, once the last stage has ended, what of a release is taken back.

import type { JobOutcome, RollbackResult } from '../model/outcome.ts'
import { isGreen } from '../model/status.ts'
import type { Api } from '../nomad/api.ts'
import { callsForRollback, rollBack } from './rollback.ts'
import type { ChangedVariable } from './secrets.ts'
import { restoreSecrets } from './secrets.ts'
import type { JobContext, Step } from './step.ts'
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
  // A job that has a rollback already was taken back the moment that it failed.
  const open = [...outcomes].filter(([, outcome]) => !outcome.rollback)
  const isNeeded = open.some(([, outcome]) => callsForRollback(outcome) && !(isAll && outcome.isBystander))
  const due = open.filter(([, outcome]) => isNeeded && (isAll || callsForRollback(outcome))).map(([context]) => context)
  for (const [context] of open) if (!due.includes(context)) journal.close(context.ref)

  const keepsNewKeys = !isAll && [...outcomes.values()].some(({ status, facts }) => isGreen(status) && facts?.changed)
  const restore = (api: Api): Promise<ChangedVariable[]> => restoreAllSecrets(step, api, keepsNewKeys)
  const results = isNeeded ? await rollBack(step, due, options, restore) : undefined
  return new Map(
    open.map(([context, outcome]) => [
      context,
      { rollback: results?.get(context) ?? whyNot(outcome), isInRunningTable: isAll && isNeeded },
    ]),
  )
}

export async function restoreAllSecrets(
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
