import { isGreen, type Status } from '../model/status.ts'
import type { Assessed } from './health/health.ts'
import type { SeenAllocation } from './seen.ts'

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
  /** The live allocations whose health the verdict waits for. */
  awaited?: readonly Assessed[]
  /** The green verdict that waits only in case a client has a crash to report. */
  delayed?: FinalVerdict
}

export interface FinalVerdict {
  status: Exclude<Status, 'submitted' | 'skipped' | 'timed-out' | 'cancelled'>
  reason: string
  /** It rests on Nomad's own word, and needs no second look. */
  isProven?: boolean
  /** A green verdict has only the absence of a crash to show that these allocations stayed up. */
  unmarked?: readonly Assessed[]
  culprit?: SeenAllocation
  rolledBackTo?: number
  /** A gate has failed the version, and Nomad goes on trying. */
  isUnderWay?: boolean
  /** Finished batch work was not run again. */
  isEarlierResult?: boolean
  /** What the user should know although the verdict stands. The watch logs each once. */
  warnings?: readonly string[]
}

export type Verdict = Waiting | FinalVerdict

export function isGreenVerdict(verdict: Verdict): boolean {
  return verdict.status !== 'waiting' && isGreen(verdict.status)
}

export function isRedVerdict(verdict: Verdict): boolean {
  return verdict.status !== 'waiting' && !isGreen(verdict.status)
}
