// The rule for a changed Nomad Variable. The tasks whose templates read it restart some seconds later, outside any
// deployment, and until then they look healthy.

import { groupOf, isLive, nameOf } from '../model/allocation.ts'
import { allPass, CHECK_SAMPLE, hasCountedChecks } from '../model/checks.ts'
import { healthLimitsOf } from '../model/deployment.ts'
import { isBatchWork, isParent } from '../model/job.ts'
import type { Job, TaskEvent, TaskGroup, TaskState } from '../model/nomad.ts'
import { isGreen } from '../model/status.ts'
import { reactionTimeMs } from '../model/templates.ts'
import { formatDuration, NANOS_PER_MS } from '../support/time.ts'
import type { Baseline } from './baseline.ts'
import { cutoffFor, failureAfter } from './baseline.ts'
import { worstOf } from './common.ts'
import { checkCycleMs, checkFailure, taskFailure, withAllocations } from './early.ts'
import type { SeenAllocation, Snapshot } from './snapshot.ts'
import { lastFailureOf } from './task-failure.ts'
import type { FinalVerdict, Rule, Verdict, Waiting } from './types.ts'
import { type View, viewOf } from './view.ts'

export interface VariableChange {
  path: string
  /** The Raft index of the write. */
  index: number
  /** When it was written, by our clock. */
  writtenAt: number
  /** The cluster's clock less ours. */
  clockOffsetMs: number
  /** What the step saw at its first look, which came after the write. */
  baseline: Baseline
  /** The step will promote, so the allocations that the canaries stand beside are about to be replaced. */
  willPromote: boolean
}

/** An allocation from before the write, with tasks that may react to it. */
interface Reader {
  alloc: SeenAllocation
  group: TaskGroup
  tasks: { state: TaskState; dueAt: number }[]
  /** Events after this time, by the client's clock, follow the write. */
  cutoff: number
}

/** A client takes a moment to hear of the write, and another to report the restart. */
const REPORTING_MS = 3000
/** The clock offset comes from a header that counts whole seconds, so it may be this much too small. */
const OFFSET_ERROR_MS = 1000

export function awaitingRestarts(rule: Rule, change: VariableChange): Rule {
  return (snapshot, now) => {
    const current = rule(snapshot, now)
    const { job } = snapshot.target
    if (isParent(job) || isBatchWork(job) || snapshot.job.Version !== job.Version) return current
    const view = viewOf(snapshot, now)
    const keepsOlder = current.status === 'awaiting-promotion' && !change.willPromote
    const readers = readersAmong(keepsOlder ? [...view.own, ...view.earlier] : view.own, job, change)
    return readers.length > 0 ? judgeReaders(current, readers, view, change) : current
  }
}

/** Moves the baseline past the time in which a task may still run with the old value, and crash because of that. */
export function baselineAfter(change: VariableChange, snapshot: Snapshot): Baseline {
  const readers = readersAmong([...snapshot.allocations.values()], snapshot.target.job, change)
  const moved = readers.map(({ alloc, tasks }): [string, number] => {
    const dueAt = Math.max(...tasks.map((task) => task.dueAt)) + change.clockOffsetMs
    return [alloc.ID, Math.max(dueAt, cutoffFor(alloc, change.baseline))]
  })
  return new Map([...change.baseline, ...moved])
}

function judgeReaders(current: Verdict, readers: readonly Reader[], view: View, change: VariableChange): Verdict {
  const isRed = current.status !== 'waiting' && !isGreen(current.status)
  if (isRed && (view.isNew || current.status !== 'failed')) return current
  const crash = crashAmong(readers, view.job, change)
  if (crash) return crash
  if (current.status === 'waiting') return withAllocations(current)
  const live = readers.filter(({ alloc }) => isLive(alloc))
  if (isRed) {
    // The new value may be what mends an unchanged job.
    const culprit = live.find(({ alloc }) => alloc.ID === current.culprit?.ID)
    return (culprit && judgeReaction(culprit, view, change)) ?? current
  }
  const reactions = live.map((reader) => judgeReaction(reader, view, change))
  // That no restart has come is not Nomad's own word, so it takes a second look.
  return worstOf(reactions) ?? judgeChecks(live, view, change) ?? { ...current, isProven: false }
}

function readersAmong(allocations: readonly SeenAllocation[], job: Job, change: VariableChange): Reader[] {
  const { path, index, writtenAt, clockOffsetMs, baseline } = change
  const times = new Map(
    job.TaskGroups.flatMap((group) => group.Tasks ?? []).map((task) => [task, reactionTimeMs(task, path)]),
  )
  return allocations.flatMap((alloc) => {
    const group = groupOf(alloc, job)
    if (!group || alloc.CreateIndex > index) return []
    const tasks = (group.Tasks ?? []).flatMap((task) => {
      const [state, timeMs] = [alloc.TaskStates?.[task.Name], times.get(task)]
      const endsByItself = task.Lifecycle && !task.Lifecycle.Sidecar
      return state && timeMs !== undefined && !endsByItself ? { state, dueAt: writtenAt + timeMs + REPORTING_MS } : []
    })
    // A job of a later stage is first looked at long after the write, and its restart may be over by then.
    const isLate = alloc.firstSeenAt > writtenAt + OFFSET_ERROR_MS
    const writeTime = isLate ? writtenAt + clockOffsetMs + OFFSET_ERROR_MS : Number.POSITIVE_INFINITY
    return tasks.length > 0 ? { alloc, group, tasks, cutoff: Math.min(cutoffFor(alloc, baseline), writeTime) } : []
  })
}

/** A crash before the reaction happened with the old value. A template that cannot be rendered has no reaction. */
function crashAmong(readers: readonly Reader[], job: Job, change: VariableChange): FinalVerdict | undefined {
  for (const { alloc, tasks, cutoff } of readers) {
    const reactions = tasks.flatMap(({ state }) => reactionAfter(state, cutoff) ?? [])
    const firstReaction = Math.min(...reactions.map(({ Time }) => Time / NANOS_PER_MS))
    const isKilled = tasks.some(({ state }) => state.Failed && lastFailureOf(state)?.kind === 'killed')
    const cause = failureAfter(alloc, job, isKilled ? cutoff : firstReaction)
    if (cause) return taskFailure(alloc, cause, occasionOf(change))
  }
  return undefined
}

/** Waits for the allocation's tasks to react, and then for them to stay up. */
function judgeReaction(reader: Reader, { now }: View, { path, baseline }: VariableChange): Waiting | undefined {
  const { alloc, group, tasks } = reader
  // Only a reaction that we saw arrive ends the wait early, since a client's clock may be wrong.
  const awaited = tasks.filter(({ state, dueAt }) => now < dueAt && !reactionAfter(state, cutoffFor(alloc, baseline)))
  if (awaited.length > 0) {
    const until = Math.max(...awaited.map(({ dueAt }) => dueAt))
    return { status: 'waiting', reason: `waiting for the tasks that read variable ${path} to restart`, until }
  }
  if (tasks.some(({ state }) => isRestarting(state)) || (hasReacted(reader) && alloc.upSince === undefined)) {
    return { status: 'waiting', reason: `group "${group.Name}" is restarting with the changed variable ${path}` }
  }
  if (!hasReacted(reader)) return undefined
  const until = settledAt(reader)
  const reason = `watching that group "${group.Name}" stays up with the changed variable ${path}`
  return now < until ? { status: 'waiting', reason, until } : undefined
}

/** A check shows its result from before the restart until it runs again, so only a read after that counts. */
function judgeChecks(readers: readonly Reader[], { now }: View, change: VariableChange): Verdict | undefined {
  const sample = readers.filter((reader) => hasReacted(reader) && hasCountedChecks(reader.group)).slice(0, CHECK_SAMPLE)
  const verdicts = sample.map((reader): Verdict | undefined => {
    const { ID, checks } = reader.alloc
    const isFresh = checks !== undefined && checks.at >= settledAt(reader)
    if (isFresh && (!checks.results || allPass(checks))) return undefined
    const { deadlineMs } = healthLimitsOf(reader.group)
    const until = reactedAt(reader) + deadlineMs
    if (isFresh && now >= until)
      return checkFailure(reader.alloc, `${formatDuration(deadlineMs)} ${occasionOf(change)}`)
    const reason = `waiting for the checks of ${nameOf(reader.alloc)} to pass ${occasionOf(change)}`
    return { status: 'waiting', reason, until: now < until ? until : undefined, needsChecks: [ID] }
  })
  return worstOf(verdicts)
}

function occasionOf({ path }: VariableChange): string {
  return `after variable ${path} changed`
}

function hasReacted({ tasks, cutoff }: Reader): boolean {
  return tasks.some(({ state }) => reactionAfter(state, cutoff))
}

/** When the tasks took up the new value, by our clock. A signal or a script is known only to have come in time. */
function reactedAt({ alloc, tasks, cutoff }: Reader): number {
  const signalled = tasks.filter(({ state }) => {
    const reaction = reactionAfter(state, cutoff)
    return reaction && reaction.Type !== 'Restart Signaled'
  })
  return Math.max(alloc.upSince ?? 0, ...signalled.map(({ dueAt }) => dueAt))
}

function settledAt(reader: Reader): number {
  return reactedAt(reader) + Math.max(healthLimitsOf(reader.group).minHealthyMs, checkCycleMs(reader.group))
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
