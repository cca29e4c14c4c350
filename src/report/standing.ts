// Where a job stands when the step ends, in the terms of the sentence that leads every report.

import type { Command } from '../model/command.ts'
import type { JobOutcome, RollbackResult } from '../model/outcome.ts'
import type { Status } from '../model/status.ts'
import { isGreen } from '../model/status.ts'

export type Standing =
  | 'running'
  | 'completed'
  | 'registered'
  | 'submitted'
  | 'on-canaries'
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
  | 'would-change'
  | 'would-stop'
  | 'would-stay'
  | 'not-planned'
  | 'not-known'

const BY_STATUS: Partial<Record<Status, Standing>> = {
  scheduled: 'registered',
  submitted: 'submitted',
  'awaiting-promotion': 'on-canaries',
  superseded: 'replaced',
  unknown: 'not-known',
  skipped: 'untouched',
}

export function standingOf(outcome: JobOutcome, command: Command | undefined, isDryRun: boolean): Standing {
  const { status, rollback, isStop } = outcome
  const onlyWatches = command === 'wait' || command === 'promote' || command === 'status'
  if (command === 'plan' || (isDryRun && !onlyWatches)) return standingInPlan(outcome)
  if (isStop) return status === 'successful' ? 'stopped' : 'not-stopped'
  const known = (rollback && standingAfter(rollback)) ?? BY_STATUS[status]
  if (known) return known
  if (command === 'heal' || command === 'status') return standingInCheck(outcome)
  return status === 'successful' ? standingAfterSuccess(outcome) : standingAfterFailure(outcome)
}

function standingInPlan({ status, facts, isStop }: JobOutcome): Standing {
  if (!isGreen(status)) return 'not-planned'
  if (!facts?.changed) return 'would-stay'
  return isStop ? 'would-stop' : 'would-change'
}

function standingInCheck({ status, facts }: JobOutcome): Standing {
  if (facts?.drift) return 'drifted'
  if (status !== 'successful') return 'unwell'
  return facts?.allocations?.length === 0 && facts.exitCode !== 0 ? 'idle' : 'well'
}

function standingAfterSuccess({ facts }: JobOutcome): Standing {
  if (facts?.exitCode === 0) return 'completed'
  return facts?.allocations?.length === 0 ? 'registered' : 'running'
}

function standingAfterFailure({ facts, cause, isBystander }: JobOutcome): Standing {
  if (typeof facts?.rolledBackTo === 'number') return 'going-back'
  if (cause === 'lost-contact') return 'not-known'
  if (typeof facts?.jobVersion === 'number') return 'unsuccessful'
  const wasRefused = cause === 'refused' || cause === 'conflict'
  return wasRefused || (isBystander && cause !== 'cancelled') ? 'untouched' : 'not-known'
}

function standingAfter(rollback: RollbackResult): Standing | undefined {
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
      return rollback.current?.isStopped ? 'stopped' : undefined
    case 'failed':
      return undefined
  }
}
