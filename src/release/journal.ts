// What a step has changed in the cluster and what it has found, so that the changes can be taken back. Only a step with
// `rollback` or `secrets` keeps a journal.

import type { JobKey, JobRef, Scope } from '../model/outcome.ts'
import { keyOf } from '../model/outcome.ts'
import type { ChangedVariable } from '../verdict/policy.ts'
import type { PendingVersion } from '../writes/ownership.ts'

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
  /** The step has a gate of its own for the version, so Nomad's word that it is healthy is not enough. */
  hasGates: boolean
  /** The digests of the specs that an app's record knows to be bad, although Nomad may hold them to be stable. */
  avoids?: string[]
}

/** Where a step's entry in an app's record is. */
export interface SavedTicket {
  app: string
  scope: Scope
  /** The IDs of the record and of the entry, and the entry's number. */
  record: string
  id: string
  number: number
}

/** One job of the step. It is plain JSON, so that another process can finish a rollback. */
export interface JournalEntry {
  job: JobRef
  stage: number
  /** What `deploy` has set out to register, whether or not its turn has come. Another job that reads `secrets` has none. */
  intended?: PendingVersion
  change?: Change
  /** It is undefined until the step is done with the job. */
  finding?: Finding
  /** The IDs of the allocations that the step has found unhealthy. They are kept only in a step that wrote secrets. */
  unhealthy?: string[]
  /** The step's version differs from the one before only so that its tasks get a value which has turned out wrong. */
  carriesOnlyWrongSecret?: boolean
  /** The revert or the stop that takes the version back may have been sent. */
  isBeingUndone?: boolean
  ticket?: SavedTicket
}

/** A write of `secrets` to one variable. It holds digests and no values, so that it can be saved as well. */
export interface VariableEntry extends VariableRef {
  written: { key: string; digest: string; isNew: boolean }[]
  writtenAt: number
  /** The index of the write, and its time by the cluster's clock. It is undefined until Nomad's reply has come. */
  write?: { index: number; modifiedAt: number }
  /** The variable as the step's latest write has left it. It is undefined until Nomad's reply has come. */
  left?: { index: number; digest: string }
  /** The writes with which a rollback has taken items back. */
  restores: ChangedVariable[]
}

interface VariableRef {
  scope: Scope
  path: string
}

/** A journal as another process gets it. */
export interface SavedJournal {
  entries: JournalEntry[]
  variables: VariableEntry[]
}

/** A host that can finish a rollback after the step has ended keeps the journal outside the process. */
export interface JournalStore {
  /** Replaces what was saved under the name. Undefined removes it. */
  save(name: string, entry: JournalEntry | VariableEntry | undefined): void
}

export class Journal {
  /** Whether the journal outlives the step. */
  readonly isDurable: boolean
  /** It is set in a step with `app`, before any job is entered. */
  ticket: SavedTicket | undefined
  private readonly store: JournalStore | undefined
  private readonly jobs = new Map<JobKey, JournalEntry>()
  /** `earlier` holds secret values, and never leaves the process. */
  private readonly writes = new Map<string, { entry: VariableEntry; earlier?: ReadonlyMap<string, string> }>()

  constructor(store?: JournalStore) {
    this.store = store
    this.isDurable = store !== undefined
  }

  get entries(): JournalEntry[] {
    return [...this.jobs.values()]
  }

  get variables(): VariableEntry[] {
    return [...this.writes.values()].map(({ entry }) => entry)
  }

  /** A step enters all its jobs before its first write, so that the journal also shows those that it never reached. */
  enter(entry: JournalEntry): void {
    this.jobs.set(keyOf(entry.job), entry)
    this.store?.save(keyOf(entry.job), { ticket: this.ticket, ...entry })
  }

  /** Adds to the job's entry. In a step without a journal there is none, and nothing is kept. */
  note(job: JobRef, news: Partial<JournalEntry>): void {
    const entry = this.jobs.get(keyOf(job))
    if (entry) this.enter({ ...entry, ...news })
  }

  entryOf(job: JobRef): JournalEntry | undefined {
    return this.jobs.get(keyOf(job))
  }

  /** `earlier` are the variable's items before the write. In a step without a journal, nothing is kept. */
  enterVariable(entry: VariableEntry, earlier?: ReadonlyMap<string, string>): void {
    if (this.jobs.size === 0) return
    this.writes.set(nameOf(entry), { entry, earlier })
    this.store?.save(nameOf(entry), entry)
  }

  noteVariable(variable: VariableRef, news: Partial<VariableEntry>): void {
    const write = this.writes.get(nameOf(variable))
    if (write) this.enterVariable({ ...write.entry, ...news }, write.earlier)
  }

  earlierItems(variable: VariableRef): ReadonlyMap<string, string> | undefined {
    return this.writes.get(nameOf(variable))?.earlier
  }

  /** Tells the host that nothing is left to take back. */
  close(): void {
    const names = [...this.jobs.keys(), ...this.writes.keys()]
    for (const name of names) this.store?.save(name, undefined)
  }
}

function nameOf({ scope, path }: VariableRef): string {
  return JSON.stringify([scope.namespace, scope.region, path])
}
