// What the inputs and the running job change in a jobspec before it is sent. No I/O.
import type { Job, JobDefinition, TaskGroup } from '../model/nomad.ts'

/** A change of the job's meta replaces every allocation and reruns finished batch work. */
const STAMP = 'nomad_deploy_redeploy'

export interface Amendments {
  /** A value that no earlier step has used, where `redeploy` is set. */
  stamp: string | undefined
  preserveCounts: boolean
}

export function amend(spec: JobDefinition, prior: Job | null, { stamp, preserveCounts }: Amendments): JobDefinition {
  // Nomad would honour a `Version` in an exported job, and jump to it.
  const { Version: _, ...job } = spec as JobDefinition & { Version?: unknown }
  // Dropping an earlier step's stamp would be a change too, and redeploy once more.
  const value = stamp ?? prior?.Meta?.[STAMP]
  if (value !== undefined) job.Meta = { ...job.Meta, [STAMP]: value }
  // Nomad's own `PreserveCounts` makes a version at every register while the counts differ.
  if (preserveCounts) job.TaskGroups = job.TaskGroups?.map((group) => withRunningCount(group, prior))
  return job
}

export function loweredCounts(job: JobDefinition, prior: Job | null): { group: string; from: number; to: number }[] {
  return (prior?.Stop ? [] : (job.TaskGroups ?? []))
    .map((group) => ({
      group: group.Name,
      from: runningCount(group, prior) ?? 0,
      to: group.Count ?? group.Scaling?.Min ?? 1,
    }))
    .filter(({ from, to }) => to < from)
}

/** The names of services that a renamed copy of the job would share with the original. */
export function fixedServiceNames(job: JobDefinition): string[] {
  const services = (job.TaskGroups ?? [])
    .flatMap((group) => [group, ...(group.Tasks ?? [])])
    .flatMap((each) => each.Services ?? [])
  const names = services.flatMap(({ Name }) => Name || [])
  return [
    ...new Set(
      names.filter((name) => !/\$\{\s*(JOB|BASE|NOMAD_JOB_(NAME|ID)|NOMAD_(SHORT_)?ALLOC_(ID|NAME))\s*\}/.test(name)),
    ),
  ]
}

function withRunningCount(group: TaskGroup, prior: Job | null): TaskGroup {
  const running = runningCount(group, prior)
  if (running === undefined) return group
  return { ...group, Count: Math.min(Math.max(running, group.Scaling?.Min ?? 0), group.Scaling?.Max ?? running) }
}

function runningCount({ Name }: TaskGroup, prior: Job | null): number | undefined {
  return prior?.TaskGroups.find((group) => group.Name === Name)?.Count ?? undefined
}
