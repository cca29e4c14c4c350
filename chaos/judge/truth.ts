// What was true of a job, and when, by the cluster's record, the health checks and the file that batch work writes.
import { healthyDeadlineMs, isBatchWork, isParent, isPerNode, promotes } from '../draw/deploy.ts'
import {
  type AllocationFact,
  about,
  allocationsOf,
  checkOf,
  deploymentsOf,
  type Entry,
  type Evidence,
  eligibleIn,
  isLive,
  isSuperseded,
  isUp,
  type JobFact,
  latest,
  noticedBy,
  type Period,
  subjectOf,
} from './evidence.ts'
import { type GateOutcome, outcomeOfGate } from './gates.ts'
import { valueIn } from './secrets.ts'

export type Status =
  | 'successful'
  | 'submitted'
  | 'scheduled'
  | 'awaiting-promotion'
  | 'failed'
  | 'superseded'
  | 'timed-out'
  | 'cancelled'
  | 'skipped'

export interface Span extends Period {
  status: Status
}

type Claims = Partial<Record<Status, boolean>>

/** The record as it stood at one time. */
interface Moment extends Evidence {
  now: number
  subject: Entry<JobFact>
  own: AllocationFact[]
  superseded: boolean
}

const FOREVER = Number.POSITIVE_INFINITY

export function isGreen(status: string): boolean {
  return ['successful', 'submitted', 'scheduled', 'awaiting-promotion'].includes(status)
}

/** Every period in which a status held, from the step's start, earliest first. */
export function spansOf(evidence: Evidence): Span[] {
  const spans: Span[] = []
  for (const now of momentsOf(evidence)) {
    const holding = truthAt(evidence, now)
    for (const span of spans.filter((each) => each.until === FOREVER)) {
      if (!holding.delete(span.status)) span.until = now
    }
    for (const status of holding) spans.push({ status, from: now, until: FOREVER })
  }
  if (evidence.step.gate) return afterGate(spans, outcomeOfGate(evidence))
  return evidence.step.bakeMs ? afterBake(spans, evidence.step.bakeMs) : spans
}

/** The times at which the truth can change: each entry's, and the end of each period that an entry begins. */
function momentsOf({ entries, startedAt, job, readings = [] }: Evidence): number[] {
  const allocations = about(entries, 'allocation')
  const moments = [
    startedAt,
    ...entries.map((each) => each.at),
    ...readings.flatMap((each) => [each.at, each.at + job.minHealthyMs]),
    ...allocations.flatMap((each) => (each.startedAt ? each.startedAt + job.minHealthyMs : [])),
    ...(job.check ? allocations.map((each) => each.at + healthyDeadlineMs(job)) : []),
    ...about(entries, 'check').map((each) => each.at + job.minHealthyMs),
  ]
  return [...new Set(moments)].filter((each) => each >= startedAt).sort((a, b) => a - b)
}

/** A version is green only once the bake is over, and never if it failed or was superseded before that. */
function afterBake(spans: Span[], bakeMs: number): Span[] {
  const red = spans.filter(({ status }) => !isGreen(status))
  const green = spans.filter(({ status }) => isGreen(status))
  const [first] = green
  if (!first || red.some(({ from }) => from < first.from + bakeMs)) return red
  const from = first.from + bakeMs
  // The version is not to blame for a lost node, so that does not undo the bake, though a tool may wait it out.
  const until = green.find((each) => each.from <= from && from < each.until)?.until ?? from
  return [...red, { status: first.status, from, until }].sort((a, b) => a.from - b.from)
}

/** A version is green only once its gate has passed, so never where the step did not ask the gate. */
function afterGate(spans: Span[], { passedAt, failedAt, cutShortAt }: GateOutcome): Span[] {
  const gated = spans.flatMap((span) => {
    if (!isGreen(span.status)) return span
    if (passedAt === undefined) return []
    return { status: span.status, from: Math.max(span.from, passedAt), until: Math.max(span.until, passedAt) }
  })
  if (failedAt !== undefined) gated.push({ status: 'failed', from: failedAt, until: FOREVER })
  if (cutShortAt !== undefined) gated.push({ status: 'failed', from: cutShortAt, until: cutShortAt })
  return gated.sort((a, b) => a.from - b.from)
}

/** Several can hold at once, as when a version has crashed and been replaced. */
export function truthAt(evidence: Evidence, now: number): Set<Status> {
  const subject = subjectOf(evidence)
  if (!subject || subject.at > now) return new Set()
  const entries = evidence.entries.filter((each) => each.at <= now)
  if (evidence.step.command === 'stop') return new Set(haveAllEnded(entries, evidence) ? ['successful'] : [])
  const own = allocationsOf(subject, entries)
  const claims = claimsOf({ ...evidence, entries, now, subject, own, superseded: isSuperseded(subject, entries) })
  return new Set((Object.keys(claims) as Status[]).filter((status) => claims[status]))
}

/**
 * Nomad's garbage collector removes an allocation that is told to stop while it is pending, and sends no event for that.
 * So such an allocation has ended if the whole record says no more of it.
 */
function haveAllEnded(entries: Entry[], whole: Evidence): boolean {
  const lastWords = latest(about(whole.entries, 'allocation'))
  const isCollected = (each: Entry<AllocationFact>): boolean =>
    each.status === 'pending' && each.desired !== 'run' && lastWords.includes(each)
  return latest(about(entries, 'allocation')).every((each) => !isLive(each) || isCollected(each))
}

function claimsOf(moment: Moment): Claims {
  const { job, step, superseded } = moment
  if (step.detach) return { submitted: true }
  if (isParent(job)) return { superseded, scheduled: !superseded }
  const claims = isBatchWork(job) ? batchClaims(moment) : serviceClaims(moment)
  return { superseded, ...claims, failed: claims.failed || failsStrictStep(moment) || hasReadWrongSecret(moment) }
}

function hasReadWrongSecret({ step, readings = [], now }: Moment): boolean {
  return step.secret === 'wrong' && readings.some(({ value, at }) => value === 'wrong' && at <= now)
}

/**
 * `fail-fast` and `bake` end at failures that Nomad would still try to mend. A bake may end at a check's first failure,
 * because the input does not say how long a check must keep failing.
 */
function failsStrictStep({ job, step, own, entries }: Moment): boolean {
  const hasCrashed = own.some((each) => each.status === 'failed' || each.hasRestarted)
  if (step.failFast && (hasCrashed || job.conduct === 'unsatisfiable')) return true
  const isAiling = (each: AllocationFact): boolean => isUp(each) && checkOf(each, entries)?.passes === false
  return step.bakeMs !== undefined && (hasCrashed || own.some(isAiling))
}

function batchClaims(moment: Moment): Claims {
  const { job, own, finished, superseded } = moment
  const places = placesOf(moment)
  const isDone = (each: AllocationFact): boolean => each.status === 'complete' && finished.includes(each.id)
  const isCutShort = (place: AllocationFact[]): boolean =>
    isVacant(place) && !place.some(isDone) && place.at(-1)?.status !== 'failed'
  // No other node takes over sysbatch work, so one that leaves with its share undone makes a failure true as well.
  const isStranded = isPerNode(job) && own.some((each) => !isDone(each) && !nodesOf(moment).includes(each.node))
  return {
    failed: hasFailedForGood(moment) || (!superseded && (isStranded || places.some(isCutShort))),
    successful: places.length > 0 && places.every((place) => place.some(isDone)),
  }
}

function serviceClaims(moment: Moment): Claims {
  const { job, step, entries, own, subject, superseded, now } = moment
  const deployments = deploymentsOf(subject, entries)
  const deployment = deployments.at(-1)
  const isRollingOut = deployment?.status === 'running'
  const ailing = own.filter((each) => isUp(each) && checkOf(each, entries)?.passes === false)
  // Nomad's word holds for its moment, even if a node is lost in the same breath. For a system job it proves nothing.
  const hasJustRolledOut = !isPerNode(job) && deployments.find((each) => each.status === 'successful')?.at === now
  // Once a crashed allocation is garbage-collected, Nomad places another, and one that crashes late may yet pass.
  const isDown = hasFailedForGood(moment) && (job.conduct !== 'late-crashing' || placesOf(moment).some(isVacant))
  const isHeld = job.update === 'manual-canary' && isRollingOut && !deployment.isPromoted && !superseded
  return {
    failed: isDown || deployment?.status === 'failed' || ailing.some((each) => isPastDeadline(each, moment)),
    successful:
      (hasJustRolledOut && ailing.every((each) => hasFreshMark(each, moment))) ||
      (ailing.length === 0 && isCovered(moment) && !superseded && !isRollingOut),
    'awaiting-promotion': isHeld && !promotes(step) && own.some((each) => each.healthy && isHealthy(each, moment)),
  }
}

/** A mark can reach the servers late. It is still evidence while the check has only just begun to fail, in this step. */
function hasFreshMark(allocation: AllocationFact, { entries, startedAt, blackouts, now }: Moment): boolean {
  const failingSince = checkOf(allocation, entries)?.at ?? now
  return allocation.healthy === true && failingSince >= startedAt && now <= noticedBy(failingSince, blackouts)
}

function hasFailedForGood({ job, own }: Moment): boolean {
  if (job.retry === 'defaults') return false
  return own.some((each) => each.status === 'failed' && (job.retry !== 'reschedule' || each.isRescheduled))
}

function isPastDeadline({ id, healthy }: AllocationFact, { entries, job, now }: Moment): boolean {
  const placedAt = about(entries, 'allocation').find((each) => each.id === id)?.at ?? now
  return healthy === false || placedAt + healthyDeadlineMs(job) <= now
}

function isHealthy(allocation: AllocationFact, moment: Moment): boolean {
  const { job, step, entries, now } = moment
  // Nomad's mark says nothing of a task that has been restarted with another value since.
  if (step.secret && valueIn(allocation, moment, now - job.minHealthyMs) !== step.secret) return false
  const hasCheck = job.check !== undefined && allocation.group === 'app'
  if (!isUp(allocation) || (hasCheck && !checkOf(allocation, entries)?.passes)) return false
  return allocation.healthy === true || (allocation.startedAt ?? FOREVER) + job.minHealthyMs <= now
}

/** Canaries and migrations can renumber a service's allocations, so those are counted, group by group. */
function isCovered(moment: Moment): boolean {
  const { job, own } = moment
  const healthy = own.filter((each) => isHealthy(each, moment))
  if (isPerNode(job)) {
    const nodes = nodesOf(moment)
    return nodes.length > 0 && nodes.every((node) => healthy.some((each) => each.node === node))
  }
  const countIn = (group: string): number => healthy.filter((each) => each.group === group).length
  return countIn('app') >= job.count && (!job.hasSecondGroup || countIn('worker') >= 1)
}

/** The nodes that have to run the job. Nomad places sysbatch work once, so a node that joins later is owed none. */
function nodesOf({ job, entries, subject, own }: Moment): string[] {
  const firstNodes = eligibleIn(entries.filter((each) => each.index <= subject.index))
  const isOwed = (node: string): boolean => firstNodes.includes(node) || own.some((each) => each.node === node)
  return eligibleIn(entries).filter((node) => job.type !== 'sysbatch' || isOwed(node))
}

/** The allocations of each node, or of each allocation index, that has to run the job. */
function placesOf(moment: Moment): AllocationFact[][] {
  const { job, own } = moment
  if (isPerNode(job)) return nodesOf(moment).map((node) => own.filter((each) => each.node === node))
  return Array.from({ length: job.count }, (_, index) => own.filter((each) => each.name.endsWith(`.app[${index}]`)))
}

function isVacant(place: AllocationFact[]): boolean {
  return place.length > 0 && !place.some(isLive)
}
