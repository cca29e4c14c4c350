// A bake keeps judging a healthy version for some time. It passes only where the plain verdict is green at its end.

import { isLive } from '../../model/allocation.ts'
import { hasCountedChecks } from '../../model/checks.ts'
import { formatDuration } from '../../support/time.ts'
import { hasReadableChecks } from '../health/checks.ts'
import { type Bake, endOfBake } from '../policy.ts'
import type { Verdict } from '../types.ts'
import type { View } from '../view.ts'

/** `plain` is green, or a reason to wait. */
export function judgeBake(plain: Verdict, bake: Bake, view: View): Verdict {
  const { snapshot, job, isScaled, own, now } = view
  if (snapshot.job.JobModifyIndex > job.JobModifyIndex && !isScaled) {
    return { status: 'superseded', reason: `version ${snapshot.job.Version} replaced ${bake.subject} during the bake` }
  }
  const endsAt = endOfBake(bake, own)
  const duration = formatDuration(bake.durationMs)
  const baking = `baking ${bake.subject} for ${duration}`
  if (plain.status === 'waiting') {
    const until = now < endsAt ? Math.min(plain.until ?? endsAt, endsAt) : plain.until
    return { ...plain, reason: `${baking}: ${plain.reason}`, until, on: undefined }
  }
  if (now < endsAt) return { status: 'waiting', reason: baking, until: endsAt, on: ['allocations', 'job'] }
  const obstacle = obstacleToReading(view)
  return {
    ...plain,
    reason: `${plain.reason}; it then stayed well for ${duration}`,
    warnings: obstacle ? [`The checks were not verified during the bake: ${obstacle}.`] : [],
    // Every mark is older than the bake.
    unmarked: own.filter(isLive),
    isProven: false,
  }
}

function obstacleToReading(view: View): string | undefined {
  const isUnreadable = view.groups.some((group) => hasCountedChecks(group) && !hasReadableChecks(group, view))
  if (isUnreadable) return 'CONSUL_HTTP_ADDR is not set'
  return view.own.find((each) => isLive(each) && each.checks?.obstacle && each.checks.at >= view.checksAfter)?.checks
    ?.obstacle
}
