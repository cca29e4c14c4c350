// Says how long a wait in trouble can go on, and whether `fail-fast` would shorten it. No I/O.

import { groupOf } from '../model/allocation.ts'
import { groupsIn, hasFinished, healthLimitsOf } from '../model/deployment.ts'
import { isBatchWork } from '../model/job.ts'
import { formatDuration } from '../support/time.ts'
import type { Baseline } from './baseline.ts'
import { firstFailure } from './first-failure.ts'
import type { AllocationTrouble, Trouble } from './trouble.ts'
import type { View } from './view.ts'

export interface OutlookOptions {
  /** The time by the cluster's clock. */
  now: number
  failFast: boolean
  /** What `fail-fast` takes as the state before the wait. */
  baseline: Baseline
}

/** It is undefined where no deadline of Nomad's applies, as to an allocation that has already been found healthy. */
export function describeOutlook(
  view: View,
  troubles: readonly Trouble[],
  { now, failFast, baseline }: OutlookOptions,
): string | undefined {
  const unwell = troubles.find((trouble) => trouble.type === 'allocation')
  if (troubles.length === 0 || unwell?.alloc.DeploymentStatus?.Healthy === true) return undefined
  const outlook = unwell ? allocationOutlook(view, unwell, now) : placementOutlook(view, now)
  if (!firstFailure(view, baseline)) return outlook
  // With `fail-fast` the step is already failing the deployment, so Nomad's deadlines no longer matter.
  return failFast ? undefined : `${outlook} With \`fail-fast\`, the step would fail now.`
}

function allocationOutlook(view: View, { alloc }: AllocationTrouble, now: number): string {
  const group = groupOf(alloc, view.job)
  if (!group || isBatchWork(view.job)) {
    return 'Nomad has no deadline for this work, and tries again as often as its `restart` and `reschedule` blocks allow.'
  }
  const limit = `${formatDuration(healthLimitsOf(group).deadlineMs)} to become healthy (\`healthy_deadline\`)`
  if (!isDeploying(view, group.Name)) {
    return `Nomad has no deployment to fail here, so the step gives each allocation ${limit}.`
  }
  const giveUp = progressDeadline(view, now) ?? 'at the first one that does not'
  return `Nomad gives each allocation ${limit}, and fails the deployment ${giveUp}.`
}

function placementOutlook(view: View, now: number): string {
  const giveUp = progressDeadline(view, now)
  // The progress deadline starts with a group's first placement (nomad/state/state_store.go).
  return giveUp
    ? `Nomad waits for a node that fits, and fails the deployment ${giveUp}.`
    : 'Nomad waits for a node that fits without any deadline, so the step waits until its `timeout`.'
}

function isDeploying({ deployment }: View, group: string): boolean {
  return deployment !== undefined && !hasFinished(deployment) && groupsIn(deployment).has(group)
}

/** When the earliest progress deadline of the groups that are not done yet ends. */
function progressDeadline({ deployment }: View, now: number): string | undefined {
  if (!deployment || hasFinished(deployment)) return undefined
  const ends = [...groupsIn(deployment).values()]
    .filter((group) => group.ProgressDeadline && group.HealthyAllocs < group.DesiredTotal)
    .map((group) => Date.parse(group.RequireProgressBy ?? ''))
    .filter((end) => end > 0)
  if (ends.length === 0) return undefined
  const leftMs = Math.max(1000, Math.round((Math.min(...ends) - now) / 1000) * 1000)
  return `in ${formatDuration(leftMs)} unless an allocation becomes healthy (\`progress_deadline\`)`
}
