// One job's rollout, from the moment that its version is registered: wait, gates, promote, wait, gates.

import { GateSequence } from '../gates/sequence.ts'
import type { JobOutcome } from '../model/outcome.ts'
import { isGreen } from '../model/status.ts'
import { shortId } from '../support/words.ts'
import type { Policy } from '../verdict/policy.ts'
import type { Target } from '../verdict/snapshot.ts'
import type { View } from '../verdict/view.ts'
import type { Watch } from '../watch/watch.ts'
import { promoteDeployment } from '../writes/deployment.ts'
import type { Followers } from './follow.ts'
import { followVersion, policyFor } from './follow.ts'
import type { RolloutOptions } from './rollout-options.ts'
import type { JobContext } from './step.ts'
import type { WaitResult } from './waiting.ts'
import { cutShort, waitForVerdict } from './waiting.ts'

/** The pause before a promotion that Nomad has refused is sent again. */
const PROMOTION_PAUSE_MS = { first: 1000, longest: 15_000 }

/** Follows the rollout to its end, and gathers the job's outputs. It never throws. */
export async function rollOut(
  context: JobContext,
  target: Target,
  options: RolloutOptions,
  followers: Followers = {},
): Promise<JobOutcome> {
  let gates: GateSequence | undefined
  const notice = (view: View): void => gates?.probing.early.notice(view)
  const outcome = await followVersion(context, target, options, { ...followers, notice }, (watch) => {
    gates = new GateSequence(context, watch, options)
    return waitThroughGates(watch, options, gates).finally(() => gates?.probing.endRollout())
  })
  const probe = gates?.probing.totals
  const facts = { ...outcome.facts, ...(probe && { probe }) }
  return { ...outcome, gates: gates?.records, passedGates: [...(gates?.passed ?? [])], facts }
}

async function waitThroughGates(watch: Watch, options: RolloutOptions, gates: GateSequence): Promise<WaitResult> {
  const policy = policyFor(options)
  // A version that crashes after it was healthy has failed its bake, even if that has not begun yet.
  const failsAt = policy.failsAt ?? (options.bakeMs ? 'after-healthy' : undefined)
  const healthy = await gates.whileRollingOut({ ...policy, failsAt }, (context, own) =>
    waitForVerdict(context, watch, own),
  )
  if (!isGreen(healthy.status)) return healthy

  const passed = await gates.pass(healthy)
  if (passed.status !== 'awaiting-promotion') return passed

  const promoted = await gates.whileRollingOut(policy, (context, own) =>
    promoteAndWait(context, watch, passed, options, own),
  )
  return promoted.status === 'successful' ? gates.passAfterPromotion(promoted) : promoted
}

/** Waits for a rollout without gates, such as that of a rollback. */
export async function waitAndPromote(context: JobContext, watch: Watch, policy: Policy): Promise<WaitResult> {
  const waited = await waitForVerdict(context, watch, policy)
  return promoteAndWait(context, watch, waited, { promote: true, detach: false }, policy)
}

/** Promotes the canaries if `waited` says that they wait for it. Where Nomad refuses, the next wait tells why. */
async function promoteAndWait(
  context: JobContext,
  watch: Watch,
  waited: WaitResult,
  options: Pick<RolloutOptions, 'promote' | 'detach'>,
  policy: Policy,
): Promise<WaitResult> {
  let result = waited
  for (let pauseMs = PROMOTION_PAUSE_MS.first; ; pauseMs = Math.min(2 * pauseMs, PROMOTION_PAUSE_MS.longest)) {
    const { deployment, job } = watch.view
    if (result.status !== 'awaiting-promotion' || !options.promote || !deployment) return result
    if (context.step.isDryRun) return { ...result, reason: `dry run: ${result.reason}, and would be promoted` }
    let refusal: string | undefined
    try {
      context.api.signal.throwIfAborted()
      await context.step.precedence.require(context.api)
      context.reporter.progress(`promoting the canaries of deployment ${shortId(deployment.ID)}`)
      refusal = await promoteDeployment(context.api, job.ID, deployment)
    } catch (error) {
      return cutShort(context, watch, error, result.reason)
    }
    if (options.detach && !refusal) return { status: 'submitted', reason: 'the canaries are promoted' }
    const notBefore = refusal ? { at: Date.now() + pauseMs, reason: `waiting to promote again: ${refusal}` } : undefined
    result = await waitForVerdict(context, watch, { ...policy, notBefore })
  }
}
