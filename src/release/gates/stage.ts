// A stage is a gate that does work of its own, such as a probe. The version is still judged while it runs.

import type { JobAddressOptions } from '../../model/address.ts'
import type { GateRecord } from '../../model/gates.ts'
import type { Ending } from '../../model/outcome.ts'
import { DONE, Interruption, nestedDeadline } from '../../support/time.ts'
import type { Policy } from '../../verdict/policy.ts'
import type { View } from '../../verdict/view.ts'
import type { Watch } from '../../watch/watch.ts'
import { endingOf } from '../attempt.ts'
import { type JobContext, withDeadline } from '../step.ts'
import { resultOf, type WaitResult } from '../waiting.ts'
import { type GateTarget, readTarget } from './target.ts'

export interface Stage {
  /** The input that it stands for. */
  gate: string
  /** It completes "Timed out while …", such as "running `verify`". */
  activity: string
  /** It gives undefined where the gate does not apply now, and rejects when the context's deadline aborts. */
  run(context: JobContext, view: View, target: GateTarget): Promise<StageResult | undefined>
}

export interface StageResult {
  measured: string
  /** Why the version has not passed, as a clause. */
  failure?: string
  /** What failed still reaches the old version, so the deployment is not to be failed for it. */
  isOfOldVersion?: boolean
  /** The gate could not be run to its end, which says nothing against the version. */
  ending?: Ending
  /** Nomad has replaced the allocations meanwhile, so the stage is to run again once their replacements are well. */
  isToBeRepeated?: boolean
}

export interface StageSetting {
  watch: Watch
  policy: Policy
  addresses: JobAddressOptions
  awaitsPromotion: boolean
  /** Each stage that runs adds its row. */
  records: GateRecord[]
}

/** Gives the red verdict that has aborted the stage, else the stage's own ending, else undefined. It never throws. */
export async function runStage(
  context: JobContext,
  stage: Stage,
  setting: StageSetting,
): Promise<WaitResult | 'again' | undefined> {
  const { watch, policy, addresses, records } = setting
  const began = performance.now()
  const deadline = nestedDeadline(context.deadline)
  const inner = withDeadline(context, deadline)
  const { view } = watch
  const running = readTarget(inner, view, addresses)
    .then((target) => stage.run(inner, view, target))
    .catch((error): StageResult => ({ measured: 'not finished', ending: unfinished(context, stage, error) }))
    .finally(deadline.end)
  const notBefore = { at: Number.POSITIVE_INFINITY, reason: stage.activity }
  // The wait is cut short by the stage's end. An error of its own comes again in the wait that follows the stage.
  const red = await watch.wait(inner.api, { ...policy, notBefore }).catch(() => undefined)
  if (red) deadline.interrupt(DONE)
  const result = await running
  if (result) records.push({ gate: stage.gate, measured: result.measured, ms: performance.now() - began })
  if (red) return asGateFailure(resultOf(red))
  if (result?.isToBeRepeated) return 'again'
  if (result?.failure === undefined) return result?.ending
  const lead = setting.awaitsPromotion
    ? 'The canaries were not promoted, because'
    : 'The deployment itself succeeded, but'
  return { status: 'failed', cause: 'gate', reason: `${lead} ${result.failure}`, isOfOldVersion: result.isOfOldVersion }
}

/** The version had rolled out, so a failure that comes during a gate is that gate's. */
export function asGateFailure(result: WaitResult): WaitResult {
  return result.status === 'failed' && result.cause === 'rollout'
    ? { ...result, cause: 'gate', isUnderWay: false }
    : result
}

function unfinished({ api }: JobContext, { activity }: Stage, error: unknown): Ending {
  const ending = endingOf(error, api, activity)
  if (error instanceof Interruption) return { ...ending, isUnderWay: true }
  const reason = `The step could not finish ${activity}: ${ending.reason}`
  return { ...ending, cause: ending.cause === 'refused' ? 'lost-contact' : ending.cause, reason }
}
