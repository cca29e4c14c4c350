// What a command tells of an app, beside the outcomes of its jobs.

import type { JobOutcome } from './outcome.ts'
import type { ReleaseOutput } from './result.ts'

export interface AppOutcome {
  name: string
  /** The newest comes first. */
  releases: ReleaseOutput[]
  /** The one of them that runs when the step ends. */
  current: ReleaseOutput | undefined
  /** The IDs of the jobs that have left the repository. */
  removedJobs: string[]
}

export interface CommandOutcome {
  jobs: JobOutcome[]
  app?: AppOutcome
}

/** A commit for a message. Git's own names are shortened as Git shortens them. */
export function nameOfCommit(commit: string | null): string {
  if (commit === null) return '(no commit)'
  return /^[\da-f]{40,64}$/.test(commit) ? commit.slice(0, 7) : commit
}
