// Finds an app's record for a command, and says what the step publishes of it.

import { randomBytes } from 'node:crypto'
import type { AppOutcome } from '../model/app.ts'
import type { Job } from '../model/nomad.ts'
import type { JobRef } from '../model/outcome.ts'
import { listRegions } from '../nomad/regions.ts'
import type { JobSelection } from '../release/selection.ts'
import type { Step } from '../release/step.ts'
import { UserError } from '../support/errors.ts'
import type { Draft, NewVersion } from './draft.ts'
import { describeMissingApp, findNamesakes } from './other-apps.ts'
import type { Author, Run, Version } from './record.ts'
import { findJob, versionOf } from './record.ts'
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
 * jobs share, since a token may be limited to that. It lies in the first region of the step that has made it.
 */
export async function locateApp(
  step: Step,
  name: string,
  { given, waves = [] }: JobSelection,
  refs: readonly JobRef[],
): Promise<App> {
  const [shared, ...others] = new Set(refs.map(({ namespace }) => namespace))
  const isImplied = given.namespace.value === undefined && shared !== undefined && others.length === 0
  const api = isImplied ? step.api.in({ namespace: shared }) : step.api
  const first = await openApp(api, name)
  if (first.modifyIndex > 0 && (waves.flat().length < 2 || regionsOf(first).length > 1)) return first

  const listed = waves.flat()
  const unlisted = ((await listRegions(api)) ?? []).filter(
    (region, _, all) => all.length > 1 && !listed.includes(region),
  )
  // A region that the step does not name may be down, or closed to the token.
  const candidates = await Promise.all([
    ...listed.slice(1).map((region) => openApp(api.in({ region }), name)),
    ...unlisted.map((region) =>
      api
        .in({ region })
        .briefly((brief) => openApp(brief, name))
        .then(
          (app) => ({ ...app, api: api.in({ region }) }),
          () => [],
        ),
    ),
  ])
  // Apps of one name that each keep to their own region stay apart.
  const wide = candidates.flat().find((app) => {
    const regions = regionsOf(app)
    return regions.length > 1 && (listed.length === 0 || regions.some((region) => listed.includes(region)))
  })
  return (
    wide ??
    [first, ...candidates.slice(0, Math.max(listed.length - 1, 0)).flat()].find(({ modifyIndex }) => modifyIndex > 0) ??
    first
  )
}

/** The region that the record lies in, and those of its jobs. */
function regionsOf({ record }: App): string[] {
  const all = Object.values(record.jobs).flatMap(({ region }) => region ?? [])
  return record.region ? [...new Set([record.region, ...all])] : [...new Set(all)]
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

export function outcomeOfApp({ name, api, record }: App, removed: readonly Pick<JobRef, 'id'>[] = []): AppOutcome {
  const commitOf = (job: JobRef): string | undefined =>
    versionOf(record, findJob(record, job)?.runs)?.commit ?? undefined
  return { name, scope: api.scope, ...listReleases(record), removedJobs: removed.map(({ id }) => id), commitOf }
}

/** A new version with the spec of one that the record has. `live` is the job that it is going to replace. */
export function copyOf({ commit, written, stored }: Version, live: Job | null): NewVersion {
  const sent = { follows: live?.JobModifyIndex ?? 0, source: '', content: '' }
  return { id: newId(), commit, written, stored, sent, isBatchWork: false }
}
