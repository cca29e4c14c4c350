// What a step with `rollback` has changed in the cluster and what it has found, so that the changes can be taken back.

import type { JobRef } from '../../model/outcome.ts'
import type { PendingVersion } from '../../writes/ownership.ts'

/** What the step has found out about a job. */
export type Finding =
  | 'passed'
  /** There is evidence against the version, Nomad has refused it, or the time has run out. */
  | 'failed'
  /** The user or the CI system has cancelled the step. */
  | 'cancelled'
  /** With `fail-fast`, the step has stopped waiting for the job because another one is red. */
  | 'abandoned'
  /** The step could not follow the job, or someone else has taken it over. That says nothing against the version. */
  | 'inconclusive'

/** A version that the step has registered, or whose rollout `wait` or `promote` has taken over. */
export interface Change {
  before: 'absent' | 'stopped' | 'registered'
  /** Until Nomad's reply has come, the version is known by what was sent. */
  after: { index: number } | PendingVersion
  isBatchWork: boolean
  /** The step promotes the canaries, so a version that still waits for that is not finished. */
  willPromote: boolean
}

/** One job of the step. It is plain JSON, so that another process can finish a rollback. */
export interface JournalEntry {
  job: JobRef
  stage: number
  /** What `deploy` has set out to register, whether or not the job's turn has come. */
  intended?: PendingVersion
  change?: Change
  /** It is undefined until the step is done with the job. */
  finding?: Finding
  /** The revert or the stop that takes the version back may have been sent. */
  isBeingUndone?: boolean
}

/** A write of `secrets` to one variable. */
export interface SecretsReceipt {
  scope: Omit<JobRef, 'id'>
  path: string
  items: ReadonlyMap<string, string>
  /** Each changed key's earlier value; undefined where the key is new. */
  before: Map<string, string | undefined>
}

/** A host that can finish a rollback after the step has ended keeps the journal outside the process. */
export interface JournalStore {
  save(entry: JournalEntry): void
  forget(job: JobRef): void
}

export class Journal {
  /** Whether the journal outlives the step. */
  readonly isDurable: boolean
  /** These hold secret values, and are never stored. */
  readonly secrets: SecretsReceipt[] = []
  private readonly store: JournalStore | undefined
  private readonly jobs = new Map<JobRef, JournalEntry>()

  constructor(store?: JournalStore) {
    this.store = store
    this.isDurable = store !== undefined
  }

  get entries(): JournalEntry[] {
    return [...this.jobs.values()]
  }

  /** A step enters all its jobs before its first write, so that the journal also shows those that it never reached. */
  enter(entry: JournalEntry): void {
    this.jobs.set(entry.job, entry)
    this.store?.save(entry)
  }

  /** Adds to the job's entry. In a step without `rollback` there is none, and nothing is kept. */
  note(job: JobRef, news: Partial<JournalEntry>): void {
    const entry = this.jobs.get(job)
    if (entry) this.enter({ ...entry, ...news })
  }

  entryOf(job: JobRef): JournalEntry | undefined {
    return this.jobs.get(job)
  }

  /** Tells the host that nothing is left to take back. */
  close(): void {
    for (const job of this.jobs.keys()) this.store?.forget(job)
  }
}
