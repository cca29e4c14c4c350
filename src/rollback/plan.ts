// Which jobs of a step are taken back, and how. A failure, a cancellation and `post` all ask here. No I/O.

import type { JobOutcome, JobRef } from '../model/outcome.ts'
import { isGreen } from '../model/status.ts'
import type { Finding, JournalEntry } from '../release/journal.ts'
import type { RollbackScope } from './options.ts'

export type KeepReason =
  /** The job has passed, or nothing in the step has failed. */
  | 'not-at-fault'
  | 'no-evidence'
  /** The step made no version, or took over none that was still rolling out. */
  | 'unchanged'
  /** A revert would run the earlier work again. */
  | 'batch-work'

export type Decision = { job: JobRef } & ({ do: 'revert' | 'stop' } | { do: 'keep'; why: KeepReason })

const RED: readonly (Finding | undefined)[] = ['failed', 'cancelled', 'abandoned']

export function planRollback(entries: readonly JournalEntry[], scope: RollbackScope): Decision[] {
  const isBroken = hasBrokenRelease(entries)
  return entries.map(({ job, change, finding }): Decision => {
    const isDue = isBroken && (RED.includes(finding) || scope === 'all')
    if (!isDue && finding === 'inconclusive') return { job, do: 'keep', why: 'no-evidence' }
    if (!change) return { job, do: 'keep', why: 'unchanged' }
    if (!isDue) return { job, do: 'keep', why: 'not-at-fault' }
    if (change.isBatchWork) return { job, do: 'keep', why: 'batch-work' }
    // Without `all`, a new job that fails stays, so that the user can look at it.
    const ranNothing = change.before === 'stopped' || (change.before === 'absent' && scope === 'all')
    return { job, do: ranNothing ? 'stop' : 'revert' }
  })
}

/** Whether anything is taken back at all. A job that was abandoned for the sake of another is no reason of its own. */
export function hasBrokenRelease(entries: readonly JournalEntry[]): boolean {
  return entries.some(({ finding }) => finding === 'failed' || finding === 'cancelled')
}

export function findingOf({ status, cause, isBystander }: JobOutcome): Finding {
  if (isGreen(status)) return 'passed'
  const isTakenOver = status === 'superseded' || status === 'unknown' || cause === 'conflict'
  if (isTakenOver || cause === 'lost-contact') return 'inconclusive'
  if (isBystander) return 'abandoned'
  return cause === 'cancelled' ? 'cancelled' : 'failed'
}
