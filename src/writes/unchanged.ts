// A service that is unchanged and runs all its allocations needs no write: an evaluation would have nothing to do.

import { isLive } from '../model/allocation.ts'
import { countOf } from '../model/job.ts'
import type { Allocation, Job, JobDefinition } from '../model/nomad.ts'
import type { Api } from '../nomad/api.ts'
import { readAllocations, readJobAgain } from '../nomad/job-reads.ts'
import { sum } from '../support/collections.ts'
import { runsTheSame } from './ownership.ts'
import type { PlannedChange } from './plan.ts'
import type { Registered } from './register.ts'
import { mayGetNeedlessVersion } from './register.ts'

/**
 * `plan` is Nomad's plan of `job` against `prior`, and may be old, so the job and its allocations are read again. It
 * gives undefined where the job has to be registered or evaluated. Whether the allocations are well is for the verdict.
 */
export async function leaveIfUnchanged(
  api: Api,
  job: JobDefinition,
  prior: Job,
  plan: PlannedChange,
): Promise<Registered | undefined> {
  if (prior.Type !== 'service' || prior.Stop || plan.changed || !runsTheSame(job, prior)) return undefined
  // Nomad's own comparison sees more than its diff shows, and counts wherever it can be trusted.
  if (!mayGetNeedlessVersion(prior) && wouldUpdate(plan)) return undefined
  const [{ value: live }, allocations] = await Promise.all([readJobAgain(api, prior), readAllocations(api, prior)])
  if (live?.JobModifyIndex !== prior.JobModifyIndex || !isFullyPlaced(live, allocations.value)) return undefined
  const index = Math.max(live.ModifyIndex, allocations.index) + 1
  return { job: live, prior: live, changed: false, evalId: undefined, index, warnings: plan.planned.Warnings }
}

function wouldUpdate({ planned }: PlannedChange): boolean {
  const groups = Object.values(planned.Annotations?.DesiredTGUpdates ?? {})
  return groups.some(({ InPlaceUpdate, DestructiveUpdate, Canary }) => InPlaceUpdate || DestructiveUpdate || Canary)
}

/** Whether each group runs its count in this version, and nothing else is meant to run. */
function isFullyPlaced({ TaskGroups, Version }: Job, allocations: readonly Allocation[]): boolean {
  const wanted = allocations.filter((each) => isLive(each) || (each.DesiredStatus === 'run' && !each.NextAllocation))
  const runs = (each: Allocation): boolean => each.JobVersion === Version && each.ClientStatus === 'running'
  return (
    wanted.every(runs) &&
    wanted.length === sum(TaskGroups.map(countOf)) &&
    TaskGroups.every((group) => wanted.filter(({ TaskGroup }) => TaskGroup === group.Name).length === countOf(group))
  )
}
