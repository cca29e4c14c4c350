// How far a rollout has come. Each count has a limit that the job sets, so a crash loop cannot pass for progress. No I/O.

import { hasEnded, isLive } from '../model/allocation.ts'
import { groupsIn } from '../model/deployment.ts'
import { sum } from '../support/collections.ts'
import { NANOS_PER_MS } from '../support/time.ts'
import type { View } from './view.ts'

/** Nomad's own failure at its `progress_deadline` says more than a timeout, so it gets this long to arrive. */
const FAILURE_LAG_MS = 10_000

/** The rollout has made progress when one of these counts is higher than it has ever been. */
export function milestonesOf({ instances, earlier, own, deployment, snapshot }: View): number[] {
  const current = instances.map((each) => each.current)
  const groups = [...groupsIn(deployment).values()]
  const leaving = snapshot.target.goal === 'stop' ? [...earlier, ...own] : earlier
  return [
    current.filter((each) => isLive(each) || each.health.state === 'done').length,
    current.filter(({ health }) => health.state === 'healthy' || health.state === 'done').length,
    leaving.filter((each) => each.isGone || hasEnded(each)).length,
    sum(groups.map((group) => Math.min(group.HealthyAllocs, group.DesiredTotal + group.DesiredCanaries))),
    groups.filter((group) => group.Promoted).length,
  ]
}

/** How long the job itself allows a rollout to go without progress. */
export function patienceMs({ groups }: View): number {
  return Math.max(0, ...groups.map(({ Update }) => (Update?.ProgressDeadline ?? 0) / NANOS_PER_MS)) + FAILURE_LAG_MS
}
