// Finds an app's record for a command, and says what the step publishes of it.

import type { AppOutcome, CommandOutcome } from '../model/app.ts'
import type { JobOutcome, JobRef } from '../model/outcome.ts'
import { attempt, isEnding } from '../release/attempt.ts'
import type { JobSelection } from '../release/selection.ts'
import { selectRefs } from '../release/selection.ts'
import type { Step } from '../release/step.ts'
import { UserError } from '../support/errors.ts'
import { describeMissingApp } from './other-apps.ts'
import type { Author, JobKey, Run } from './record.ts'
import { currentRelease } from './record.ts'
import type { App } from './store.ts'
import { openApp } from './store.ts'

export interface AppOptions {
  name: string
  author: Author
  run?: Run
  /** The release that `revert` returns to. */
  toCommit: string | undefined
  pruneJobs: boolean
}

/**
 * The record lies in the namespace that the inputs name. Where they name none, it lies in the one that all of the step's
 * jobs share: a token may be limited to that, and one jobspec may serve staging and production under one name.
 */
export function locateApp({ api }: Step, name: string, { given }: JobSelection, refs: readonly JobRef[]): Promise<App> {
  const [shared, ...others] = new Set(refs.map(({ namespace }) => namespace))
  const isImplied = given.namespace.value === undefined && shared !== undefined && others.length === 0
  return openApp(isImplied ? api.in({ namespace: shared }) : api, name)
}

export function namesJobs({ jobs, jobspec, isJobListEmpty }: JobSelection): boolean {
  return jobs.length > 0 || jobspec !== '' || isJobListEmpty === true
}

/** For the commands that need no jobspec. `named` is undefined where the inputs name only the app. */
export async function openSelected(
  step: Step,
  name: string,
  selection: JobSelection,
): Promise<{ app: App; named: JobRef[] | undefined }> {
  const named = namesJobs(selection) ? await selectRefs(step, selection) : undefined
  return { app: await locateApp(step, name, selection, named ?? []), named }
}

export async function requireRelease(app: App): Promise<void> {
  if (app.record.releases.length > 0) return
  throw new UserError(`${await describeMissingApp(app)}. Check \`app\` and \`namespace\`.`)
}

/** Runs `work`. If that fails before it has changed the record, the step still tells what runs. */
export async function withHistory(app: App, work: () => Promise<CommandOutcome>): Promise<CommandOutcome> {
  const done = await attempt(app.api, 'reading the jobs; nothing was changed', work)
  return isEnding(done) ? outcomeOf(app, [done]) : done
}

export function outcomeOf(app: App, jobs: JobOutcome[], removed: readonly JobKey[] = []): Required<CommandOutcome> {
  const { name, record } = app
  const releases = record.releases.map(({ commit, actor, runUrl, time, status, jobs }) => ({
    commit,
    actor,
    runUrl,
    time,
    status,
    jobs: jobs.map(({ id }) => id),
  }))
  const running = currentRelease(record)
  const current = running && releases[record.releases.indexOf(running)]
  const outcome: AppOutcome = { name, releases, current, removedJobs: removed.map(({ id }) => id) }
  return { jobs, app: outcome }
}
