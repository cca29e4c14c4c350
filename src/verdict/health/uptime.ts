// How long an allocation must stay up to count as healthy, where no healthy mark shows that it has. No I/O.

import { healthLimitsOf } from '../../model/deployment.ts'
import type { TaskGroup, TaskState } from '../../model/nomad.ts'
import { NANOS_PER_MS } from '../../support/time.ts'
import { type SeenAllocation, SHORT_RUN_MS } from '../seen.ts'

/** A client whose report has failed waits up to this long, so a shorter silence says little about a task that has crashed. */
const AFTER_CRASH_MS = 10_000

/**
 * A task that has crashed soon after a start must outlast that run by a good margin, whatever `min_healthy_time` is.
 * That holds also where the run was in one of the `crashed` allocations that this one replaces.
 */
export function uptimeNeededMs(alloc: SeenAllocation, group: TaskGroup, crashed: readonly SeenAllocation[]): number {
  const restarted = tasksOf(alloc).filter(({ State, Restarts }) => State === 'running' && Restarts > 0)
  const replaced = crashed.flatMap((each) => tasksOf(each).filter(({ Failed }) => Failed))
  return Math.max(
    healthLimitsOf(group).minHealthyMs,
    ...marginsOver(restarted).map((ms) => Math.max(AFTER_CRASH_MS, ms)),
    ...marginsOver(replaced),
  )
}

function tasksOf({ TaskStates }: SeenAllocation): TaskState[] {
  return Object.values(TaskStates ?? {})
}

/** Twice the length of each task's last run, in whole seconds, where that run was short and ended by itself. */
function marginsOver(tasks: readonly TaskState[]): number[] {
  const runs = tasks.map(lastCrashedRunMs).filter((ms) => ms < SHORT_RUN_MS)
  return runs.map((ms) => Math.round((2 * ms) / 1000) * 1000)
}

/** How long the task's last finished run lasted, where that ended by itself. Otherwise it is NaN. */
function lastCrashedRunMs({ Events }: TaskState): number {
  if (!Events) return Number.NaN
  const end = Events.findLastIndex(({ Type }) => Type === 'Terminated')
  const start = Events.slice(0, Math.max(0, end)).findLastIndex(({ Type }) => Type === 'Started')
  const wasTold = Events.slice(start, end).some(({ Type }) => Type === 'Restart Signaled')
  return wasTold ? Number.NaN : (Number(Events[end]?.Time) - Number(Events[start]?.Time)) / NANOS_PER_MS
}
