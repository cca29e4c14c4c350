// Which statuses a tool may give for one job in one step, fixed from the evidence alone.
import { isBatchWork, isPerNode, isRefused, promotes } from '../draw/deploy.ts'
import {
  about,
  allocationsOf,
  deploymentsOf,
  type Evidence,
  latest,
  NOTICE_MS,
  noticedBy,
  overlaps,
  RECORD_LAG_MS,
  subjectOf,
  versionsIn,
} from './evidence.ts'
import { isGreen, type Span, type Status, spansOf } from './truth.ts'

export interface Ruling {
  /** Each allowed status, with the time from the step's start at which it came true. */
  allowed: Partial<Record<Status, number>>
  isRegistered: boolean
  isSubmittedTwice: boolean
}

/** How much clear view a tool needs to start and to register a job. */
const REGISTER_MS = 2500

/** `turnAt` is when the job's turn came: the step's start, or the time at which the stage before it was done. */
export function rule(evidence: Evidence, turnAt: number = evidence.startedAt): Ruling {
  const { job, step, startedAt, cancelledAt, blackouts } = evidence
  const spans: Span[] = isRefused(job, step)
    ? [{ status: 'failed', from: startedAt, until: Number.POSITIVE_INFINITY }]
    : spansOf(evidence).filter(({ status }) => !isGreen(status) || mayBeGreen(evidence))
  if (cancelledAt !== undefined) spans.push({ status: 'cancelled', from: cancelledAt, until: Number.POSITIVE_INFINITY })
  // An outcome that lasts until it must have been noticed ends the step: nothing later is allowed, nor a timeout.
  const dueAt = Math.min(...spans.map((span) => dueTimeOf(span, evidence)))
  const deadline = startedAt + step.timeoutMs

  const allowed: Ruling['allowed'] = {}
  for (const { status, from } of spans) {
    // The tool's clock starts a little after ours.
    if (from <= Math.min(dueAt, deadline + NOTICE_MS)) allowed[status] ??= from - startedAt
  }
  const hadNoChance = noticedBy(turnAt, blackouts, REGISTER_MS) > deadline
  const wasHeldUp = dueAt > deadline && isDelayDrawn(evidence, deadline) && hasDoneItsPart(evidence, turnAt)
  if (hadNoChance || wasHeldUp || awaitsScheduler(evidence, deadline)) allowed['timed-out'] = step.timeoutMs
  // A Nomad that never answered is `failed` by definition.
  if (hadNoChance && evidence.answeredAt > deadline) allowed.failed ??= step.timeoutMs
  return {
    allowed,
    isRegistered: subjectOf(evidence) !== undefined,
    isSubmittedTwice: hasExtraVersion(evidence) || hasRunTwice(evidence),
  }
}

function dueTimeOf({ from, until }: Span, { blackouts }: Evidence): number {
  const time = noticedBy(from, blackouts)
  return time < until ? time : Number.POSITIVE_INFINITY
}

/** A good job on an undisturbed cluster has no reason to time out, whatever the record says. */
function isDelayDrawn({ job, startedAt, blackouts, disruptions }: Evidence, deadline: number): boolean {
  return (
    job.conduct === 'unplaceable' ||
    overlaps(disruptions, startedAt, deadline) ||
    noticedBy(startedAt, blackouts) > deadline - 2 * NOTICE_MS
  )
}

/** A rollout that is late because the tool was late to register or to promote is the tool's fault. */
function hasDoneItsPart(evidence: Evidence, turnAt: number): boolean {
  const { step, startedAt, blackouts, entries } = evidence
  const subject = subjectOf(evidence)
  if (!subject || subject.at > noticedBy(turnAt, blackouts, 2 * NOTICE_MS)) return false
  if (!promotes(step)) return true
  if (deploymentsOf(subject, entries).some((each) => each.isPromoted)) return true
  return !spansOf({ ...evidence, step: { ...step, command: 'deploy', promote: false } }).some(
    (span) => span.status === 'awaiting-promotion' && dueTimeOf(span, evidence) < startedAt + step.timeoutMs,
  )
}

/** A crashed system job is failed only by Nomad or by further evaluations, and none may start while one is stuck. */
function awaitsScheduler({ job, entries }: Evidence, deadline: number): boolean {
  const known = entries.filter((each) => each.at <= deadline)
  return (
    job.type === 'system' &&
    about(known, 'allocation').some((each) => each.status === 'failed') &&
    about(known, 'deployment').at(-1)?.status !== 'failed' &&
    latest(about(known, 'evaluation')).some((each) => each.isPending && each.at + NOTICE_MS < deadline)
  )
}

/** By construction, whatever the record says. */
function mayBeGreen({ job, step }: Evidence): boolean {
  if (step.detach) return true
  if (job.check === 'failing' || job.answersBadly || step.secret === 'wrong') return false
  return ['good', 'flaky'].includes(job.conduct) || (job.conduct === 'late-crashing' && !isBatchWork(job))
}

/** A release that is current makes a version again only where Nomad has garbage-collected the job beforehand. */
function hasExtraVersion({ entries, startedAt, endedAt, step }: Evidence): boolean {
  // After the step has ended, the rollback of a step that raced it may bring its release back.
  const versions = versionsIn(entries).filter((each) => each.at <= endedAt + RECORD_LAG_MS)
  const current = versions.findLast((each) => each.at < startedAt)
  const made = versions.filter((each) => each.at >= startedAt && each.release === step.release && !each.isStopped)
  const isRepeat =
    current?.release === step.release &&
    !current.isStopped &&
    made.some((each) => each.createIndex === current.createIndex)
  return made.length > 1 || isRepeat
}

/** When a node comes or goes, Nomad itself may run work again. */
function hasRunTwice(evidence: Evidence): boolean {
  const { job, entries, finished } = evidence
  const subject = subjectOf(evidence)
  if (!subject || about(entries, 'node').some((node) => node.at >= subject.at)) return false
  const done = allocationsOf(subject, entries).filter((each) => finished.includes(each.id))
  return new Set(done.map((each) => (isPerNode(job) ? each.node : each.name))).size < done.length
}
