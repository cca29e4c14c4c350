// Says how long a wait in trouble can go on, and whether `fail-fast` would shorten it. No I/O.

import { groupsIn, healthLimitsOf } from '../../model/deployment.ts'
import { isBatchWork } from '../../model/job.ts'
import { formatDuration } from '../../support/time.ts'
import { countedCrash } from '../gates/crashes.ts'
import { failFast } from '../gates/fail-fast.ts'
import type { Policy } from '../policy.ts'
import { activeDeployment } from '../version.ts'
import type { View } from '../view.ts'
import type { AllocationTrouble, Trouble } from './trouble.ts'

/**
 * It is undefined where no deadline of Nomad's applies, as to an allocation that has already been found healthy.
 * `now` is the time by the cluster's clock.
 */
export function describeOutlook(view: View, troubles: readonly Trouble[], now: number): string | undefined {
  const unwell = troubles.find((trouble) => trouble.type === 'allocation')
  if (troubles.length === 0 || unwell?.alloc.DeploymentStatus?.Healthy === true) return undefined
  const outlook = unwell ? allocationOutlook(view, unwell, now) : placementOutlook(view, now)
  const policy: Policy = { failsAt: 'first-failure' }
  if (!countedCrash({ ...view, policy }) && !failFast({ ...view, policy })) return outlook
  // With `fail-fast` the step is already failing the deployment, so Nomad's deadlines no longer matter.
  return view.policy.failsAt === policy.failsAt ? undefined : `${outlook} With \`fail-fast\`, the step would fail now.`
}

function allocationOutlook(view: View, { alloc }: AllocationTrouble, now: number): string {
  const { group } = alloc
  if (!group || isBatchWork(view.job)) {
    return 'Nomad has no deadline for this work, and tries again as often as its `restart` and `reschedule` blocks allow.'
  }
  const limit = `${formatDuration(healthLimitsOf(group).deadlineMs)} to become healthy (\`healthy_deadline\`)`
  if (!groupsIn(activeDeployment(view)).has(group.Name)) {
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

/** When the earliest progress deadline of the groups that are not done yet ends. */
function progressDeadline(view: View, now: number): string | undefined {
  const ends = [...groupsIn(activeDeployment(view)).values()]
    .filter((group) => group.ProgressDeadline && group.HealthyAllocs < group.DesiredTotal)
    .map((group) => Date.parse(group.RequireProgressBy ?? ''))
    .filter((end) => end > 0)
  if (ends.length === 0) return undefined
  const leftMs = Math.max(1000, Math.round((Math.min(...ends) - now) / 1000) * 1000)
  return `in ${formatDuration(leftMs)} unless an allocation becomes healthy (\`progress_deadline\`)`
}
