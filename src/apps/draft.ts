// What a step says that it is about to do, before that is entered in its app's record. No I/O.

import type { JobRef } from '../model/outcome.ts'
import type { AppSecrets, Author, Origin, Release, Run, Version } from './record.ts'

/** What a step is about to do. */
export interface Draft {
  id: string
  kind: Release['kind'] | 'wait' | 'stop'
  author: Author
  run: Run | undefined
  jobs: Intent[]
  /** The jobs that the step is going to stop. */
  removes: JobRef[]
  /** The jobs that have left the repository, and those of them that run no more or are another app's. */
  left?: JobRef[]
  forgotten?: JobRef[]
  secrets?: AppSecrets[]
  /** The release that a `return` goes back to, or that a `wait` is about. */
  release?: string
  isPlacedByInput?: boolean
}

/** What the step wants of one job. */
export interface Intent {
  ref: JobRef
  /** The ID of a version of the record, or a new version. */
  version: string | NewVersion
  /** The gates that the step has for the job. */
  gates: string[]
  /** The gates that a new version inherits, since a restart proves nothing that its spec had yet to prove. */
  owedGates?: string[]
  /** Only a step that has the jobspec, or brings an earlier one back, knows these. */
  stage?: number
  origin?: Origin | null
  isAdopted?: boolean
}

export type NewVersion = Pick<Version, 'id' | 'commit' | 'written' | 'isBatchWork' | 'sent' | 'stored'>

export function versionIdOf({ version }: Intent): string {
  return typeof version === 'string' ? version : version.id
}

export function isChangeOfApp(draft: Draft): boolean {
  return (
    draft.jobs.some(({ version }) => typeof version !== 'string') ||
    draft.removes.length + changedItemsOf(draft).length > 0
  )
}

export function changedItemsOf({ secrets = [] }: Draft): string[] {
  return secrets.flatMap(({ written }) => written.map(({ key }) => key))
}
