// `stop` of an app. With `purge` it then removes the app's secrets, and last its record, so that it can be run again.

import { examineLeftovers } from '../../apps/leftovers.ts'
import type { AppOptions } from '../../apps/open.ts'
import { locateApp, namesJobs, outcomeOf, withHistory } from '../../apps/open.ts'
import { describeMissingApp, refuseHeldJobs } from '../../apps/other-apps.ts'
import type { AppJob } from '../../apps/record.ts'
import { activeJobs, allVersions, EMPTY_RECORD, findJob, isSameName } from '../../apps/record.ts'
import type { SecretItems } from '../../apps/secret-items.ts'
import { findSecretItems, removeSecretItems } from '../../apps/secret-items.ts'
import type { App } from '../../apps/store.ts'
import { deleteApp, pathOf, refOf, requireWriteRights } from '../../apps/store.ts'
import type { CommandOutcome } from '../../model/app.ts'
import type { JobOutcome, JobRef } from '../../model/outcome.ts'
import { isGreen } from '../../model/status.ts'
import { requireRight } from '../../nomad/variables.ts'
import { attempt } from '../../release/attempt.ts'
import { matchJobs } from '../../release/job-list.ts'
import { selectJobList } from '../../release/selection.ts'
import type { Step } from '../../release/step.ts'
import { OutcomeError } from '../../support/errors.ts'
import type { StopOptions } from '../stop/stop.ts'
import { stopByStage } from './stop-by-stage.ts'

export async function stopApp(step: Step, options: StopOptions, { name }: AppOptions): Promise<CommandOutcome> {
  const { selection } = options
  const named = namesJobs(selection) ? (await matchJobs(step, await selectJobList(step, selection))).refs : undefined
  const app = await locateApp(step, name, selection, named ?? [])
  return named?.length === 0 ? outcomeOf(app, []) : withHistory(app, () => stopOpened(step, app, named, options))
}

/** Where the inputs name only some of the app's jobs, the others, the secrets and the record stay. */
async function stopOpened(
  step: Step,
  app: App,
  named: readonly JobRef[] | undefined,
  options: StopOptions,
): Promise<CommandOutcome> {
  const { record } = app
  const active = activeJobs(record)
  const isWhole = !named || active.every((job) => named.some((ref) => isSameName(record, ref, job)))
  const own = named ?? active.map((job) => refOf(app, job))
  await refuseHeldJobs(
    app,
    own.filter((ref) => !findJob(record, ref, active)),
  )
  const refs = [...own, ...(isWhole ? await findFormerJobs(step, app, own, options.purge) : [])]
  const items = isWhole && options.purge ? await preparePurge(step, app) : undefined

  const jobs = refs.map((ref) => ({ ref, stage: findJob(record, ref, allVersions(record))?.stage ?? 1 }))
  const stopped = await stopByStage(step, jobs, options)
  const outcomes = stopped.length > 0 ? stopped : [await nothingToStop(app)]
  if (step.isDryRun || !isWhole || outcomes.some(({ status }) => !isGreen(status))) return outcomeOf(app, outcomes)

  const activity = "removing the app's secrets and its record; its jobs are purged"
  const failure = items && (await attempt(app.api, activity, () => purge(step, app, items)))
  const after = items && !failure ? { ...app, record: EMPTY_RECORD } : app
  const outcome = outcomeOf(after, failure ? [...outcomes, failure] : outcomes)
  return { ...outcome, app: { ...outcome.app, current: undefined } }
}

/** The jobs that have left the app and still run as it left them. A purge also takes those that were stopped. */
async function findFormerJobs(step: Step, app: App, own: readonly JobRef[], purge: boolean): Promise<JobRef[]> {
  const { record } = app
  const versions = allVersions(record)
  const isNewest = (job: AppJob, at: number): boolean =>
    versions.findIndex((each) => isSameName(record, each, job)) === at
  const former = versions.filter((job, at) => isNewest(job, at) && !own.some((ref) => isSameName(record, ref, job)))
  const leftovers = await examineLeftovers(step, app, former)
  for (const { job } of leftovers.filter(({ job, state }) => state === 'changed' && findJob(record, job))) {
    step.reporter.warning(`Job "${job.id}" is kept: it has left the app, and someone has changed it since.`)
  }
  return leftovers
    .filter(({ job, state }) => (state === 'ours' && findJob(record, job)) || (state === 'stopped' && purge))
    .map(({ ref }) => ref)
}

async function nothingToStop(app: App): Promise<JobOutcome> {
  const what = app.modifyIndex > 0 ? `App "${app.name}" has no jobs` : await describeMissingApp(app)
  return { status: 'successful', reason: `${what}, so there is nothing to stop` }
}

/** Finds the items to remove, and fails before any job is stopped where the token lacks a right. */
async function preparePurge(step: Step, app: App): Promise<SecretItems[]> {
  const { reporter, isDryRun } = step
  const items = await findSecretItems(step, app)
  if (isDryRun) {
    for (const { path, keys } of items) reporter.info(`${keys.join(', ')} would be removed from variable "${path}".`)
    if (app.modifyIndex > 0) reporter.info(`The record of app "${app.name}" would be removed.`)
  } else await Promise.all([requireWriteRights(app), requireRight(app.api, pathOf(app.name), 'destroy')])
  return items
}

async function purge(step: Step, app: App, items: readonly SecretItems[]): Promise<undefined> {
  for (const each of items) await removeSecretItems(step, each)
  if (!(await deleteApp(app))) {
    throw new OutcomeError('superseded', `another step has deployed app "${app.name}" meanwhile, so its record stays`)
  }
  if (app.modifyIndex > 0) step.reporter.info(`Removed the record of app "${app.name}".`)
}
