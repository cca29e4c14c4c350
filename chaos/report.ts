import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Round } from './draw/round.ts'
import { FINDINGS, type Finding } from './judge/findings.ts'
import type { Judgement } from './judge/steps.ts'
import { isGreen } from './judge/truth.ts'
import type { Trial } from './run/trial.ts'

/** What is kept of a trial once its round is over. */
export interface Score {
  findings: Finding[]
  steps: number
  hasStatus: boolean
  /** For each job in each step, the statuses that were allowed. */
  allowed: string[][]
}

/** What cannot be found in a tool that has only an exit code and is killed at the timeout. */
const NEEDS_STATUS: Finding[] = ['wrong end state', 'wrong status', 'past timeout', 'unknown']

export function scoreOf({ findings, judgements, transcripts }: Trial): Score {
  return {
    findings,
    steps: transcripts.length,
    hasStatus: judgements.some(({ verdict }) => verdict.status !== undefined),
    allowed: judgements.map(({ ruling }) => Object.keys(ruling.allowed)),
  }
}

function countOf(scores: Score[], finding: Finding): number {
  return scores.filter(({ findings }) => findings.includes(finding)).length
}

function rightIn(scores: Score[]): number {
  return scores.filter(({ findings }) => findings.length === 0).length
}

export function table(rows: Map<string, Score[]>): string {
  const head = ['tool', 'deploys', 'right', ...FINDINGS]
  const body = [...rows].map(([tool, scores]) => {
    const hasStatus = scores.some((score) => score.hasStatus)
    const counts = FINDINGS.map((each) => (hasStatus || !NEEDS_STATUS.includes(each) ? countOf(scores, each) : 'n/a'))
    return [tool, scores.length, rightIn(scores), ...counts]
  })
  return [head, head.map(() => '---'), ...body].map((cells) => `| ${cells.join(' | ')} |`).join('\n')
}

export function tally(scores: Score[]): string {
  const found = FINDINGS.filter((each) => countOf(scores, each) > 0).map((each) => `${each} ${countOf(scores, each)}`)
  return [`${rightIn(scores)} of ${scores.length} right`, ...found].join(', ')
}

/** A judge that allows everything finds nothing, so a run says how much this one allowed. */
export function strictness(scores: Score[]): string {
  const all = scores.flatMap(({ allowed }) => allowed)
  const steps = scores.reduce((sum, score) => sum + score.steps, 0)
  const single = all.filter((statuses) => statuses.length === 1).length
  const either = all.filter((statuses) => new Set(statuses.map(isGreen)).size > 1).length
  return `${steps} steps gave ${all.length} verdicts. One status was allowed for ${single}, and both colours for ${either}`
}

/**
 * The one-sided Clopper-Pearson bound: the rate at which a run would show at most `misses` only one time in 20.
 * It takes the deploys to be independent, which those that meet one outage are not quite.
 */
export function upperBound(misses: number, deploys: number): number {
  const chanceAt = (rate: number): number => {
    let [logTerm, sum] = [deploys * Math.log1p(-rate), 0]
    for (let count = 0; count <= misses; count++) {
      sum += Math.exp(logTerm)
      logTerm += Math.log(((deploys - count) / (count + 1)) * (rate / (1 - rate)))
    }
    return sum
  }
  let [low, high] = [0, 1]
  while (high - low > 1e-9) {
    const middle = (low + high) / 2
    if (chanceAt(middle) > 0.05) low = middle
    else high = middle
  }
  return high
}

export function falseColours(scores: Score[]): string {
  const misses = scores.filter(({ findings }) => findings.some((each) => each.startsWith('false'))).length
  const percent = (100 * upperBound(misses, scores.length)).toFixed(2)
  return `${misses} of ${scores.length} deploys had a false colour. The upper 95% bound on their rate is ${percent}%`
}

export function describeRound({ seed, number, outage, forcesGc }: Round): string {
  return `seed ${seed}, round ${number} (${[outage?.kind, forcesGc && 'forced GC'].filter(Boolean).join(', ')})`
}

export function describeTrial({ deploy, judgements, findings }: Trial): string {
  const traits = [deploy.kind, deploy.network?.kind, deploy.rivalAfterMs !== undefined && 'rival'].filter(Boolean)
  const said = judgements.map(describeJudgement).join('; ')
  return `deploy ${deploy.number} (${traits.join(', ')}): ${findings.join(', ') || 'right'}: ${said}`
}

function describeJudgement({ verdict, ruling, faults }: Judgement): string {
  const said = `${verdict.status || (verdict.isGreen ? 'green' : 'red')} after ${(verdict.ms / 1000).toFixed(1)} s`
  return [said, `allowed ${Object.keys(ruling.allowed).join(' or ') || 'nothing'}`, ...faults].join(', ')
}

/** One file with all that it takes to understand a miss. */
export function writeMiss(folder: string, replay: string, round: Round, trial: Trial): void {
  const sections = [
    ['# Miss', describeTrial(trial), describeRound(round), replay],
    ['# Deploy', JSON.stringify(trial.deploy)],
    ...trial.judgements.map(evidenceOf),
    ...trial.transcripts.flatMap(({ requests, log }, position) => [
      [`# Requests of step ${position + 1}`, ...requests],
      [`# Log of step ${position + 1}`, log],
    ]),
  ]
  mkdirSync(folder, { recursive: true })
  const text = sections.map((lines) => `${lines.join('\n')}\n`).join('\n')
  writeFileSync(join(folder, `seed-${round.seed}-deploy-${trial.deploy.number}.txt`), text)
}

/** Times are in milliseconds from the step's start. */
function evidenceOf({ evidence, ruling, findings }: Judgement): string[] {
  const { job, step, startedAt, entries, ...rest } = evidence
  const relative = (key: string, value: unknown): unknown =>
    /^(at|from|until|\w+At)$/.test(key) && typeof value === 'number' ? value - startedAt : value
  const title = `# Evidence: ${step.command} of the ${job.type} job in stage ${job.stage}: ${findings.join(', ') || 'right'}`
  return [title, ...[ruling, rest, ...entries].map((each) => JSON.stringify(each, relative))]
}
