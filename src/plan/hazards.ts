// What a jobspec will do to a running job that its author is unlikely to want. A plan and a deploy both say it.

import type { Refusal } from '../model/allow.ts'
import { countOf, imagesOf, isBatchWork, isParent } from '../model/job.ts'
import type { Job, JobDefinition, TaskGroup } from '../model/nomad.ts'
import { isSingleWriter } from '../model/volume.ts'
import { warnOfLoweredCounts } from '../release/counts.ts'
import type { JobContext } from '../release/step.ts'
import { canaryTagWarnings } from '../services/canary-tags.ts'
import { listed } from '../support/words.ts'
import type { PlannedChange } from '../writes/plan.ts'
import { unlessUnableToPlan } from '../writes/plan.ts'

type Written = JobDefinition & Pick<TaskGroup, 'Update'>

/** A job that the step is about to register. */
export interface JobChange {
  /** The job as its jobspec gives it, and as it would be sent. */
  written: JobDefinition
  job: JobDefinition
  prior: Job | null
  /** Nomad's own plan. It takes a request the first time, and rejects where the token cannot plan. */
  askNomad(): Promise<PlannedChange>
}

export async function checkChange(
  { reporter }: JobContext,
  { written, job, prior, askNomad }: JobChange,
): Promise<Refusal[]> {
  warnOfLoweredCounts(reporter, job, prior, written)
  for (const warning of canaryTagWarnings(written)) reporter.warning(warning)
  const hazards = hazardsOf(job, prior)
  const isChange = hazards.length > 0 && (await askNomad().catch(unlessUnableToPlan))?.changed !== false
  for (const hazard of isChange ? hazards : []) reporter.warning(hazard)
  return []
}

/** Warnings about a job that changes. */
export function hazardsOf(job: Written, prior: Job | null): string[] {
  if (isBatchWork(job)) return []
  return [...renamedGroups(job, prior), ...(job.TaskGroups ?? []).flatMap((group) => blockedCanary(group, job))]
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

/** Nomad knows a group only by its name, and stops every allocation of a name that is gone as soon as it is registered. */
function renamedGroups(job: Written, prior: Job | null): string[] {
  if (!prior || prior.Stop) return []
  const onlyIn = (groups: readonly TaskGroup[], others: readonly TaskGroup[]): string[] =>
    groups
      .filter((group) => countOf(group) > 0 && !others.some(({ Name }) => Name === group.Name))
      .map(({ Name }) => `"${Name}"`)
  const gone = onlyIn(prior.TaskGroups, job.TaskGroups ?? [])
  const added = onlyIn(job.TaskGroups ?? [], prior.TaskGroups)
  if (gone.length === 0 || added.length === 0) return []
  return [
    `All allocations of group ${listed(gone, 3)} stop at once, before any of ${listed(added, 3)} is healthy, with no canary and no rolling update. If the group is renamed, that is an outage: deploy with both groups first, and then remove the old one.`,
  ]
}

function blockedCanary(group: TaskGroup, job: Written): string[] {
  const volume = Object.values(group.Volumes ?? {}).find(isSingleWriter)
  if (!volume || !(group.Update?.Canary ?? job.Update?.Canary)) return []
  const unless = volume.Type === 'host' ? ', unless another node has a volume of that name' : ''
  return [
    `A canary of group "${group.Name}" can never start${unless}: volume "${volume.Source}" allows one writer, and the old allocation holds it until the canary is promoted. Remove \`canary\` from that group.`,
  ]
}
