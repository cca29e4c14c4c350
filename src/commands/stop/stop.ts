// `stop` stops jobs, waits for their allocations to end, and only then purges them.
import { nameOf } from '../../model/allocation.ts'
import { isParent } from '../../model/job.ts'
import type { Allocation, Job, Registration } from '../../model/nomad.ts'
import type { Facts, JobOutcome, JobRef } from '../../model/outcome.ts'
import { versionFacts } from '../../model/outcome.ts'
import { namespaceExists } from '../../nomad/namespaces.ts'
import { attempt, bestEffort, eachJob, endingOf, isEnding } from '../../release/attempt.ts'
import { checkForOrphans } from '../../release/inventory.ts'
import { matchJobs } from '../../release/job-list.ts'
import type { JobSelection } from '../../release/selection.ts'
import { selectJobList } from '../../release/selection.ts'
import type { JobContext, Step } from '../../release/step.ts'
import { graceApi } from '../../release/step.ts'
import { openWatch, waitForVerdict } from '../../release/waiting.ts'
import { registrationsUnder } from '../../services/inventory.ts'
import { readRegistrations } from '../../services/orphans.ts'
import { groupBy } from '../../support/collections.ts'
import { count, some } from '../../support/words.ts'
import type { Target } from '../../verdict/snapshot.ts'
import { deregister } from '../../writes/stop.ts'
import { Turns } from './turns.ts'

export interface StopOptions {
  selection: JobSelection
  purge: boolean
  detach: boolean
  pruneServices: boolean
}

type StopSettings = Omit<StopOptions, 'selection'>

/** A job that Nomad has been told to stop. */
interface Stopping {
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

export async function stop(step: Step, options: StopOptions): Promise<JobOutcome[]> {
  const { refs, patterns } = await matchJobs(step, await selectJobList(step, options.selection))
  if (patterns.length > 0 && refs.length > 0) {
    const title = `${count(refs.length, 'job')} ${step.isDryRun ? 'would be stopped' : 'to stop'}`
    step.reporter.details(title, refs.map(({ id }) => id).join('\n'))
  }
  const outcomes = await stopJobs(step, refs, options)
  const found = outcomes.filter(({ status, facts }) => status !== 'successful' || facts?.jobVersion !== undefined)
  await warnOfMissingNamespaces(
    step,
    [...patterns, ...refs],
    found.flatMap(({ job }) => job?.ref ?? []),
  )
  const [pattern] = patterns
  if (outcomes.length > 0 || !pattern) return outcomes
  return [
    {
      status: 'successful',
      reason: `\`job\` matches no job in namespace "${pattern.namespace}", so there is nothing to stop`,
    },
  ]
}

/** Stops exactly these jobs, and gives one outcome for each, in the same order. */
export async function stopJobs(step: Step, refs: readonly JobRef[], options: StopSettings): Promise<JobOutcome[]> {
  const turns = new Turns()
  const outcomes = await eachJob(step, refs, (context) => stopJob(context, options, turns))
  return outcomes.map((outcome) => ({ ...outcome, isStop: true }))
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

/** Every job is told to stop before most are waited for, so that they all shut down side by side. */
async function stopJob(context: JobContext, options: StopSettings, turns: Turns): Promise<JobOutcome> {
  const stopping = await turns.take(context, () => beginStop(context, options))
  if (!('target' in stopping)) return stopping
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

/** It gives the outcome where there is nothing to wait for. */
async function beginStop(context: JobContext, options: StopSettings): Promise<JobOutcome | Stopping> {
  const { api, ref, step } = context
  const job = (await api.job(ref.id)).value
  if (!job) {
    return {
      status: 'successful',
      reason: `there is no job "${ref.id}" in namespace "${ref.namespace}", so there is nothing to stop`,
    }
  }
  const work = (): Promise<JobOutcome | Stopping> =>
    options.detach ? stopDetached(context, job, options) : tellToStop(context, job)
  const begun: JobOutcome | Stopping = step.isDryRun ? describeDryRun(job, options) : await attempt(api, STOPPING, work)
  return 'target' in begun ? begun : { ...begun, facts: { ...versionFacts(job), ...begun.facts } }
}

function describeDryRun(job: Job, options: StopSettings): JobOutcome {
  const changed = options.purge || !job.Stop
  const reason = `dry run: ${changed ? `the job would be ${wordFor(options)}` : 'the job is stopped already'}`
  return { status: 'successful', reason, facts: { changed } }
}

async function stopDetached({ api }: JobContext, job: Job, options: StopSettings): Promise<JobOutcome> {
  const changed = options.purge || !job.Stop
  const reply = changed ? await deregister(api, job, options.purge) : undefined
  const reason = `the job is ${wordFor(options)}, and its allocations were not waited for`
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
  const facts = { ...versionFacts(stopped.Stop ? stopped : job, evalId), changed: !job.Stop }
  const target: Target = { job, goal: 'stop', since: reply?.EvalCreateIndex || job.ModifyIndex, evalId }
  return { job, stopped, target, facts, before }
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
    const purged = await attempt(api, PURGING, () => deregister(graceApi(context), stopped, true))
    if (isEnding(purged)) return { ...purged, facts }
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
    reason: `the job is ${wordFor(options)}, ${allocations}${children}`,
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

function wordFor({ purge }: StopSettings): string {
  return purge ? 'stopped and purged' : 'stopped'
}
