// Every decision of a rollback: which jobs are taken back, and what is sent for each. A failure, a cancellation and
// `post` all ask here. No I/O.

import { isParent } from '../model/job.ts'
import type { Job } from '../model/nomad.ts'
import type { JobOutcome, JobRef } from '../model/outcome.ts'
import { isSameJob } from '../model/same-job.ts'
import { isGreen } from '../model/status.ts'
import type { Finding, JournalEntry } from '../release/journal.ts'
import type { Verdict } from '../verdict/types.ts'
import { revertedJob } from '../writes/revert.ts'
import type { VersionState } from './history.ts'
import { versionToReturnTo } from './history.ts'
import type { RollbackScope } from './options.ts'

export type KeepReason =
  /** The job has passed, or nothing in the step has failed. */
  | 'not-at-fault'
  | 'no-evidence'
  /** The step made no version, or took over none that was still rolling out. */
  | 'unchanged'
  /** A revert would run the earlier work again. */
  | 'batch-work'
  /** `rollback` is left out, so a change to the jobspec stays. */
  | 'not-asked'

export type Decision = { job: JobRef } & ({ do: 'revert' | 'stop' } | { do: 'keep'; why: KeepReason })

const RED: readonly (Finding | undefined)[] = ['failed', 'cancelled', 'abandoned']

export function planRollback(entries: readonly JournalEntry[], scope: RollbackScope): Decision[] {
  const isBroken = hasBrokenRelease(entries)
  return entries.map((entry) => decide(entry, scope, isBroken && (RED.includes(entry.finding) || scope === 'all')))
}

/** `isDue` says that the job's failure, or with `all` that of another, calls for taking it back. */
function decide(
  { job, change, finding, carriesOnlyWrongSecret }: JournalEntry,
  scope: RollbackScope,
  isDue: boolean,
): Decision {
  if (!isDue && finding === 'inconclusive') return { job, do: 'keep', why: 'no-evidence' }
  if (!change) return { job, do: 'keep', why: 'unchanged' }
  if (!isDue) return { job, do: 'keep', why: 'not-at-fault' }
  if (scope === 'secrets' && !carriesOnlyWrongSecret) return { job, do: 'keep', why: 'not-asked' }
  if (change.isBatchWork) return { job, do: 'keep', why: 'batch-work' }
  // Without `all`, a new job that fails stays, so that the user can look at it.
  const ranNothing = change.before === 'stopped' || (change.before === 'absent' && scope === 'all')
  return { job, do: ranNothing ? 'stop' : 'revert' }
}

/** Whether anything is taken back at all. A job that was abandoned because another one failed does not count. */
export function hasBrokenRelease(entries: readonly JournalEntry[]): boolean {
  return entries.some(({ finding }) => finding === 'failed' || finding === 'cancelled')
}

/** The request that takes one job back. `ours` is the version that is taken back. */
export type UndoRequest =
  | { do: 'nothing'; reason: string }
  | { do: 'send-stop'; current: Job }
  | { do: 'send-revert'; current: Job; earlier: Job }
  /** The stop or the revert has been made already, by this step or by Nomad's `auto_revert`. */
  | { do: 'follow-stop'; current: Job; ours: Job }
  | { do: 'follow-revert'; current: Job; to: number; isAutomatic: boolean }

/** What a decision to revert or stop comes to, given the job's history at the moment of its turn. */
export function planUndo(
  how: 'revert' | 'stop',
  { change }: JournalEntry,
  state: VersionState,
  preserveCounts: boolean | undefined,
): UndoRequest {
  switch (state.is) {
    case 'missing':
      return nothing(change && 'index' in change.after ? 'the job or its version is gone' : 'nothing was registered')
    case 'replaced':
      return nothing(state.current.Stop ? 'someone stopped the job' : newerThanOurs(state.current))
    case 'stopped':
      return { ...state, do: 'follow-stop' }
    case 'reverted':
      return { ...state, do: 'follow-revert' }
    case 'current':
      if (state.current.Stop) return nothing('the job is stopped')
      return how === 'stop'
        ? { do: 'send-stop', current: state.current }
        : planRevert(state, change?.avoids, preserveCounts)
  }
}

function planRevert(
  { current, ours, versions }: Extract<VersionState, { is: 'current' }>,
  avoids: readonly string[] | undefined,
  preserveCounts: boolean | undefined,
): UndoRequest {
  const earlier = versionToReturnTo(versions, ours, avoids)
  if (!earlier) {
    const isNew = ours.Version === 0 && isParent(ours)
    return nothing(isNew ? 'the job is new' : 'there is no earlier stable version to return to')
  }
  return isSameJob(revertedJob(current, earlier, preserveCounts), current)
    ? nothing(`version ${earlier.Version} has the same spec`)
    : { do: 'send-revert', current, earlier }
}

function nothing(reason: string): UndoRequest {
  return { do: 'nothing', reason }
}

export function findingOf({ status, cause, isBystander }: JobOutcome): Finding {
  if (isGreen(status)) return 'passed'
  const isTakenOver = status === 'superseded' || status === 'unknown' || cause === 'conflict'
  if (isTakenOver || cause === 'lost-contact') return 'inconclusive'
  if (isBystander) return 'abandoned'
  return cause === 'cancelled' ? 'cancelled' : 'failed'
}

/** What `post` has read of a job since its step ended. */
export type JobInPost =
  /** The step's version was registered, and is no longer the current one. */
  | Exclude<VersionState, { is: 'current' }>
  /** The job runs what the step wanted. `verdict` is left out once the rollback has begun. */
  | { is: 'running'; current: Job; verdict?: Verdict['status'] }
  /** The step made no version: it had none to make, never got to the job, or someone else has made one since. */
  | { is: 'untouched' | 'not-reached' | 'overtaken'; current: Job | undefined }
  | { is: 'unread'; current: Job | undefined }

/** `reasonToKeep` says why the job needs no rollback any more, unless the rest of the release does. */
export function findingInPost(
  { finding, change }: JournalEntry,
  job: JobInPost,
): { finding: Finding; reasonToKeep?: string } {
  switch (job.is) {
    case 'unread':
      return { finding: finding ?? 'cancelled' }
    case 'untouched':
      return { finding: finding === undefined || finding === 'cancelled' ? 'abandoned' : finding }
    case 'not-reached':
      return { finding: 'cancelled' }
    case 'overtaken':
      return { finding: 'inconclusive' }
    case 'missing':
      return { finding: 'inconclusive', reasonToKeep: 'the version that the step registered is not there' }
    case 'replaced':
      return { finding: 'inconclusive', reasonToKeep: newerThanOurs(job.current) }
    case 'stopped':
    case 'reverted':
      return { finding: 'failed' }
    case 'running': {
      // Nomad may call a version healthy that has failed a gate, so the step's own finding stands where it had one.
      if (finding !== undefined && finding !== 'cancelled') return { finding }
      const { verdict = 'waiting', current } = job
      const isUnpromoted = verdict === 'awaiting-promotion' && change?.willPromote
      if (change?.hasGates || verdict === 'waiting' || !isGreen(verdict) || isUnpromoted)
        return { finding: 'cancelled' }
      return { finding: 'passed', reasonToKeep: `version ${current.Version} has become healthy since the step ended` }
    }
  }
}

function newerThanOurs({ Version }: Job): string {
  return `version ${Version} is newer than this step's`
}
