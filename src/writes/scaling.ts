// Which counts of a running job scaling has set. Without `preserve-counts`, those are the ones that a step keeps.

import { countOf } from '../model/job.ts'
import type { Job, JobDefinition, TaskGroup } from '../model/nomad.ts'
import type { Api } from '../nomad/api.ts'
import { objectWith } from '../nomad/bodies.ts'
import type { CountRule } from './amend.ts'
import { isAutoscaled, withinBounds } from './amend.ts'

/** An event without a count is a message or an error of the autoscaler. */
interface ScalingEvent {
  Count?: number | null
  PreviousCount: number
}

interface ScaleStatus {
  TaskGroups: Record<string, { Events: ScalingEvent[] | null }> | null
}

/** Nomad keeps this many events of a group (`JobTrackedScalingEvents`). */
const TRACKED_EVENTS = 20

/** `job` is to replace `prior`. It takes a request only where the two differ in the count of an autoscaled group. */
export async function readCountRule(
  api: Api,
  job: JobDefinition,
  prior: Job | null,
  given: CountRule | undefined,
): Promise<CountRule> {
  if (given !== undefined) return given
  const differing = (job.TaskGroups ?? []).filter(isAutoscaled).flatMap((group) => {
    const running = prior?.TaskGroups.find(({ Name }) => Name === group.Name)
    return running && running.Count !== group.Count ? { group, running } : []
  })
  if (differing.length === 0) return new Map()
  const path = `/v1/job/${encodeURIComponent(job.ID)}/scale`
  const { value } = await api.send(api.reading(path, `read job "${job.ID}"`, objectWith<ScaleStatus>('TaskGroups')))
  const replaced = differing.filter(
    ({ group, running }) =>
      // A stopped job is deployed so that it runs.
      (prior?.Stop && countOf(running) === 0) ||
      !keepsScaledCount(group, running, value?.TaskGroups?.[group.Name]?.Events ?? []),
  )
  return new Map(replaced.map(({ running }) => [running.Name, countOf(running)]))
}

/** `events` are newest first. */
export function keepsScaledCount(wanted: TaskGroup, running: TaskGroup, events: readonly ScalingEvent[]): boolean {
  const scalings = events.flatMap(({ Count, PreviousCount }) =>
    typeof Count === 'number' ? { Count, PreviousCount } : [],
  )
  const [latest] = scalings
  // A jobspec has set another count since. One that has only narrowed the bounds has not.
  if (!latest || withinBounds(latest.Count, running) !== countOf(running)) return false
  // A release may ask for more than runs. That shows in a count which the group has never had since it was first scaled.
  const isKnown = scalings.some(({ Count, PreviousCount }) => [Count, PreviousCount].includes(countOf(wanted)))
  return isKnown || events.length >= TRACKED_EVENTS || (wanted.Count ?? 0) < countOf(running)
}
