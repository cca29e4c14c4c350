// One job's rollout, from the moment that its version is registered: wait, gates, promote, wait, gates.

import type { AddressOptions } from '../model/address.ts'
import type { JobOutcome } from '../model/outcome.ts'
import { isGreen } from '../model/status.ts'
import type { EventStream } from '../nomad/events.ts'
import { sentence, shortId } from '../support/words.ts'
import { releaseView, stayingHealthy } from '../verdict/bake.ts'
import { recheckingCanaries } from '../verdict/recheck.ts'
import type { Target } from '../verdict/snapshot.ts'
import type { Rule } from '../verdict/types.ts'
import type { View } from '../verdict/view.ts'
import type { TaskLogs } from '../watch/task-logs.ts'
import { Troubles } from '../watch/troubles.ts'
import type { Watch } from '../watch/watch.ts'
import { promoteDeployment } from '../writes/deployment.ts'
import { bake, failInNomad, needsBake, type RuleOptions, ruleFor } from './gates/gates.ts'
import { probeAddress, probeCanaries } from './gates/probe.ts'
import { readInventory } from './inventory.ts'
import { describeRollout } from './rollout-facts.ts'
import type { JobContext } from './step.ts'
import { graceApi } from './step.ts'
import type { WaitResult } from './waiting.ts'
import { cutShort, openWatch, waitForVerdict } from './waiting.ts'

export interface RolloutOptions {
  /** Promote the canaries once they are healthy. */
  promote: boolean
  /** Return as soon as Nomad has accepted the change. */
  detach: boolean
  /** Fail at the first failure of the version, in Nomad too. */
  failFast: boolean
  /** How long the version must stay well after it is healthy. */
  bakeMs?: number
  /** The Nomad Variable that this step has just changed in the job's namespace, and when, by our clock. */
  changedVariable?: { path: string; index: number; writtenAt: number }
  logLines: number
  /** How often a system job that lacks allocations is evaluated again; 0 is never. */
  reevaluateMs: number
  pruneServices: boolean
  /** Left out, the outputs list the allocations, but no addresses or services. */
  addresses?: AddressOptions
}

type PromotionOptions = Pick<RolloutOptions, 'promote' | 'detach'>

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
  const troubles = new Troubles({ api, reporter, logLines, failFast, followsLogs: logs !== undefined })
  const onChange = (view: View): void => {
    troubles.notice(view)
    logs?.notice(view)
  }
  const watch = openWatch(context, target, { reevaluateMs, stream, onChange })
  const failIfAsked = async (ending: WaitResult): Promise<WaitResult> =>
    failFast ? failInNomad(context, watch, ending) : ending

  const waited = await failIfAsked(await waitThroughGates(context, watch, options))
  const hasShownLogs = await logs?.drain(graceApi(context))
  const view = options.bakeMs ? releaseView(watch.snapshot, Date.now()) : watch.view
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
  const facts = describeRollout(context, { ...view, deployment: watch.view.deployment }, { ...waited, rolledBackTo })
  adviseOn(context, ending)
  return { status, cause, reason, isUnderWay, facts: { ...facts, ...inventory?.facts } }
}

/** The bake is for the canaries where the rollout stops at them, and else for the whole version. */
async function waitThroughGates(context: JobContext, watch: Watch, options: RolloutOptions): Promise<WaitResult> {
  const { promote, bakeMs, addresses } = options
  const rule = ruleFor(context, options)
  const healthy = await waitForVerdict(context, watch, bakeMs ? stayingHealthy(rule) : rule)
  if (!isGreen(healthy.status)) return healthy
  const isBaked = needsBake(watch, bakeMs)
  const baked = isBaked ? await bake(context, watch, healthy, bakeMs) : healthy
  if (baked.status !== 'awaiting-promotion') return baked

  const isProbed = promote && !context.step.isDryRun && addresses?.probe !== undefined
  const failedProbe = isProbed ? await probeCanaries(context, watch.view, addresses) : undefined
  if (failedProbe) return failedProbe
  const latest =
    isBaked || isProbed ? await waitForVerdict(context, watch, recheckingCanaries(rule, Date.now())) : baked
  return promoteAndWait(context, watch, latest, options, rule)
}

/** Waits for a rollout without a bake or a probe, such as that of a rollback. */
export async function waitAndPromote(
  context: JobContext,
  watch: Watch,
  options: PromotionOptions & RuleOptions,
): Promise<WaitResult> {
  const rule = ruleFor(context, options)
  return promoteAndWait(context, watch, await waitForVerdict(context, watch, rule), options, rule)
}

/** Promotes the canaries if `waited` says that they wait for it. Where Nomad refuses, the next wait tells why. */
async function promoteAndWait(
  context: JobContext,
  watch: Watch,
  waited: WaitResult,
  options: PromotionOptions,
  rule: Rule,
): Promise<WaitResult> {
  const { deployment, job } = watch.view
  if (waited.status !== 'awaiting-promotion' || !options.promote || !deployment) return waited
  if (context.step.isDryRun) return { ...waited, reason: `dry run: ${waited.reason}, and would be promoted` }
  try {
    context.api.signal.throwIfAborted()
    context.reporter.progress(`promoting the canaries of deployment ${shortId(deployment.ID)}`)
    await promoteDeployment(context.api, job.ID, deployment)
  } catch (error) {
    return cutShort(context, watch, error, waited.reason)
  }
  if (options.detach) return { status: 'submitted', reason: 'the canaries are promoted' }
  return promoteAndWait(context, watch, await waitForVerdict(context, watch, rule), options, rule)
}

function adviseOn({ reporter }: JobContext, { status, reason, isEarlierResult }: WaitResult): void {
  if (status === 'awaiting-promotion') {
    reporter.notice(`${sentence(reason)} Run \`command: promote\`, or promote in Nomad's UI.`)
  }
  if (isEarlierResult) {
    reporter.notice('The work is unchanged, so nothing ran again: this is the earlier result. `redeploy` would run it.')
  }
}
