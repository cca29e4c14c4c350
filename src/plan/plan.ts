// A plan: all that a step is going to do, found out before its first write. `plan`, `dry-run` and the step itself share
// it. Each command makes one from what it wants, out of the kinds of action in actions/, and apply/ carries it out.

import type { Draft } from '../apps/draft.ts'
import type { Entry } from '../apps/entry.ts'
import type { Refusal } from '../model/allow.ts'
import type { JobOutcome, JobRef } from '../model/outcome.ts'
import type { EventStream } from '../nomad/events.ts'
import type { JournalEntry } from '../release/journal.ts'
import type { RolloutOptions } from '../release/rollout-options.ts'
import type { JobContext, Step } from '../release/step.ts'
import type { StreamRequest } from '../release/streams.ts'
import type { RollbackOptions } from '../rollback/options.ts'

/** What the step does with one job. */
export interface JobAction {
  context: JobContext
  /** It is counted from 1, and set only in a step with stages. */
  stage?: number
  /** Any one of them keeps the whole step from beginning. */
  refusals?: Refusal[]
  /** The job, and the index from which its events are wanted. */
  stream?: Omit<StreamRequest, 'context'>
  /** What a rollback has to know of the job before the first write. */
  journalEntry?: Omit<JournalEntry, 'job' | 'stage'>
  /** The job is not one of the step's, but reads its secrets. It has an outcome only where it is red. */
  isOtherReader?: boolean
  /** What `apply` would do, for `plan` and a dry run. */
  describe(): Promise<JobOutcome>
  /** Makes the change, notes it in the journal, and waits for the rollout. It never throws. */
  apply(context: JobContext, stream: EventStream | undefined): Promise<JobOutcome>
}

/** A job that the step stops. `apply` gives no outcome where the job has turned out to be wanted. */
export interface Removal {
  context: JobContext
  stage: number
  /** The step's results are about its own jobs, so they have this one only where it did not stop. */
  isPrune?: boolean
  describe(): Promise<JobOutcome>
  apply(): Promise<JobOutcome | undefined>
}

/** What the step does with something other than a job, such as a namespace or a variable. */
export interface ResourceAction {
  /** It completes "Timed out while …". */
  activity: string
  /** The stage that it comes before. Left out, the first. */
  stage?: number
  refusals?: Refusal[]
  /** Fails unless the token may apply it. A plan's token need not, so only a step that writes calls this. */
  checkRights?(): Promise<void>
  /** Says what `apply` would do, where no job's description does. */
  describe?(): void
  /** `entry` is the step's entry in the app's record, if it has one. */
  apply(entry: Entry | undefined): Promise<void>
}

/** The lists are in the order in which they are applied. */
export interface StepPlan {
  /** Those that are about no single job. */
  refusals?: Refusal[]
  /** They come before the entry, since the app's record may lie in one of them. */
  namespaces?: ResourceAction[]
  /** What the step enters in the app's record. A step that has nothing to enter has none. */
  entry?: Draft
  /** What the jobs need. */
  resources?: ResourceAction[]
  jobs: JobAction[]
  /** They are stopped last stage first, once the jobs are well. */
  removals?: Removal[]
  /** Whether the jobs have come far enough for the removals. Left out, each must have succeeded or been submitted. */
  mayRemove?(outcomes: readonly JobOutcome[]): boolean
  /** What goes once everything else has succeeded. */
  cleanups?: ResourceAction[]
  failFast?: boolean
  /** How the jobs are watched when they are looked at once more. Left out, they are not. */
  rollout?: RolloutOptions
  rollback?: RollbackOptions
  /** What the step says where it has no job to say it of. */
  idle?: JobOutcome
  /** The app's jobs that have left the repository. */
  left?: readonly JobRef[]
}

/** A description, which says that it is of a dry run unless the command is `plan`. */
export function inPreview({ command }: Step, text: string): string {
  return command === 'plan' ? text : `dry run: ${text}`
}
