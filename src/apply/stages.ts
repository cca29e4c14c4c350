// Runs the stages of a plan in turn, looks at all jobs once more, and after a failure rolls back.

import { CHECK_SAMPLE } from '../model/checks.ts'
import type { JobOutcome } from '../model/outcome.ts'
import { keyOf } from '../model/outcome.ts'
import { isGreen } from '../model/status.ts'
import type { JobAction, StepPlan } from '../plan/plan.ts'
import { leadsWithFirstFailure } from '../plan/refusals.ts'
import { outcomeFor, tryTo } from '../release/attempt.ts'
import type { RolloutOptions } from '../release/rollout-options.ts'
import type { JobContext, Step } from '../release/step.ts'
import { withDeadline } from '../release/step.ts'
import { openStreams } from '../release/streams.ts'
import type { RollbackOptions } from '../rollback/options.ts'
import { rollbackOf } from '../rollback/outcome.ts'
import { findingOf, hasBrokenRelease } from '../rollback/plan.ts'
import { closeJournal, rollBack } from '../rollback/rollback.ts'
import { withSurvivorsOnly } from '../rollback/survivors.ts'
import { withEarlierStepsSecrets } from '../rollback/unrestored.ts'
import { readWrongSecrets } from '../rollback/wrong-secrets.ts'
import { groupBy } from '../support/collections.ts'
import { Interruption, nestedDeadline } from '../support/time.ts'
import { some } from '../support/words.ts'
import { lookAgain } from './last-look.ts'

type JobWork = Pick<JobAction, 'context' | 'stream' | 'apply'>

/** It is awaited as soon as a job has ended, and never throws. */
type OnEnded = (outcome: JobOutcome) => Promise<void> | undefined

/** They are in the order in which the jobs ended, so the first red one is the job that failed first. */
type Outcomes = Map<JobContext, JobOutcome>

/** Where the plan has a rollback, the caller has entered the jobs in the step's journal. */
export async function runStages(step: Step, plan: StepPlan, onEnded?: OnEnded): Promise<JobOutcome[]> {
  const { jobs, rollout, rollback } = plan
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
    await runSideBySide(step, outcomes.size > 0 ? asLaterStage(stage, plan) : stage, plan, outcomes, onEnded)
  }
  if (!firstFailed() && rollout) await runSideBySide(step, lastLooks(outcomes, rollout), plan, outcomes)
  if (rollback) await rollBackTheRest(step, outcomes, rollback)
  await Promise.all(
    [...outcomes].map(async ([context, outcome]) =>
      outcomes.set(context, await withEarlierStepsSecrets(context, outcome)),
    ),
  )

  const leading = leadsWithFirstFailure(plan) ? firstFailed() : undefined
  return jobs.flatMap(({ context, stage, isOtherReader }): JobOutcome | [] => {
    const outcome = outcomes.get(context) as JobOutcome
    if (isOtherReader && (isGreen(outcome.status) || outcome.isBystander)) return []
    if (context !== leading) return { ...outcome, stage }
    return { ...outcome, stage, isLeading: true, others: [...outcomes.values()].filter((each) => each !== outcome) }
  })
}

/**
 * The earlier stages have taken their time, so a later step may have taken the jobs over. A wave also writes its
 * secrets only now. Where either ends the stage, it ends each of its jobs.
 */
function asLaterStage(jobs: readonly JobAction[], { resources = [] }: StepPlan): JobWork[] {
  let activity = 'looking for a later step; the job was not changed'
  const begin = async ({ step, api }: JobContext): Promise<void> => {
    await step.precedence.require(api)
    for (const resource of resources.filter(({ stage }) => stage === jobs[0]?.stage)) {
      activity = resource.activity
      await resource.apply(undefined)
    }
  }
  let beginning: Promise<void> | undefined
  return jobs.map((job) => ({
    ...job,
    async apply(context, stream) {
      beginning ??= begin(context)
      const begun = await tryTo(
        context.api,
        () => activity,
        () => beginning as Promise<void>,
      )
      return begun.is === 'done' ? job.apply(context, stream) : begun.ending
    },
  }))
}

/** Sets each job's outcome when it has ended. */
async function runSideBySide(
  step: Step,
  jobs: readonly JobWork[],
  { failFast, rollback }: StepPlan,
  outcomes: Outcomes,
  onEnded?: OnEnded,
): Promise<void> {
  const deadline = nestedDeadline(step.deadline)
  const requests = jobs.flatMap(({ context, stream }) => (stream ? { ...stream, context } : []))
  const streams = await openStreams(requests, deadline.signal)
  const runs = jobs.map(async ({ context, apply }) => {
    const ended = await apply(withDeadline(context, deadline), streams.get(context))
    const isBystander = ended.status === 'cancelled' && !step.cancellation.aborted
    const outcome = outcomeFor(context, { ...ended, isBystander })
    outcomes.delete(context)
    outcomes.set(context, outcome)
    noteOutcome(step, context, outcome)
    if (isGreen(outcome.status)) return onEnded?.(outcome)
    if (failFast || (rollback && (await awaitsRestore(step, outcome, rollback)))) {
      deadline.interrupt(new Interruption('cancelled', `Cancelled after job "${context.ref.id}" failed`))
    }
    if (rollback && goesBackAtOnce(step, rollback)) {
      const applied = await rollBack(step, [context], rollback)
      outcomes.set(context, { ...outcome, rollback: applied.get(keyOf(context.ref))?.result })
    }
  })
  await Promise.all(runs).finally(deadline.end)
}

function noteOutcome({ journal }: Step, { ref }: JobContext, outcome: JobOutcome): void {
  const allocations = journal.variables.length > 0 ? (outcome.facts?.allocations ?? []) : []
  const unhealthy = allocations.flatMap(({ id, healthy }) => (healthy === false ? id : [])).slice(0, CHECK_SAMPLE)
  journal.note(ref, { finding: findingOf(outcome), unhealthy })
}

/** A job that the step has not changed can only have failed by the secrets, and is down until they are restored. */
async function awaitsRestore(step: Step, { facts, cause }: JobOutcome, { scope }: RollbackOptions): Promise<boolean> {
  if (facts?.changed !== false || step.journal.variables.length === 0 || cause !== 'rollout') return false
  return scope !== 'secrets' || Boolean((await readWrongSecrets(step))?.keys.length)
}

/**
 * With `rollback: true`, a job that fails is taken back while its stage carries on. But the earlier version needs the
 * earlier secrets, and those are restored for all jobs together. So are the reverts sent after a cancellation.
 */
function goesBackAtOnce({ journal, cancellation }: Step, { scope }: RollbackOptions): boolean {
  return scope === 'job' && journal.variables.length === 0 && !cancellation.aborted
}

/** Every job but the last to finish is checked again, since a later job may have broken it. */
function lastLooks(outcomes: Outcomes, rollout: RolloutOptions): JobWork[] {
  return [...outcomes]
    .slice(0, -1)
    .map(([context, outcome]) => ({ context, apply: (inner) => lookAgain(inner, outcome, rollout) }))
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
    outcomes.set(context, {
      ...outcome,
      rollback: rollbackOf(outcome, applied.get(keyOf(context.ref)), options.scope),
      isInRunningTable,
    })
  }
  closeJournal(
    step,
    [...outcomes.values()].map(({ rollback }) => rollback),
  )
  await Promise.all(
    [...outcomes].map(async ([context, outcome]) => outcomes.set(context, await withSurvivorsOnly(context, outcome))),
  )
}

function announce({ reporter }: Step, stage: readonly JobAction[], all: readonly JobAction[]): void {
  const number = stage[0]?.stage
  if (number === undefined) return
  const labels = stage.filter(({ isOtherReader }) => !isOtherReader).map(({ context }) => context.label)
  reporter.info(`Stage ${number} of ${Math.max(...all.map((job) => job.stage ?? 0))}: ${some(labels, 20, ', ')}`)
}
