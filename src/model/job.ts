// What kind of job a job is.
import type { Job, JobDefinition, TaskGroup, UpdateStrategy } from './nomad.ts'

export function countOf(group: TaskGroup): number {
  return group.Count ?? 1
}

/** A periodic or parameterized job runs nothing itself. */
export function isParent(job: JobDefinition & { Dispatched?: boolean }): boolean {
  return Boolean(job.Periodic || (job.ParameterizedJob && !job.Dispatched))
}

/** One run of such a job. `index` is the Raft index at which it began. */
export interface Run {
  id: string
  index: number
  isOver: boolean
}

/** JSON that was exported from a stopped job says so. */
export function asksToStop(job: JobDefinition & { Stop?: boolean | null }): boolean {
  return job.Stop === true
}

export function isBatchWork({ Type }: JobDefinition): boolean {
  return Type === 'batch' || Type === 'sysbatch'
}

export function runsOnEveryNode({ Type }: JobDefinition): boolean {
  return Type === 'system' || Type === 'sysbatch'
}

/**
 * Whether the job is worth an event stream. Batch work that has ended, and a system job's allocation that nothing
 * replaces, can be garbage-collected before a query sees them.
 */
export function needsEventStream(job: JobDefinition): boolean {
  return !isParent(job) && (isBatchWork(job) || runsOnEveryNode(job))
}

/** One setting of a group's `update` block. In a job as written, a group inherits what it leaves out from the job. */
export function updateOf<K extends keyof UpdateStrategy>(
  group: TaskGroup,
  job: JobDefinition & Pick<TaskGroup, 'Update'>,
  setting: K,
): UpdateStrategy[K] | undefined {
  return group.Update?.[setting] ?? job.Update?.[setting]
}

/** Whether an update of the job waits for a promotion. */
export function hasManualCanaries(job: JobDefinition & Pick<TaskGroup, 'Update'>): boolean {
  const isManual = (group: TaskGroup): boolean =>
    (updateOf(group, job, 'Canary') ?? 0) > 0 && !updateOf(group, job, 'AutoPromote')
  return !isBatchWork(job) && (job.TaskGroups ?? []).some(isManual)
}

interface EphemeralDisk {
  Sticky?: boolean | null
  Migrate?: boolean | null
}

export function diskOf(group: TaskGroup & { EphemeralDisk?: EphemeralDisk | null }): EphemeralDisk {
  return group.EphemeralDisk ?? {}
}

const IMAGE_DRIVERS = ['docker', 'podman']

/** The container images that the job's tasks name. */
export function imagesOf(job: JobDefinition): string[] {
  const images = (job.TaskGroups ?? [])
    .flatMap(({ Tasks }) => Tasks ?? [])
    .flatMap(({ Driver = '', Config }) => (IMAGE_DRIVERS.includes(Driver) && Config?.image ? String(Config.image) : []))
  return [...new Set(images)]
}

/** Whether the job is meant to have allocations that run until someone stops them. */
export function keepsRunning(job: Job): boolean {
  return !isBatchWork(job) && !isParent(job) && job.TaskGroups.some((group) => countOf(group) > 0)
}
