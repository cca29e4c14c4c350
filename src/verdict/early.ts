// What the rules that give up before Nomad does have in common.

import { nameOf } from '../model/allocation.ts'
import { countedChecks } from '../model/checks.ts'
import type { TaskGroup } from '../model/nomad.ts'
import { type Cause, causesOf } from './cause.ts'
import type { SeenAllocation } from './snapshot.ts'
import type { FinalVerdict, Waiting } from './types.ts'

/** A failure after which Nomad goes on trying. */
export interface EarlyFailure extends FinalVerdict {
  isUnderWay: true
}

/** The time that is allowed for one run of a check. */
const CHECK_RUN_MS = 1000

export function earlyFailure(reason: string, culprit?: SeenAllocation): EarlyFailure {
  return { status: 'failed', reason, culprit, isUnderWay: true }
}

export function taskFailure(alloc: SeenAllocation, cause: Cause, occasion?: string): EarlyFailure {
  return earlyFailure([`${cause.text} (${nameOf(alloc)})`, occasion].filter(Boolean).join(' '), alloc)
}

/** A task's failure shows in its allocation long before it shows in the deployment. */
export function withAllocations(waiting: Waiting): Waiting {
  const { on } = waiting
  return !on || on.includes('allocations') ? waiting : { ...waiting, on: [...on, 'allocations'] }
}

export function checkFailure(alloc: SeenAllocation, occasion: string): EarlyFailure {
  const cause = causesOf(alloc).find(({ kind }) => kind === 'check')
  return earlyFailure(`${cause?.text ?? 'a check does not pass'} (${nameOf(alloc)}) ${occasion}`, alloc)
}

/** The time in which each of the group's checks gives a new result. Until then it shows its last one. */
export function checkCycleMs(group: TaskGroup): number {
  const intervals = countedChecks(group).map((check) => check.intervalMs)
  return intervals.length > 0 ? Math.max(...intervals) + CHECK_RUN_MS : 0
}
