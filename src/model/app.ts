// What a command tells of an app, beside the outcomes of its jobs.

import type { JobOutcome, JobRef, Scope } from './outcome.ts'
import type { ReleaseOutput } from './result.ts'

export interface AppOutcome {
  name: string
  /** Where its record lies. */
  scope: Scope
  /** The newest comes first. */
  releases: ReleaseOutput[]
  /** The one of them that runs when the step ends. */
  current: ReleaseOutput | undefined
  /** The IDs of the jobs that have left the repository. */
  removedJobs: string[]
  /** The commit that the job's version comes from when the step ends, where the record knows one. */
  commitOf(job: JobRef): string | undefined
}

export interface CommandOutcome {
  jobs: JobOutcome[]
  app?: AppOutcome
}

/** What a step about many apps has found or done for one of them. */
export interface ListedApp extends CommandOutcome {
  name: string
  namespace: string
  /** What events call the app. */
  label: string
}

export type StepOutcome = ({ is: 'jobs' } & CommandOutcome) | { is: 'apps'; apps: ListedApp[] }

/** A commit for a message. Git's own names are shortened as Git shortens them. */
export function nameOfCommit(commit: string | null): string {
  if (commit === null) return '(no commit)'
  return /^[\da-f]{40,64}$/.test(commit) ? commit.slice(0, 7) : commit
}
