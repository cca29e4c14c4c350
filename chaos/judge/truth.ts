// What was true of a deploy, and when, by the cluster's record and the marker file.
import { HEALTH_WINDOW_MS, isBatchWork, isParent, isPerNode } from '../draw/deploy.ts'
import {
  type AllocationFact,
  about,
  allocationsOf,
  type Entry,
  type Evidence,
  latest,
  type Period,
  subjectOf,
} from './evidence.ts'

export type Status = 'successful' | 'scheduled' | 'awaiting-promotion' | 'failed' | 'superseded' | 'timed-out'

export interface Span extends Period {
  status: Status
}

/** Every period in which a status held, from the run's start, earliest first. */
export function spansOf(evidence: Evidence): Span[] {
  const { entries, startedAt } = evidence
  const windowEnds = about(entries, 'allocation').flatMap((each) =>
    each.startedAt ? each.startedAt + HEALTH_WINDOW_MS : [],
  )
  const moments = [...new Set([startedAt, ...windowEnds, ...entries.map((each) => each.at)])]
  const spans: Span[] = []
  for (const now of moments.filter((each) => each >= startedAt).sort((a, b) => a - b)) {
    const holding = truthAt(evidence, now)
    for (const span of spans.filter((each) => each.until === Number.POSITIVE_INFINITY)) {
      if (!holding.delete(span.status)) span.until = now
    }
    for (const status of holding) spans.push({ status, from: now, until: Number.POSITIVE_INFINITY })
  }
  return spans
}

/** Several can hold at once, as when a version has crashed and been replaced. */
export function truthAt(evidence: Evidence, now: number): Set<Status> {
  const { deploy, finished } = evidence
  const subject = subjectOf(evidence)
  if (!subject || subject.at > now) return new Set()
  const entries = evidence.entries.filter((each) => each.at <= now)
  const own = allocationsOf(subject, entries)
  const deployments = about(entries, 'deployment').filter((each) => each.of === subject.jobModifyIndex)
  const deployment = deployments.at(-1)?.status
  const superseded = about(entries, 'job').some((job) => job.role === 'rival')

  // Nomad places sysbatch work once, so a node that joins later is owed none.
  const firstNodes = eligibleIn(entries.filter((each) => each.index <= subject.index))
  const isOwed = (node: string): boolean =>
    deploy.type !== 'sysbatch' || firstNodes.includes(node) || own.some((each) => each.node === node)
  const nodes = eligibleIn(entries).filter(isOwed)
  const slots = isPerNode(deploy)
    ? nodes.map((node) => own.filter((each) => each.node === node))
    : Array.from({ length: deploy.count }, (_, slot) => own.filter((each) => each.name.endsWith(`[${slot}]`)))
  const everySlotHas = (test: (allocation: AllocationFact) => boolean): boolean =>
    slots.length > 0 && slots.every((slot) => slot.some(test))
  const crashed = own.some((each) => each.status === 'failed')

  if (isParent(deploy)) return holding({ superseded, scheduled: !superseded })
  if (isBatchWork(deploy)) {
    const isDone = (each: AllocationFact): boolean => each.status === 'complete' && finished.includes(each.id)
    const isCutShort = (slot: AllocationFact[]): boolean => isVacated(slot) && !slot.some(isDone)
    // No other node takes over sysbatch work, so one that leaves with its share undone makes a failure true as well.
    const isStranded = isPerNode(deploy) && own.some((each) => !isDone(each) && !nodes.includes(each.node))
    const failed = crashed || (!superseded && (isStranded || slots.some(isCutShort)))
    return holding({ superseded, failed, successful: everySlotHas(isDone) })
  }

  const isUp = (each: AllocationFact): boolean => each.status === 'running' && each.desired === 'run'
  const isVouchedFor = (each: AllocationFact): boolean => isUp(each) && each.healthy === true
  const isHealthy = (each: AllocationFact): boolean =>
    isVouchedFor(each) || (isUp(each) && each.startedAt !== undefined && each.startedAt + HEALTH_WINDOW_MS <= now)
  // A service's slots can be renumbered by canaries and migrations, so its allocations are counted instead.
  const isCovered = isPerNode(deploy) ? everySlotHas(isHealthy) : own.filter(isHealthy).length >= deploy.count
  // Nomad's word holds for its moment, even if a node is lost in the same breath. For a system job it proves nothing.
  const hasJustRolledOut = !isPerNode(deploy) && deployments.find((each) => each.status === 'successful')?.at === now
  // Once a crashed allocation is collected, Nomad fills its slot again, and one that crashes late may yet pass.
  const isDown = crashed && (deploy.conduct !== 'late-crashing' || slots.some(isVacated))
  const isRollingOut = deployment === 'running'
  return holding({
    superseded,
    failed: isDown || deployment === 'failed',
    successful: hasJustRolledOut || (isCovered && !superseded && !isRollingOut),
    'awaiting-promotion': deploy.update === 'manual-canary' && isRollingOut && !superseded && own.some(isVouchedFor),
  })
}

function eligibleIn(entries: Entry[]): string[] {
  return latest(about(entries, 'node')).flatMap((node) => (node.isEligible ? node.id : []))
}

function isVacated(slot: AllocationFact[]): boolean {
  return slot.length > 0 && slot.every(({ status }) => status !== 'pending' && status !== 'running')
}

function holding(claims: Partial<Record<Status, boolean>>): Set<Status> {
  return new Set((Object.keys(claims) as Status[]).filter((status) => claims[status]))
}
