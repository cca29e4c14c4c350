// What a tool may say of a run, fixed from the evidence alone.
import { type Deploy, isBatchWork, isPerNode } from '../draw/deploy.ts'
import { about, allocationsOf, type Evidence, latest, type Period, subjectOf, subjectsIn } from './evidence.ts'
import { type Status, spansOf } from './truth.ts'

export interface Ruling {
  /** Each allowed status, with the time from the run's start at which it came true. */
  allowed: Partial<Record<Status, number>>
  isRegistered: boolean
  isSubmittedTwice: boolean
}

/** How long a tool with a clear view of the cluster may take to notice an outcome. */
export const NOTICE_MS = 5000

export function isGreen(status: string): boolean {
  return ['successful', 'scheduled', 'awaiting-promotion'].includes(status)
}

export function rule(evidence: Evidence): Ruling {
  const { deploy, startedAt, blackouts } = evidence
  const spans = spansOf(evidence).filter(({ status }) => !isGreen(status) || mayBeGreen(deploy))
  // An outcome that lasts until it must have been noticed ends the run: nothing later is allowed, nor a timeout.
  const noticed = spans.flatMap(({ from, until }) => [noticedBy(from, blackouts)].filter((time) => time < until))
  const dueAt = Math.min(...noticed)
  const deadline = startedAt + deploy.timeoutMs

  const allowed: Ruling['allowed'] = {}
  for (const { status, from } of spans) {
    // The tool's clock starts a little after ours.
    if (from <= Math.min(dueAt, deadline + NOTICE_MS)) allowed[status] ??= from - startedAt
  }
  if (dueAt > deadline || awaitsScheduler(evidence, deadline)) allowed['timed-out'] = deploy.timeoutMs
  // A Nomad that never answered is `failed` by definition.
  if (evidence.answeredAt > deadline) allowed.failed ??= deploy.timeoutMs
  return {
    allowed,
    isRegistered: subjectOf(evidence) !== undefined,
    isSubmittedTwice: hasExtraVersion(evidence) || hasRunTwice(evidence),
  }
}

/** A crashed system job is failed only by Nomad or by further evaluations, and none may start while one is stuck. */
function awaitsScheduler({ deploy, entries }: Evidence, deadline: number): boolean {
  const known = entries.filter((each) => each.at <= deadline)
  return (
    deploy.type === 'system' &&
    about(known, 'allocation').some((each) => each.status === 'failed') &&
    about(known, 'deployment').at(-1)?.status !== 'failed' &&
    latest(about(known, 'evaluation')).some((each) => each.isPending && each.at + NOTICE_MS < deadline)
  )
}

/** By construction, whatever the record says. */
function mayBeGreen(deploy: Deploy): boolean {
  return deploy.conduct === 'good' || (deploy.conduct === 'late-crashing' && !isBatchWork(deploy))
}

function noticedBy(time: number, blackouts: Period[]): number {
  let clearFrom = time
  for (const { from, until } of blackouts.toSorted((a, b) => a.from - b.from)) {
    if (from <= clearFrom + NOTICE_MS) clearFrom = Math.max(clearFrom, until)
  }
  return clearFrom + NOTICE_MS
}

/** An unchanged jobspec makes a version only where Nomad has collected the job beforehand. */
function hasExtraVersion({ entries, startedAt }: Evidence): boolean {
  const subjects = subjectsIn(entries)
  const made = subjects.filter((job) => job.at >= startedAt)
  const prior = subjects.find((job) => job.at < startedAt)
  return made.length > 1 || made.some((job) => job.createIndex === prior?.createIndex)
}

/** When a node comes or goes, Nomad itself may run work again. */
function hasRunTwice(evidence: Evidence): boolean {
  const { deploy, entries, finished, startedAt } = evidence
  const subject = subjectOf(evidence)
  const nodes = about(entries, 'node')
  if (!subject || nodes.some((node) => node.at >= startedAt)) return false
  const done = allocationsOf(subject, entries).filter((each) => finished.includes(each.id))
  return new Set(done.map((each) => (isPerNode(deploy) ? each.node : each.name))).size < done.length
}
