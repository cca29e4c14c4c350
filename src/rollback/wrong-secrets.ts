// Which of the values that a step has written are wrong. A value is wrong when a task has failed with it, and no task
// has been seen well with it. Any other value stays without `rollback`, since the earlier one may be revoked already.

import { hasStarted, hasSucceeded, isMarkedUnhealthy } from '../model/allocation.ts'
import type { Allocation, Job, Task, TaskState } from '../model/nomad.ts'
import { isInScope } from '../model/outcome.ts'
import { isSameJob } from '../model/same-job.ts'
import { readersOfTask } from '../model/templates.ts'
import type { Api } from '../nomad/api.ts'
import type { JournalEntry, VariableEntry } from '../release/journal.ts'
import type { Step } from '../release/step.ts'
import { mayRead } from '../secrets/path.ts'
import { bounded, NANOS_PER_MS } from '../support/time.ts'
import { listed } from '../support/words.ts'
import { lastFailureOf } from '../verdict/health/task-failure.ts'
import { versionToReturnTo } from './history.ts'

/** One job of the journal, as Nomad has it now. */
export interface JobHistory {
  entry: JournalEntry
  versions: readonly Job[]
  allocations: readonly Allocation[]
}

/** How one task has done with the new value of one item. */
type Trial = { key: string; result: 'failed' | 'well' }

export interface WrongSecrets {
  keys: string[]
  /** The jobs whose new version does nothing but bring a wrong value to their tasks. */
  redeployed: JournalEntry[]
}

/** How long Nomad is given to show the allocations. A cancelled step needs most of its few seconds for the restore. */
const READING_MS = { usual: 30_000, cancelled: 1000 }

/** Leaves only the wrong values in the journal, so that the others are not restored. It gives whether there are any. */
export async function keepOnlyWrongSecrets(step: Step): Promise<boolean> {
  const { journal, reporter } = step
  const written = new Set(journal.variables.flatMap((variable) => variable.written.map(({ key }) => key)))
  if (written.size === 0) return false
  const wrong = await readWrongSecrets(step)
  if (!wrong) {
    reporter.warning(
      `The new value of ${listed([...written])} stays: Nomad did not say whether a task has failed with it.`,
    )
    return false
  }
  if (wrong.keys.length === 0) return false
  for (const variable of journal.variables) {
    const own = variable.written.filter(({ key, isNew }) => !isNew && wrong.keys.includes(key))
    journal.noteVariable(variable, { written: own })
  }
  for (const { job } of wrong.redeployed) journal.note(job, { carriesOnlyWrongSecret: true })
  return true
}

/** It gives undefined where Nomad does not answer in time. */
export async function readWrongSecrets(step: Step): Promise<WrongSecrets | undefined> {
  const { api, cancellation } = step
  const limitMs = cancellation.aborted ? READING_MS.cancelled : READING_MS.usual
  let wrong: WrongSecrets | undefined
  await bounded(limitMs, undefined, async ({ signal }) => {
    wrong = await findWrongSecrets(step, api.until(signal))
  }).catch(() => {})
  return wrong
}

async function findWrongSecrets({ journal }: Step, api: Api): Promise<WrongSecrets> {
  const read = journal.entries.map(async (entry): Promise<JobHistory> => {
    const { namespace, region, id } = entry.job
    const scoped = api.in({ namespace, region })
    const [versions, allocations] = await Promise.all([scoped.versions(id), scoped.allocations(id)])
    return { entry, versions, allocations: allocations.value }
  })
  const jobs = await Promise.all(read)
  const keys = wrongKeys(journal.variables, jobs)
  const redeployed = jobs.filter((job) => isOnlyRedeployed(job) && readsAny(job, journal.variables, keys))
  return { keys, redeployed: redeployed.map(({ entry }) => entry) }
}

/** A key has the same value at every path, so a task that is well at one path clears it at all of them. No I/O. */
export function wrongKeys(variables: readonly VariableEntry[], jobs: readonly JobHistory[]): string[] {
  const trials = variables.flatMap((variable) =>
    jobs.filter(({ entry }) => isInScope(entry.job, variable.scope)).flatMap((job) => trialsIn(job, variable)),
  )
  const well = new Set(trials.filter(({ result }) => result === 'well').map(({ key }) => key))
  return [...new Set(trials.map(({ key }) => key))].filter((key) => !well.has(key))
}

function trialsIn({ entry, versions, allocations }: JobHistory, variable: VariableEntry): Trial[] {
  const { path, written, write } = variable
  if (!write) return []
  return allocations.flatMap((alloc) => {
    const job = versions.find(({ Version }) => Version === alloc.JobVersion)
    const tasks = job?.TaskGroups.find(({ Name }) => Name === alloc.TaskGroup)?.Tasks ?? []
    const isNewer = alloc.CreateIndex > write.index
    const since = isNewer ? 0 : write.modifiedAt
    const isWell =
      entry.finding === 'passed' || (job && isNewer && (alloc.DeploymentStatus?.Healthy || hasSucceeded(alloc, job)))
    const isUnhealthy = entry.unhealthy?.includes(alloc.ID) || (isNewer && isMarkedUnhealthy(alloc))

    return tasks.flatMap((task) => {
      const state = alloc.TaskStates?.[task.Name]
      if (!state || !hasRunSince(state, since)) return []
      const failure = lastFailureOf(state)
      const hasCrashed = failure && failure.kind !== 'cannot-start' && (failure.at ?? 0) > since
      // An allocation that is unhealthy although none of its tasks has crashed fails its checks.
      const failsChecks = isUnhealthy && !Object.values(alloc.TaskStates ?? {}).some(lastFailureOf)
      const hasFailed = entry.finding !== 'passed' && (hasCrashed || failsChecks)
      if (!hasFailed && (!isWell || isUnhealthy)) return []
      return written
        .filter(({ key, isNew }) => !isNew && reads(task, entry.job.id, path, key))
        .map(({ key }): Trial => ({ key, result: hasFailed ? 'failed' : 'well' }))
    })
  })
}

/** Whether the task has started, or a template has told it of a change, after that time. */
function hasRunSince(state: TaskState, since: number): boolean {
  const byTemplate = state.Events?.some(
    ({ Time, DisplayMessage }) => Time / NANOS_PER_MS > since && DisplayMessage?.startsWith('Template'),
  )
  return byTemplate || (since === 0 ? hasStarted(state) : Date.parse(state.StartedAt ?? '') > since)
}

function reads(task: Task, jobId: string, path: string, key: string): boolean {
  return readersOfTask(task, { path, keys: [key] }).some((reader) => mayRead(reader, jobId, path))
}

function readsAny(
  { entry, versions }: JobHistory,
  variables: readonly VariableEntry[],
  keys: readonly string[],
): boolean {
  const tasks = versions[0]?.TaskGroups.flatMap(({ Tasks }) => Tasks ?? []) ?? []
  return tasks.some((task) => variables.some(({ path }) => keys.some((key) => reads(task, entry.job.id, path, key))))
}

function isOnlyRedeployed({ entry: { change }, versions }: JobHistory): boolean {
  const index = change && 'index' in change.after ? change.after.index : undefined
  const ours = versions.find(({ JobModifyIndex }) => JobModifyIndex === index)
  const before = versions.find(({ Version }) => Version + 1 === ours?.Version)
  const target = ours && versionToReturnTo(versions, ours, change?.avoids)
  return Boolean(ours && [before, target].every((job) => job && isSameJob(ours, job, ['redeploy'])))
}
