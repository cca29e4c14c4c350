// The release loop. Each stage writes, journals its receipts and waits. A failure undoes the journal in reverse.

import type { JobOutcome, RollbackResult } from '../model/outcome.ts'
import { isGreen } from '../model/status.ts'
import type { EventStream } from '../nomad/events.ts'
import { groupBy } from '../support/collections.ts'
import { Interruption, nestedDeadline } from '../support/time.ts'
import { some } from '../support/words.ts'
import { outcomeFor } from './attempt.ts'
import { callsForRollback, rollBack } from './rollback/rollback.ts'
import type { RollbackOptions } from './rollback/undo.ts'
import { hasReasonToRollBack, undoRelease } from './rollback/undo-release.ts'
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
  /** Makes the change, records its receipt, and waits for the rollout. It never throws. */
  run(context: JobContext, stream: EventStream | undefined): Promise<JobOutcome>
}

export interface ReleaseOptions {
  failFast: boolean
  rollback: RollbackOptions | undefined
}

export async function release(step: Step, jobs: readonly ReleaseJob[], options: ReleaseOptions): Promise<JobOutcome[]> {
  const stages = [...groupBy(jobs, ({ stage }) => String(stage)).values()]
  // The outcomes are in the order in which the jobs ended, so the first red one is the job that failed first.
  const outcomes = new Map<JobContext, JobOutcome>()
  const firstFailure = (): JobOutcome | undefined => [...outcomes.values()].find(({ status }) => !isGreen(status))

  for (const stage of stages) {
    const failure = firstFailure()
    if (failure) {
      const reason = `not started, because job "${failure.job?.ref.id}" did not succeed`
      for (const { context } of stage) outcomes.set(context, outcomeFor(context, { status: 'skipped', reason }))
      continue
    }
    announce(step, stage, jobs)
    await runStage(step, stage, options, outcomes)
  }
  const [failed] = [...outcomes].find(([, { status }]) => !isGreen(status)) ?? []
  const rollbacks = options.rollback && !step.isDryRun ? await undoRelease(step, outcomes, options.rollback) : undefined

  const isOrdered = leadsWithFirstFailure(options, jobs)
  return jobs.map(({ context, stage }) => {
    const outcome = outcomes.get(context) as JobOutcome
    return { ...outcome, stage, isLeading: isOrdered && context === failed, ...rollbacks?.get(context) }
  })
}

/** Whether the scalar outputs describe the job that failed first, instead of the first red one in input order. */
export function leadsWithFirstFailure(
  { failFast, rollback }: ReleaseOptions,
  jobs: readonly { stage?: number }[],
): boolean {
  return failFast || rollback?.scope === 'all' || jobs.some(({ stage }) => stage !== undefined)
}

/** Runs the jobs side by side, and adds each one's outcome when it has ended. */
async function runStage(
  step: Step,
  stage: readonly ReleaseJob[],
  { failFast, rollback }: ReleaseOptions,
  outcomes: Map<JobContext, JobOutcome>,
): Promise<void> {
  const deadline = nestedDeadline(step.deadline)
  const requests = stage.flatMap(({ context, stream }) => (stream ? { ...stream, context } : []))
  const streams = await openStreams(requests, deadline.signal)
  const runs = stage.map(async ({ context, run }) => {
    const ended = await run(withDeadline(context, deadline), streams.get(context))
    const isBystander = ended.status === 'cancelled' && !step.cancellation.aborted
    const outcome = outcomeFor(context, { ...ended, isBystander })
    outcomes.set(context, outcome)
    const isRed = !isGreen(outcome.status)
    if (isRed && failFast)
      deadline.interrupt(new Interruption('cancelled', `Cancelled after job "${context.ref.id}" failed`))
    if (rollback)
      outcomes.set(context, {
        ...outcome,
        rollback: await afterVerdict(context, outcome, rollback, hasReasonToRollBack(outcomes.values())),
      })
  })
  await Promise.all(runs).finally(deadline.end)
}

/** Journals the verdict. With `rollback: true`, a job that fails is taken back at once, while its stage carries on. */
async function afterVerdict(
  context: JobContext,
  outcome: JobOutcome,
  options: RollbackOptions,
  hasReason: boolean,
): Promise<RollbackResult | undefined> {
  const { step, ref } = context
  const isDue = hasReason && callsForRollback(outcome)
  if (options.scope === 'job' && !isDue) return void step.journal.close(ref)
  if (isGreen(outcome.status)) step.journal.amend(ref, { verdict: 'green' })
  else if (isDue && outcome.cause !== 'cancelled') step.journal.amend(ref, { verdict: 'red' })
  // The earlier version needs the earlier secrets, and those are restored for all jobs together.
  if (options.scope === 'all' || step.journal.secrets.length > 0 || step.cancellation.aborted) return undefined
  return (await rollBack(step, [context], options)).get(context)
}

function announce({ reporter }: Step, stage: readonly ReleaseJob[], all: readonly ReleaseJob[]): void {
  const number = stage[0]?.stage
  if (number === undefined) return
  reporter.info(
    `Stage ${number} of ${all.at(-1)?.stage}: ${some(
      stage.map(({ context }) => context.label),
      20,
      ', ',
    )}`,
  )
}
