import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Round } from './draw/round.ts'
import { FINDINGS, type Finding } from './judge/findings.ts'
import type { Trial } from './stage/run.ts'

/** What cannot be found in a tool that has only an exit code and is killed at the timeout. */
const NEEDS_STATUS: Finding[] = ['wrong status', 'past timeout', 'unknown']

export function table(rows: Map<string, Trial[]>): string {
  const head = ['tool', 'deploys', 'right', ...FINDINGS]
  const body = [...rows].map(([tool, trials]) => {
    const hasStatus = trials.some(({ answer }) => answer.status !== undefined)
    const counts = FINDINGS.map((finding) =>
      hasStatus || !NEEDS_STATUS.includes(finding)
        ? trials.filter(({ findings }) => findings.includes(finding)).length
        : 'n/a',
    )
    return [tool, trials.length, trials.filter(({ findings }) => findings.length === 0).length, ...counts]
  })
  return [head, head.map(() => '---'), ...body].map((cells) => `| ${cells.join(' | ')} |`).join('\n')
}

/** A judge that allows everything finds nothing, so a run says how much this one allowed. */
export function strictness(trials: Trial[]): string {
  const single = trials.filter(({ ruling }) => Object.keys(ruling.allowed).length === 1).length
  return `exactly one status was allowed in ${single} of ${trials.length} deploys`
}

export function describeRound({ number, outage, forcesGc }: Round): string {
  return `round ${number} (${[outage?.kind, forcesGc && 'forced GC'].filter(Boolean).join(', ')})`
}

export function describeTrial({ evidence: { deploy }, ruling, answer, findings }: Trial): string {
  const traits = [
    `${deploy.conduct} ${deploy.type}`,
    deploy.prior && `${deploy.prior} prior`,
    deploy.update,
    deploy.network?.kind,
    deploy.rivalAfterMs !== undefined && 'rival',
  ]
  const said = `${answer.status || (answer.isGreen ? 'green' : 'red')} after ${(answer.ms / 1000).toFixed(1)} s`
  const found = `${findings.join(', ') || 'right'}: ${said}, allowed ${Object.keys(ruling.allowed).join(' or ')}`
  return `deploy ${deploy.number} (${traits.filter(Boolean).join(', ')}): ${found}`
}

/** One file with all that it takes to understand a miss. Times are in milliseconds from the run's start. */
export function writeMiss(folder: string, replay: string, round: Round, trial: Trial): void {
  const { deploy, startedAt, entries, ...rest } = trial.evidence
  const relative = (key: string, value: unknown): unknown =>
    ['at', 'from', 'until', 'startedAt'].includes(key) ? Number(value) - startedAt : value
  const json = (value: unknown): string => JSON.stringify(value, relative)
  const sections = {
    Miss: [describeTrial(trial), describeRound(round), replay],
    Deploy: [json(deploy), json(round.outage)],
    Ruling: [json(trial.ruling)],
    Evidence: [json(rest), ...entries.map(json)],
    Requests: trial.requests,
    Log: [trial.answer.log],
  }
  const text = Object.entries(sections).map(([title, lines]) => `# ${title}\n${lines.join('\n')}\n`)
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, `deploy-${deploy.number}.txt`), text.join('\n'))
}
