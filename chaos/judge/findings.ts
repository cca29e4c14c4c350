// Holds what a tool said against the ruling.
import { isGreen, type Ruling } from './ruling.ts'

export interface Answer {
  /** The exit code was 0. */
  isGreen: boolean
  /** Left out by a tool that has only an exit code. */
  status?: string
  ms: number
  log: string
}

export const FINDINGS = [
  'false green',
  'false red',
  'wrong status',
  'too early',
  'gave up',
  'past timeout',
  'submitted twice',
  'unknown',
] as const

export type Finding = (typeof FINDINGS)[number]

export const OVERRUN_MS = 3000
/** How far the record may trail what a tool has read from the leader. */
const RECORD_LAG_MS = 1000
const UNKNOWN_SHARE = 0.01

export function findingsOf(ruling: Ruling, answer: Answer, timeoutMs: number): Finding[] {
  const findings = [
    faultOfVerdict(ruling, answer, timeoutMs),
    answer.ms > timeoutMs + OVERRUN_MS && 'past timeout',
    ruling.isSubmittedTwice && 'submitted twice',
  ] as const
  return findings.flatMap((finding) => finding || [])
}

function faultOfVerdict({ allowed, isRegistered }: Ruling, answer: Answer, timeoutMs: number): Finding | undefined {
  if (!answer.isGreen && answer.status === 'unknown') return 'unknown'
  // Red is the truth about a job that never reached Nomad, but every fault here ends in time for another attempt.
  if (!answer.isGreen && !isRegistered && answer.ms < timeoutMs) return 'gave up'
  const ofColour = Object.entries(allowed).filter(([status]) => isGreen(status) === answer.isGreen)
  if (ofColour.length === 0) return answer.isGreen ? 'false green' : 'false red'
  const fitting = ofColour.filter(([status]) => status === (answer.status ?? status))
  if (fitting.length === 0) return 'wrong status'
  // A bare red claims no particular outcome, and is a fair answer at once to a job that fits nowhere.
  if (!answer.isGreen && answer.status === undefined) return undefined
  return fitting.some(([, since]) => since <= answer.ms + RECORD_LAG_MS) ? undefined : 'too early'
}

/** How many runs miss the bar. Those that are only `unknown` do so once there are more than 1% of them. */
export function failuresIn(runs: Finding[][]): number {
  const unknown = runs.filter((findings) => findings.includes('unknown')).length
  const isTolerated = (finding: Finding): boolean => finding === 'unknown' && unknown <= runs.length * UNKNOWN_SHARE
  return runs.filter((findings) => !findings.every(isTolerated)).length
}
