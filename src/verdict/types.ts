import type { Status } from '../model/status.ts'
import type { SeenAllocation, Snapshot } from './snapshot.ts'

/** What a watch keeps fresh. */
export type Part = 'job' | 'evaluations' | 'deployments' | 'allocations'

export interface Waiting {
  status: 'waiting'
  /** The progress line, and the timeout's message. It changes only when something has. */
  reason: string
  /** The parts in which the next news will show. Left out, any. */
  on?: readonly Part[]
  /** When the verdict will change if nothing else does. */
  until?: number
  /** It rests on something being absent, which no blocking query is sure to announce. */
  isDoubtful?: boolean
  /** A system job lacks allocations that another evaluation may place. */
  needsEvaluation?: boolean
  /** The IDs of the allocations whose checks should be read, and read again while the wait lasts. */
  needsChecks?: readonly string[]
}

export interface FinalVerdict {
  status: Exclude<Status, 'submitted' | 'skipped' | 'timed-out' | 'cancelled'>
  reason: string
  /** It rests on Nomad's own word, and needs no second look. */
  isProven?: boolean
  /** A green verdict has only the absence of a crash to show that these allocations stayed up. */
  unmarked?: readonly SeenAllocation[]
  culprit?: SeenAllocation
  rolledBackTo?: number
  /** Finished batch work was not run again. */
  isEarlierResult?: boolean
  /** What the user should know although the verdict stands. The watch logs each once. */
  warnings?: readonly string[]
}

export type Verdict = Waiting | FinalVerdict

/** What a watch asks after each change. It is pure. */
export type Rule = (snapshot: Snapshot, now: number) => Verdict
