// Why an allocation is not doing well, from its task events and its checks. No I/O.

import { hasEnded, isLive, isMarkedUnhealthy, nameOf } from '../../model/allocation.ts'
import { type CheckResult, countedChecks, failingChecks, nameOfCheck } from '../../model/checks.ts'
import type { Allocation, TaskEvent, TaskState } from '../../model/nomad.ts'
import { newest } from '../../support/collections.ts'
import { NANOS_PER_MS } from '../../support/time.ts'
import { oneLine, some } from '../../support/words.ts'
import { type FailedTask, failedTasksOf, type TaskFailure, timeOf } from '../health/task-failure.ts'
import type { SeenAllocation } from '../seen.ts'

export type CauseKind =
  /** A task exited when it should not, ran out of memory, could not start, or was killed by Nomad for a fault. */
  | TaskFailure['kind']
  /** A health check fails. */
  | 'check'
  /** A template waits for a variable, a secret, a key or a service. */
  | 'blocked'
  /** Nomad has marked the allocation unhealthy, and nothing above explains why. */
  | 'unhealthy'
  /** Something takes its time, such as a pull or a task that the others wait for. That is no failure. */
  | 'starting'
  /** The allocation no longer runs, and no task is to blame. */
  | 'ended'

export interface Cause {
  kind: CauseKind
  task: string | undefined
  text: string
  exitCode?: number
  /** The time of the task event in milliseconds, by the client's clock. */
  at?: number
  /** The task has been started again since, and has not failed again. */
  isOver?: boolean
  check?: CheckResult
}

type Subject = Allocation & Pick<SeenAllocation, 'isGone' | 'checks' | 'group' | 'sharedTaskNames'>
type NamedState = [name: string, state: TaskState]

const TEXT_LIMIT = 500
const OUTPUT_LIMIT = 160
/** A message names this many causes of one allocation, and counts the rest. */
const CAUSE_LIMIT = 5

/** Events that Nomad adds to a task that waits, and which do not change what it waits for. */
const ASIDES = new Set(['Alloc Unhealthy', 'Killing', 'Killed', 'Reconnected'])
const SLOW_STEPS = new Set(['Driver', 'Downloading Artifacts'])

/** A task failed, as opposed to being slow, blocked or unhealthy. */
export function isTaskFailure({ kind }: Cause): boolean {
  return kind === 'crash' || kind === 'oom' || kind === 'cannot-start' || kind === 'killed'
}

/** The main reason why an allocation is not doing well. */
export function causeOf(alloc: Subject): Cause | undefined {
  return causesOf(alloc)[0]
}

/** Every reason why an allocation is not doing well, the main one first. Mere effects of one are left out. */
export function causesOf(alloc: Subject): Cause[] {
  if (isUneventful(alloc)) return []
  const tasks = Object.entries(alloc.TaskStates ?? {})
  const failures = failedTasksOf(alloc).map((failure) => ({ ...failure, text: describeFailure(failure, alloc) }))
  const current = failures.filter((cause) => !cause.isOver)
  const past = failures.filter((cause) => cause.isOver)
  // The check of a task that is down fails as a matter of course, unless the check is why Nomad killed the task.
  if (current.length > 0) {
    const isKilled = current.every(({ kind }) => kind === 'killed')
    return [...current, ...past, ...(isKilled ? checkFailures(alloc) : [])]
  }
  const stalls = stallsOf(alloc, tasks)
  const blocked = stalls.filter(({ kind }) => kind === 'blocked')
  const faults = [...blocked, ...(stalls.length > 0 ? [] : checkFailures(alloc)), ...past]
  if (faults.length > 0) return faults
  return stalls.length > 0 ? stalls : [markOf(alloc, tasks) ?? endOf(alloc) ?? []].flat()
}

/** Nearly all allocations of a large job are like this, and each verdict asks about every one of them. */
function isUneventful(alloc: Subject): boolean {
  const states = Object.values(alloc.TaskStates ?? {})
  return isLive(alloc) && !alloc.checks && states.every(({ State, Events }) => State === 'running' && !Events)
}

export function describeFailure({ task, detail }: FailedTask, alloc: Subject): string {
  return about(alloc, task, detail).text
}

function checkFailures(alloc: Subject): Cause[] {
  return failingChecks(alloc.checks).map((check) => {
    // A page often holds the time, and would then change the progress line at every read.
    const showsOutput = !check.statusCode || isMarkedUnhealthy(alloc)
    const output = showsOutput ? oneLine(check.output, OUTPUT_LIMIT) : ''
    const text = `${nameOfCheck(check)} ${check.statusCode ? `answers ${check.statusCode}` : 'fails'}${output && `: ${output}`}`
    return { kind: 'check', task: undefined, text, check }
  })
}

/** What keeps tasks from starting, or the allocation from ending. */
function stallsOf(alloc: Subject, tasks: readonly NamedState[]): Cause[] {
  // A revert may already have stopped the allocation that was marked unhealthy while its task waited.
  const isMarked = isMarkedUnhealthy(alloc)
  const waiting = tasks.flatMap(([task, { State, Events }]): Cause[] => {
    const event = State === 'pending' || isMarked ? Events?.findLast(({ Type }) => !ASIDES.has(Type)) : undefined
    const kind = event && stallKind(event)
    return kind ? [{ kind, ...about(alloc, task, `has not started: ${event.DisplayMessage}`), at: timeOf(event) }] : []
  })
  return [...waiting, ...holdersOf(alloc)]
}

function stallKind({ Type }: TaskEvent): CauseKind | undefined {
  if (Type === 'Template') return 'blocked'
  return SLOW_STEPS.has(Type) ? 'starting' : undefined
}

/** The tasks that are meant to end and still run, before the main tasks can start or after they have ended. */
export function holdersOf(alloc: Subject): Cause[] {
  const { group, TaskStates } = alloc
  const stateOf = (name: string): string | undefined => TaskStates?.[name]?.State
  const tasks = group?.Tasks ?? []
  const main = tasks.filter(({ Lifecycle }) => !Lifecycle)
  return tasks.flatMap(({ Name, Lifecycle }): Cause[] => {
    if (!Lifecycle || Lifecycle.Sidecar || stateOf(Name) !== 'running') return []
    const isPrestart = Lifecycle.Hook === 'prestart'
    if (!main.every((task) => stateOf(task.Name) === (isPrestart ? 'pending' : 'dead'))) return []
    const held = isPrestart ? `task ${main.map((task) => `"${task.Name}"`).join(', ')}` : 'the end of the allocation'
    return [{ kind: 'starting', ...about(alloc, Name, `(${Lifecycle.Hook}) is still running, and holds up ${held}`) }]
  })
}

/** What Nomad's unhealthy mark says, where the checks could not be read or do not explain it. */
function markOf(alloc: Subject, tasks: readonly NamedState[]): Cause | undefined {
  for (const [task, state] of tasks) {
    const event = state.Events?.findLast(({ Type }) => Type === 'Alloc Unhealthy')
    if (!event) continue
    const checks = some(unprovenChecks(alloc), 3, ', ')
    // Nomad blames `min_healthy_time` for any task that runs, however long it has (client/allochealth/tracker.go).
    const ranMs = (timeOf(event) ?? 0) - Date.parse(state.StartedAt ?? '')
    const hasRun = ranMs >= (alloc.group?.Update?.MinHealthyTime ?? 0) / NANOS_PER_MS
    const why = checks && hasRun ? `it runs, but Nomad did not see ${checks} pass in time` : event.DisplayMessage
    return { kind: 'unhealthy', ...about(alloc, task, `is unhealthy: ${why}`), at: timeOf(event) }
  }
  return undefined
}

/** The checks that Nomad waits for, and that are not known to pass. */
function unprovenChecks({ checks, group }: Subject): string[] {
  const unproven = checks?.results?.filter(({ status }) => status !== 'passing') ?? (group ? countedChecks(group) : [])
  return unproven.map(nameOfCheck)
}

function endOf(alloc: Subject): Cause | undefined {
  if (isLive(alloc)) return undefined
  const state =
    alloc.isGone && !hasEnded(alloc)
      ? `it was last seen ${alloc.ClientStatus}, and Nomad no longer has it`
      : alloc.ClientDescription || `it is ${alloc.ClientStatus}`
  return { kind: 'ended', task: undefined, text: oneLine(alloc.DesiredDescription || state) }
}

function about(alloc: Subject, task: string, detail: string): Pick<Cause, 'task' | 'text'> {
  return { task, text: oneLine(`${nameOfTask(alloc, task)} ${detail}`, TEXT_LIMIT) }
}

function nameOfTask({ sharedTaskNames, TaskGroup }: Subject, task: string): string {
  return sharedTaskNames?.has(task) ? `task "${task}" of group "${TaskGroup}"` : `task "${task}"`
}

/** A clause that gives all of an allocation's causes, and names the allocation. */
export function blame(alloc: SeenAllocation): string {
  const said = new Set<string>()
  const texts = causesOf(alloc).map(({ task, text }) => {
    // A fault of the whole group, such as a network that cannot be set up, is the same for each of its tasks.
    const detail = task ? text.replace(`${nameOfTask(alloc, task)} `, '') : text
    const isRepeated = said.has(detail)
    said.add(detail)
    return isRepeated && task ? `likewise task "${task}"` : text
  })
  return `${some(texts, CAUSE_LIMIT) || `it is ${alloc.ClientStatus}`} (${nameOf(alloc)})`
}

/** The allocation of this version that best explains trouble. */
export function worstAllocation({ own }: { own: readonly SeenAllocation[] }): SeenAllocation | undefined {
  const ranked = own.map((alloc) => ({ alloc, rank: rankOf(alloc) })).filter(({ rank }) => rank > 0)
  const worst = ranked.reduce((highest, { rank }) => Math.max(highest, rank), 0)
  return newest(ranked.filter(({ rank }) => rank === worst).map(({ alloc }) => alloc))
}

const RANKS = { well: 0, slow: 1, replaced: 2, unwell: 3, down: 4, failed: 5 }

/**
 * What is wrong with a replacement says more than the failure that it replaced. A task that is down says more than a
 * check, which also fails in an allocation that is only starting.
 */
function rankOf(alloc: SeenAllocation): number {
  if (alloc.ClientStatus === 'failed') return alloc.NextAllocation ? RANKS.replaced : RANKS.failed
  const cause = causeOf(alloc)
  if (!cause || cause.kind === 'ended') return RANKS.well
  const mark = alloc.DeploymentStatus?.Healthy
  if (mark === true && (cause.isOver || !isLive(alloc))) return RANKS.well
  if (isTaskFailure(cause) && !cause.isOver && isLive(alloc)) return RANKS.down
  if (mark === false) return RANKS.unwell
  return cause.kind === 'starting' || cause.isOver || !isLive(alloc) ? RANKS.slow : RANKS.unwell
}
