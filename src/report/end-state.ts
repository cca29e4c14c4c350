// What a job runs when the step ends. It is worked out once, and the log, the summary, a comment and `message` read it.

import type { AppOutcome } from '../model/app.ts'
import type { JobOutcome, RollbackResult } from '../model/outcome.ts'
import type { Status } from '../model/status.ts'
import { isGreen } from '../model/status.ts'

export type State =
  | 'running'
  | 'completed'
  | 'registered'
  | 'submitted'
  | 'on-canaries'
  /** The step found the job as it wanted it. */
  | 'unchanged'
  /** The step's version is registered, and has not succeeded. */
  | 'unsuccessful'
  | 'back'
  | 'going-back'
  | 'on-earlier-secrets'
  | 'stopped'
  | 'not-stopped'
  | 'replaced'
  | 'untouched'
  | 'well'
  | 'idle'
  | 'unwell'
  | 'drifted'
  | 'being-released'
  | 'would-change'
  | 'would-stop'
  | 'would-stay'
  | 'not-planned'
  | 'not-known'

export interface EndState {
  is: State
  /** The commit and the version that `is` speaks of, where they are known. After a rollback, it is the earlier commit. */
  commit?: string
  version?: number
  /** Whether the step's change to the job is undone. */
  isTakenBack: boolean
}

/** Whether the step changes or follows its jobs, says what it would change, or finds out how they are. */
export type Purpose = 'change' | 'preview' | 'check'

export interface StepFacts {
  purpose: Purpose
  /** The commit of the step's jobspecs, where it has any. */
  commit?: string
  app?: Pick<AppOutcome, 'commitOf'>
}

const BY_STATUS: Partial<Record<Status, State>> = {
  scheduled: 'registered',
  submitted: 'submitted',
  'awaiting-promotion': 'on-canaries',
  superseded: 'replaced',
  unknown: 'not-known',
  skipped: 'untouched',
}

export function endStateOf(outcome: JobOutcome, step: StepFacts): EndState {
  const { job, facts, rollback } = outcome
  const is = stateOf(outcome, step)
  const isTakenBack = rollback?.kind === 'restored' || rollback?.kind === 'stopped' || rollback?.kind === 'recovered'
  const recorded = job && step.app?.commitOf(job.ref)
  if (is === 'back' || is === 'going-back') {
    // A record that has not seen the rollback yet still names the commit that failed.
    const isEarlier = recorded !== step.commit && (is === 'back' || step.commit !== undefined)
    return { is, commit: isEarlier ? recorded : undefined, isTakenBack }
  }
  // Nomad does not know which commit a version comes from, so only the step that has made it and the record can tell.
  const own = facts?.changed ? step.commit : undefined
  return {
    is,
    version: facts?.jobVersion ?? undefined,
    commit: is === 'replaced' ? own : (own ?? recorded),
    isTakenBack,
  }
}

function stateOf(outcome: JobOutcome, { purpose, commit }: StepFacts): State {
  const { status, rollback, isStop, facts } = outcome
  if (purpose === 'preview') return stateInPreview(outcome)
  if (isStop) return status === 'successful' ? 'stopped' : 'not-stopped'
  if (purpose === 'check' && status === 'submitted') return 'being-released'
  const known = (rollback && stateAfter(rollback)) ?? BY_STATUS[status]
  if (known) return known
  if (purpose === 'check') return stateInCheck(outcome)
  if (status !== 'successful') return stateAfterFailure(outcome)
  if (facts?.exitCode === 0) return 'completed'
  if (facts?.allocations?.length === 0) return 'registered'
  return commit && facts?.changed === false ? 'unchanged' : 'running'
}

function stateInPreview({ status, facts, isStop }: JobOutcome): State {
  if (!isGreen(status)) return 'not-planned'
  if (!facts?.changed) return 'would-stay'
  return isStop ? 'would-stop' : 'would-change'
}

function stateInCheck({ status, facts }: JobOutcome): State {
  if (facts?.drift) return 'drifted'
  if (status !== 'successful') return 'unwell'
  return facts?.allocations?.length === 0 && facts.exitCode !== 0 ? 'idle' : 'well'
}

function stateAfterFailure({ facts, cause, isBystander }: JobOutcome): State {
  if (typeof facts?.rolledBackTo === 'number') return 'going-back'
  if (cause === 'lost-contact') return 'not-known'
  if (typeof facts?.jobVersion === 'number') return 'unsuccessful'
  const wasRefused = cause === 'refused' || cause === 'conflict'
  return wasRefused || (isBystander && cause !== 'cancelled') ? 'untouched' : 'not-known'
}

function stateAfter(rollback: RollbackResult): State | undefined {
  switch (rollback.kind) {
    case 'restored':
      return 'back'
    case 'stopped':
      return 'stopped'
    case 'recovered':
      return rollback.obstacle === undefined ? 'on-earlier-secrets' : 'unwell'
    case 'sent':
    case 'unfinished':
      return rollback.version === undefined ? 'not-stopped' : 'going-back'
    case 'skipped':
      if (rollback.isTakenOver) return 'replaced'
      return rollback.current?.isStopped ? 'stopped' : undefined
    case 'failed':
      return undefined
  }
}
