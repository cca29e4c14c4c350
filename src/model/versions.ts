// Reading a job's history. No I/O. Lists of versions are newest first.
import type { Job } from './nomad.ts'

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
