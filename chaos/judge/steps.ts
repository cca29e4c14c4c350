// Judges a whole deploy: each job of each step, with the rules for stages and for steps that race.
import { faultsOfEndState } from './end-state.ts'
import { type Entry, type Evidence, type JobFact, RECORD_LAG_MS, subjectOf, versionsIn } from './evidence.ts'
import { type Finding, findingsOf, type Verdict } from './findings.ts'
import { type Ruling, rule } from './ruling.ts'
import { isGreen, type Status } from './truth.ts'

/** What a tool said of a step. */
export interface Answer extends Verdict {
  /** The `results` output, in the order of the jobs. */
  results?: { status: string; isRolledBack: boolean }[]
}

export interface PlayedStep {
  /** One for each job. */
  evidence: Evidence[]
  answer: Answer
}

/** The judgement of one job in one step. */
export interface Judgement {
  evidence: Evidence
  verdict: Verdict
  ruling: Ruling
  findings: Finding[]
  /** What is wrong with the end state. */
  faults: string[]
}

/** Versions this close together come from two steps, since a lost reply takes longer than this to be missed. */
const TOGETHER_MS = 400

export function judgeSteps(played: PlayedStep[], isRace = false): Judgement[] {
  const hasOneIndex = isRace && played.every(({ evidence }) => evidence[0]?.step.hasCheckIndex)
  const overtaken = hasOneIndex ? overtakenIn(played[0]?.evidence[0] as Evidence) : undefined
  const steps = overtaken ? played.map((step) => withoutVersion(step, overtaken)) : played
  // Of two steps with one `check-index`, one loses. Either may be that one, but not both.
  const status = overtaken ? 'superseded' : 'failed'
  const loser = steps.findLast(({ answer }) => hasOneIndex && answer.status === status)
  return steps.flatMap((step, position) => {
    if (step === loser) return judgeLoser(step, status)
    return judgeStep(step, { isRace, isFollowed: !isRace && position < steps.length - 1 })
  })
}

/** Nomad checks the index outside the Raft write, so it can accept both of two registers that arrive together. */
function overtakenIn({ entries, startedAt, step }: Evidence): JobFact | undefined {
  const [first, second] = versionsIn(entries).filter(({ at }) => at >= startedAt)
  if (first?.release !== step.release || second?.release !== step.release) return undefined
  return second.at - first.at <= TOGETHER_MS ? first : undefined
}

function withoutVersion({ evidence, answer }: PlayedStep, { jobModifyIndex }: JobFact): PlayedStep {
  const isKept = (entry: Entry): boolean => entry.topic !== 'job' || entry.jobModifyIndex !== jobModifyIndex
  return { answer, evidence: evidence.map((each) => ({ ...each, entries: each.entries.filter(isKept) })) }
}

function judgeLoser({ evidence: all, answer }: PlayedStep, status: Status): Judgement[] {
  return all.map((evidence) => {
    const winner = subjectOf(evidence)
    const ruling = { ...rule(evidence), allowed: winner ? { [status]: winner.at - evidence.startedAt } : {} }
    return { evidence, verdict: answer, ruling, findings: findingsOf(ruling, answer, evidence.step), faults: [] }
  })
}

function judgeStep({ evidence: all, answer }: PlayedStep, context: { isRace: boolean; isFollowed: boolean }) {
  const judgements: Judgement[] = []
  for (const [position, evidence] of all.entries()) {
    const earlier = judgements.filter((each) => each.evidence.job.stage < evidence.job.stage)
    const verdict = verdictOf(answer, position, all.length)
    const ruling = ruleInStage(evidence, earlier)
    if (context.isRace) allowOvertaken(ruling, evidence)
    const isRolledBack = answer.results?.[position]?.isRolledBack
    const claim = { status: verdict.status, isStepGreen: answer.isGreen, isRolledBack, isFollowed: context.isFollowed }
    const faults = faultsOfEndState(evidence, claim)
    if (hasStartedEarly(evidence, earlier)) faults.push('it was registered before the earlier stages were green')
    const findings = findingsOf(ruling, verdict, evidence.step)
    if (faults.length > 0) findings.push('wrong end state')
    judgements.push({ evidence, verdict, ruling, findings, faults })
  }
  return judgements
}

/** The exit code speaks for every job, unless it is red and `results` says which jobs are to blame. */
function verdictOf({ results = [], ...verdict }: Answer, position: number, jobs: number): Verdict {
  const status = results[position]?.status
  if (jobs === 1 || status === undefined) return verdict
  const isBlameless = isGreen(status) && results.some((each) => !isGreen(each.status))
  return { ms: verdict.ms, status, isGreen: verdict.isGreen || isBlameless }
}

/** The earlier jobs' own answers decide whether this one is `skipped`, and those answers are judged too. */
function ruleInStage(evidence: Evidence, earlier: Judgement[]): Ruling {
  if (earlier.some(({ verdict }) => !isGreen(verdict.status ?? '')))
    return { ...rule(evidence), allowed: { skipped: 0 } }
  return rule(
    evidence,
    evidence.startedAt + Math.max(0, ...earlier.map(({ ruling }) => ruling.allowed.successful ?? 0)),
  )
}

function hasStartedEarly(evidence: Evidence, earlier: Judgement[]): boolean {
  const subject = subjectOf(evidence)
  if (!subject) return false
  const registeredMs = subject.at - evidence.startedAt + RECORD_LAG_MS
  return earlier.some(({ ruling }) => (ruling.allowed.successful ?? Number.POSITIVE_INFINITY) > registeredMs)
}

/** A step that cannot tell whether its register arrived must leave alone a version that has appeared meanwhile. */
function allowOvertaken(ruling: Ruling, { entries, startedAt, blackouts }: Evidence): void {
  const other = versionsIn(entries).find((each) => each.at >= startedAt)
  const wasCutOff = blackouts.some(({ until }) => until >= startedAt)
  if (!ruling.isRegistered && other && wasCutOff) ruling.allowed.superseded = other.at - startedAt
}
