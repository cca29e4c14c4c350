// The parts that the verdicts on the different types of job share.

import { isLive } from '../../model/allocation.ts'
import { groupBy, sum } from '../../support/collections.ts'
import { NANOS_PER_MS } from '../../support/time.ts'
import { blame, causeOf } from '../explain/cause.ts'
import { describeDisconnected, describeFault, describeWait } from '../explain/health.ts'
import { type Assessed, hasFailed, isDisconnected } from '../health/health.ts'
import type { SeenAllocation } from '../seen.ts'
import { hurryAt } from '../snapshot.ts'
import type { FinalVerdict, Verdict, Waiting } from '../types.ts'
import type { View } from '../view.ts'

/** After this many crashes of one instance, no further attempt is awaited. */
export const CRASH_LIMIT = 3
/** How long Nomad may look idle before we believe it: after a failure that we saw, and with nothing to see. */
const GRACE_MS = { seen: 2000, unseen: 10_000 }
/** A scheduler takes far less than this. After a change of leader, an evaluation can stay pending for a minute. */
const EVALUATION_MS = 5000
/** How long a client is silent before Nomad marks its node down, with the default settings for heartbeats. */
const NODE_DOWN_MS = { earliest: 10_000, surely: 45_000 }

export const EVALUATING: Waiting = { status: 'waiting', reason: 'waiting for the scheduler' }
export const NO_RESCHEDULE = 'and its reschedule policy allows no replacement'

export function failure(culprit: SeenAllocation, remark?: string): FinalVerdict {
  return { status: 'failed', reason: [blame(culprit), remark].filter(Boolean).join(', '), culprit }
}

/**
 * For a failure that no evaluation can mend. A pending one may stand for a change that we have not read yet, such as a
 * forced reschedule, so the failure waits for it, but not for one that is stuck.
 */
export function afterEvaluations(final: FinalVerdict, { pending, now }: View): Verdict {
  const until = Math.max(...pending.map(({ firstSeenAt }) => firstSeenAt + EVALUATION_MS))
  if (now >= until) return final
  return {
    ...EVALUATING,
    until,
    ...(final.culprit && { reason: `waiting for a replacement: ${blame(final.culprit)}` }),
  }
}

/** What keeps these live allocations from counting as healthy. It is undefined where nothing does. */
export function judgeHealth(live: readonly Assessed[], { policy }: View): Verdict | undefined {
  const awaited = live.filter(({ health }) => health.state !== 'healthy')
  for (const culprit of awaited) {
    const { health } = culprit
    if (health.state === 'unhealthy') {
      return { status: 'failed', reason: describeFault(culprit, health.fault, policy), culprit }
    }
  }
  const waits = [...groupBy(awaited, (each) => each.TaskGroup).values()].map((members): Waiting => {
    // One allocation speaks for the group, which keeps the progress line short.
    const example = members.find(causeOf) ?? (members[0] as Assessed)
    const until = earliest(members.map(({ health }) => ('until' in health ? health.until : undefined)))
    return { status: 'waiting', reason: describeWait(example), until, awaited: members }
  })
  return worstOf(waits)
}

/** Whether so many allocations that were placed since the step began have failed. */
export function hasCrashedTooOften(history: readonly Assessed[], { since }: View): boolean {
  return history.filter((each) => hasFailed(each) && each.CreateIndex >= since).length >= CRASH_LIMIT
}

/**
 * For allocations that are lacking: waits while Nomad may yet place them, and gives `final` once it will not.
 * `isExplained` says that we know why they are lacking.
 */
export function awaitPlacement(
  view: View,
  down: Assessed | undefined,
  final: FinalVerdict,
  isExplained = down !== undefined && !down.isGone,
): Verdict {
  if (view.obstacles.length > 0) return { status: 'waiting', reason: view.obstacles.join('; ') }
  if (down && isDisconnected(down)) return { status: 'waiting', reason: describeDisconnected(down) }
  const reason = down ? `waiting for a replacement: ${blame(down)}` : 'waiting for the allocations to appear'
  if (!view.isQuiet) return down || !view.isEvaluating ? { status: 'waiting', reason } : EVALUATING
  if (hasUnlistedAllocations(view)) return { status: 'waiting', reason, isDoubtful: true }
  const until = view.snapshot.changedAt + (isExplained ? GRACE_MS.seen : GRACE_MS.unseen)
  return view.now < until ? { status: 'waiting', reason, until, isDoubtful: true } : final
}

/** The summary counts allocations as starting or running of which the list shows none. */
export function hasUnlistedAllocations({ snapshot }: View): boolean {
  const counted = sum(Object.values(snapshot.summary?.Summary ?? {}).map((group) => group.Starting + group.Running))
  const known = [...snapshot.allocations.values()]
  // The summary goes on counting an allocation that was garbage-collected before its client had started it.
  const neverStarted = known.filter((each) => each.isGone && each.ClientStatus === 'pending').length
  return counted > neverStarted && !known.some(isLive)
}

/** Nomad 1.11 leaves a sysbatch allocation `running` on a disconnected node, so there only the node's status tells. */
export function disconnectedNodes({ snapshot }: View): Set<string> {
  return new Set(snapshot.nodes?.filter(({ Status }) => Status === 'disconnected').map(({ ID }) => ID))
}

/** Whether the allocation's node is down, although Nomad has not marked the allocation as lost. */
export function isStranded({ NodeID, group }: SeenAllocation, { snapshot, now }: View): boolean {
  if (snapshot.nodes) return snapshot.nodes.some(({ ID, Status }) => Status === 'down' && ID === NodeID)
  const silence = snapshot.silences.get(NodeID)
  const allowedMs = (group?.Disconnect?.LostAfter ?? group?.MaxClientDisconnect ?? 0) / NANOS_PER_MS
  const downMs = now >= hurryAt(snapshot.outages) ? NODE_DOWN_MS.earliest : NODE_DOWN_MS.surely
  return silence !== undefined && silence.until - silence.since >= allowedMs + downMs
}

/** The first failure, else all the waits as one, else undefined. */
export function worstOf(verdicts: readonly (Verdict | undefined)[]): Verdict | undefined {
  const final = verdicts.find((each) => each && each.status !== 'waiting')
  const waits = verdicts.filter((each): each is Waiting => each?.status === 'waiting')
  if (final || waits.length === 0) return final
  return {
    status: 'waiting',
    reason: [...new Set(waits.map((each) => each.reason))].slice(0, 3).join('; '),
    until: earliest(waits.map((each) => each.until)),
    isDoubtful: waits.some((each) => each.isDoubtful),
    awaited: waits.flatMap((each) => each.awaited ?? []),
    needsEvaluation: waits.some((each) => each.needsEvaluation),
  }
}

function earliest(times: readonly (number | undefined)[]): number {
  return times.reduce<number>((first, time) => Math.min(first, time ?? first), Number.POSITIVE_INFINITY)
}
