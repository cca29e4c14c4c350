// What `plan` and a dry run say of a job that a deploy would register.

import { describeGates } from '../gates/list.ts'
import { isLive } from '../model/allocation.ts'
import { isParent, runsOnEveryNode } from '../model/job.ts'
import type { Allocation, Job, JobDefinition, Plan } from '../model/nomad.ts'
import type { Facts, JobOutcome } from '../model/outcome.ts'
import { describeEffects, replacedGroups } from '../model/plan.ts'
import { tidyError } from '../nomad/faults.ts'
import { findPortHolders } from '../nomad/port-holders.ts'
import { inPreview } from '../plan/plan.ts'
import { describeReleaseCost } from '../plan/release-cost.ts'
import { bestEffort } from '../release/attempt.ts'
import type { RolloutOptions } from '../release/rollout-options.ts'
import type { JobContext } from '../release/step.ts'
import { describePlacement } from '../verdict/explain/placement.ts'
import type { PlannedChange } from '../writes/plan.ts'

interface Registration extends PlannedChange {
  job: JobDefinition
  prior: Job | null
  showValues: boolean
  /** The job's namespace is missing, and `create-namespace` would create it. */
  isNamespaceMissing?: boolean
  /** Clauses about what else a deploy would change for the job, such as its secrets. Any of them makes `changed` true. */
  notes: readonly string[]
  rollout: Pick<RolloutOptions, 'gates'>
}

export async function describeRegistration(context: JobContext, registration: Registration): Promise<JobOutcome> {
  const { reporter, ref, step } = context
  const { job, prior, planned, changed, notes, showValues } = registration
  const obstacles = await obstaclesIn(context, planned, job, changed)
  for (const obstacle of obstacles) reporter.warning(`As the cluster is now, ${obstacle}.`)
  if (planned.Warnings) reporter.warning(`Nomad warns: ${tidyError(planned.Warnings)}`)
  const replaced = changed ? await readReplaced(context, planned) : []
  const cost = prior && describeReleaseCost(job, prior, replaced)
  if (cost) reporter.notice(cost)
  // Nomad's plan may count updates in place for a job that a deploy leaves as it is.
  const effects = isParent(job) || !changed ? [] : describeEffects(planned)
  const summary = registration.isNamespaceMissing
    ? `namespace "${ref.namespace}" and the job would be created`
    : summarize(prior, changed, notes)
  const clauses = [summary, ...notes, ...effects, ...obstacles, ...describeGates(registration.rollout.gates)]
  return {
    status: 'successful',
    reason: inPreview(step, clauses.join('; ')),
    facts: { ...factsOfPlan(prior, changed || notes.length > 0), jobModifyIndex: planned.JobModifyIndex },
    plan: changed ? { planned, replaced, showValues } : undefined,
  }
}

export function factsOfPlan(prior: Job | null, changed: boolean): Facts {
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
