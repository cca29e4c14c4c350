// The release loop. It runs the stages in turn, looks at all jobs once more, and after a failure rolls back.

import type { JobOutcome } from '../model/outcome.ts'
import { isGreen } from '../model/status.ts'
import type { EventStream } from '../nomad/events.ts'
import type { RollbackOptions } from '../rollback/options.ts'
import { rollbackOf } from '../rollback/outcome.ts'
import { findingOf, hasBrokenRelease } from '../rollback/plan.ts'
import { closeJournal, rollBack } from '../rollback/rollback.ts'
import { withSurvivorsOnly } from '../rollback/survivors.ts'
import { groupBy } from '../support/collections.ts'
import { Interruption, nestedDeadline } from '../support/time.ts'
import { some } from '../support/words.ts'
import { outcomeFor } from './attempt.ts'
import { lookAgain } from './last-look.ts'
import type { RolloutOptions } from './rollout-options.ts'
import type { JobContext, Step } from './step.ts'
import { withDeadline } from './step.ts'
import type { StreamRequest } from './streams.ts'
import { openStreams } from './streams.ts'

/** One job's part in a release. */
export interface ReleaseJob {
  context: JobContext
  /** It is counted from 1, and set only in a step with stages. */
  stage?: number
  /** The job, and the index from which its events are wanted. */
  stream: Omit<StreamRequest, 'context'> | undefined
  /** The job is not one of the step's, but reads its secrets. It has an outcome only where it is red. */
  isOtherReader?: boolean
  /** Makes the change, notes it in the journal, and waits for the rollout. It never throws. */
  run(context: JobContext, stream: EventStream | undefined): Promise<JobOutcome>
}

export interface ReleaseOptions {
  rollout: RolloutOptions
  /** With it, the caller has entered the jobs in the step's journal. */
  rollback: RollbackOptions | undefined
}

/** They are in the order in which the jobs ended, so the first red one is the job that failed first. */
type Outcomes = Map<JobContext, JobOutcome>

export async function release(step: Step, jobs: readonly ReleaseJob[], options: ReleaseOptions): Promise<JobOutcome[]> {
  const outcomes: Outcomes = new Map()
  const firstFailed = (): JobContext | undefined => [...outcomes].find(([, { status }]) => !isGreen(status))?.[0]

  for (const stage of groupBy(jobs, ({ stage }) => String(stage)).values()) {
    const failed = firstFailed()
    if (failed) {
      const reason = `not started, because job "${failed.ref.id}" did not succeed`
      for (const { context } of stage) outcomes.set(context, outcomeFor(context, { status: 'skipped', reason }))
      continue
    }
    announce(step, stage, jobs)
    await runSideBySide(step, stage, options, outcomes)
  }
  if (!firstFailed() && !step.isDryRun) await runSideBySide(step, lastLooks(outcomes, options), options, outcomes)
  if (options.rollback) await rollBackTheRest(step, outcomes, options.rollback)

  const leading = leadsWithFirstFailure(options, jobs) ? firstFailed() : undefined
  return jobs.flatMap(({ context, stage, isOtherReader }): JobOutcome | [] => {
    const outcome = outcomes.get(context) as JobOutcome
    if (isOtherReader && (isGreen(outcome.status) || outcome.isBystander)) return []
    if (context !== leading) return { ...outcome, stage }
    return { ...outcome, stage, isLeading: true, others: [...outcomes.values()].filter((each) => each !== outcome) }
  })
}

/** Whether the scalar outputs describe the job that failed first, instead of the first red one in input order. */
export function leadsWithFirstFailure(
  { rollout, rollback }: ReleaseOptions,
  jobs: readonly Pick<ReleaseJob, 'stage' | 'isOtherReader'>[],
): boolean {
  return (
    rollout.failFast ||
    rollback?.scope === 'all' ||
    jobs.some(({ stage, isOtherReader }) => stage !== undefined || isOtherReader)
  )
}

/** Sets each job's outcome when it has ended. */
async function runSideBySide(
  step: Step,
  jobs: readonly ReleaseJob[],
  { rollout, rollback }: ReleaseOptions,
  outcomes: Outcomes,
): Promise<void> {
  const deadline = nestedDeadline(step.deadline)
  const requests = jobs.flatMap(({ context, stream }) => (stream ? { ...stream, context } : []))
  const streams = await openStreams(requests, deadline.signal)
  const runs = jobs.map(async ({ context, run }) => {
    const ended = await run(withDeadline(context, deadline), streams.get(context))
    const isBystander = ended.status === 'cancelled' && !step.cancellation.aborted
    const outcome = outcomeFor(context, { ...ended, isBystander })
    outcomes.delete(context)
    outcomes.set(context, outcome)
    step.journal.note(context.ref, { finding: findingOf(outcome) })
    if (isGreen(outcome.status)) return
    // A job that the step has not changed can only have failed by the secrets, and is down until they are restored.
    const awaitsRestore =
      outcome.facts?.changed === false && step.journal.variables.length > 0 && outcome.cause === 'rollout'
    if (rollout.failFast || awaitsRestore) {
      deadline.interrupt(new Interruption('cancelled', `Cancelled after job "${context.ref.id}" failed`))
    }
    if (rollback && goesBackAtOnce(step, rollback)) {
      const applied = await rollBack(step, [context], rollback)
      outcomes.set(context, { ...outcome, rollback: applied.get(context.ref)?.result })
    }
  })
  await Promise.all(runs).finally(deadline.end)
}

/**
 * With `rollback: true`, a job that fails is taken back while its stage carries on. But the earlier version needs the
 * earlier secrets, and those are restored for all jobs together. So are the reverts sent after a cancellation.
 */
function goesBackAtOnce({ journal, cancellation }: Step, { scope }: RollbackOptions): boolean {
  return scope === 'job' && journal.variables.length === 0 && !cancellation.aborted
}

/** One job of a step can harm another that was green before it. Nothing has come after the job that ended last. */
function lastLooks(outcomes: Outcomes, { rollout }: ReleaseOptions): ReleaseJob[] {
  return [...outcomes].slice(0, -1).map(([context, outcome]) => ({
    context,
    stream: undefined,
    run: (inner) => lookAgain(inner, outcome, rollout),
  }))
}

async function rollBackTheRest(step: Step, outcomes: Outcomes, options: RollbackOptions): Promise<void> {
  const rest = [...outcomes].filter(([, outcome]) => !outcome.rollback)
  const applied = await rollBack(
    step,
    rest.map(([context]) => context),
    options,
  )
  const isInRunningTable = options.scope === 'all' && hasBrokenRelease(step.journal.entries)
  for (const [context, outcome] of rest) {
    outcomes.set(context, { ...outcome, rollback: rollbackOf(outcome, applied.get(context.ref)), isInRunningTable })
  }
  closeJournal(
    step,
    [...outcomes.values()].map(({ rollback }) => rollback),
  )
  await Promise.all(
    [...outcomes].map(async ([context, outcome]) => outcomes.set(context, await withSurvivorsOnly(context, outcome))),
  )
}

function announce({ reporter }: Step, stage: readonly ReleaseJob[], all: readonly ReleaseJob[]): void {
  const number = stage[0]?.stage
  if (number === undefined) return
  const labels = stage.filter(({ isOtherReader }) => !isOtherReader).map(({ context }) => context.label)
  reporter.info(`Stage ${number} of ${Math.max(...all.map((job) => job.stage ?? 0))}: ${some(labels, 20, ', ')}`)
}
