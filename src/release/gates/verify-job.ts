// `verify-job` as a gate: one run of a parameterized job, which can reach a private address that the runner cannot.

import { valuesOf } from '../../model/gates.ts'
import type { Job } from '../../model/nomad.ts'
import { isGreen } from '../../model/status.ts'
import { messageOf } from '../../support/errors.ts'
import { bounded } from '../../support/time.ts'
import { readChildCount } from '../../writes/launch.ts'
import { deregister } from '../../writes/stop.ts'
import { followChild, startChild } from '../child.ts'
import { watchingOnly } from '../rollout-options.ts'
import type { JobContext } from '../step.ts'
import { graceApi, requireJob } from '../step.ts'
import type { Stage, StageResult } from './stage.ts'
import { verifyTargetOf } from './target.ts'

/** A cancelled step has to send its reverts too before the runner ends it. */
const STOP_MS = 1000

export function verifyJobStage(id: string, logLines: number): Stage {
  return {
    gate: 'verify-job',
    activity: 'running `verify-job`',
    run: (context, view, target) =>
      runVerifyJob({ ...context, ref: { ...context.ref, id } }, valuesOf(verifyTargetOf(view, target)), logLines),
  }
}

async function runVerifyJob(
  context: JobContext,
  values: Record<string, string>,
  logLines: number,
): Promise<StageResult> {
  const parent = await requireJob(context)
  const { MetaRequired, MetaOptional } = parent.ParameterizedJob ?? {}
  const declared = [...(MetaRequired ?? []), ...(MetaOptional ?? [])]
  const meta = Object.fromEntries(Object.entries(values).filter(([key]) => declared.includes(key)))
  const children = await readChildCount(context.api, parent)
  // A dispatch that is on its way when the step ends gets a moment to be answered, so that its run can be stopped.
  const child = await startChild(graceApi(context), { parent, meta, payload: undefined }, children, true)
  const { status, cause, reason, isUnderWay } = await followChild(context, child, watchingOnly(logLines))
  if (isUnderWay) await stopRun(context, child.job)
  if (isGreen(status)) return { measured: `${child.job.ID} succeeded` }
  context.deadline.signal.throwIfAborted()
  const measured = `${child.job.ID} ended ${status}`
  if (cause === 'rollout' && status === 'failed')
    return { measured, failure: `\`verify-job\` ${child.job.ID} failed: ${reason}` }
  return {
    measured,
    ending: { status, cause, reason: `\`verify-job\` ${measured}, so the version is not verified: ${reason}` },
  }
}

async function stopRun({ api, reporter }: JobContext, run: Job): Promise<void> {
  try {
    await bounded(STOP_MS, undefined, ({ signal }) => deregister(api.until(signal), run, false))
    reporter.progress(`stopped ${run.ID}`)
  } catch (error) {
    reporter.warning(`Cannot stop ${run.ID}, so it goes on: ${messageOf(error)}`)
  }
}
