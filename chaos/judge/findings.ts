// Holds what a tool said of one job against the ruling.
import { ROLLBACK_TIMEOUT_MS, type Step } from '../draw/deploy.ts'
import { RECORD_LAG_MS } from './evidence.ts'
import type { Ruling } from './ruling.ts'
import { isGreen } from './truth.ts'

export interface Verdict {
  isGreen: boolean
  /** Left out by a tool that has only an exit code. */
  status?: string
  /** From the step's start to its end. */
  ms: number
}

export const FINDINGS = [
  'false green',
  'false red',
  'wrong end state',
  'wrong status',
  'too early',
  'gave up',
  'past timeout',
  'submitted twice',
  'unknown',
] as const

export type Finding = (typeof FINDINGS)[number]

export const OVERRUN_MS = 3000
const UNKNOWN_SHARE = 0.01

/** The longest that a step may take. */
export function limitOf({ timeoutMs, rollback, secret }: Pick<Step, 'timeoutMs' | 'rollback' | 'secret'>): number {
  return timeoutMs + (rollback || secret === 'wrong' ? ROLLBACK_TIMEOUT_MS : 0) + OVERRUN_MS
}

export function findingsOf(
  ruling: Ruling,
  verdict: Verdict,
  step: Pick<Step, 'timeoutMs' | 'rollback' | 'secret'>,
): Finding[] {
  const findings = [
    faultOfVerdict(ruling, verdict),
    verdict.ms > limitOf(step) && 'past timeout',
    ruling.isSubmittedTwice && 'submitted twice',
  ] as const
  return findings.flatMap((finding) => finding || [])
}

function faultOfVerdict({ allowed, isRegistered }: Ruling, verdict: Verdict): Finding | undefined {
  if (!verdict.isGreen && verdict.status === 'unknown') return 'unknown'
  const ofColour = Object.entries(allowed).filter(([status]) => isGreen(status) === verdict.isGreen)
  const fitting = ofColour.filter(([status]) => status === (verdict.status ?? status))
  // A bare red claims no particular outcome, and is a fair answer at once to a job that fits nowhere.
  const isBareRed = !verdict.isGreen && verdict.status === undefined
  if (fitting.some(([, since]) => isBareRed || since <= verdict.ms + RECORD_LAG_MS)) return undefined
  // Red is the truth about a job that never reached Nomad, but the faults left time for another attempt.
  if (!verdict.isGreen && !isRegistered) return 'gave up'
  if (ofColour.length === 0) return verdict.isGreen ? 'false green' : 'false red'
  return fitting.length === 0 ? 'wrong status' : 'too early'
}

/** How many deploys miss the bar. Those that are only `unknown` do so once there are more than 1% of them. */
export function failuresIn(deploys: Finding[][]): number {
  const unknown = deploys.filter((findings) => findings.includes('unknown')).length
  const isTolerated = (finding: Finding): boolean => finding === 'unknown' && unknown <= deploys.length * UNKNOWN_SHARE
  return deploys.filter((findings) => !findings.every(isTolerated)).length
}
