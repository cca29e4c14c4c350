// The `bake` input as a gate.

import { isBatchWork, isParent } from '../../model/job.ts'
import { isGreen } from '../../model/status.ts'
import { formatDuration } from '../../support/time.ts'
import { baselineOf } from '../../verdict/policy.ts'
import type { View } from '../../verdict/view.ts'
import type { Watch } from '../../watch/watch.ts'
import type { JobContext } from '../step.ts'
import { type WaitResult, waitForVerdict } from '../waiting.ts'

/**
 * Batch work ends by itself, and an unchanged job has nothing new to prove, unless its rollout was still under way:
 * running a step again must not promote canaries that have failed their bake.
 */
export function needsBake({ isNew, deployment, isHistory, groups, job }: View): boolean {
  const hasRolledOutNow = isNew || (deployment !== undefined && !isHistory)
  return hasRolledOutNow && groups.length > 0 && !isBatchWork(job) && !isParent(job)
}

/** Bakes a version, or its canaries, that `healthy` found well. */
export async function bake(
  context: JobContext,
  watch: Watch,
  healthy: WaitResult,
  durationMs: number,
): Promise<WaitResult> {
  const { target, allocations } = watch.snapshot
  const subject = `${healthy.status === 'awaiting-promotion' ? 'the canaries of ' : ''}version ${target.job.Version}`
  const baseline = baselineOf(allocations.values())
  const baked = await waitForVerdict(context, watch, { bake: { startedAt: Date.now(), durationMs, subject, baseline } })
  if (isGreen(baked.status)) context.reporter.progress(`${subject} stayed well for ${formatDuration(durationMs)}`)
  return baked.status === 'failed' && baked.cause === 'rollout' ? { ...baked, cause: 'gate', isUnderWay: false } : baked
}
