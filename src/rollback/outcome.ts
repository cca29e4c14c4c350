// What a job's outcome says about its rollback. No I/O.

import type { JobOutcome, RollbackResult } from '../model/outcome.ts'
import type { RollbackScope } from './options.ts'
import type { JobRollback } from './rollback.ts'

export const BATCH_WORK_STAYS: RollbackResult = {
  kind: 'skipped',
  reason: 'batch work stays as it ended, since a revert would run the earlier work again',
  isBatchWork: true,
}

/** What came of the rollback, or why a red job that has a version was not taken back. */
export function rollbackOf(
  outcome: JobOutcome,
  applied: JobRollback | undefined,
  scope: RollbackScope,
): RollbackResult | undefined {
  if (applied?.result || scope === 'secrets' || applied?.decision.do !== 'keep') return applied?.result
  const { why } = applied.decision
  if (why === 'batch-work') return BATCH_WORK_STAYS
  const version = outcome.facts?.jobVersion
  const isRed = ['failed', 'timed-out', 'cancelled'].includes(outcome.status)
  if (typeof version !== 'number' || !isRed || why === 'not-at-fault') return undefined
  const unchanged =
    outcome.facts?.changed === false
      ? 'this step did not change the job'
      : 'its rollout was over before this step began'
  const reason =
    why === 'unchanged' ? unchanged : 'the step could not follow the rollout, which says nothing against it'
  return { kind: 'skipped', reason, current: { version, isStopped: false } }
}
