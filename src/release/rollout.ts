// One job's rollout, from the moment that its version is registered: wait, gates, promote, wait, gates.

import type { JobOutcome } from '../model/outcome.ts'
import { isGreen } from '../model/status.ts'
import type { EventStream } from '../nomad/events.ts'
import { sentence, shortId } from '../support/words.ts'
import type { Policy } from '../verdict/policy.ts'
import type { Target } from '../verdict/snapshot.ts'
import type { View } from '../verdict/view.ts'
import type { TaskLogs } from '../watch/task-logs.ts'
import { Troubles } from '../watch/troubles.ts'
import type { Watch } from '../watch/watch.ts'
import { promoteDeployment } from '../writes/deployment.ts'
import { bake, needsBake } from './gates/bake.ts'
import { failInNomad } from './gates/fail-fast.ts'
import { probeAddress, probeCanaries } from './gates/probe.ts'
import { runStage, type Stage } from './gates/stage.ts'
import { readInventory } from './inventory.ts'
import { describeRollout } from './rollout-facts.ts'
import type { RolloutOptions } from './rollout-options.ts'
import type { JobContext } from './step.ts'
import { graceApi } from './step.ts'
import type { WaitResult } from './waiting.ts'
import { cutShort, openWatch, waitForVerdict } from './waiting.ts'

export type { RolloutOptions }

/** The pause before a promotion that Nomad has refused is sent again. */
const PROMOTION_PAUSE_MS = { first: 1000, longest: 15_000 }

/** What follows the work besides the blocking queries. */
export interface Followers {
  stream?: EventStream
  logs?: TaskLogs
}

/** Follows the rollout to its end, and gathers the job's outputs. It never throws. */
export async function rollOut(
  context: JobContext,
  target: Target,
  options: RolloutOptions,
  { stream, logs }: Followers = {},
): Promise<JobOutcome> {
  const { api, reporter } = context
  const { reevaluateMs, failFast, logLines } = options
  const troubles = new Troubles({ api, reporter, logLines, followsLogs: logs !== undefined })
  const onChange = (view: View): void => {
    troubles.notice(view)
    logs?.notice(view)
  }
  const watch = openWatch(context, target, { reevaluateMs, stream, onChange })
  const failIfAsked = async (ending: WaitResult): Promise<WaitResult> =>
    failFast ? failInNomad(context, watch, ending) : ending

  const waited = await failIfAsked(await waitThroughGates(context, watch, options))
  const hasShownLogs = await logs?.drain(graceApi(context))
  const { view } = watch
  const needsDiagnosis = !isGreen(waited.status) && waited.status !== 'superseded'
  const withLogs = !hasShownLogs && waited.status !== 'cancelled'
  const [inventory] = await Promise.all([
    readInventory(context, view, waited.status, options),
    troubles.finish(graceApi(context), needsDiagnosis ? { view, culprit: waited.culprit, withLogs } : undefined),
  ])
  const failedProbe = isGreen(waited.status)
    ? await probeAddress(context, view.job, inventory, options.addresses)
    : undefined
  // Only an allocation's own address says anything about a canary. Any other still reaches the old version.
  const ending = failedProbe && inventory?.choice?.isOwn ? await failIfAsked(failedProbe) : failedProbe || waited

  const { status, cause, reason, isUnderWay, rolledBackTo }: WaitResult = ending
  const facts = describeRollout(context, watch.view, { ...waited, rolledBackTo })
  adviseOn(context, ending)
  return { status, cause, reason, isUnderWay, facts: { ...facts, ...inventory?.facts } }
}

/** The gates are for the canaries where the rollout stops at them, and else for the whole version. */
async function waitThroughGates(context: JobContext, watch: Watch, options: RolloutOptions): Promise<WaitResult> {
  const { bakeMs } = options
  const policy = policyFor(options)
  // A version that crashes after it was healthy has failed its bake, even if that has not begun yet.
  const failsAt = policy.failsAt ?? (bakeMs ? 'after-healthy' : undefined)
  let result = await waitForVerdict(context, watch, { ...policy, failsAt })
  if (isGreen(result.status) && bakeMs && needsBake(watch.view)) result = await bake(context, watch, result, bakeMs)

  for (const stage of stagesBeforePromotion(context, options)) {
    if (result.status !== 'awaiting-promotion') return result
    const failed = await runStage(context, watch, policy, stage)
    // A stage takes time, and Nomad would promote a canary whose check has begun to fail meanwhile.
    result = failed ?? (await waitForVerdict(context, watch, { ...policy, checksAfter: Date.now() }))
  }
  return promoteAndWait(context, watch, result, options, policy)
}

function stagesBeforePromotion({ step }: JobContext, { promote, addresses }: RolloutOptions): Stage[] {
  if (!promote || step.isDryRun || !addresses?.probe) return []
  return [
    { activity: 'waiting for the probe of the canaries', run: (inner, view) => probeCanaries(inner, view, addresses) },
  ]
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

function policyFor({ failFast, changedVariables, promote }: RolloutOptions): Policy {
  return {
    failsAt: failFast ? 'first-failure' : undefined,
    changedVariables,
    willPromote: promote,
  }
}

function adviseOn({ reporter }: JobContext, { status, reason, isEarlierResult }: WaitResult): void {
  if (status === 'awaiting-promotion') {
    reporter.notice(`${sentence(reason)} Run \`command: promote\`, or promote in Nomad's UI.`)
  }
  if (isEarlierResult) {
    reporter.notice('The work is unchanged, so nothing ran again: this is the earlier result. `redeploy` would run it.')
  }
}
