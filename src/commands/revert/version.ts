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
import { revertedJob } from '../../writes/revert.ts'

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
      ? previous(current, versions, dropped ?? [])
      : named(current, versions, dropped ?? [], inputs)
  if (inputs.jobVersion !== undefined && !meant.some(({ Version }) => Version === inputs.jobVersion)) {
    throw new UserError(
      `\`job-version\` is ${inputs.jobVersion}, but the job is at version ${current.Version}, and \`revert\` leads to the spec of version ${target.Version}. \`job-version\` names the version to take back; to choose the one to return to, use \`to-version\`.`,
    )
  }
  return { current, target, hasReturned }
}

/** `meant` are the versions that `job-version` may name: those taken back, and those returned to. */
type Found = Omit<RevertChoice, 'current'> & { meant: Job[] }

function previous(current: Job, versions: readonly Job[], dropped: readonly Job[]): Found {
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
  return {
    target: release.target,
    hasReturned: release.kind === 'returned',
    meant: [...release.versions, ...release.takenBack],
  }
}

function named(
  current: Job,
  versions: readonly Job[],
  dropped: readonly Job[],
  { toVersion = '', preserveCounts }: VersionInputs,
): Found {
  const all = [...versions, ...dropped]
  const target =
    all.find((job) => String(job.Version) === toVersion) ??
    all.find((job) => job.VersionTag?.Name === toVersion) ??
    all.find((job) => `v${job.Version}` === toVersion)
  const hasReturned = target !== undefined && isSameJob(revertedJob(current, target, preserveCounts), current)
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
