// `bake` as a gate: the version is judged for some time more. The rules for that time are in `verdict/gates/bake.ts`.

import { keepsRunning } from '../model/job.ts'
import { isGreen } from '../model/status.ts'
import type { RolloutOptions } from '../release/rollout-options.ts'
import { type WaitResult, waitForVerdict } from '../release/waiting.ts'
import { formatDuration } from '../support/time.ts'
import { type Bake, baselineOf } from '../verdict/policy.ts'
import type { Watch } from '../watch/watch.ts'
import type { Gate } from './gate.ts'
import { asGateFailure, type GateResult, type Round } from './round.ts'

export const bake: Gate = {
  name: 'bake',
  isSet: (_, { bakeMs }) => Boolean(bakeMs),
  run: finishBake,
}

/**
 * The bake begins as soon as the version is healthy. An unchanged job has nothing new to prove, unless its rollout was
 * still under way, or its app's record says that it has yet to pass a bake.
 */
export function startBake(
  watch: Watch,
  { status }: WaitResult,
  { bakeMs, owedGates }: RolloutOptions,
): Bake | undefined {
  const { isNew, deployment, isHistory } = watch.view
  const hasRolledOutNow = isNew || (deployment !== undefined && !isHistory)
  if (!bakeMs || !(hasRolledOutNow || owedGates?.includes(bake.name)) || !keepsRunning(watch.view.job)) return undefined
  const { target, allocations } = watch.snapshot
  const subject = `${status === 'awaiting-promotion' ? 'the canaries of ' : ''}version ${target.job.Version}`
  return { startedAt: Date.now(), durationMs: bakeMs, subject, baseline: baselineOf(allocations.values()) }
}

async function finishBake(round: Round): Promise<GateResult> {
  const { context, watch, records, bake: running } = round
  if (!running) return keepsRunning(watch.view.job) ? 'untested' : 'passed'
  const baked = await waitForVerdict(context, watch, { bake: running })
  const isWell = isGreen(baked.status)
  const measured = isWell ? `${running.subject} stayed well for ${formatDuration(running.durationMs)}` : baked.status
  records.push({ gate: 'bake', measured, ms: Date.now() - running.startedAt })
  if (!isWell) return asGateFailure(baked)
  context.reporter.progress(measured)
  round.endBake(baked)
  return 'passed'
}
