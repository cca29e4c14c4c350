// Which version `revert` returns to, or why there is none.

import { isBatchWork, isParent } from '../../model/job.ts'
import type { Allocation, Job } from '../../model/nomad.ts'
import { previousRelease, unbrokenHistory } from '../../model/releases.ts'
import { isSameJob, isSameRelease } from '../../model/same-job.ts'
import type { Api } from '../../nomad/api.ts'
import { bestEffort } from '../../release/attempt.ts'
import type { JobContext } from '../../release/step.ts'
import { groupBy } from '../../support/collections.ts'
import { UserError } from '../../support/errors.ts'
import { some } from '../../support/words.ts'
import { isMarkedAsRevert } from '../../writes/ownership.ts'
import { revertedJob } from '../../writes/revert.ts'
import { readCountRule } from '../../writes/scaling.ts'

export interface RevertChoice {
  current: Job
  target: Job
  /** The job runs the spec of `target` already. */
  hasReturned: boolean
}

interface VersionInputs {
  jobVersion: number | undefined
  toVersion: string | undefined
  preserveCounts: boolean | undefined
}

/** How many of the versions that Nomad has dropped are looked up in old allocations. */
const DROPPED_LIMIT = 3

/** `versions` is not empty. */
export async function chooseRevert(
  context: JobContext,
  versions: readonly Job[],
  inputs: VersionInputs,
): Promise<RevertChoice> {
  const current = versions[0] as Job
  const dropped = await bestEffort(context, "the job's older versions", () =>
    context.api.briefly((brief) => readDroppedVersions(brief, versions)),
  )
  const { target, hasReturned, meant } =
    inputs.toVersion === undefined
      ? await previous(context, versions, dropped ?? [])
      : await named(context, versions, dropped ?? [], inputs)
  if (inputs.jobVersion !== undefined && !meant.some(({ Version }) => Version === inputs.jobVersion)) {
    throw new UserError(
      `\`job-version\` is ${inputs.jobVersion}, but the job is at version ${current.Version}, and \`revert\` leads to the spec of version ${target.Version}. \`job-version\` names the version to take back; to choose the one to return to, use \`to-version\`.`,
    )
  }
  return { current, target, hasReturned }
}

/** `meant` are the versions that `job-version` may name: those taken back, and those returned to. */
type Found = Omit<RevertChoice, 'current'> & { meant: Job[] }

async function previous({ api }: JobContext, versions: readonly Job[], dropped: readonly Job[]): Promise<Found> {
  const current = versions[0] as Job
  if (isBatchWork(current) && !isParent(current)) {
    throw new UserError(
      `Reverting a batch job runs its earlier work again. If you mean that, name the version in \`to-version\`. ${listOfVersions(versions)}`,
    )
  }
  const release = previousRelease(versions, dropped)
  if (release.kind === 'none') {
    throw new UserError(
      `There is no stable version of an earlier release to return to from version ${current.Version}. Only a successful deployment makes a version stable. \`to-version\` returns to any version. ${listOfVersions(versions)}`,
    )
  }
  if (release.kind === 'out-of-reach') {
    throw new UserError(
      `The job's history no longer reaches back to an earlier release that was healthy. Deploy that release's jobspec, or name a version in \`to-version\`. ${listOfVersions(versions)}`,
    )
  }
  const first = release.takenBack.at(-1)
  if (release.kind === 'found' && first && (await isReturnToDropped(api, first, versions))) {
    throw new UserError(
      `Version ${first.Version} was a revert itself, so another would bring back version ${release.target.Version}, which came before it and may be the release that it took back. Nomad no longer has the version that it returned to. Deploy the jobspec that you want, or name a version in \`to-version\`. ${listOfVersions(versions)}`,
    )
  }
  return {
    target: release.target,
    hasReturned: release.kind === 'returned',
    meant: [...release.versions, ...release.takenBack],
  }
}

/** `first` is the oldest version of the release that runs, and so looks like a new release. */
async function isReturnToDropped(api: Api, first: Job, versions: readonly Job[]): Promise<boolean> {
  if (unbrokenHistory(versions).at(-1)?.Version === 0) return false
  return isMarkedAsRevert(await api.submission(first.ID, first.Version))
}

async function named(
  { api }: JobContext,
  versions: readonly Job[],
  dropped: readonly Job[],
  { toVersion = '', preserveCounts }: VersionInputs,
): Promise<Found> {
  const current = versions[0] as Job
  const all = [...versions, ...dropped]
  const target = versionNamed(toVersion, all)
  const counts = target && (await readCountRule(api, target, current, preserveCounts))
  const hasReturned = target !== undefined && isSameJob(revertedJob(current, target, counts), current)
  if (!target || (!hasReturned && !versions.includes(target))) {
    throw new UserError(
      `\`to-version\` is "${toVersion}", but the job has no such version or tag. ${listOfVersions(versions)}`,
    )
  }
  if (target.Stop) {
    throw new UserError(
      `\`to-version\` is "${toVersion}", but version ${target.Version} is a stop. Name another, or use \`stop\`. ${listOfVersions(versions)}`,
    )
  }
  // When the step is repeated, the version that it took back is the one before the return.
  const takenBack = hasReturned ? versions.find((job) => !isSameRelease(job, current)) : current
  const meant = all.filter((job) => isSameRelease(job, target) || (takenBack && isSameRelease(job, takenBack)))
  return { target, hasReturned, meant }
}

/** A tag may be any text, also another version's number. `v3` then means version 3, unless that is a tag too. */
function versionNamed(name: string, versions: readonly Job[]): Job | undefined {
  const numbered = versions.find((job) => String(job.Version) === name)
  const tagged = versions.find((job) => job.VersionTag?.Name === name)
  if (numbered && tagged && numbered !== tagged) {
    throw new UserError(
      `\`to-version\` is "${name}", which has two readings: version ${name}, and version ${tagged.Version}, whose tag is "${name}". Write v${name} for the first, or v${tagged.Version} for the second.`,
    )
  }
  return numbered ?? tagged ?? versions.find((job) => `v${job.Version}` === name)
}

/**
 * Each new version makes Nomad drop its oldest, which may be the very one that the job has just returned to. A second
 * `revert` would then take the return for a new release. An allocation keeps a copy of its job until it is
 * garbage-collected.
 */
async function readDroppedVersions(api: Api, versions: readonly Job[]): Promise<Job[]> {
  const oldest = unbrokenHistory(versions).at(-1)
  if (!oldest || oldest.Version === 0) return []
  const { value } = await api.allocations(oldest.ID)
  const old = value.filter(
    ({ JobVersion }) => JobVersion < oldest.Version && !versions.some((job) => job.Version === JobVersion),
  )
  const byVersion = groupBy(
    old.sort((a, b) => b.JobVersion - a.JobVersion),
    ({ JobVersion }) => String(JobVersion),
  )
  const jobs = [...byVersion.values()].slice(0, DROPPED_LIMIT).map(async (allocations): Promise<Job[]> => {
    const full: (Allocation & { Job?: Job }) | null = (await api.allocation(allocations[0]?.ID ?? '')).value
    const wasHealthy = allocations.some((alloc) => alloc.DeploymentStatus?.Healthy)
    return full?.Job ? [{ ...full.Job, Stable: full.Job.Stable || wasHealthy }] : []
  })
  return (await Promise.all(jobs)).flat()
}

function listOfVersions(versions: readonly Job[]): string {
  const describe = ({ Version, Stable, Stop, VersionTag }: Job): string => {
    const notes = [Stop ? 'stopped' : Stable && 'stable', VersionTag && `tag "${VersionTag.Name}"`].filter(Boolean)
    return notes.length > 0 ? `${Version} (${notes.join(', ')})` : String(Version)
  }
  return `Nomad has these versions: ${some(versions.map(describe), 20, ', ')}.`
}
