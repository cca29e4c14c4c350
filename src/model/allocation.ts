// What one allocation's state means. No I/O.

import { sum } from '../support/collections.ts'
import { NANOS_PER_MS } from '../support/time.ts'
import { shortId } from '../support/words.ts'
import type { Allocation, JobDefinition, Task, TaskEvent, TaskGroup, TaskState } from './nomad.ts'

type Known = Allocation & { isGone?: boolean }

export function groupOf(alloc: Allocation, job: JobDefinition): TaskGroup | undefined {
  return job.TaskGroups?.find((group) => group.Name === alloc.TaskGroup)
}

export function hasEnded(alloc: Allocation): boolean {
  return alloc.ClientStatus === 'complete' || alloc.ClientStatus === 'failed' || alloc.ClientStatus === 'lost'
}

export function isMarkedUnhealthy({ DeploymentStatus }: Pick<Allocation, 'DeploymentStatus'>): boolean {
  return DeploymentStatus?.Healthy === false
}

/** Nomad wants the allocation to run, and it is starting or running. */
export function isLive(alloc: Known): boolean {
  return (
    !alloc.isGone &&
    alloc.DesiredStatus === 'run' &&
    (alloc.ClientStatus === 'pending' || alloc.ClientStatus === 'running')
  )
}

/** Every task that should be running is. Nomad calls an allocation `running` as long as any one task runs. */
export function isUp(alloc: Known, job: JobDefinition): boolean {
  if (!isLive(alloc) || alloc.ClientStatus !== 'running') return false
  return (groupOf(alloc, job)?.Tasks ?? []).every((task) => {
    const state = alloc.TaskStates?.[task.Name]
    return !state || (!state.Failed && (isRunning(state) || (task.Lifecycle && !task.Lifecycle.Sidecar)))
  })
}

/** A client can report the event of a task's exit ahead of the task's new state, and an outage can come between the two. */
function isRunning({ State, Events }: TaskState): boolean {
  const latest = Events?.findLast(({ Type }) => Type === 'Started' || Type === 'Terminated')
  return State === 'running' && latest?.Type !== 'Terminated'
}

export function restartsOf(alloc: Allocation): number {
  return sum(Object.values(alloc.TaskStates ?? {}).map((task) => task.Restarts))
}

/** The longest delay that a task of the allocation was told to wait before the restart that it still waits for. */
export function restartDelayMs({ TaskStates }: Allocation): number {
  const delays = Object.values(TaskStates ?? {}).map(({ Events }) => {
    const latest = Events?.findLast(({ Type }) => Type === 'Restarting' || Type === 'Started')
    return Number(latest?.Details?.start_delay ?? 0) / NANOS_PER_MS
  })
  return Math.max(0, ...delays)
}

/** Whether batch work ran to its end. `complete` is not enough, since Nomad also says that of work that it killed. */
export function hasSucceeded(alloc: Allocation, job: JobDefinition): boolean {
  if (alloc.ClientStatus !== 'complete' || alloc.ClientDescription?.includes('max_run_duration')) return false
  const tasks = groupOf(alloc, job)?.Tasks ?? []
  const leader = tasks.filter((task) => task.Leader)
  const finished = (task: Task): boolean => {
    const events = alloc.TaskStates?.[task.Name]?.Events ?? []
    const end = events.findLastIndex((event) => event.Type === 'Terminated')
    if (end < 0) return alloc.DesiredStatus === 'run' && !events.some(isKill)
    const start = events.findLastIndex((event) => event.Type === 'Started')
    return start < end && !exitCodeOf(events[end]) && !events.slice(start + 1, end).some(isKill)
  }
  return (leader.length > 0 ? leader : tasks.filter((task) => !task.Lifecycle)).every(finished)
}

/** Whether the group's `reschedule` block allows another attempt. In doubt, the answer is yes. */
export function mayBeRescheduled(alloc: Allocation, job: JobDefinition): boolean {
  const policy = groupOf(alloc, job)?.ReschedulePolicy
  if (alloc.NextAllocation || alloc.DesiredStatus !== 'run' || policy?.Unlimited) return true
  if (!policy) return false
  const recent = alloc.RescheduleTracker?.Events?.filter(
    (event) => alloc.ModifyTime - event.RescheduleTime < policy.Interval,
  )
  return (recent?.length ?? 0) < policy.Attempts
}

export function nameOf(alloc: Allocation): string {
  return `allocation ${shortId(alloc.ID)} on ${alloc.NodeName || shortId(alloc.NodeID)}`
}

export function isKill(event: TaskEvent | undefined): boolean {
  return event?.Type === 'Killing' || event?.Type === 'Killed'
}

export function exitCodeOf(event: TaskEvent | undefined): number {
  return Number(event?.Details?.exit_code ?? event?.ExitCode ?? 0)
}

/** Whether the task has ever run, and so can have written a log. */
export function hasStarted(state: TaskState | undefined): boolean {
  return (
    state?.State === 'running' || (state?.Events ?? []).some(({ Type }) => ['Started', 'Terminated'].includes(Type))
  )
}
