// `wait` and `promote` take over the rollout of a version that is registered already. They differ in one option.

import { takeOver } from '../actions/follow.ts'
import { keep } from '../actions/keep.ts'
import { change } from '../apply/change.ts'
import type { AppOptions } from '../apps/open.ts'
import { locateApp, namesJobs, requireRelease } from '../apps/open.ts'
import type { SurveyedApp } from '../apps/survey.ts'
import { planGates } from '../gates/assign.ts'
import type { AddressOptions } from '../model/address.ts'
import type { CommandOutcome } from '../model/app.ts'
import type { GateOptions } from '../model/gates.ts'
import type { Job } from '../model/nomad.ts'
import type { JobRef } from '../model/outcome.ts'
import { isInScope, keyOf } from '../model/outcome.ts'
import { autoRevertSource } from '../model/versions.ts'
import type { JobAction, StepPlan } from '../plan/plan.ts'
import type { Tried } from '../release/attempt.ts'
import { READING, tryTo } from '../release/attempt.ts'
import { isExclusion, isPattern } from '../release/job-lines.ts'
import type { RolloutOptions } from '../release/rollout-options.ts'
import type { JobSelection } from '../release/selection.ts'
import { selectJobs, selectRefs } from '../release/selection.ts'
import type { JobContext, Step } from '../release/step.ts'
import { contextOf, missingJobError } from '../release/step.ts'
import type { RollbackOptions } from '../rollback/options.ts'
import { checkAddressInputs, checkNamedJobs } from '../services/address-inputs.ts'
import { OutcomeError, UserError } from '../support/errors.ts'
import { amend } from '../writes/amend.ts'
import { isOurVersion, pendingVersionOf, unlessDenied } from '../writes/ownership.ts'
import { planChange } from '../writes/plan.ts'
import { readCountRule } from '../writes/scaling.ts'
import { FollowedRelease } from './followed-release.ts'

export interface WaitOptions {
  selection: JobSelection
  jobVersion: number | undefined
  rollout: RolloutOptions & { addresses: AddressOptions }
  gates: GateOptions
  rollback: RollbackOptions | undefined
}

export async function wait(
  step: Step,
  options: WaitOptions,
  settings: AppOptions | undefined,
): Promise<CommandOutcome> {
  const { selection } = options
  const named = !settings || namesJobs(selection) ? await selectRefs(step, selection) : undefined
  return change(step, {
    openApp: settings && (() => locateApp(step, settings.name, selection, named ?? [])),
    makePlan: (app) =>
      app && settings ? planForApp(step, app, named, options, settings) : planWait(step, named ?? [], options),
  })
}

async function planWait(
  step: Step,
  refs: readonly JobRef[],
  options: WaitOptions,
  release?: FollowedRelease,
): Promise<StepPlan> {
  const { rollback } = options
  if (options.jobVersion !== undefined && refs.length > 1) {
    throw new UserError('`job-version` is about one job. Name one, or leave it out.')
  }
  checkNamedJobs(
    refs.map(({ id }) => id),
    options.rollout.addresses,
  )
  const reading = refs.map(async (ref) => {
    const context = contextOf(step, ref, refs)
    const known = release?.knownOutcome(ref)
    const found: Tried<Job> = known
      ? { is: 'ended', ending: known }
      : await tryTo(context.api, READING, () => findVersion(context, options))
    return { context, found }
  })
  const read = await Promise.all(reading)
  const gated = read.map(({ context: { ref }, found }) => ({
    ref,
    job: found.is === 'done' ? found.value : { ID: ref.id },
  }))
  const gates = await planGates(step, gated, options.gates)
  // A job that was named by mistake is not in the journal, and so is no reason to take the others back.
  const jobs = read.map(async ({ context, found }): Promise<JobAction> => {
    if (found.is === 'ended') return keep(context, found.ending)
    const rollout = { ...options.rollout, gates: gates.get(keyOf(context.ref)) }
    const taken = await tryTo(context.api, READING, () =>
      release
        ? release.planJob(context, found.value, rollout, rollback !== undefined)
        : takeOver(context, found.value, rollout, rollback && {}),
    )
    return taken.is === 'done' ? taken.value : keep(context, taken.ending)
  })
  return { jobs: await Promise.all(jobs), rollout: options.rollout, failFast: options.rollout.failFast, rollback }
}

async function planForApp(
  step: Step,
  app: SurveyedApp,
  named: readonly JobRef[] | undefined,
  options: WaitOptions,
  settings: AppOptions,
): Promise<StepPlan> {
  await requireRelease(app)
  const release = new FollowedRelease(step, app, settings)
  const refs = named ?? release.jobs
  const refusals = release.refuseReplaced(refs)
  if (refusals.length > 0) return { jobs: [], refusals }
  return release.complete(await planWait(step, refs, options, release), options.rollout)
}

/** The version to judge is `job-version`, else the latest. */
async function findVersion(context: JobContext, options: WaitOptions): Promise<Job> {
  const { api, ref, isOneOfMany } = context
  const wanted = options.jobVersion
  const versions = await api.versions(ref.id)
  const [latest] = versions
  if (!latest && wanted !== undefined) {
    throw new OutcomeError(
      'unknown',
      `there is no job "${ref.id}" in namespace "${ref.namespace}": it was garbage-collected or purged, or \`job\` or \`namespace\` is wrong`,
    )
  }
  if (!latest) throw missingJobError(ref)
  if (wanted !== undefined && wanted > latest.Version) {
    throw new UserError(`\`job-version\` is ${wanted}, but the job's latest version is ${latest.Version}.`)
  }
  const number = wanted ?? (await defaultVersion(context, versions, options.selection))
  const job = versions.find((each) => each.Version === number)
  if (!job) {
    throw new OutcomeError('unknown', `Nomad no longer has version ${number}; the job is at version ${latest.Version}`)
  }
  if (!isOneOfMany) checkAddressInputs([job], options.rollout.addresses)
  return job
}

/** An automatic revert is not what anyone deployed, so the version before it is judged, unless the jobspec says otherwise. */
async function defaultVersion(
  { api, ref, step }: JobContext,
  versions: readonly Job[],
  selection: JobSelection,
): Promise<number> {
  const latest = versions[0] as Job
  if (autoRevertSource(versions, latest.Version) === undefined) return latest.Version
  if (!selection.jobspec) return latest.Version - 1
  const ids = selection.jobs.filter((line) => !isExclusion(line) && !isPattern(line))
  const jobs = await selectJobs(step, { ...selection, jobs: selection.jobs.length > 1 ? [] : ids })
  const selected = jobs.find((each) => each.ref.id === ref.id && isInScope(each.ref, ref))
  if (!selected) return latest.Version - 1
  const preserveCounts = await readCountRule(api, selected.job, latest, undefined)
  const job = amend(selected.job, latest, { stamp: undefined, preserveCounts })
  const failed = versions.find((each) => each.Version === latest.Version - 1) ?? latest
  const pending = pendingVersionOf(job, null, selected.submission)
  // A token that may only read cannot plan. The jobspec's source then has to tell the two versions apart.
  const plan = await planChange(api, job, latest, {}).catch(unlessDenied)
  const runs = plan
    ? !plan.changed
    : (await isOurVersion(api, latest, pending)) && !(await isOurVersion(api, failed, pending))
  return runs ? latest.Version : failed.Version
}
