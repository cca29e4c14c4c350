// Reading a job's history. No I/O. Lists of versions are newest first.
import { isDeepStrictEqual } from 'node:util'
import type { Job } from './nomad.ts'

/** The job meta that `redeploy` sets. It is a stored format: running jobs carry it. */
export const REDEPLOY_META = 'nomad_deploy_redeploy'

/** The fields of a job that Nomad keeps for itself. */
const BOOKKEEPING = [
  'Status',
  'StatusDescription',
  'Stable',
  'Version',
  'VersionTag',
  'SubmitTime',
  'CreateIndex',
  'ModifyIndex',
  'JobModifyIndex',
  'NomadTokenID',
]

export function isSameSpec(a: Job, b: Job): boolean {
  return isDeepStrictEqual(specOf(a), specOf(b))
}

/** Versions that differ only by counts, a stop, a start, a token, a tag or `redeploy` run the same thing. */
export function isSameRelease(a: Job, b: Job): boolean {
  return isDeepStrictEqual(releaseOf(a), releaseOf(b))
}

function specOf(job: Job): object {
  // Nomad gives a scaling policy a new ID and new indexes whenever it writes one.
  const groups = job.TaskGroups.map((group) => ({
    ...group,
    Scaling: group.Scaling && without(group.Scaling, ['ID', 'CreateIndex', 'ModifyIndex']),
  }))
  return { ...without(job, BOOKKEEPING), TaskGroups: groups }
}

function releaseOf(job: Job): object {
  // Newer versions of Nomad switch the scaling policies of a stopped job off (hashicorp/nomad#25911).
  const groups = job.TaskGroups.map((group) => ({
    ...group,
    Count: 0,
    Scaling: group.Scaling && without(group.Scaling, ['Enabled']),
  }))
  return specOf({ ...job, Stop: false, Meta: without(job.Meta ?? {}, [REDEPLOY_META]), TaskGroups: groups })
}

function without<T extends object>(object: T, keys: readonly string[]): T {
  return Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key))) as T
}

/**
 * The version that `version` is an automatic revert to, if it is one. Such a copy keeps its source's `SubmitTime`,
 * which no register does. Before 1.7 a scaling or a stop keeps it too, but that of the version just before.
 */
export function autoRevertSource(versions: readonly Job[], version: number): number | undefined {
  const copy = versions.find((each) => each.Version === version)
  const failed = versions.find((each) => each.Version === version - 1)
  if (!copy || !failed || copy.SubmitTime === failed.SubmitTime) return undefined
  return versions.find((each) => each.Version < failed.Version && each.SubmitTime === copy.SubmitTime && each.Stable)
    ?.Version
}

/** The version that was in force at a Raft index. */
export function versionAt(versions: readonly Job[], index: number): Job | undefined {
  return versions.find((each) => each.JobModifyIndex <= index)
}
