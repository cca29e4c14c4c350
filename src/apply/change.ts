// The order of work of every step that changes jobs: `deploy`, `plan`, `revert`, `wait`, `promote` and `stop`, with and
// without `app`. The commands differ only in the plan that they make.

import { Entry } from '../apps/entry.ts'
import { outcomeOfApp } from '../apps/open.ts'
import type { App } from '../apps/store.ts'
import { requireWriteRights } from '../apps/store.ts'
import type { SurveyedApp } from '../apps/survey.ts'
import { surveyApp } from '../apps/survey.ts'
import type { CommandOutcome } from '../model/app.ts'
import type { JobOutcome } from '../model/outcome.ts'
import { keyOf } from '../model/outcome.ts'
import { isGreen } from '../model/status.ts'
import type { ResourceAction, StepPlan } from '../plan/plan.ts'
import { describePlan, isRefused, refuse, withAllowed } from '../plan/refusals.ts'
import { outcomeFor, tryTo } from '../release/attempt.ts'
import type { Rival } from '../release/precedence.ts'
import type { Step } from '../release/step.ts'
import { abortRelease } from '../rollback/rollback.ts'
import { groupBy } from '../support/collections.ts'
import { sentence } from '../support/words.ts'
import { runStages } from './stages.ts'

/** What a command wants. */
export interface Wanted {
  /** It is left out in a step without `app`. */
  openApp?(): Promise<App>
  /** It reads, and writes nothing. */
  makePlan(app: SurveyedApp | undefined): Promise<StepPlan>
}

const PLANNING = 'reading the jobs; nothing was changed'

export async function change(step: Step, wanted: Wanted): Promise<CommandOutcome> {
  const app = wanted.openApp && (await surveyApp(step, await wanted.openApp()))
  const planned = await tryTo(step.api, PLANNING, async () => withAllowed(step, await wanted.makePlan(app)))
  if (planned.is === 'ended') return report([planned.ending], app)
  const plan = planned.value
  if (step.isDryRun) return report(await describePlan(plan), app, plan)
  if (isRefused(plan)) return report(refuse(plan), app, plan)

  const begun = await tryTo(step.api, 'beginning; no job was changed', () => begin(step, plan, app))
  if (begun.is === 'ended') return report([begun.ending], app, plan)
  // Another step has entered itself for the same jobs since the record was read.
  if (begun.value === 'outdated') return change(step, wanted)
  const entry = begun.value

  const outcomes = await applyJobs(step, plan, entry)
  outcomes.push(...(await applyRemovals(plan, outcomes)))
  if (outcomes.every(({ status }) => isGreen(status)))
    outcomes.push(...(await applyResources(step, plan.cleanups, entry)))
  await entry?.complete(outcomes)
  return report(withRival(withoutPruned(outcomes, plan), step.precedence.rival), entry?.app ?? app, plan)
}

/** A step with `app` enters what it is about to do, and does nothing where it cannot. */
async function begin(
  step: Step,
  plan: StepPlan,
  app: SurveyedApp | undefined,
): Promise<Entry | 'outdated' | undefined> {
  const { entry, namespaces = [], resources = [], cleanups = [], rollback } = plan
  await Promise.all([
    app && entry && requireWriteRights(app),
    ...[...resources, ...cleanups].map((each) => each.checkRights?.()),
  ])
  for (const namespace of namespaces) await namespace.apply(undefined)
  return app && entry && ((await Entry.append(step, app, entry, rollback?.timeoutMs ?? 0)) ?? 'outdated')
}

/** Writes what the jobs need, and runs their stages. After a failure it rolls back, if the plan says so. */
async function applyJobs(step: Step, plan: StepPlan, entry: Entry | undefined): Promise<JobOutcome[]> {
  const { jobs, rollback } = plan
  const { rival } = step.precedence
  if (rival)
    return [{ status: 'superseded', cause: 'rollout', reason: `${rival.reason}, so this step changes nothing` }]
  for (const { context, stage = 1, journalEntry } of rollback ? jobs : []) {
    if (journalEntry) step.journal.enter({ ...journalEntry, job: context.ref, stage })
  }
  const failures = await applyResources(
    step,
    plan.resources?.filter(({ stage = 1 }) => stage === 1),
    entry,
  )
  if (failures.length === 0) return runStages(step, plan, (outcome) => entry?.noteEnded(outcome))
  const contexts = jobs.map(({ context }) => context)
  if (rollback) await abortRelease(step, contexts, rollback)
  return failures
}

/** It stops at the first that fails, and gives how that ended. */
async function applyResources(
  step: Step,
  resources: readonly ResourceAction[] = [],
  entry?: Entry,
): Promise<JobOutcome[]> {
  for (const { activity, apply } of resources) {
    const applied = await tryTo(step.api, activity, () => apply(entry))
    if (applied.is === 'ended') return [applied.ending]
  }
  return []
}

/** Stops the last stage first. A stage stays up while a later one, which may need it, has not stopped. */
async function applyRemovals(
  { removals = [], mayRemove }: StepPlan,
  jobs: readonly JobOutcome[],
): Promise<JobOutcome[]> {
  if (!(mayRemove?.(jobs) ?? jobs.every(({ status }) => isGreen(status) && status !== 'awaiting-promotion'))) return []
  const outcomes: JobOutcome[] = []
  const lastFirst = removals.toSorted((a, b) => b.stage - a.stage)
  for (const members of groupBy(lastFirst, ({ stage }) => String(stage)).values()) {
    const failed = outcomes.find(({ status }) => !isGreen(status))
    const skipped: JobOutcome = {
      status: 'skipped',
      reason: `not stopped, because job "${failed?.job?.ref.id}" did not stop`,
    }
    const ended = members.map(async ({ context, apply }) => {
      const outcome = failed ? skipped : await apply()
      return outcome ? [outcomeFor(context, outcome)] : []
    })
    outcomes.push(...(await Promise.all(ended)).flat())
  }
  return outcomes
}

function withoutPruned(outcomes: JobOutcome[], { removals = [] }: StepPlan): JobOutcome[] {
  const pruned = new Set(removals.flatMap(({ context, isPrune }) => (isPrune ? keyOf(context.ref) : [])))
  return outcomes.filter(({ job, status }) => !(job && isGreen(status) && pruned.has(keyOf(job.ref))))
}

/**
 * A red step whose jobs a later step has taken over is `superseded`, whatever has gone wrong. If that later step is a
 * revert or a stop, a green step is `superseded` too.
 */
function withRival(outcomes: JobOutcome[], rival: Rival | undefined): JobOutcome[] {
  const isRed = outcomes.some(({ status }) => !isGreen(status))
  if (!rival || (!isRed && !rival.isEnd)) return outcomes
  return outcomes.map((outcome) => {
    const { status, reason, isBystander } = outcome
    const stays = isRed
      ? isGreen(status) || status === 'skipped' || (status === 'cancelled' && !isBystander)
      : outcome.isStop
    if (stays || reason.includes(rival.reason)) return outcome
    return {
      ...outcome,
      status: 'superseded',
      cause: 'rollout',
      reason: `${sentence(rival.reason)} ${sentence(reason)}`,
    }
  })
}

function report(outcomes: JobOutcome[], app: App | undefined, plan?: StepPlan): CommandOutcome {
  const jobs = outcomes.length === 0 && plan?.idle ? [plan.idle] : outcomes
  return { jobs, app: app && outcomeOfApp(app, plan?.left) }
}
