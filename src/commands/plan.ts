import { isLive } from '../model/allocation.ts'
import { isParent, runsOnEveryNode } from '../model/job.ts'
import type { Allocation, Job, JobDefinition, Plan, RegisterFlags } from '../model/nomad.ts'
import type { Facts, JobOutcome, JobRef } from '../model/outcome.ts'
import { describeEffects, replacedGroups } from '../model/plan.ts'
import { tidyError } from '../nomad/faults.ts'
import { findPortHolders } from '../nomad/port-holders.ts'
import { attempt, bestEffort, outcomeFor } from '../release/attempt.ts'
import { warnOfLoweredCounts } from '../release/counts.ts'
import { hazardsOf } from '../release/hazards.ts'
import type { JobSelection, SelectedJob } from '../release/selection.ts'
import { placeOf } from '../release/selection.ts'
import type { JobContext, Step } from '../release/step.ts'
import { contextOf } from '../release/step.ts'
import { describePlacement } from '../verdict/explain/placement.ts'
import { amend } from '../writes/amend.ts'
import { planChange, planInMissingNamespace } from '../writes/plan.ts'
import { requireIndex } from '../writes/register.ts'

export interface PlanOptions {
  selection: JobSelection
  redeploy: boolean
  preserveCounts: boolean
  showValues: boolean
  flags: RegisterFlags
  /** Only the dry run of a deploy has one. */
  checkIndex?: number
  /** Whether the job is batch work that an app's record shows as done, and that a deploy would leave alone. */
  isDone?: (ref: JobRef) => boolean
}

/** What the step would do around one job. */
export interface Surroundings {
  /** The job's namespace is missing, and `create-namespace` would create it. */
  isNamespaceMissing: boolean
  isRedeployed: boolean
  /** Clauses about what else a deploy would change for the job, such as its secrets. Any of them makes `changed` true. */
  notes: string[]
  /** Clauses about what a deploy would do that changes nothing, such as running `verify`. */
  remarks: string[]
}

export const NOTHING_AROUND: Surroundings = { isNamespaceMissing: false, isRedeployed: false, notes: [], remarks: [] }

/** This is also the dry run of `deploy`. */
export function planJobs(
  step: Step,
  jobs: readonly SelectedJob[],
  options: PlanOptions,
  around: (ref: JobRef) => Surroundings,
): Promise<JobOutcome[]> {
  const refs = jobs.map(({ ref }) => ref)
  return Promise.all(
    jobs.map(async (job) => {
      const context = contextOf(step, job.ref, refs)
      const outcome = await attempt(context.api, 'planning the job', () =>
        planJob(context, job, options, around(job.ref)),
      )
      const place = outcome.cause === 'refused' ? placeOf(step, job) : outcome.place
      return outcomeFor(context, { ...outcome, place, stage: job.stage })
    }),
  )
}

async function planJob(
  context: JobContext,
  selected: SelectedJob,
  options: PlanOptions,
  { isNamespaceMissing, isRedeployed, notes, remarks }: Surroundings,
): Promise<JobOutcome> {
  const { api, reporter, ref } = context
  const { preserveCounts, showValues } = options
  const prior = isNamespaceMissing ? null : (await api.job(ref.id)).value
  requireIndex(ref.id, prior, options.checkIndex)
  const reasonOf = (clauses: readonly string[]): string =>
    `${options.selection.command === 'plan' ? '' : 'dry run: '}${clauses.join('; ')}`
  if (options.isDone?.(ref)) {
    const reason = reasonOf(['the work is done and unchanged, and would not run again', ...notes])
    return { status: 'successful', reason, facts: factsOf(prior, notes.length > 0) }
  }
  const job = amend(selected.job, prior, { stamp: isRedeployed ? 'a new value' : undefined, preserveCounts })
  const { planned, changed } = isNamespaceMissing
    ? await planInMissingNamespace(api, job)
    : await planChange(api, job, prior, options.flags, selected.submission)

  const obstacles = await obstaclesIn(context, planned, job, changed)
  for (const obstacle of obstacles) reporter.warning(`As the cluster is now, ${obstacle}.`)
  if (planned.Warnings) reporter.warning(`Nomad warns: ${tidyError(planned.Warnings)}`)
  warnOfLoweredCounts(reporter, job, prior, selected.job)
  for (const hazard of changed ? hazardsOf(job, prior) : []) reporter.warning(hazard)
  // Nomad's plan may count updates in place for a job that a deploy leaves as it is.
  const effects = isParent(job) || !changed ? [] : describeEffects(planned)
  const summary = isNamespaceMissing
    ? `namespace "${ref.namespace}" and the job would be created`
    : summarize(prior, changed, notes)
  return {
    status: 'successful',
    reason: reasonOf([summary, ...notes, ...effects, ...obstacles, ...remarks]),
    facts: { ...factsOf(prior, changed || notes.length > 0), jobModifyIndex: planned.JobModifyIndex },
    plan: changed ? { planned, replaced: await readReplaced(context, planned), showValues } : undefined,
  }
}

function factsOf(prior: Job | null, changed: boolean): Facts {
  return { changed, jobVersion: prior?.Version ?? null, jobModifyIndex: prior?.JobModifyIndex ?? 0 }
}

function summarize(prior: Job | null, changed: boolean, notes: readonly string[]): string {
  if (changed && prior?.Stop) return 'the job is stopped, and would be started'
  if (changed) return `the job would be ${prior ? 'updated' : 'created'}`
  return notes.length > 0 ? 'the job would keep its version' : 'nothing would change'
}

/** A system job is meant to be filtered off some nodes, and Nomad may report that as a failure. */
async function obstaclesIn(
  { api }: JobContext,
  planned: Plan,
  job: JobDefinition,
  changed: boolean,
): Promise<string[]> {
  const failures = Object.entries(planned.FailedTGAllocs ?? {}).filter(
    ([, metrics]) => !runsOnEveryNode(job) || changed || metrics.NodesExhausted,
  )
  return describePlacement(Object.fromEntries(failures), job, await findPortHolders(api, planned.FailedTGAllocs))
}

async function readReplaced(context: JobContext, planned: Plan): Promise<Allocation[]> {
  const groups = replacedGroups(planned)
  if (groups.length === 0) return []
  const running = await bestEffort(context, 'the allocations', () =>
    context.api.briefly((brief) => brief.allocations(context.ref.id)),
  )
  return running?.value.filter((alloc) => isLive(alloc) && groups.includes(alloc.TaskGroup)) ?? []
}
