// `stop` stops jobs, waits for their allocations to end, and only then purges them.
import { isParent } from '../../model/job.ts'
import type { Job, Registration } from '../../model/nomad.ts'
import type { JobOutcome, JobRef } from '../../model/outcome.ts'
import { versionFacts } from '../../model/outcome.ts'
import { namespaceExists } from '../../nomad/namespaces.ts'
import { attempt, bestEffort, eachJob, isEnding } from '../../release/attempt.ts'
import { checkForOrphans } from '../../release/inventory.ts'
import type { JobSelection } from '../../release/selection.ts'
import type { JobContext, Step } from '../../release/step.ts'
import { graceApi } from '../../release/step.ts'
import { openWatch, waitForVerdict } from '../../release/waiting.ts'
import { registrationsUnder } from '../../services/inventory.ts'
import { readRegistrations } from '../../services/orphans.ts'
import { groupBy } from '../../support/collections.ts'
import { count } from '../../support/words.ts'
import type { Target } from '../../verdict/snapshot.ts'
import { deregister } from '../../writes/stop.ts'
import { selectJobsToStop } from './jobs-to-stop.ts'

export interface StopOptions {
  selection: JobSelection
  purge: boolean
  detach: boolean
  pruneServices: boolean
}

type StopSettings = Omit<StopOptions, 'selection'>

const STOPPING = 'stopping the job; if Nomad has received that, Nomad carries on'
const PURGING = 'purging the job, which is stopped'

export async function stop(step: Step, options: StopOptions): Promise<JobOutcome[]> {
  const { refs, patterns } = await selectJobsToStop(step, options.selection)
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
export function stopJobs(step: Step, refs: readonly JobRef[], options: StopSettings): Promise<JobOutcome[]> {
  return eachJob(step, refs, (context) => stopJob(context, options))
}

/** Nomad answers for a namespace that does not exist as it does for an empty one. */
async function warnOfMissingNamespaces(step: Step, wanted: readonly JobRef[], found: readonly JobRef[]): Promise<void> {
  const empty = wanted.filter(
    ({ namespace }) => namespace !== 'default' && !found.some((ref) => ref.namespace === namespace),
  )
  for (const [namespace, [first]] of groupBy(empty, (ref) => ref.namespace)) {
    // The jobs are known to be absent, so a lookup that fails changes nothing.
    const exists = await step.api
      .in({ namespace, region: first?.region })
      .briefly(namespaceExists)
      .catch(() => undefined)
    if (exists === false) step.reporter.warning(`There is no namespace "${namespace}". Check \`namespace\`.`)
  }
}

async function stopJob(context: JobContext, options: StopSettings): Promise<JobOutcome> {
  const { api, ref, step } = context
  const job = (await api.job(ref.id)).value
  if (!job) {
    return {
      status: 'successful',
      reason: `there is no job "${ref.id}" in namespace "${ref.namespace}", so there is nothing to stop`,
    }
  }
  const work = options.detach ? stopDetached : stopAndWait
  const outcome: JobOutcome = step.isDryRun
    ? describeDryRun(job, options)
    : await attempt(api, STOPPING, () => work(context, job, options))
  return { ...outcome, facts: { ...versionFacts(job), ...outcome.facts } }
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

async function stopAndWait(context: JobContext, job: Job, options: StopSettings): Promise<JobOutcome> {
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
  const watch = openWatch(context, target, { reevaluateMs: 0 })
  const { status, cause, reason, isUnderWay } = await waitForVerdict(context, watch)
  if (status !== 'successful') {
    warnOfRegistrations(context, await readRemaining(context, before))
    return { status, cause, reason: options.purge ? `${reason}. The job was not purged` : reason, isUnderWay, facts }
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
