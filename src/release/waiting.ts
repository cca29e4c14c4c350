// Waits for a verdict, and says how the wait ended when there was none.

import type { Job } from '../model/nomad.ts'
import type { Ending } from '../model/outcome.ts'
import { isGreen } from '../model/status.ts'
import { OutcomeError } from '../support/errors.ts'
import { Interruption } from '../support/time.ts'
import { worstAllocation } from '../verdict/explain/cause.ts'
import type { Policy } from '../verdict/policy.ts'
import type { Target } from '../verdict/snapshot.ts'
import type { FinalVerdict, Verdict } from '../verdict/types.ts'
import type { View } from '../verdict/view.ts'
import { lookOnce } from '../watch/checkup.ts'
import type { WatchOptions } from '../watch/watch.ts'
import { Watch } from '../watch/watch.ts'
import type { Registered } from '../writes/register.ts'
import { causeOfInterruption, endingOf, lastAnswer } from './attempt.ts'
import type { JobContext } from './step.ts'
import { graceApi } from './step.ts'

/** An ending, with what the verdict knew about it. */
export interface WaitResult extends Ending, Pick<FinalVerdict, 'culprit' | 'rolledBackTo' | 'isEarlierResult'> {
  /** A probe has failed at an address that still reaches the old version, which says nothing against the canaries. */
  isOfOldVersion?: boolean
}

export function openWatch(
  { step, reporter, deadline }: JobContext,
  target: Target,
  options: Omit<WatchOptions, 'nodes' | 'consul' | 'reporter' | 'deadline'>,
): Watch {
  const { nodes, consul } = step
  return new Watch(target, { ...options, nodes, consul, reporter, deadline })
}

export function targetOf({ job, index, evalId }: Registered, failuresBefore?: number): Target {
  return { job, goal: 'run', since: index, evalId, failuresBefore }
}

/**
 * The plain verdict on what a stored version runs right now, which may be `waiting`. It writes nothing, waits for
 * nothing and logs nothing. It rejects where Nomad cannot be read.
 */
export function judgeNow(context: JobContext, job: Job): Promise<{ verdict: Verdict; view: View }> {
  return lookOnce(context.api, job, context.step)
}

/** Waits for a final status under `policy`, or else for the plain verdict. It never throws. */
export async function waitForVerdict(context: JobContext, watch: Watch, policy?: Policy): Promise<WaitResult> {
  try {
    return resultOf(await watch.wait(context.api, policy))
  } catch (error) {
    if (!(error instanceof Interruption) || error.status !== 'timed-out') return cutShort(context, watch, error)
    // The verdict may have come in the last moment, and a fresh reason is better than an old one.
    const last = await watch.lastLook(graceApi(context))
    return last && last.status !== 'waiting' ? resultOf(last) : cutShort(context, watch, error, last?.reason)
  }
}

/** The ending of a wait that an error, the deadline or a cancellation has cut short. */
export function cutShort(
  { api, step }: JobContext,
  watch: Watch,
  error: unknown,
  awaited = watch.waitingFor,
): WaitResult {
  if (error instanceof OutcomeError) return endingOf(error, api, 'waiting')
  if (!(error instanceof Interruption)) {
    return { status: 'failed', cause: 'lost-contact', reason: endingOf(error, api, 'waiting').reason, isUnderWay: true }
  }
  // What the job was waiting for is of no interest where another job's failure has cancelled it.
  const isForOtherJob = error.status === 'cancelled' && !step.cancellation.aborted
  const state = `${awaited ?? "waiting for Nomad's first word on the job"}${lastAnswer(api)}`
  return {
    status: error.status,
    cause: causeOfInterruption(error),
    reason: isForOtherJob ? error.message : `${error.message}: ${state}`,
    isUnderWay: true,
    culprit: worstAllocation(watch.view),
  }
}

export function resultOf(final: FinalVerdict): WaitResult {
  const { status, reason, culprit, rolledBackTo, isEarlierResult, isUnderWay } = final
  const cause = isGreen(status) ? undefined : 'rollout'
  return { status, reason, cause, culprit, rolledBackTo, isEarlierResult, isUnderWay }
}
