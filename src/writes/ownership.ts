// Whether a stored version is the one that this step sent. It matters where the reply to a register was lost.

import { createHash } from 'node:crypto'
import type { Job, JobDefinition, Submission } from '../model/nomad.ts'
import { runsTheSame } from '../model/versions.ts'
import type { Api } from '../nomad/api.ts'

/** A version that is being registered. It is plain JSON, and holds no text of the job. */
export interface PendingVersion {
  /** The `JobModifyIndex` of the version that it follows; 0 for a new job. */
  follows: number
  digest: string
}

export function pendingVersionOf(prior: Job | null, submission: Submission): PendingVersion {
  return { follows: prior?.JobModifyIndex ?? 0, digest: digestOf(submission) }
}

/** `definition` is what was sent, where that is still at hand. */
export async function isOurVersion(
  api: Api,
  stored: Job,
  pending: PendingVersion,
  definition?: { job: JobDefinition; isLatest: boolean },
): Promise<boolean> {
  const submission = await api.submission(stored.ID, stored.Version)
  if (submission) return digestOf(submission) === pending.digest
  // The source may be too large to store, or garbage-collected with the job since the versions were read.
  if (!definition || !runsTheSame(definition.job, stored)) return false
  return !definition.isLatest || (await api.plan(definition.job, true)).Diff?.Type !== 'Edited'
}

/** Identifies a submission without holding its text. */
function digestOf({ Source, VariableFlags, Variables }: Submission): string {
  const flags = Object.entries(VariableFlags ?? {}).sort(([a], [b]) => (a < b ? -1 : 1))
  return createHash('sha256')
    .update(JSON.stringify([Source, flags, Variables ?? '']))
    .digest('hex')
}
