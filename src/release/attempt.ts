// Turns whatever a phase throws into the way that its job ends.

import type { Ending, FailureCause, JobName, JobOutcome, JobRef } from '../model/outcome.ts'
import type { Api } from '../nomad/api.ts'
import { ConflictError, messageOf, OutcomeError, UserError } from '../support/errors.ts'
import { Interruption } from '../support/time.ts'
import type { JobContext, Step } from './step.ts'
import { contextOf } from './step.ts'

/** What a step is doing until a command says otherwise. */
export const READING = 'reading the job; nothing was changed'

export type Tried<T> = { is: 'done'; value: T } | { is: 'ended'; ending: Ending }

/** Runs `work`, and gives an ending in place of an error. `activity` completes "Timed out while …". */
export async function tryTo<T>(api: Api, activity: string | (() => string), work: () => Promise<T>): Promise<Tried<T>> {
  try {
    return { is: 'done', value: await work() }
  } catch (error) {
    return { is: 'ended', ending: endingOf(error, api, typeof activity === 'string' ? activity : activity()) }
  }
}

/** Like `tryTo`, for work that ends in a job's outcome either way. */
export async function attempt(api: Api, activity: string, work: () => Promise<JobOutcome>): Promise<JobOutcome> {
  const tried = await tryTo(api, activity, work)
  return tried.is === 'done' ? tried.value : tried.ending
}

/** Works on the jobs side by side. One job's failure does not stop the others. */
export function eachJob(
  step: Step,
  refs: readonly JobRef[],
  work: (context: JobContext) => Promise<JobOutcome>,
): Promise<JobOutcome[]> {
  const contexts = refs.map((ref) => contextOf(step, ref, refs))
  return Promise.all(
    contexts.map(async (context) => outcomeFor(context, await attempt(context.api, READING, () => work(context)))),
  )
}

export function outcomeFor({ ref, label }: JobName, outcome: JobOutcome): JobOutcome {
  return { ...outcome, job: { ref, label }, endedAt: performance.now() }
}

export function endingOf(error: unknown, api: Api | undefined, activity: string): Ending {
  if (error instanceof Interruption) return interruptedEnding(error, api, activity)
  if (error instanceof OutcomeError) return { status: error.status, cause: 'rollout', reason: error.message }
  if (error instanceof ConflictError) return { status: 'failed', cause: 'conflict', reason: error.message }
  if (error instanceof UserError)
    return { status: 'failed', cause: 'refused', reason: error.message, place: error.place }
  return { status: 'failed', cause: 'lost-contact', reason: `Unexpected error while ${activity}: ${messageOf(error)}` }
}

export function causeOfInterruption({ status }: Interruption): FailureCause {
  return status === 'timed-out' ? 'deadline' : 'cancelled'
}

/** A clause that tells how the latest request failed, or nothing where it succeeded. */
export function lastAnswer(api: Api | undefined): string {
  return api?.client.trouble ? `; Nomad's last answer: ${api.client.trouble}` : ''
}

/** Reads something that the verdict does not depend on. If that fails, it logs a warning and gives undefined. */
export async function bestEffort<T>(
  { reporter, step }: JobContext,
  what: string,
  read: () => Promise<T>,
): Promise<T | undefined> {
  try {
    return await read()
  } catch (error) {
    const isCancelled = step.cancellation.aborted || (error instanceof Interruption && error.status === 'cancelled')
    if (!isCancelled) reporter.warning(`Cannot read ${what}: ${messageOf(error)}`)
    return undefined
  }
}

function interruptedEnding(error: Interruption, api: Api | undefined, activity: string): Ending {
  if (error.status === 'timed-out' && api?.client.isUnanswered) {
    return { status: 'failed', cause: 'lost-contact', reason: api.client.silence().message }
  }
  const reason = `${error.message} while ${activity}${lastAnswer(api)}`
  return { status: error.status, cause: causeOfInterruption(error), reason }
}
