// Which tasks read a Nomad Variable, and whether, and how soon, they react when it changes. No I/O.

import { NANOS_PER_MS } from '../support/time.ts'
import { isBatchWork, isParent } from './job.ts'
import type { JobDefinition, Task, Template } from './nomad.ts'
import type { ItemUse } from './template-text.ts'
import { itemUses } from './template-text.ts'

/** Some items of one variable. Without `keys`, it stands for all of them. */
export interface VariableItems {
  path: string
  keys?: readonly string[]
}

/** Why a running task keeps the value that it started with. */
export type Staleness = 'secret-block' | 'ran-at-start' | 'once' | 'environment' | 'not-told'

/** A template or a `secret` block that may read some items. */
export interface Reader {
  group: string
  task: string
  /** What a message calls it, such as `template "secrets/env"`. */
  source: string
  /** The job names the path. Otherwise it computes one, or the template is a file whose text Nomad does not show. */
  isCertain: boolean
  /** The longest that the task takes to restart, get its signal or run its script. It is undefined where it does none. */
  reactionMs: number | undefined
  /** The template prints one of the items, and its `change_mode` restarts the task. */
  isSureToRestart: boolean
  /** It is undefined where the task takes up a new value. */
  staleness: Staleness | undefined
}

/** These are the defaults of a client's `template.wait.min`, and of a template's `splay`. */
const DEFAULT_WAIT_MS = 5000
const DEFAULT_SPLAY_MS = 5000

/** The readers among a job's lasting allocations. Batch work reads the variable anew each time that it runs. */
export function readersOf(job: JobDefinition, items: VariableItems): Reader[] {
  if (isBatchWork(job) || isParent(job)) return []
  return (job.TaskGroups ?? [])
    .filter(({ Count }) => Count !== 0)
    .flatMap(({ Name, Tasks }) =>
      (Tasks ?? []).flatMap((task) => readersOfTask(task, items).map((each) => ({ ...each, group: Name }))),
    )
}

/** Every reader that the job declares, also those that read only when they next run, such as batch work. */
export function readersAtAnyTime(job: JobDefinition, items: VariableItems): Omit<Reader, 'group'>[] {
  return tasksOf(job).flatMap((task) => readersOfTask({ ...task, Lifecycle: undefined }, items))
}

export function tasksOf({ TaskGroups }: JobDefinition): Task[] {
  return (TaskGroups ?? []).flatMap(({ Tasks }) => Tasks ?? [])
}

/** The task's `secret` blocks that read the Nomad Variable. */
export function secretBlocksOf({ Secrets }: Task, path: string): NonNullable<Task['Secrets']> {
  return (Secrets ?? []).filter(({ Provider, Path }) => Provider === 'nomad' && Path.replace(/^\/+|\/+$/g, '') === path)
}

/** The longest that any of the readers takes to react. It is undefined where none does. */
export function reactionTimeMs(readers: readonly Pick<Reader, 'reactionMs'>[]): number | undefined {
  const times = readers.flatMap(({ reactionMs }) => reactionMs ?? [])
  return times.length > 0 ? Math.max(...times) : undefined
}

/** It errs towards yes where the job does not show the path or the key. */
export function readersOfTask(task: Task, items: VariableItems): Omit<Reader, 'group'>[] {
  // A poststop task has not started yet, and reads the variable when it does.
  if (task.Lifecycle?.Hook === 'poststop') return []
  const blocks = secretBlocksOf(task, items.path).map(({ Name }) => ({
    source: `secret "${Name}"`,
    isCertain: true,
    isSureToRestart: false,
    reactionMs: undefined,
    staleness: 'secret-block' as const,
  }))
  const templates = (task.Templates ?? []).flatMap((template) => {
    const uses = itemUses(template).filter((use) => mayUse(use, items))
    if (uses.length === 0 && (template.EmbeddedTmpl || !template.SourcePath)) return []
    const isCertain = uses.some(({ path }) => path !== undefined)
    const effect = effectOf(template, task)
    const isPrinted = uses.some(({ path, namespace, quoting }) => path && !namespace && quoting !== 'not-printed')
    const restarts = effect.reactionMs !== undefined && (template.ChangeMode || 'restart') === 'restart'
    return { source: nameOfTemplate(template), isCertain, isSureToRestart: isPrinted && restarts, ...effect }
  })
  return [...blocks, ...templates].map((reader) => ({ ...reader, task: task.Name }))
}

export function nameOfTemplate({ DestPath }: Template): string {
  return `template "${DestPath}"`
}

function mayUse(use: ItemUse, { path, keys }: VariableItems): boolean {
  const isOfPath = use.path === undefined || (use.isPrefix ? path.startsWith(use.path) : path === use.path)
  return isOfPath && (keys === undefined || keys.some((key) => use.key === undefined || key === use.key))
}

function effectOf(template: Template, { Lifecycle }: Task): Pick<Reader, 'reactionMs' | 'staleness'> {
  const { ChangeMode, Once, Envvars, Wait, Splay } = template
  if (Lifecycle && !Lifecycle.Sidecar) return { reactionMs: undefined, staleness: 'ran-at-start' }
  if (Once) return { reactionMs: undefined, staleness: 'once' }
  if (ChangeMode === 'noop') return { reactionMs: undefined, staleness: Envvars ? 'environment' : 'not-told' }
  const reactionMs = inMs(Wait?.Min, DEFAULT_WAIT_MS) + inMs(Splay, DEFAULT_SPLAY_MS)
  // A script or a signal cannot change the environment of a process that runs.
  return { reactionMs, staleness: Envvars && (ChangeMode || 'restart') !== 'restart' ? 'environment' : undefined }
}

function inMs(nanos: number | null | undefined, defaultMs: number): number {
  return typeof nanos === 'number' ? nanos / NANOS_PER_MS : defaultMs
}
