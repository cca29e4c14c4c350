// How one job is now, for `status`.

import type { Job } from '../model/nomad.ts'
import type { JobOutcome } from '../model/outcome.ts'
import { versionFacts } from '../model/outcome.ts'
import { isGreen } from '../model/status.ts'
import { readInventory } from '../release/inventory.ts'
import { describeRollout } from '../release/rollout-facts.ts'
import type { JobSelection } from '../release/selection.ts'
import type { JobContext } from '../release/step.ts'
import type { WaitResult } from '../release/waiting.ts'
import type { Verdict } from '../verdict/types.ts'
import { lookAtStatus } from '../watch/status.ts'

export interface StatusOptions {
  selection: JobSelection
  showValues: boolean
}

/** `isRollingOut` says that a deploy would still wait for the job. */
export type Health = JobOutcome & { isRollingOut?: boolean }

export async function healthOf(context: JobContext, job: Job): Promise<Health> {
  const images = imagesOf(job)
  if (job.Stop)
    return { status: 'failed', cause: 'rollout', reason: 'the job is stopped', facts: versionFacts(job), images }
  const { api, reporter, step } = context
  const { verdict, view } = await lookAtStatus(job, step, {
    api,
    reporter,
    logLines: step.logLines,
    logSecrets: step.logSecrets,
  })
  const ending = endingFor(verdict)
  const inventory = await readInventory(context, view, ending.status, { pruneServices: false })
  const facts = { ...describeRollout(context, view, ending), ...inventory }
  return {
    status: ending.status,
    cause: ending.cause,
    reason: ending.reason,
    facts,
    images,
    isRollingOut: verdict.status === 'waiting',
  }
}

export function imagesOf({ TaskGroups }: Job): string[] {
  const images = TaskGroups.flatMap(({ Tasks }) => Tasks ?? []).map(({ Config }) => Config?.image)
  return [...new Set(images.filter((image) => typeof image === 'string'))]
}

/** A job that a deploy would still wait for is not well yet, and so is `failed` too. */
function endingFor(verdict: Verdict): WaitResult {
  const { reason } = verdict
  if (verdict.status === 'waiting') {
    return { status: 'failed', cause: 'rollout', reason: `the job is not well now: ${reason}` }
  }
  if (isGreen(verdict.status)) return { status: verdict.status, reason }
  return { status: 'failed', cause: 'rollout', reason, culprit: verdict.culprit }
}
