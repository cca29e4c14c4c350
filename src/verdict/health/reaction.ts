// When a Nomad Variable changes, the tasks whose templates read it restart some seconds later, outside any deployment.
// Until then they look healthy.

import { checkCycleMs } from '../../model/checks.ts'
import { healthLimitsOf } from '../../model/deployment.ts'
import { isBatchWork } from '../../model/job.ts'
import type { TaskEvent, TaskGroup, TaskState } from '../../model/nomad.ts'
import { reactionTimeMs, readersOfTask } from '../../model/templates.ts'
import { NANOS_PER_MS } from '../../support/time.ts'
import type { ChangedVariable } from '../policy.ts'
import type { SeenAllocation } from '../seen.ts'
import type { VersionState } from '../version.ts'
import type { Reaction } from './health.ts'
import { lastFailureOf } from './task-failure.ts'

/** A task that may react to a changed variable, and the time by which it will have. */
interface Reader extends ChangedVariable {
  task: string
  dueAt: number
  /** Its template names the variable, so it is expected to react. */
  isExpected: boolean
}

/** A client takes a moment to hear of the write, and another to report the restart. */
export const REPORTING_MS = 3000
/** The clock offset comes from a header that counts whole seconds, so it may be this much too small. */
export const OFFSET_ERROR_MS = 1000

export function readersIn({ Tasks }: TaskGroup, { policy, snapshot, job }: VersionState): Reader[] {
  const variables = snapshot.job.Version === job.Version ? (policy.changedVariables ?? []) : []
  return variables.flatMap((variable) =>
    (Tasks ?? []).flatMap((task) => {
      const templates = readersOfTask(task, variable)
      const ms = reactionTimeMs(templates)
      if (ms === undefined) return []
      const isExpected = templates.some(({ isCertain, reactionMs }) => isCertain && reactionMs !== undefined)
      return { ...variable, task: task.Name, dueAt: variable.writtenAt + ms + REPORTING_MS, isExpected }
    }),
  )
}

/** It is undefined for an allocation that reads no changed variable, or is younger than the writes. */
export function reactionOf(
  alloc: SeenAllocation,
  group: TaskGroup,
  readers: readonly Reader[],
  { snapshot, now }: VersionState,
): Reaction | undefined {
  const offsetMs = Number.isFinite(snapshot.clockOffsetMs) ? snapshot.clockOffsetMs : 0
  const tasks = readers.flatMap((reader) => {
    const state = alloc.TaskStates?.[reader.task]
    if (!state || alloc.CreateIndex > reader.index) return []
    const cutoff = cutoffOf(alloc, reader, offsetMs)
    return { ...reader, state, cutoff, event: reactionAfter(state, cutoff) }
  })
  if (tasks.length === 0) return undefined

  // Only a reaction that we saw arrive ends the wait early, since a client's clock may be wrong.
  const isDue = tasks.some(({ state, dueAt }) => now < dueAt && !reactionAfter(state, alloc.oldEventsUntil))
  const hasReacted = tasks.some(({ event }) => event)
  const isDown = tasks.some(({ state }) => isRestarting(state)) || (hasReacted && alloc.upSince === undefined)
  // A signal or a script is known only to have come in time.
  const signalled = tasks.filter(({ event }) => event && event.Type !== 'Restart Signaled')
  const reactedAt = Math.max(alloc.upSince ?? 0, ...signalled.map(({ dueAt }) => dueAt))
  // A check shows its result from before the restart until it runs again.
  const settledAt = reactedAt + Math.max(healthLimitsOf(group).minHealthyMs, checkCycleMs(group))
  const phase = phaseOf(isDue, isDown, hasReacted && now < settledAt)
  const dueAt = Math.max(...tasks.map((task) => task.dueAt))
  return {
    paths: [...new Set(tasks.map(({ path }) => path))],
    phase,
    isAwaited: phase !== 'over',
    hasReacted,
    isMissing: tasks.some(({ isExpected, event }) => isExpected && !event),
    dueAt,
    reactedAt,
    settledAt,
    oldValueUntil: dueAt + offsetMs,
    // A template that cannot be rendered kills its task, and leaves no reaction.
    newValueFrom: Math.min(
      ...tasks.map(({ state, cutoff, event }) => (isKilled(state) ? cutoff : (event?.Time ?? Infinity) / NANOS_PER_MS)),
    ),
  }
}

/** The changed variables that a reader of an unchanged job has started with, such as the replacement of a lost one. */
export function pathsReadAtStart({ group, CreateIndex }: SeenAllocation, version: VersionState): string[] {
  if (!group || version.isNew || isBatchWork(version.job)) return []
  const readers = readersIn(group, version).filter(({ index }) => CreateIndex > index)
  return [...new Set(readers.map(({ path }) => path))]
}

/**
 * The events after this time follow the write. A restart may be over by the first look, as for a job of a later stage or
 * a template with a short `wait`. Only a client whose clock is ahead of a prompt first look is not believed.
 */
function cutoffOf({ oldEventsUntil, firstSeenAt }: SeenAllocation, write: ChangedVariable, offsetMs: number): number {
  const isPrompt = firstSeenAt <= write.writtenAt + OFFSET_ERROR_MS
  const isAhead = oldEventsUntil > firstSeenAt + offsetMs + OFFSET_ERROR_MS
  return isPrompt && isAhead ? oldEventsUntil : Math.min(oldEventsUntil, write.modifiedAt)
}

function phaseOf(isDue: boolean, isDown: boolean, isSettling: boolean): Reaction['phase'] {
  if (isDue) return 'due'
  if (isDown) return 'restarting'
  return isSettling ? 'settling' : 'over'
}

/** Nomad's events for a `change_mode` all begin with "Template": see its client/allocrunner/taskrunner/template. */
function reactionAfter({ Events }: TaskState, cutoff: number): TaskEvent | undefined {
  return Events?.findLast(
    ({ Type, Time, DisplayMessage }) =>
      Time / NANOS_PER_MS > cutoff &&
      /^(Restart Signaled|Signaling|Task hook)/.test(Type) &&
      DisplayMessage?.startsWith('Template'),
  )
}

/** A task still counts as running during its `shutdown_delay` and its `kill_timeout`. */
function isRestarting({ Events }: TaskState): boolean {
  return Events?.findLast(({ Type }) => Type === 'Restart Signaled' || Type === 'Started')?.Type === 'Restart Signaled'
}

function isKilled(state: TaskState): boolean {
  return state.Failed && lastFailureOf(state)?.kind === 'killed'
}
