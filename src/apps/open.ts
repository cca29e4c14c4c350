// Finds an app's record for a command, and says what the step publishes of it.

import { randomBytes } from 'node:crypto'
import type { AppOutcome } from '../model/app.ts'
import type { JobRef } from '../model/outcome.ts'
import type { JobSelection } from '../release/selection.ts'
import type { Step } from '../release/step.ts'
import { UserError } from '../support/errors.ts'
import type { Draft } from './log.ts'
import { describeMissingApp, findNamesakes } from './other-apps.ts'
import type { Author, Run } from './record.ts'
import { listReleases } from './releases.ts'
import type { App } from './store.ts'
import { openApp } from './store.ts'

export interface AppOptions {
  name: string
  author: Author
  run: Run | undefined
  /** The `commit` input, where it is set. It names the release that `wait` and `promote` are about. */
  namedCommit: string | undefined
  /** The release that `revert` returns to. */
  toCommit: string | undefined
  pruneJobs: boolean
}

/**
 * The record lies in the namespace that the inputs name. Where they name none, it lies in the one that all of the step's
 * jobs share, since a token may be limited to that.
 */
export function locateApp({ api }: Step, name: string, { given }: JobSelection, refs: readonly JobRef[]): Promise<App> {
  const [shared, ...others] = new Set(refs.map(({ namespace }) => namespace))
  const isImplied = given.namespace.value === undefined && shared !== undefined && others.length === 0
  return openApp(isImplied ? api.in({ namespace: shared }) : api, name)
}

export function namesJobs({ jobs, jobspec, isJobListEmpty }: JobSelection): boolean {
  return jobs.length > 0 || jobspec !== '' || isJobListEmpty === true
}

export async function requireRelease(app: App): Promise<void> {
  if (app.record.releases.length > 0) return
  throw new UserError(`${describeMissingApp(app, await findNamesakes(app))}. Check \`app\` and \`namespace\`.`)
}

/** An entry that is about no job yet. */
export function draftOf(kind: Draft['kind'], { author, run }: AppOptions): Draft {
  return { id: newId(), kind, author, run, jobs: [], removes: [] }
}

/** An ID for an entry, a release or a version. */
export function newId(): string {
  return randomBytes(6).toString('hex')
}

export function outcomeOfApp({ name, record }: App, removed: readonly Pick<JobRef, 'id'>[] = []): AppOutcome {
  return { name, ...listReleases(record), removedJobs: removed.map(({ id }) => id) }
}
