// A release to several regions. Each region gets its own copy of the jobs, and a wave's stages follow the last wave's.

import type { LoadedJob } from '../jobspec/types.ts'
import type { Api } from '../nomad/api.ts'
import { findUnreachable, listRegions } from '../nomad/regions.ts'
import { groupBy } from '../support/collections.ts'
import { UserError } from '../support/errors.ts'
import { didYouMean } from '../support/suggest.ts'
import { listed } from '../support/words.ts'
import type { Step } from './step.ts'

/** A job of a step with several regions. */
export interface JobOfWave extends LoadedJob {
  region?: string
  /** The stage with which its wave begins. */
  wave?: number
}

/** How long a region may take to elect a leader before it counts as unreachable. */
const ELECTION_MS = 15_000

/**
 * `load` gives the jobs as one region has them. A jobspec that names one of the regions goes only there. One that names
 * another region goes there with the first wave, where `allow` lets it.
 */
export async function loadWaves(
  { allowed }: Step,
  waves: readonly string[][],
  load: (region: string) => Promise<LoadedJob[]>,
): Promise<JobOfWave[]> {
  const regions = waves.flat()
  const loaded = new Map(await Promise.all(regions.map(async (region) => [region, await load(region)] as const)))
  const jobsOf = (region: string): JobOfWave[] =>
    (loaded.get(region) ?? []).flatMap(({ job: { Region, ...job }, ...rest }) => {
      // Nomad's parser and its exports write "global" where a jobspec names no region.
      const named = Region && (Region !== 'global' || regions.includes(Region)) ? Region : region
      const isOutside = !regions.includes(named)
      if (isOutside && !allowed.has('other-namespace')) throw outsideError(rest.file, named)
      return named === region || (isOutside && region === regions[0]) ? { ...rest, job, region: named } : []
    })

  const stages = waves.flatMap((wave) => {
    const inOrder = wave.flatMap(jobsOf).sort((a, b) => (a.stage ?? 1) - (b.stage ?? 1))
    return [...groupBy(inOrder, ({ stage }) => String(stage)).values()].map((jobs, at) => ({ jobs, at }))
  })
  if (waves.length === 1 && stages.length === 1) return stages[0]?.jobs ?? []
  return stages.flatMap(({ jobs, at }, index) =>
    jobs.map((job) => ({ ...job, stage: index + 1, wave: index + 1 - at })),
  )
}

function outsideError(file: string, region: string): UserError {
  return new UserError(
    `${file} names region "${region}", which is not in \`region\`. Add it there, or remove it from the jobspec. To go ahead anyway, set \`allow: other-namespace\`.`,
  )
}

/** Fails unless each of the regions is known and has a leader. */
export async function requireRegions(api: Api, regions: readonly string[]): Promise<void> {
  const known = await listRegions(api)
  const unknown = known && regions.find((region) => !known.includes(region))
  if (unknown) {
    throw new UserError(
      `\`region\` has "${unknown}", but the agent can reach only ${listed(known.map((each) => `"${each}"`))}. Nothing was changed.${didYouMean(unknown, known)}`,
    )
  }
  const [away] = await findUnreachable(api, regions, ELECTION_MS)
  if (away)
    throw new UserError(
      `Region "${away}" cannot be reached. Nothing was changed. Try again, or leave it out of \`region\`.`,
    )
}
