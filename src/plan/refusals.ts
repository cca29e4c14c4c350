// Which of a plan's refusals stand, and what the step says of them.

import type { Refusal } from '../model/allow.ts'
import { unlessAllowed } from '../model/allow.ts'
import type { Ending, JobOutcome } from '../model/outcome.ts'
import type { Reporter } from '../model/reporter.ts'
import { attempt, outcomeFor } from '../release/attempt.ts'
import type { Step } from '../release/step.ts'
import { sentence } from '../support/words.ts'
import type { JobAction, StepPlan } from './plan.ts'

/** The plan with only the refusals that `allow` does not go past. */
export function withAllowed(step: Step, plan: StepPlan): StepPlan {
  const standing = (refusals: readonly Refusal[] = [], reporter: Reporter = step.reporter): Refusal[] =>
    unlessAllowed(refusals, step.allowed, reporter)
  const resources = [plan.namespaces, plan.resources, plan.cleanups].flatMap((each) => each ?? [])
  return {
    ...plan,
    refusals: standing([...(plan.refusals ?? []), ...resources.flatMap(({ refusals }) => refusals ?? [])]),
    jobs: plan.jobs.map((job) => ({ ...job, refusals: standing(job.refusals, job.context.reporter) })),
  }
}

export function isRefused({ refusals = [], jobs }: StepPlan): boolean {
  return refusals.length > 0 || jobs.some((job) => job.refusals?.length)
}

/** The outcomes of a step that does not begin. One job that is refused keeps all the others from being registered. */
export function refuse(plan: StepPlan): JobOutcome[] {
  const general = endingOfRefusals(plan.refusals)
  const jobs = plan.jobs.filter(({ isOtherReader }) => !isOtherReader)
  const first = jobs.find(({ refusals }) => refusals?.length)
  const firstEnding = endingOfRefusals(first?.refusals)
  if (!first || !firstEnding) return general ? [general] : []
  const reason = `Nothing was registered, because of job "${first.context.ref.id}": ${sentence(firstEnding.reason)}`
  const outcomes = jobs.map((job) => {
    const own = endingOfRefusals(job.refusals)
    const isLeading = job === first && leadsWithFirstFailure(plan)
    const outcome: JobOutcome = own
      ? { ...own, isLeading }
      : { status: firstEnding.status, cause: 'refused', reason, isBystander: true }
    return outcomeFor(job.context, { ...outcome, stage: job.stage })
  })
  return general ? [general, ...outcomes] : outcomes
}

/** The outcomes of `plan` and of a dry run. A job that would be refused is red, and still has its diff. */
export async function describePlan(plan: StepPlan): Promise<JobOutcome[]> {
  const { namespaces = [], resources = [], cleanups = [], removals = [] } = plan
  for (const resource of [...namespaces, ...resources, ...cleanups]) resource.describe?.()
  const actions: Pick<JobAction, 'context' | 'describe' | 'refusals' | 'stage'>[] = [
    ...plan.jobs.filter(({ isOtherReader }) => !isOtherReader),
    ...removals.map(({ context, describe }) => ({ context, describe })),
  ]
  const described = actions.map(async ({ context, describe, refusals, stage }) => {
    const outcome = await attempt(context.api, 'planning the job', describe)
    return outcomeFor(context, { ...outcome, ...endingOfRefusals(refusals), stage })
  })
  const general = endingOfRefusals(plan.refusals)
  return [...(general ? [general] : []), ...(await Promise.all(described))]
}

/** Whether the scalar outputs describe the job that failed first, instead of the first red one in input order. */
export function leadsWithFirstFailure({ failFast, rollback, jobs }: StepPlan): boolean {
  return (
    failFast ||
    rollback?.scope === 'all' ||
    jobs.some(({ stage, isOtherReader }) => stage !== undefined || isOtherReader)
  )
}

function endingOfRefusals(refusals: readonly Refusal[] = []): Ending | undefined {
  const [first] = refusals
  if (!first) return undefined
  const { status, cause, place } = first
  const reasons = [...new Set(refusals.map(({ reason }) => reason))]
  return { status, cause, place, reason: reasons.length > 1 ? reasons.map(sentence).join(' ') : first.reason }
}
