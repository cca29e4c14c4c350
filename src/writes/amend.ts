// What the inputs and the running job change in a jobspec before it is sent. No I/O.

import type { Job, JobDefinition, TaskGroup } from '../model/nomad.ts'
import { REDEPLOY_META } from '../model/same-job.ts'

/** `nomad-pack run` marks its jobs with this meta, and `nomad-pack render` leaves it out. */
const PACK_PREFIX = 'pack.'

/**
 * Which running counts are kept: all, none, or those of the autoscaled groups. In that last case the map names the
 * counts that are replaced after all, by group. Any other count that such a group has by then is its autoscaler's.
 */
export type CountRule = boolean | ReadonlyMap<string, number>

export interface Amendments {
  /** A value that no earlier step has used, where `redeploy` is set. A change of meta replaces every allocation. */
  stamp: string | undefined
  preserveCounts: CountRule | undefined
}

export function amend(spec: JobDefinition, prior: Job | null, { stamp, preserveCounts }: Amendments): JobDefinition {
  // Nomad would honour a `Version` in an exported job, and jump to it.
  const { Version: _, ...job } = spec as JobDefinition & { Version?: unknown }
  // Dropping an earlier step's stamp would be a change too, and redeploy once more.
  const value = stamp ?? prior?.Meta?.[REDEPLOY_META]
  if (value !== undefined) job.Meta = { ...job.Meta, [REDEPLOY_META]: value }
  // Without the pack's meta every allocation would be replaced, and nomad-pack would no longer own the job.
  const pack = Object.entries(prior?.Meta ?? {}).filter(([key]) => key.startsWith(PACK_PREFIX))
  if (pack.length > 0) job.Meta = { ...Object.fromEntries(pack), ...job.Meta }
  // Nomad's own `PreserveCounts` makes a new version at every registration while the counts differ.
  if (preserveCounts) {
    job.TaskGroups = job.TaskGroups?.map((group) =>
      takesRegionCount(job, group) ? group : withRunningCount(group, prior, preserveCounts),
    )
  }
  return job
}

export function loweredCounts(job: JobDefinition, prior: Job | null): { group: TaskGroup; from: number; to: number }[] {
  return (prior?.Stop ? [] : (job.TaskGroups ?? []))
    .filter((group) => !takesRegionCount(job, group))
    .map((group) => ({ group, from: runningCount(group, prior) ?? 0, to: group.Count ?? group.Scaling?.Min ?? 1 }))
    .filter(({ from, to }) => to < from)
}

/** A `scaling` block is enabled unless it says otherwise. */
export function isAutoscaled({ Scaling }: TaskGroup): boolean {
  return Boolean(Scaling) && (Scaling as { Enabled?: boolean | null }).Enabled !== false
}

export function withinBounds(count: number, { Scaling }: TaskGroup): number {
  return Math.min(Math.max(count, Scaling?.Min ?? 0), Scaling?.Max ?? count)
}

/** The groups that `preserve-counts` keeps at 0, although the jobspec, `written`, asks for more. */
export function groupsKeptAtZero(job: JobDefinition, written: JobDefinition): string[] {
  const isWanted = (name: string): boolean => written.TaskGroups?.find(({ Name }) => Name === name)?.Count !== 0
  return (job.TaskGroups ?? []).filter(({ Name, Count }) => Count === 0 && isWanted(Name)).map(({ Name }) => Name)
}

/** In a multiregion job, `count = 0` stands for each region's own count. */
function takesRegionCount(job: JobDefinition, group: TaskGroup): boolean {
  return Boolean(job.Multiregion) && group.Count === 0
}

function withRunningCount(group: TaskGroup, prior: Job | null, rule: Exclude<CountRule, false>): TaskGroup {
  const running = runningCount(group, prior)
  const isKept = rule === true || (isAutoscaled(group) && rule.get(group.Name) !== running)
  return running !== undefined && isKept ? { ...group, Count: withinBounds(running, group) } : group
}

function runningCount({ Name }: TaskGroup, prior: Job | null): number | undefined {
  return prior?.TaskGroups.find((group) => group.Name === Name)?.Count ?? undefined
}
