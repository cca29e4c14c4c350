// What a job will do to the one that runs, and its author is unlikely to want. Harm that is certain is refused, and the
// rest is a warning.

import { isLive } from '../model/allocation.ts'
import type { Refusal } from '../model/allow.ts'
import { imagesOf, isBatchWork, isParent, updateOf } from '../model/job.ts'
import type { Job, JobDefinition, TaskGroup } from '../model/nomad.ts'
import { isSingleWriter } from '../model/volume.ts'
import { warnOfLoweredCounts } from '../release/counts.ts'
import type { JobContext } from '../release/step.ts'
import { listed } from '../support/words.ts'
import { runsTheSame } from '../writes/ownership.ts'
import type { PlannedChange } from '../writes/plan.ts'
import { unlessUnableToPlan } from '../writes/plan.ts'
import { harmsOf, refusalsAmong } from './harms.ts'

/** A job that the step is about to register. */
export interface JobChange {
  /** The job as its jobspec gives it, and as it would be sent. */
  written: JobDefinition
  job: JobDefinition
  prior: Job | null
  /** Nomad's own plan. It takes a request the first time, and rejects where the token cannot plan. */
  askNomad(): Promise<PlannedChange>
}

export async function checkChange(context: JobContext, change: JobChange): Promise<Refusal[]> {
  const { reporter } = context
  const { written, job, prior, askNomad } = change
  warnOfLoweredCounts(reporter, job, prior, written)
  const hazards = hazardsOf(job, prior)
  if (hazards.length === 0) return []
  const plan = await askNomad().catch(unlessUnableToPlan)
  if (plan?.changed === false) return []
  const refusals = await findRefusals(context, change, plan)
  for (const hazard of hazards) if (!refusals.some(({ reason }) => reason === hazard)) reporter.warning(hazard)
  return refusals
}

/** All that may go wrong with a job that changes. */
export function hazardsOf(job: JobDefinition, prior: Job | null): string[] {
  const blocked = (isBatchWork(job) ? [] : (job.TaskGroups ?? [])).flatMap((group) => blockedCanary(group, job))
  return [...harmsOf(job, prior).map(({ reason }) => reason), ...blocked]
}

async function findRefusals(
  { api, step }: JobContext,
  { job, prior }: JobChange,
  plan: PlannedChange | undefined,
): Promise<Refusal[]> {
  if (!prior || prior.Stop) return []
  const { value: allocations } = await api.allocations(job.ID)
  const running = allocations.filter((alloc) => isLive(alloc) && alloc.ClientStatus === 'running')
  const updates = plan?.planned.Annotations?.DesiredTGUpdates
  return refusalsAmong(harmsOf(job, prior), {
    isRevert: step.command === 'revert',
    runningIn: (group) => running.filter(({ TaskGroup }) => TaskGroup === group).length,
    getsCanary: (group) =>
      plan ? Boolean(updates?.[group]?.Canary) : !runsTheSame(withOnly(group, job), withOnly(group, prior)),
  })
}

function withOnly(group: string, job: JobDefinition): JobDefinition {
  return { ...job, TaskGroups: job.TaskGroups?.filter(({ Name }) => Name === group) }
}

/** Nomad compares an image's name, and not what the registry holds under it. */
export function describeMovingImages(job: JobDefinition): string | undefined {
  if (isParent(job)) return undefined
  const images = imagesOf(job).filter(
    (image) => !/[@$]/.test(image) && (image.endsWith(':latest') || !/:[^/]+$/.test(image)),
  )
  if (images.length === 0) return undefined
  return `The jobspec is unchanged, so nothing pulls ${listed([...new Set(images)], 3)} again. To roll a newer image out, give each build its own tag, or set \`redeploy\`.`
}

function blockedCanary(group: TaskGroup, job: JobDefinition): string[] {
  const volume = Object.values(group.Volumes ?? {}).find(isSingleWriter)
  if (!volume || !updateOf(group, job, 'Canary')) return []
  const unless = volume.Type === 'host' ? ', unless another node has a volume of that name' : ''
  return [
    `A canary of group "${group.Name}" can never start${unless}: volume "${volume.Source}" allows one writer, and the old allocation holds it until the canary is promoted. Remove \`canary\` from that group.`,
  ]
}
