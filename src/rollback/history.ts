// What has become of the version that a journal entry is about, as the job's history shows it.

import { specDigestOf } from '../model/digests.ts'
import type { Job } from '../model/nomad.ts'
import { rollbackTarget } from '../model/releases.ts'
import { isSameJob, isSameRelease } from '../model/same-job.ts'
import { autoRevertSource } from '../model/versions.ts'
import type { Api } from '../nomad/api.ts'
import type { Change, JournalEntry } from '../release/journal.ts'
import { findOurVersion } from '../writes/ownership.ts'

export type VersionState =
  /** The registration never arrived, or the job or the version has been purged since. */
  | { is: 'missing'; current: Job | undefined }
  /** `current` is the step's version, or a scaling of it. */
  | { is: 'current'; current: Job; ours: Job; versions: readonly Job[] }
  /** The next version is the step's own stop. */
  | { is: 'stopped'; current: Job; ours: Job }
  /** The next version is the step's own revert, or Nomad's automatic one, to version `to`. */
  | { is: 'reverted'; current: Job; to: number; isAutomatic: boolean }
  /** Someone else has registered a newer version, or stopped the job. */
  | { is: 'replaced'; current: Job }

export async function readVersionState(api: Api, entry: JournalEntry): Promise<VersionState> {
  const versions = await api.versions(entry.job.id)
  const ours = entry.change && (await findChanged(api, versions, entry.change))
  return versionState(versions, ours, entry.isBeingUndone ?? false, entry.change?.avoids)
}

/** `versions` are newest first, and `ours` is one of them. */
export function versionState(
  versions: readonly Job[],
  ours: Job | undefined,
  isBeingUndone: boolean,
  avoids: readonly string[] = [],
): VersionState {
  const [current] = versions
  if (!current || !ours) return { is: 'missing', current }
  const scaled = lastScalingOf(versions, ours)
  if (current === scaled) return { is: 'current', current, ours, versions }
  if (current.Version !== scaled.Version + 1) return { is: 'replaced', current }
  if (current.Stop) return isBeingUndone ? { is: 'stopped', current, ours: scaled } : { is: 'replaced', current }
  const automatic = autoRevertSource(versions, current.Version)
  if (automatic !== undefined) return { is: 'reverted', current, to: automatic, isAutomatic: true }
  const earlier = isBeingUndone ? versionToReturnTo(versions, ours, avoids) : undefined
  return earlier && isSameRelease(earlier, current)
    ? { is: 'reverted', current, to: earlier.Version, isAutomatic: false }
    : { is: 'replaced', current }
}

export function versionToReturnTo(
  versions: readonly Job[],
  ours: Job,
  avoids: readonly string[] = [],
): Job | undefined {
  return rollbackTarget(
    avoids.length > 0 ? versions.filter((job) => !avoids.includes(specDigestOf(job))) : versions,
    ours,
  )
}

/**
 * The newest version that is only a scaling of `ours`, or else `ours`. Each scaling makes a version that still runs the
 * step's code. A version that equals the job before the step is a revert, even if only a count differs from `ours`.
 */
function lastScalingOf(versions: readonly Job[], ours: Job): Job {
  const before = versions.find(({ Version }) => Version === ours.Version - 1)
  let last = ours
  for (const job of versions.filter(({ Version }) => Version > ours.Version).reverse()) {
    if (!isSameJob(job, last, ['counts']) || isSameJob(job, last) || (before && isSameJob(job, before))) break
    last = job
  }
  return last
}

async function findChanged(api: Api, versions: readonly Job[], { after }: Change): Promise<Job | undefined> {
  if ('index' in after) return versions.find((each) => each.JobModifyIndex === after.index)
  const later = versions.filter((each) => each.JobModifyIndex > after.follows)
  return findOurVersion(api, later, after)
}
