// The older allocations of a healthy version that have been told to stop, and still run.

import { some } from '../../support/words.ts'
import { describeStopping, slowToStop } from '../explain/remarks.ts'
import { instanceKey } from '../health/assess.ts'
import type { SeenAllocation } from '../seen.ts'
import { hurryAt } from '../snapshot.ts'
import type { Verdict } from '../types.ts'
import type { View } from '../view.ts'

/** A task that is stuck on its way out is no fault of the new version, so it is only named after this long. */
const LONGEST_WAIT_MS = 60_000

/**
 * What the version has removed, such as a group, is waited for, since whatever follows the step may rely on its end. An
 * allocation that has a replacement is only named, and only where it is slow.
 */
export function awaitStopping(verdict: Verdict, view: View): Verdict {
  if (verdict.status !== 'successful') return verdict
  const { job, snapshot, now } = view
  const stopping = view.earlier.filter(
    (each) => !each.isGone && each.DesiredStatus !== 'run' && each.ClientStatus === 'running',
  )
  if (stopping.length === 0) return verdict
  const kept = new Set(view.own.map((each) => instanceKey(each, job)))
  const removed = stopping.filter((each) => !kept.has(instanceKey(each, job)))
  const since = removed.reduce((latest, { stopSeenAt = now }) => Math.max(latest, stopSeenAt), 0)
  const until = Math.min(since + LONGEST_WAIT_MS, hurryAt(snapshot.outages))
  if (removed.length > 0 && now < until && !snapshot.target.isObserved) {
    return { status: 'waiting', reason: describe(removed), on: ['allocations', 'job'], until }
  }
  const slow = new Set([...removed, ...slowToStop(view)])
  const named = stopping.filter((each) => slow.has(each))
  return named.length > 0 ? { ...verdict, reason: `${verdict.reason}; ${describe(named)}` } : verdict
}

function describe(allocations: readonly SeenAllocation[]): string {
  const clauseOf = (alloc: SeenAllocation): string =>
    `${alloc.group ? 'the old' : `group "${alloc.TaskGroup}" is removed, and its`} ${describeStopping(alloc)}`
  return some(allocations.map(clauseOf), 2)
}
