// The look at a job that was green, once the step's other jobs have ended. One of them may have harmed it since: Nomad
// lets a system job evict a service of lower priority, and a migration can break the version that runs. Someone may also
// have stopped or replaced it.

import { keepsRunning } from '../model/job.ts'
import type { Job } from '../model/nomad.ts'
import type { Ending, Facts, JobOutcome } from '../model/outcome.ts'
import { isSameRelease } from '../model/same-job.ts'
import { isGreen } from '../model/status.ts'
import { readJobAgain } from '../nomad/job-reads.ts'
import { bestEffort } from '../release/attempt.ts'
import { followVersion } from '../release/follow.ts'
import type { RolloutOptions } from '../release/rollout-options.ts'
import { watchingOnly } from '../release/rollout-options.ts'
import type { JobContext } from '../release/step.ts'
import { judgeNow } from '../release/waiting.ts'
import { STOPPED } from '../verdict/jobs/succession.ts'

const EARLIER = 'it had been healthy earlier in this step'
/** The allocations that the step has seen are gone, and their addresses with them. */
const NOTHING_RUNS: Facts = { allocations: [], addresses: [], address: null, addressStable: false, services: [] }

type Finding = { is: 'harmed'; job: Job } | { is: 'ended'; ending: Ending }

/** Gives `outcome` where it still holds, and else waits for the job again. It never throws. */
export async function lookAgain(
  context: JobContext,
  outcome: JobOutcome,
  options: RolloutOptions,
): Promise<JobOutcome> {
  const { stored, status } = outcome
  if (!stored || !keepsRunning(stored) || status === 'submitted') return outcome
  const found = await bestEffort(context, 'the job once more', () =>
    context.api.briefly((api) => findChange({ ...context, api }, stored, outcome)),
  )
  if (!found) return outcome
  if (found.is === 'ended') return { ...outcome, ...found.ending, facts: { ...outcome.facts, ...NOTHING_RUNS } }

  const { job } = found
  context.reporter.progress('its allocations have changed since it was green, so it is judged again')
  const { failFast, logLines, reevaluateMs, pruneServices, addresses } = options
  const plain = { ...watchingOnly(logLines), failFast, reevaluateMs, pruneServices, addresses }
  const again = await followVersion(context, { job, goal: 'run', since: job.JobModifyIndex }, plain, {})
  const reason = isGreen(again.status) ? again.reason : `${again.reason}; ${EARLIER}`
  return { ...outcome, ...again, reason, facts: { ...outcome.facts, ...again.facts, evalId: outcome.facts?.evalId } }
}

/** A version is harmed if it is no longer well, or runs in other allocations than the outputs name. */
async function findChange(context: JobContext, stored: Job, { facts }: JobOutcome): Promise<Finding | undefined> {
  const { value: job } = await readJobAgain(context.api, stored)
  if (!job || job.JobModifyIndex !== facts?.jobModifyIndex) {
    const ending = findSuccession(stored, job)
    return ending && { is: 'ended', ending }
  }
  const { verdict, view } = await judgeNow(context, job)
  const wanted = new Set(view.own.filter((alloc) => alloc.DesiredStatus === 'run').map(({ ID }) => ID))
  const hasMoved = facts.allocations?.some(({ id, status }) => status === 'running' && !wanted.has(id))
  return verdict.status === 'waiting' || !isGreen(verdict.status) || hasMoved ? { is: 'harmed', job } : undefined
}

/** A newer version that only scales or restarts the job still runs what the step asked for. */
function findSuccession(ours: Job, current: Job | null): Ending | undefined {
  if (!current || current.Stop) return { status: 'failed', cause: 'rollout', reason: `${STOPPED}; ${EARLIER}` }
  if (isSameRelease(ours, current)) return undefined
  const reason = `version ${current.Version} has replaced version ${ours.Version}; ${EARLIER}`
  return { status: 'superseded', cause: 'rollout', reason }
}
