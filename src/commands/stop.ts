// `stop` wants jobs to run no more. With `app` and `purge`, the app's secrets go too, and last its record, so that the
// step can be run again.

import { removeSecrets } from '../actions/secrets.ts'
import type { StopSettings } from '../actions/stop.ts'
import { planStops } from '../actions/stop.ts'
import { change } from '../apply/change.ts'
import { examineLeftovers } from '../apps/leftovers.ts'
import type { AppOptions } from '../apps/open.ts'
import { draftOf, locateApp, namesJobs } from '../apps/open.ts'
import { describeMissingApp, findNamesakes, refuseHeldJobs } from '../apps/other-apps.ts'
import type { AppJob } from '../apps/record.ts'
import { findJob } from '../apps/record.ts'
import { activeJobs } from '../apps/releases.ts'
import { findSecretItems } from '../apps/secret-items.ts'
import type { App } from '../apps/store.ts'
import { deleteApp, pathOf, refOf } from '../apps/store.ts'
import type { CommandOutcome } from '../model/app.ts'
import type { JobOutcome, JobRef } from '../model/outcome.ts'
import { namespaceExists } from '../nomad/namespaces.ts'
import { requireRight } from '../nomad/variables.ts'
import type { ResourceAction, StepPlan } from '../plan/plan.ts'
import { matchJobs } from '../release/job-list.ts'
import type { JobSelection } from '../release/selection.ts'
import { selectJobList } from '../release/selection.ts'
import type { Step } from '../release/step.ts'
import { groupBy } from '../support/collections.ts'
import { OutcomeError, UserError } from '../support/errors.ts'
import { count } from '../support/words.ts'

export interface StopOptions extends StopSettings {
  selection: JobSelection
}

export async function stop(
  step: Step,
  options: StopOptions,
  settings: AppOptions | undefined,
): Promise<CommandOutcome> {
  const { selection } = options
  const isNamed = !settings || namesJobs(selection)
  const { refs, patterns } = isNamed
    ? await matchJobs(step, await selectJobList(step, selection))
    : { refs: [], patterns: [] }
  if (settings) {
    return change(step, {
      openApp: () => locateApp(step, settings.name, selection, refs),
      makePlan: async (app) =>
        isNamed && refs.length === 0
          ? { jobs: [] }
          : planForApp(step, app as App, isNamed ? refs : undefined, options, settings),
    })
  }

  const [pattern] = patterns
  const list = (fate: string): void =>
    step.reporter.details(`${count(refs.length, 'job')} ${fate}`, refs.map(({ id }) => id).join('\n'))
  const listing: ResourceAction = {
    activity: 'listing the jobs',
    describe: () => list('would be stopped'),
    apply: async () => list('to stop'),
  }
  const reason = `\`job\` matches no job in namespace "${pattern?.namespace}", so there is nothing to stop`
  const plan: StepPlan = {
    resources: pattern && refs.length > 0 ? [listing] : [],
    jobs: [],
    removals: planStops(step, refs, () => 1, options),
    idle: pattern && { status: 'successful', reason },
  }
  const outcome = await change(step, { makePlan: async () => plan })
  const found = outcome.jobs.filter(({ status, facts }) => status !== 'successful' || facts?.jobVersion !== undefined)
  await warnOfMissingNamespaces(
    step,
    [...patterns, ...refs],
    found.flatMap(({ job }) => job?.ref ?? []),
  )
  return outcome
}

/** Where the inputs name only some of the app's jobs, the others, the secrets and the record stay. */
async function planForApp(
  step: Step,
  app: App,
  named: readonly JobRef[] | undefined,
  options: StopOptions,
  settings: AppOptions,
): Promise<StepPlan> {
  const { record } = app
  // A job that ran before, and that no step of the app has got to, is not the app's to stop.
  const active = activeJobs(record).filter((job) => job.runs !== null || !job.isAdopted)
  const own = named ?? active.map((job) => refOf(app, job))
  const covered = new Set(own.map((ref) => findJob(record, ref)))
  const isWhole = active.every((job) => covered.has(job))
  await refuseHeldJobs(app, own)
  const former = isWhole ? Object.values(record.jobs).filter((job) => !covered.has(job)) : []
  const refs = [...own, ...(await findFormerJobs(step, app, former, options.purge))]
  const hasRecord = record.releases.length > 0
  return {
    entry: hasRecord ? { ...draftOf('stop', settings), removes: refs } : undefined,
    jobs: [],
    removals: planStops(step, refs, (ref) => findJob(record, ref)?.stage ?? 1, options),
    cleanups: isWhole && options.purge ? await planPurge(step, app, refs) : [],
    idle: refs.length === 0 ? await nothingToStop(app, options.selection) : undefined,
  }
}

/** The jobs that have left the app and still run as it left them. A purge also takes those that were stopped. */
async function findFormerJobs(step: Step, app: App, former: readonly AppJob[], purge: boolean): Promise<JobRef[]> {
  const leftovers = await examineLeftovers(step, app, former)
  for (const { job } of leftovers.filter(({ job, state }) => state === 'changed' && job.runs !== null)) {
    step.reporter.warning(`Job "${job.id}" is kept: it has left the app, and someone has changed it since.`)
  }
  return leftovers.filter(({ state }) => state === 'ours' || (state === 'stopped' && purge)).map(({ ref }) => ref)
}

/** Without `namespace`, an app of this name in another namespace is the one that was meant, and it runs on. */
async function nothingToStop(app: App, { given }: JobSelection): Promise<JobOutcome> {
  if (app.modifyIndex > 0)
    return { status: 'successful', reason: `App "${app.name}" has no jobs, so there is nothing to stop` }
  const namesakes = await findNamesakes(app)
  const missing = describeMissingApp(app, namesakes)
  if (namesakes.length > 0 && given.namespace.value === undefined)
    throw new UserError(`${missing}. Set \`namespace\` to stop it.`)
  return { status: 'successful', reason: `${missing}, so there is nothing to stop` }
}

/** It fails before any job is stopped where the token lacks a right. */
async function planPurge(step: Step, app: App, refs: readonly JobRef[]): Promise<ResourceAction[]> {
  const { reporter } = step
  const items = await findSecretItems(step, app, refs)
  const checkRights = async (): Promise<void> => {
    await Promise.all([
      requireRight(app.api, pathOf(app.name), 'destroy'),
      ...items.map(({ scope, path, isWhole }) => requireRight(app.api.in(scope), path, isWhole ? 'destroy' : 'write')),
    ])
  }
  const hasRecord = app.modifyIndex > 0
  const removeRecord: ResourceAction = {
    activity: "removing the app's record; its jobs are purged",
    checkRights,
    describe: () => hasRecord && reporter.info(`The record of app "${app.name}" would be removed.`),
    async apply(entry) {
      if (!(await (entry?.deleteRecord() ?? deleteApp(app, () => false)))) {
        throw new OutcomeError(
          'superseded',
          `another step has deployed app "${app.name}" meanwhile, so its record stays`,
        )
      }
      if (hasRecord) reporter.info(`Removed the record of app "${app.name}".`)
    },
  }
  return [...items.map((each) => removeSecrets(step, each)), removeRecord]
}

/** Nomad answers for a namespace that does not exist as it does for an empty one. */
async function warnOfMissingNamespaces(step: Step, wanted: readonly JobRef[], found: readonly JobRef[]): Promise<void> {
  const known = new Set(['default', ...found.map((ref) => ref.namespace)])
  const empty = wanted.filter(({ namespace }) => !known.has(namespace))
  for (const [namespace, [first]] of groupBy(empty, (ref) => ref.namespace)) {
    // The jobs are known to be absent, so a lookup that fails changes nothing.
    const exists = await step.api
      .in({ namespace, region: first?.region })
      .briefly(namespaceExists)
      .catch(() => undefined)
    if (exists === false) step.reporter.warning(`There is no namespace "${namespace}". Check \`namespace\`.`)
  }
}
