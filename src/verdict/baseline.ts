// Tells a task's new events from its old ones. It compares a client's clock only with itself, so that clock may be wrong.

import { groupOf } from '../model/allocation.ts'
import type { Allocation, Job } from '../model/nomad.ts'
import { NANOS_PER_MS } from '../support/time.ts'
import type { Cause } from './cause.ts'
import { causesOf, isTaskFailure } from './cause.ts'
import type { SeenAllocation, Snapshot } from './snapshot.ts'

/** For each allocation that was known at some moment, the time of its latest task event, by its client's clock. */
export type Baseline = ReadonlyMap<string, number>

export function baselineOf({ allocations }: Snapshot): Baseline {
  return new Map([...allocations.values()].map((alloc) => [alloc.ID, latestEventTime(alloc)]))
}

/** It leaves out the allocations that the step's own write has placed, since a fault can delay the first read past their crash. */
export function baselineBeforeStep({ allocations, target }: Snapshot): Baseline {
  const earlier = [...allocations.values()].filter(({ CreateIndex }) => !target.evalId || CreateIndex < target.since)
  return new Map(earlier.map((alloc) => [alloc.ID, latestEventTime(alloc)]))
}

/** Events after this time are new. All of them are in an allocation that the baseline does not know. */
export function cutoffFor(alloc: Allocation, baseline: Baseline): number {
  return baseline.get(alloc.ID) ?? Number.NEGATIVE_INFINITY
}

/**
 * The failure of one of the allocation's tasks after `cutoff`. What befalls a task on a lost node, or once Nomad has
 * told it to stop, is not the version's failure. An allocation that failed and was rescheduled is marked to stop too.
 */
export function failureAfter(alloc: SeenAllocation, job: Job, cutoff: number): Cause | undefined {
  const { ClientStatus, DesiredStatus } = alloc
  if (ClientStatus === 'lost' || ClientStatus === 'unknown') return undefined
  if (DesiredStatus !== 'run' && ClientStatus !== 'failed') return undefined
  const isPoststop = ({ task }: Cause): boolean =>
    DesiredStatus !== 'run' &&
    groupOf(alloc, job)?.Tasks?.find(({ Name }) => Name === task)?.Lifecycle?.Hook === 'poststop'
  return causesOf(alloc).find((cause) => isTaskFailure(cause) && (cause.at ?? 0) > cutoff && !isPoststop(cause))
}

function latestEventTime({ TaskStates }: Allocation): number {
  const times = Object.values(TaskStates ?? {}).flatMap(({ StartedAt, Events }) => [
    Date.parse(StartedAt ?? '') || 0,
    ...(Events ?? []).map(({ Time }) => Time / NANOS_PER_MS),
  ])
  return Math.max(0, ...times)
}
