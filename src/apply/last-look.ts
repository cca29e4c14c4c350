// The look at a job that was green, once the step's other jobs have ended. One of them may have harmed it since: Nomad
// lets a system job evict a service of lower priority, and a migration can break the version that runs.

import { isBatchWork, isParent } from '../model/job.ts'
import type { Job } from '../model/nomad.ts'
import type { JobOutcome } from '../model/outcome.ts'
import { isGreen } from '../model/status.ts'
import { readJobAgain } from '../nomad/job-reads.ts'
import { bestEffort } from '../release/attempt.ts'
import { followVersion } from '../release/follow.ts'
import type { RolloutOptions } from '../release/rollout-options.ts'
import { watchingOnly } from '../release/rollout-options.ts'
import type { JobContext } from '../release/step.ts'
import { judgeNow } from '../release/waiting.ts'

/** Gives `outcome` where it still holds, and else waits for the job again. It never throws. */
export async function lookAgain(
  context: JobContext,
  outcome: JobOutcome,
  options: RolloutOptions,
): Promise<JobOutcome> {
  const running = outcome.facts?.allocations?.some(({ status }) => status === 'running')
  if (!running || outcome.status === 'submitted') return outcome
  const job = await bestEffort(context, 'the job once more', () =>
    context.api.briefly((api) => findHarmed({ ...context, api }, outcome)),
  )
  if (!job) return outcome

  context.reporter.progress('its allocations have changed since it was green, so it is judged again')
  const { failFast, logLines, reevaluateMs, pruneServices, addresses } = options
  const plain = { ...watchingOnly(logLines), failFast, reevaluateMs, pruneServices, addresses }
  const again = await followVersion(context, { job, goal: 'run', since: job.JobModifyIndex }, plain, {})
  const reason = isGreen(again.status) ? again.reason : `${again.reason}; it had been healthy earlier in this step`
  return { ...outcome, ...again, reason, facts: { ...outcome.facts, ...again.facts, evalId: outcome.facts?.evalId } }
}

/** The step's version, if it is no longer well or runs in other allocations than the outputs name. */
async function findHarmed(context: JobContext, { facts, stored }: JobOutcome): Promise<Job | undefined> {
  const { api, ref } = context
  const { value: job } = await (stored ? readJobAgain(api, stored) : api.job(facts?.jobId ?? ref.id))
  // A newer version is someone else's to answer for.
  if (!job || job.JobModifyIndex !== facts?.jobModifyIndex || isBatchWork(job) || isParent(job)) return undefined
  const { verdict, view } = await judgeNow(context, job)
  const wanted = new Set(view.own.filter((alloc) => alloc.DesiredStatus === 'run').map(({ ID }) => ID))
  const hasMoved = facts.allocations?.some(({ id, status }) => status === 'running' && !wanted.has(id))
  return verdict.status === 'waiting' || !isGreen(verdict.status) || hasMoved ? job : undefined
}
