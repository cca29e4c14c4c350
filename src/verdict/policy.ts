// What a step asks of a version beyond the plain verdict. It is data, so that the verdict stays a pure function.

import { isLive } from '../model/allocation.ts'
import { failingChecks } from '../model/checks.ts'
import type { VariableItems } from '../model/templates.ts'
import { latestEventTime, type SeenAllocation } from './seen.ts'

export interface Policy {
  /**
   * Which failure of a task fails the version, although Nomad would try again. `first-failure` also gives up at an
   * unhealthy mark, and at a placement that no node can take.
   */
  failsAt?: 'first-failure' | 'after-healthy'
  bake?: Bake
  /** A crash fails the version if it is later than the baseline. `occasion` says when, such as "while running `verify`". */
  crashesAfter?: { baseline: Bake['baseline']; occasion: string }
  /** A green verdict waits until this time, for this reason. A red one does not. */
  notBefore?: { at: number; reason: string }
  /** A green verdict needs a read of the checks from this time or later, since Nomad never lifts a healthy mark. */
  checksAfter?: number
  /** The tasks that react to these have to do so, and be well afterwards. */
  changedVariables?: readonly ChangedVariable[]
  /** The step will promote, so the older allocations beside the canaries are about to be replaced. */
  willPromote?: boolean
  /** Each new allocation is probed as soon as it serves, so its start must be seen at once. */
  probesAllocations?: boolean
}

export const PLAIN: Policy = {}

export interface Bake {
  startedAt: number
  durationMs: number
  /** What is baked, such as "version 3". */
  subject: string
  /** For each allocation that was known at the start, the time of its latest task event, by its client's clock. */
  baseline: ReadonlyMap<string, number>
}

export interface ChangedVariable extends VariableItems {
  /** The Raft index of the write. */
  index: number
  /** When it was written, by our clock. */
  writtenAt: number
  /** The same by the cluster's clock, which is earlier where the reply was slow or lost. */
  modifiedAt: number
}

export function baselineOf(allocations: Iterable<SeenAllocation>): Bake['baseline'] {
  return new Map([...allocations].map((alloc) => [alloc.ID, latestEventTime(alloc)]))
}

/**
 * A check that failed until its allocation was moved or lost has never recovered, and a replacement that has only just
 * started says nothing against that. So the bake begins again when the replacement is up.
 */
export function endOfBake({ startedAt, durationMs }: Bake, own: readonly SeenAllocation[]): number {
  const lastFailures = own.flatMap((alloc) =>
    !isLive(alloc) && alloc.checks && failingChecks(alloc.checks).length > 0 ? alloc.checks.at : [],
  )
  const starts = lastFailures.length > 0 ? own.filter(isLive).flatMap((alloc) => alloc.upSince ?? []) : []
  return Math.max(startedAt, ...lastFailures, ...starts) + durationMs
}
