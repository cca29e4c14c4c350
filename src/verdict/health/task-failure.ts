// Reads one task's events for what went wrong with it. No I/O.

import { exitCodeOf, isKill } from '../../model/allocation.ts'
import type { Allocation, TaskEvent, TaskState } from '../../model/nomad.ts'
import { NANOS_PER_MS } from '../../support/time.ts'

export interface TaskFailure {
  kind: 'crash' | 'oom' | 'cannot-start' | 'killed'
  /** It completes a sentence whose subject is the task. */
  detail: string
  exitCode?: number
  /** The time of the event in milliseconds, by the client's clock. */
  at?: number
  /** The task has been started again since, and has not failed again. */
  isOver?: boolean
}

export type FailedTask = TaskFailure & { task: string }

const START_FAILURES = new Set([
  'Driver Failure',
  'Setup Failure',
  'Failed Validation',
  'Failed Artifact Download',
  'Task hook failed',
])

/** Nomad keeps this many of a task's events, and drops the oldest. */
const EVENT_LIMIT = 10

/** The tasks that failed by themselves: those that are still down, those that Nomad has given up on, and then by time. */
export function failedTasksOf({ TaskStates }: Allocation): FailedTask[] {
  const found = Object.entries(TaskStates ?? {}).flatMap(([task, state]) => {
    const failure = lastFailureOf(state)
    return failure ? { ...failure, task } : []
  })
  const rankOf = ({ task, isOver }: FailedTask): number => (isOver ? 2 : Number(!TaskStates?.[task]?.Failed))
  return found.sort((a, b) => rankOf(a) - rankOf(b) || (a.at ?? 0) - (b.at ?? 0))
}

/** The latest failure of the task itself. A stop, a sibling's failure and a restart that was asked for are none. */
export function lastFailureOf({ Events, Failed }: TaskState): TaskFailure | undefined {
  if (!Events) return undefined
  let isOver = false
  for (const attempt of attemptsIn(Events).reverse()) {
    const failure = failureIn(attempt, Failed)
    if (failure) return { ...failure, isOver }
    isOver ||= !Failed && attempt.some(({ Type }) => Type === 'Started')
  }
  if (!Failed) return undefined
  const event = Events.findLast(failsTask) ?? Events.at(-1)
  return event && { kind: 'crash', detail: quoted(event), at: timeOf(event) }
}

/** Splits the events after each `Restarting`. */
function attemptsIn(events: readonly TaskEvent[]): TaskEvent[][] {
  const attempts: TaskEvent[][] = [[]]
  for (const event of events) {
    attempts.at(-1)?.push(event)
    if (event.Type === 'Restarting') attempts.push([])
  }
  // Where the oldest attempt has lost its beginning, nothing shows whether Nomad had asked the task to exit.
  const isCut = events.length >= EVENT_LIMIT && attempts.length > 1 && events[0]?.Type === 'Terminated'
  return isCut ? attempts.slice(1) : attempts
}

/** The first thing that ends an attempt is its cause. What follows, such as the exit after a kill, is an effect. */
function failureIn(attempt: readonly TaskEvent[], hasFailed: boolean): TaskFailure | undefined {
  const hasStarted = attempt.some(({ Type }) => Type === 'Started')
  // A hook can also fail while the task runs, as a template's `change_script` does, and that ends nothing.
  const end = attempt.findIndex((event) => endsRun(event) || (!hasStarted && failsStart(event)))
  const event = attempt[end]
  if (!event) return undefined
  const at = timeOf(event)
  if (failsStart(event)) return { kind: 'cannot-start', detail: quoted(event), at }
  if (event.Type !== 'Terminated') return killOf(event)
  const isRetried = attempt.slice(end).some(({ Type }) => Type === 'Restarting' || Type === 'Not Restarting')
  const isRerun = attempt.slice(end).some(({ Type }) => Type === 'Restart Signaled')
  return exitOf(event, hasFailed || (isRetried && !isRerun))
}

function failsStart({ Type }: TaskEvent): boolean {
  return START_FAILURES.has(Type)
}

function endsRun(event: TaskEvent): boolean {
  return event.Type === 'Terminated' || event.Type === 'Restart Signaled' || isKill(event)
}

/** Code 0 is a failure only for a task that should have kept running, which Nomad shows by applying `restart`. */
function exitOf(event: TaskEvent, shouldRun: boolean): TaskFailure | undefined {
  const exitCode = exitCodeOf(event)
  const signal = Number(event.Details?.signal)
  const at = timeOf(event)
  if (event.Details?.oom_killed === 'true') {
    return { kind: 'oom', detail: `ran out of memory (OOM) and exited with code ${exitCode}`, exitCode, at }
  }
  if (signal) return { kind: 'crash', detail: `got signal ${signal} and exited with code ${exitCode}`, exitCode, at }
  if (exitCode !== 0) return { kind: 'crash', detail: `exited with code ${exitCode}`, exitCode, at }
  const detail = 'exited with code 0, although it is meant to keep running'
  return shouldRun ? { kind: 'crash', detail, exitCode, at } : undefined
}

function killOf(event: TaskEvent): TaskFailure | undefined {
  const { DisplayMessage: message = '' } = event
  const at = timeOf(event)
  // A template, a Vault token or an identity that cannot be had fails its task through a kill that gives the reason.
  if (failsTask(event)) return { kind: 'killed', detail: `was killed by Nomad: ${message}`, at }
  // Only this prefix tells `check_restart` from a restart that is no failure (client/serviceregistration/watcher.go).
  const check = event.Type === 'Restart Signaled' && /^healthcheck: (.*)/s.exec(message)?.[1]
  return check ? { kind: 'killed', detail: `was killed by \`check_restart\`: ${check}`, at } : undefined
}

function failsTask({ Details }: TaskEvent): boolean {
  return Details?.fails_task === 'true'
}

function quoted({ Type, DisplayMessage }: TaskEvent): string {
  return `failed (${Type})${DisplayMessage ? `: ${DisplayMessage}` : ''}`
}

export function timeOf({ Time }: TaskEvent): number | undefined {
  return Time ? Time / NANOS_PER_MS : undefined
}
