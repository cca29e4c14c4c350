// What one allocation's state means. No I/O.
import { sum } from '../collections.ts'
import type { Allocation, JobSpec, Task, TaskEvent, TaskGroup, TaskState } from '../nomad/types.ts'
import { oneLine, shortId } from '../words.ts'

type Known = Allocation & { isGone?: boolean }

export function groupOf(alloc: Allocation, job: JobSpec): TaskGroup | undefined {
  return job.TaskGroups?.find((group) => group.Name === alloc.TaskGroup)
}

export function hasEnded(alloc: Allocation): boolean {
  return alloc.ClientStatus === 'complete' || alloc.ClientStatus === 'failed' || alloc.ClientStatus === 'lost'
}

/** Meant to run, and starting or running. */
export function isLive(alloc: Known): boolean {
  return (
    !alloc.isGone &&
    alloc.DesiredStatus === 'run' &&
    (alloc.ClientStatus === 'pending' || alloc.ClientStatus === 'running')
  )
}

/** Every task that should be running is: an allocation is `running` while any one of them is. */
export function isUp(alloc: Known, job: JobSpec): boolean {
  if (!isLive(alloc) || alloc.ClientStatus !== 'running') return false
  return (groupOf(alloc, job)?.Tasks ?? []).every((task) => {
    const state = alloc.TaskStates?.[task.Name]
    return !state || (!state.Failed && (state.State === 'running' || (task.Lifecycle && !task.Lifecycle.Sidecar)))
  })
}

export function restartsOf(alloc: Allocation): number {
  return sum(Object.values(alloc.TaskStates ?? {}).map((task) => task.Restarts))
}

/** Batch work that ran to its end. Nomad also calls work `complete` that it killed or timed out. */
export function hasSucceeded(alloc: Allocation, job: JobSpec): boolean {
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

/** Whether the group's policy allows another attempt. It errs towards yes. */
export function mayBeRescheduled(alloc: Allocation, job: JobSpec): boolean {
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

export interface Cause {
  task: string | undefined
  text: string
  exitCode: number | undefined
}

const TROUBLE = /^(Driver Failure|Setup Failure|Failed |Task hook failed|Disk Resources Exceeded)/
const STALLS = /^(Template|Driver|Downloading Artifacts)$/

/** Why an allocation is not doing well, as far as it says. */
export function causeOf(alloc: Allocation): Cause | undefined {
  const blame = ([, state]: [string, TaskState]): number => (state.Failed ? 0 : state.Restarts > 0 ? 1 : 2)
  const tasks = Object.entries(alloc.TaskStates ?? {}).sort((a, b) => blame(a) - blame(b))
  for (const describe of [crashOf, complaintOf]) {
    for (const [task, state] of tasks) {
      const cause = describe(state)
      if (cause) return { task, exitCode: cause.exitCode, text: oneLine(`task "${task}" ${cause.text}`, 500) }
    }
  }
  const text = alloc.DesiredDescription || alloc.ClientDescription || `it is ${alloc.ClientStatus}`
  return isLive(alloc) ? undefined : { task: undefined, text: oneLine(text), exitCode: undefined }
}

type Finding = { text: string; exitCode?: number } | undefined

/** The last thing that ended the task or kept it from starting, other than being told to stop. */
function crashOf({ Events, Failed, Restarts }: TaskState): Finding {
  const events = Events ?? []
  if (!Failed && Restarts === 0) return undefined
  const event = events.findLast(
    (each, at) =>
      TROUBLE.test(each.Type) || (each.Type === 'Terminated' && !isKill(events[at - 1])) || (Failed && isOwnKill(each)),
  )
  if (!event) return undefined
  if (event.Type !== 'Terminated') return { text: `failed (${event.Type}): ${event.DisplayMessage}` }
  const exitCode = exitCodeOf(event)
  const signal = Number(event.Details?.signal)
  const how =
    event.Details?.oom_killed === 'true'
      ? 'ran out of memory (OOM) and exited'
      : signal
        ? `got signal ${signal} and exited`
        : 'exited'
  return { text: `${how} with code ${exitCode}`, exitCode }
}

/** What a task that has not crashed is unhealthy for, or held up by. */
function complaintOf({ Events, State }: TaskState): Finding {
  const last = Events?.at(-1)
  const unhealthy = Events?.findLast((event) => event.Type === 'Alloc Unhealthy' || event.Type === 'Restart Signaled')
  const stall =
    Events?.findLast((event) => event.Type === 'Template') ?? (last && STALLS.test(last.Type) ? last : undefined)
  if (State === 'pending' && stall) return { text: `has not started: ${stall.DisplayMessage}` }
  return unhealthy && { text: `is unhealthy: ${unhealthy.DisplayMessage}` }
}

function isKill(event: TaskEvent | undefined): boolean {
  return event?.Type === 'Killing' || event?.Type === 'Killed'
}

/** A template or a secret that cannot be had fails its task through a kill that gives the reason. */
function isOwnKill(event: TaskEvent): boolean {
  return event.Type === 'Killing' && /fail|error/i.test(event.DisplayMessage ?? '')
}

function exitCodeOf(event: TaskEvent | undefined): number {
  return Number(event?.Details?.exit_code ?? event?.ExitCode ?? 0)
}
