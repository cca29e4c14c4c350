// The parts that the verdicts on the different types of job share.

import { nameOf } from '../model/allocation.ts'
import { blame } from './cause.ts'
import type { SeenAllocation } from './snapshot.ts'
import type { FinalVerdict, Verdict, Waiting } from './types.ts'
import { hasCrashedSince, hasUnlistedAllocations, type View } from './view.ts'

/** After this many crashes of one allocation index, or on one node, no further attempt is awaited. */
export const CRASH_LIMIT = 3
/** How long Nomad may look idle before we believe it: after a failure that we saw, and with nothing to see. */
const GRACE_MS = { seen: 2000, unseen: 10_000 }

export const EVALUATING: Waiting = { status: 'waiting', reason: 'waiting for the scheduler' }
export const NO_RESCHEDULE = 'and its reschedule policy allows no replacement'

export function failure(culprit: SeenAllocation, remark?: string): FinalVerdict {
  return { status: 'failed', reason: [blame(culprit), remark].filter(Boolean).join(', '), culprit }
}

export function crashesIn(history: readonly SeenAllocation[], { since }: View): number {
  return history.filter((each) => hasCrashedSince(each, since)).length
}

/** Its node is disconnected. Nomad waits for the node for as long as the group's `disconnect` block says. */
export function isDisconnected(alloc: SeenAllocation): boolean {
  return alloc.ClientStatus === 'unknown' && alloc.DesiredStatus === 'run' && !alloc.isGone
}

export function awaitingNode(alloc: SeenAllocation): string {
  return `waiting for ${nameOf(alloc)}, whose node is disconnected`
}

/**
 * For allocations that are lacking: waits while Nomad may yet place them, and gives `final` once it will not.
 * `isExplained` says that we know why they are lacking.
 */
export function awaitPlacement(
  view: View,
  down: SeenAllocation | undefined,
  final: FinalVerdict,
  isExplained = down !== undefined && !down.isGone,
): Verdict {
  if (view.obstacles.length > 0) return { status: 'waiting', reason: view.obstacles.join('; ') }
  if (down && isDisconnected(down)) {
    return { status: 'waiting', reason: awaitingNode(down) }
  }
  const reason = down ? `waiting for a replacement: ${blame(down)}` : 'waiting for the allocations to appear'
  if (!view.isQuiet) return down || !view.isEvaluating ? { status: 'waiting', reason } : EVALUATING
  if (hasUnlistedAllocations(view)) return { status: 'waiting', reason, isDoubtful: true }
  const until = view.snapshot.changedAt + (isExplained ? GRACE_MS.seen : GRACE_MS.unseen)
  return view.now < until ? { status: 'waiting', reason, until, isDoubtful: true } : final
}

/** The first failure, else all the waits as one, else undefined. */
export function worstOf(verdicts: readonly (Verdict | undefined)[]): Verdict | undefined {
  const final = verdicts.find((each) => each && each.status !== 'waiting')
  const waits = verdicts.filter((each): each is Waiting => each?.status === 'waiting')
  if (final || waits.length === 0) return final
  let until = Number.POSITIVE_INFINITY
  for (const wait of waits) until = Math.min(until, wait.until ?? until)
  const reason = [...new Set(waits.map((each) => each.reason))].slice(0, 3).join('; ')
  const needsChecks = waits.flatMap((each) => each.needsChecks ?? [])
  const isDoubtful = waits.some((each) => each.isDoubtful)
  return {
    status: 'waiting',
    reason,
    until,
    isDoubtful,
    needsChecks,
    needsEvaluation: waits.some((each) => each.needsEvaluation),
  }
}
