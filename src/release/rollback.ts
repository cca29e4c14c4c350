// Takes back what the receipts of a step say that it changed. The step stays red.

import type { Job } from '../model/nomad.ts'
import type { JobOutcome, RollbackResult } from '../model/outcome.ts'
import { autoRevertSource, lastStableBefore } from '../model/versions.ts'
import type { Api } from '../nomad/api.ts'
import { OutcomeError } from '../support/errors.ts'
import { linked, startDeadline } from '../support/time.ts'
import type { Target } from '../verdict/snapshot.ts'
import { isOurVersion } from '../writes/ownership.ts'
import { revertJob } from '../writes/revert.ts'
import { endingOf } from './attempt.ts'
import type { Receipt } from './journal.ts'
import { waitAndPromote } from './rollout.ts'
import type { JobContext } from './step.ts'
import { openWatch, targetOf } from './waiting.ts'

export interface RollbackOptions {
  timeoutMs: number
  promote: boolean
  reevaluateMs: number
}

type RevertStart = { kind: 'reverting'; version: number; target: Target } | { kind: 'skipped'; reason: string }

/** Rolls the job back if its outcome calls for that, and closes its receipt unless the host has to finish. */
export async function rollBackIfNeeded(
  context: JobContext,
  outcome: JobOutcome,
  options: RollbackOptions | undefined,
): Promise<JobOutcome> {
  const { journal, cancellation } = context.step
  const receipt = journal.receiptOf(context.ref)
  if (!receipt || !options) return outcome
  if (outcome.cause === 'cancelled' && journal.isDurable) return { ...outcome, rollback: { kind: 'deferred' } }
  const isNeeded = ['failed', 'timed-out', 'cancelled'].includes(outcome.status)
  const signal = outcome.cause === 'cancelled' ? linked().signal : cancellation
  const rollback = isNeeded ? await rollBack(context, receipt, options, signal) : undefined
  if (!rollback || !cancellation.aborted) journal.close(context.ref)
  return { ...outcome, rollback }
}

/** It never throws. */
export async function rollBack(
  outer: JobContext,
  receipt: Receipt,
  { timeoutMs, promote, reevaluateMs }: RollbackOptions,
  cancellation: AbortSignal,
): Promise<RollbackResult> {
  const deadline = startDeadline(timeoutMs, cancellation)
  const context = { ...outer, deadline, api: outer.api.until(deadline.signal) }
  try {
    // Where another version came first, a second read tells whether that was Nomad's own revert.
    const start = await startRevert(context, receipt).catch((error) =>
      error instanceof OutcomeError ? startRevert(context, receipt) : Promise.reject(error),
    )
    if (start.kind === 'skipped') return start
    const watch = openWatch(context, start.target, { reevaluateMs })
    const ending = await waitAndPromote(context, watch, { promote, detach: false })
    const { version } = start
    return ending.status === 'successful' ? { kind: 'restored', version } : { kind: 'unfinished', version, ending }
  } catch (error) {
    return { kind: 'failed', reason: endingOf(error, context.api, 'rolling back').reason }
  } finally {
    deadline.end()
  }
}

/** Sends the revert, or joins the one that Nomad has made by itself. */
async function startRevert({ api, ref, reporter }: JobContext, { after }: Receipt): Promise<RevertStart> {
  const skip = (reason: string): RevertStart => ({ kind: 'skipped', reason })
  const versions = await api.versions(ref.id)
  const [current] = versions
  const ours = await findOurs(api, versions, after)
  if (!current || !ours) return skip('index' in after ? 'the job or its version is gone' : 'nothing was registered')
  if (current !== ours) {
    const version = current.Version === ours.Version + 1 ? autoRevertSource(versions, current.Version) : undefined
    if (version === undefined) return skip(`version ${current.Version} is newer than this step's, and stays`)
    reporter.progress(`Nomad is reverting to version ${version} by itself`)
    return { kind: 'reverting', version, target: { job: current, goal: 'run', since: current.JobModifyIndex } }
  }
  if (current.Stop) return skip('the job is stopped')
  const stable = lastStableBefore(versions, ours.Version)
  if (!stable) return skip('there is no earlier stable version to return to')
  reporter.progress(`rolling back to version ${stable.Version}`)
  return { kind: 'reverting', version: stable.Version, target: targetOf(await revertJob(api, ours, stable)) }
}

async function findOurs(api: Api, versions: readonly Job[], after: Receipt['after']): Promise<Job | undefined> {
  if ('index' in after) return versions.find((each) => each.JobModifyIndex === after.index)
  const next = versions.findLast((each) => each.JobModifyIndex > after.follows)
  return next && (await isOurVersion(api, next, after)) ? next : undefined
}
