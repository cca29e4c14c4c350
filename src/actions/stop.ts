// The action that stops a job, waits for its allocations to end, and only then purges it.

import { nameOf } from '../model/allocation.ts'
import { isParent } from '../model/job.ts'
import type { Allocation, Job, Registration } from '../model/nomad.ts'
import type { Facts, JobOutcome, JobRef } from '../model/outcome.ts'
import { versionFacts } from '../model/outcome.ts'
import { describeKeptVolumes } from '../model/volume.ts'
import type { Removal } from '../plan/plan.ts'
import { inPreview } from '../plan/plan.ts'
import { attempt, bestEffort, endingOf, READING, tryTo } from '../release/attempt.ts'
import { checkForOrphans } from '../release/inventory.ts'
import type { JobContext, Step } from '../release/step.ts'
import { contextOf, graceApi } from '../release/step.ts'
import { openWatch, waitForVerdict } from '../release/waiting.ts'
import { registrationsUnder } from '../services/inventory.ts'
import { readRegistrations } from '../services/orphans.ts'
import { OutcomeError } from '../support/errors.ts'
import { count, some } from '../support/words.ts'
import type { Target } from '../verdict/snapshot.ts'
import { revertJob } from '../writes/revert.ts'
import { deregister } from '../writes/stop.ts'
import { Turns } from './turns.ts'

export interface StopSettings {
  purge: boolean
  detach: boolean
  pruneServices: boolean
}

/** A job that Nomad has been told to stop. */
interface Stopping {
  is: 'stopping'
  /** The job as it was before, and as it is now. */
  job: Job
  stopped: Job
  target: Target
  facts: Facts
  /** What was registered under the names of its services. */
  before: Registration[] | undefined
}

const STOPPING = 'stopping the job; if Nomad has received that, Nomad carries on'
const PURGING = 'purging the job, which is stopped'

export function planStops(
  step: Step,
  refs: readonly JobRef[],
  stageOf: (ref: JobRef) => number,
  options: StopSettings,
): Removal[] {
  const turns = new Turns()
  return refs.map((ref) => planStop(contextOf(step, ref, refs), stageOf(ref), options, turns))
}

/** The job is read only when its turn comes, since a step may stop thousands. All its stops share `turns`. */
export function planStop(
  context: JobContext,
  stage: number,
  options: StopSettings,
  turns: Turns,
): Removal & { apply(): Promise<JobOutcome> } {
  const asStop = async (work: () => Promise<JobOutcome>): Promise<JobOutcome> => ({
    ...(await attempt(context.api, READING, work)),
    isStop: true,
  })
  return {
    context,
    stage,
    describe: () => asStop(() => turns.take(context, () => describeStop(context, options))),
    apply: () => asStop(() => stopJob(context, options, turns)),
  }
}

/** Every job is told to stop before most are waited for, so that they all shut down side by side. */
async function stopJob(context: JobContext, options: StopSettings, turns: Turns): Promise<JobOutcome> {
  const stopping = await turns.take(context, () => beginStop(context, options))
  if (stopping.is === 'ended') return stopping.outcome
  let activity = "waiting to see the stopped job's allocations end"
  const onLook = (left: readonly Allocation[]): void => {
    if (left.length > 0)
      activity = `waiting for ${count(left.length, 'allocation')} to end: ${some(left.map(nameOf), 3, ', ')}`
  }
  try {
    return await turns.watch(context, () => finishStop(context, stopping, options), onLook)
  } catch (error) {
    return unfinished({ ...endingOf(error, context.api, activity), isUnderWay: true }, stopping, options)
  }
}

/** It ends where there is nothing to wait for. */
async function beginStop(
  context: JobContext,
  options: StopSettings,
): Promise<Stopping | { is: 'ended'; outcome: JobOutcome }> {
  const { api, ref, step } = context
  const job = (await api.job(ref.id)).value
  if (!job) return { is: 'ended', outcome: nothingToStop(ref) }
  await step.precedence.require(api)
  const ended = (outcome: JobOutcome): { is: 'ended'; outcome: JobOutcome } => ({
    is: 'ended',
    outcome: { ...outcome, facts: { ...versionFacts(job), ...outcome.facts } },
  })
  if (options.detach) return ended(await attempt(api, STOPPING, () => stopDetached(context, job, options)))
  const told = await tryTo(api, STOPPING, () => tellToStop(context, job))
  return told.is === 'done' ? told.value : ended(told.ending)
}

async function describeStop({ api, ref, step }: JobContext, options: StopSettings): Promise<JobOutcome> {
  const job = (await api.job(ref.id)).value
  if (!job) return nothingToStop(ref)
  const changed = options.purge || !job.Stop
  const reason = inPreview(
    step,
    changed ? `the job would be ${wordFor(options)}${whatStays(job)}` : 'the job is stopped already',
  )
  return { status: 'successful', reason, facts: { ...versionFacts(job), changed } }
}

function nothingToStop({ id, namespace }: JobRef): JobOutcome {
  return {
    status: 'successful',
    reason: `there is no job "${id}" in namespace "${namespace}", so there is nothing to stop`,
  }
}

/** A later step may have entered itself, and deployed the job, while the stop was on its way. The job then runs on. */
async function startIfOvertaken(context: JobContext, stopped: Job): Promise<void> {
  const { api, ref, step } = context
  const rival = await step.precedence.lookBriefly(api)
  if (!rival || rival.wants(ref) === 'none') return
  const before = (await api.versions(ref.id)).find(({ Version, Stop }) => Version === stopped.Version - 1 && !Stop)
  if (before && stopped.Stop) await revertJob(context, stopped, before, { preserveCounts: false, flags: {} })
  throw new OutcomeError('superseded', `${rival.reason}, so the job runs on`)
}

async function stopDetached({ api }: JobContext, job: Job, options: StopSettings): Promise<JobOutcome> {
  const changed = options.purge || !job.Stop
  const reply = changed ? await deregister(api, job, options.purge) : undefined
  const reason = `the job is ${wordFor(options)}, and its allocations were not waited for${whatStays(job)}`
  return { status: 'submitted', reason, facts: { changed, evalId: reply?.EvalID || null } }
}

async function tellToStop(context: JobContext, job: Job): Promise<Stopping> {
  const { api } = context
  // A service name with variables can be learned only from its registrations, which vanish as the tasks stop.
  const before = await bestEffort(context, 'the service registrations', () =>
    api.briefly((brief) => registrationsUnder(brief, [job])),
  )
  const reply = job.Stop ? undefined : await deregister(api, job, false)
  const evalId = reply?.EvalID || undefined
  const stopped = (await api.job(job.ID)).value ?? job
  if (reply) await startIfOvertaken(context, stopped)
  const facts = { ...versionFacts(stopped.Stop ? stopped : job, evalId), changed: !job.Stop }
  const target: Target = { job, goal: 'stop', since: reply?.EvalCreateIndex || job.ModifyIndex, evalId }
  return { is: 'stopping', job, stopped, target, facts, before }
}

async function finishStop(context: JobContext, stopping: Stopping, options: StopSettings): Promise<JobOutcome> {
  const { api } = context
  const { job, stopped, target, facts, before } = stopping
  const watch = openWatch(context, target, { reevaluateMs: 0 })
  const { status, cause, reason, isUnderWay } = await waitForVerdict(context, watch)
  if (status !== 'successful') {
    warnOfRegistrations(context, await readRemaining(context, before))
    return unfinished({ status, cause, reason, isUnderWay }, stopping, options)
  }

  // A purge deletes the allocations at once, running or not, so it comes only after they have been seen to end.
  if (options.purge) {
    const purged = await tryTo(api, PURGING, async () => {
      await context.step.precedence.require(graceApi(context))
      await deregister(graceApi(context), stopped, true)
    })
    if (purged.is === 'ended') return { ...purged.ending, facts }
  }
  const orphanedServices = await checkForOrphans(context, await readRemaining(context, before), options.pruneServices)
  const hasUnknown = [...watch.snapshot.allocations.values()].some(
    (each) => each.ClientStatus === 'unknown' && !each.isGone,
  )
  const allocations = hasUnknown
    ? 'but its allocations on a disconnected node may still run'
    : 'and its allocations have ended'
  const children = isParent(job) ? '; runs that it has started carry on' : ''
  return {
    status,
    reason: `the job is ${wordFor(options)}, ${allocations}${children}${whatStays(job)}`,
    facts: { ...facts, changed: facts.changed || options.purge, orphanedServices },
  }
}

function unfinished(outcome: JobOutcome, { facts }: Stopping, { purge }: StopSettings): JobOutcome {
  return { ...outcome, reason: purge ? `${outcome.reason}. The job was not purged` : outcome.reason, facts }
}

/** What is still registered under the names that the job's services had. */
async function readRemaining(context: JobContext, before: readonly Registration[] = []): Promise<Registration[]> {
  const names = before.map((each) => each.ServiceName)
  const read = (): Promise<Registration[]> => graceApi(context).briefly((brief) => readRegistrations(brief, names))
  return (await bestEffort(context, 'the service registrations', read)) ?? []
}

function warnOfRegistrations({ ref, reporter }: JobContext, registrations: readonly Registration[]): void {
  const own = registrations.filter((each) => each.JobID === ref.id).map((each) => `${each.ServiceName}: ${each.ID}`)
  if (own.length > 0) reporter.warning(`Still registered:\n${own.join('\n')}`)
}

function whatStays(job: Job): string {
  const volumes = describeKeptVolumes(job)
  return volumes ? `; ${volumes}` : ''
}

function wordFor({ purge }: StopSettings): string {
  return purge ? 'stopped and purged' : 'stopped'
}
