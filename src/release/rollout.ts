// One job's rollout, from the moment that its version is registered: wait, promote, wait, and check the address.

import type { AddressOptions } from '../model/address.ts'
import type { JobOutcome } from '../model/outcome.ts'
import { isGreen } from '../model/status.ts'
import type { EventStream } from '../nomad/events.ts'
import { sentence, shortId } from '../support/words.ts'
import type { Target } from '../verdict/snapshot.ts'
import type { View } from '../verdict/view.ts'
import type { TaskLogs } from '../watch/task-logs.ts'
import { Troubles } from '../watch/troubles.ts'
import type { Watch } from '../watch/watch.ts'
import { promoteDeployment } from '../writes/deployment.ts'
import { readInventory } from './inventory.ts'
import { probeAddress } from './probe-gate.ts'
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

/** What follows the work besides the blocking queries. */
export interface Followers {
  stream?: EventStream
  logs?: TaskLogs
}

/** It never throws. */
export async function rollOut(
  context: JobContext,
  target: Target,
  options: RolloutOptions,
  { stream, logs }: Followers = {},
): Promise<JobOutcome> {
  const { api, reporter } = context
  const { reevaluateMs, failFast } = options
  const troubles = new Troubles({ api, reporter, logLines: options.logLines, failFast })
  const onChange = (view: View): void => {
    troubles.notice(view)
    logs?.notice(view)
  }
  const watch = openWatch(context, target, { reevaluateMs, stream, onChange })
  const waited = await waitAndPromote(context, watch, options)
  const hasShownLogs = await logs?.drain(graceApi(context))
  const { view } = watch
  const facts = describeRollout(context, view, waited)
  const isExplained = isGreen(waited.status) || waited.status === 'superseded'
  const withLogs = !hasShownLogs && waited.status !== 'cancelled'
  const [inventory] = await Promise.all([
    readInventory(context, view, waited.status, options),
    troubles.finish(graceApi(context), isExplained ? undefined : { view, culprit: waited.culprit, withLogs }),
  ])
  const failedProbe = isGreen(waited.status)
    ? await probeAddress(context, view.job, inventory, options.addresses)
    : undefined
  const { status, cause, reason, isUnderWay } = failedProbe ?? waited
  if (status === 'awaiting-promotion') {
    context.reporter.notice(`${sentence(reason)} Run \`command: promote\`, or promote in Nomad's UI.`)
  }
  if (waited.isEarlierResult) {
    context.reporter.notice(
      'The work is unchanged, so nothing ran again: this is the earlier result. `redeploy` would run it.',
    )
  }
  return { status, cause, reason, isUnderWay, facts: { ...facts, ...inventory?.facts } }
}

export async function waitAndPromote(
  context: JobContext,
  watch: Watch,
  { promote, detach }: Pick<RolloutOptions, 'promote' | 'detach'>,
): Promise<WaitResult> {
  for (;;) {
    const waited = await waitForVerdict(context, watch)
    const { deployment, job } = watch.view
    if (waited.status !== 'awaiting-promotion' || !promote || !deployment) return waited
    if (context.step.isDryRun) return { ...waited, reason: `dry run: ${waited.reason}, and would be promoted` }
    try {
      context.api.signal.throwIfAborted()
      context.reporter.progress(`promoting the canaries of deployment ${shortId(deployment.ID)}`)
      await promoteDeployment(context.api, job.ID, deployment)
    } catch (error) {
      return cutShort(context, watch, error, waited.reason)
    }
    if (detach) return { status: 'submitted', reason: 'the canaries are promoted' }
  }
}
