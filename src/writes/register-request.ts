// What a registration starts from.

import type { Job, JobDefinition, RegisterFlags, Submission } from '../model/nomad.ts'
import type { EventStream } from '../nomad/events.ts'
import type { PendingVersion } from './ownership.ts'

export interface Prior {
  job: Job | null
  /** The Raft index of that read. */
  index: number
}

export interface RegisterRequest {
  /** The job to send, given the one that it replaces. */
  jobFor(prior: Job | null): JobDefinition
  submission: Submission
  checkIndex: number | undefined
  flags: RegisterFlags
  stream: EventStream | undefined
  /** It is awaited before the job is sent again over someone else's version, and may reject to prevent that. */
  onConflict?(): Promise<void>
  /** It is told of the version before each attempt, and given undefined once Nomad has refused that attempt. */
  onPending?(prior: Job | null, pending: PendingVersion | undefined): void
}
