// What has become of the version that a journal entry is about, as the job's history shows it.

import type { Job } from '../model/nomad.ts'
import { rollbackTarget } from '../model/releases.ts'
import { isSameRelease } from '../model/same-job.ts'
import { autoRevertSource } from '../model/versions.ts'
import type { Api } from '../nomad/api.ts'
import type { Change, JournalEntry } from '../release/journal.ts'
import { findOurVersion } from '../writes/ownership.ts'

export type VersionState =
  /** The registration never arrived, or the job or the version has been purged since. */
  | { is: 'missing'; current: Job | undefined }
  | { is: 'current'; current: Job; versions: readonly Job[] }
  /** The next version is the step's own stop. */
  | { is: 'stopped'; current: Job; ours: Job }
  /** The next version is the step's own revert, or Nomad's automatic one, to version `to`. */
  | { is: 'reverted'; current: Job; to: number; isAutomatic: boolean }
  /** Someone else has registered a newer version, or stopped the job. */
  | { is: 'replaced'; current: Job }

export async function readVersionState(api: Api, entry: JournalEntry): Promise<VersionState> {
  const versions = await api.versions(entry.job.id)
  const ours = entry.change && (await findChanged(api, versions, entry.change))
  return versionState(versions, ours, entry.isBeingUndone ?? false)
}

/** `versions` are newest first, and `ours` is one of them. */
export function versionState(versions: readonly Job[], ours: Job | undefined, isBeingUndone: boolean): VersionState {
  const [current] = versions
  if (!current || !ours) return { is: 'missing', current }
  if (current === ours) return { is: 'current', current, versions }
  if (current.Version !== ours.Version + 1) return { is: 'replaced', current }
  if (current.Stop) return isBeingUndone ? { is: 'stopped', current, ours } : { is: 'replaced', current }
  const automatic = autoRevertSource(versions, current.Version)
  if (automatic !== undefined) return { is: 'reverted', current, to: automatic, isAutomatic: true }
  const earlier = isBeingUndone ? rollbackTarget(versions, ours) : undefined
  return earlier && isSameRelease(earlier, current)
    ? { is: 'reverted', current, to: earlier.Version, isAutomatic: false }
    : { is: 'replaced', current }
}

async function findChanged(api: Api, versions: readonly Job[], { after }: Change): Promise<Job | undefined> {
  if ('index' in after) return versions.find((each) => each.JobModifyIndex === after.index)
  const later = versions.filter((each) => each.JobModifyIndex > after.follows)
  return findOurVersion(api, later, after)
}
