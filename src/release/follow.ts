// Watches one version: it explains trouble as it shows, streams the logs of batch work, and gathers the job's outputs.

import { failInNomad } from '../gates/fail-fast.ts'
import type { JobOutcome } from '../model/outcome.ts'
import { isGreen } from '../model/status.ts'
import type { EventStream } from '../nomad/events.ts'
import { sentence } from '../support/words.ts'
import type { Policy } from '../verdict/policy.ts'
import type { Target } from '../verdict/snapshot.ts'
import type { View } from '../verdict/view.ts'
import type { TaskLogs } from '../watch/task-logs.ts'
import { Troubles } from '../watch/troubles.ts'
import type { Watch } from '../watch/watch.ts'
import { readInventory } from './inventory.ts'
import { describeRollout } from './rollout-facts.ts'
import type { RolloutOptions } from './rollout-options.ts'
import type { JobContext } from './step.ts'
import { graceApi } from './step.ts'
import type { WaitResult } from './waiting.ts'
import { openWatch, waitForVerdict } from './waiting.ts'

/** What follows the work besides the blocking queries. */
export interface Followers {
  stream?: EventStream
  logs?: TaskLogs
  /** It is called at each verdict. */
  notice?: (view: View) => void
}

/** `wait` sees the version to its end. Left out, that is one wait for the verdict, with no gate. It never throws. */
export async function followVersion(
  context: JobContext,
  target: Target,
  options: RolloutOptions,
  { stream, logs, notice }: Followers,
  wait: (watch: Watch) => Promise<WaitResult> = (watch) => waitForVerdict(context, watch, policyFor(options)),
): Promise<JobOutcome> {
  const { api, reporter } = context
  const { reevaluateMs, failFast, logLines } = options
  const troubles = new Troubles({
    api,
    reporter,
    logLines,
    logSecrets: context.step.logSecrets,
    followsLogs: logs !== undefined,
  })
  const onChange = (view: View): void => {
    troubles.notice(view)
    logs?.notice(view)
    notice?.(view)
  }
  const watch = openWatch(context, target, { reevaluateMs, stream, onChange })
  const waited = await wait(watch)
  const ending = failFast ? await failInNomad(context, watch, waited) : waited

  const { status, cause, reason, isUnderWay, culprit } = ending
  const hasShownLogs = await logs?.drain(graceApi(context))
  const { view } = watch
  const needsDiagnosis = !isGreen(status) && status !== 'superseded'
  const withLogs = !hasShownLogs && status !== 'cancelled'
  const [inventory] = await Promise.all([
    readInventory(context, view, status, options),
    troubles.finish(graceApi(context), needsDiagnosis ? { view, culprit, withLogs } : undefined),
  ])
  const facts = describeRollout(context, watch.view, ending)
  adviseOn(context, ending)
  return { status, cause, reason, isUnderWay, facts: { ...facts, ...inventory } }
}

export function policyFor({ failFast, changedVariables, promote }: RolloutOptions): Policy {
  return { failsAt: failFast ? 'first-failure' : undefined, changedVariables, willPromote: promote }
}

function adviseOn({ reporter, ref }: JobContext, { status, reason, isEarlierResult }: WaitResult): void {
  if (status === 'awaiting-promotion') {
    reporter.notice(`${sentence(reason)} ${reporter.howToRun({ command: 'promote', job: ref })}`)
  }
  if (isEarlierResult) {
    reporter.notice('The work is unchanged, so nothing ran again: this is the earlier result. `redeploy` would run it.')
  }
}
