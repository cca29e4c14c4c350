import { isParent } from '../model/job.ts'
import type { Job, Registration } from '../model/nomad.ts'
import type { JobOutcome } from '../model/outcome.ts'
import { versionFacts } from '../model/outcome.ts'
import { attempt, bestEffort, eachJob } from '../release/attempt.ts'
import { checkForOrphans } from '../release/inventory.ts'
import type { JobSelection } from '../release/selection.ts'
import { selectRefs } from '../release/selection.ts'
import type { JobContext, Step } from '../release/step.ts'
import { graceApi } from '../release/step.ts'
import { openWatch, waitForVerdict } from '../release/waiting.ts'
import { registrationsUnder } from '../services/inventory.ts'
import { readRegistrations } from '../services/orphans.ts'
import type { Target } from '../verdict/snapshot.ts'
import { deregister } from '../writes/stop.ts'

export interface StopOptions {
  selection: JobSelection
  purge: boolean
  detach: boolean
  pruneServices: boolean
}

const STOPPING = 'stopping the job; if Nomad has received that, Nomad carries on'

export async function stop(step: Step, options: StopOptions): Promise<JobOutcome[]> {
  return eachJob(step, await selectRefs(step, options.selection), (context) => stopJob(context, options))
}

async function stopJob(context: JobContext, options: StopOptions): Promise<JobOutcome> {
  const { api, ref, step } = context
  const job = (await api.job(ref.id)).value
  if (!job) {
    return {
      status: 'successful',
      reason: `there is no job "${ref.id}" in namespace "${ref.namespace}", so nothing to stop`,
    }
  }
  const work = options.detach ? stopDetached : stopAndWait
  const outcome: JobOutcome = step.isDryRun
    ? describeDryRun(job, options)
    : await attempt(api, STOPPING, () => work(context, job, options))
  return { ...outcome, facts: { ...versionFacts(job), ...outcome.facts } }
}

function describeDryRun(job: Job, options: StopOptions): JobOutcome {
  const changed = options.purge || !job.Stop
  const reason = `dry run: ${changed ? `the job would be ${wordFor(options)}` : 'the job is stopped already'}`
  return { status: 'successful', reason, facts: { changed } }
}

async function stopDetached({ api }: JobContext, job: Job, options: StopOptions): Promise<JobOutcome> {
  const changed = options.purge || !job.Stop
  const reply = changed ? await deregister(api, job, options.purge) : undefined
  const reason = `the job is ${wordFor(options)}, and its allocations were not waited for`
  return { status: 'submitted', reason, facts: { changed, evalId: reply?.EvalID || null } }
}

async function stopAndWait(context: JobContext, job: Job, options: StopOptions): Promise<JobOutcome> {
  const { api } = context
  // Registrations vanish as the tasks stop, and with them the only record of names that hold variables.
  const before = await bestEffort(context, 'the service registrations', () =>
    api.briefly((brief) => registrationsUnder(brief, [job])),
  )
  const reply = job.Stop ? undefined : await deregister(api, job, false)
  const evalId = reply?.EvalID || undefined
  const stopped = (await api.job(job.ID)).value ?? job
  const facts = { ...versionFacts(stopped.Stop ? stopped : job, evalId), changed: !job.Stop }
  const target: Target = { job, goal: 'stop', since: reply?.EvalCreateIndex || job.ModifyIndex, evalId }
  const { status, cause, reason, isUnderWay } = await waitForVerdict(
    context,
    openWatch(context, target, { reevaluateMs: 0 }),
  )
  if (status !== 'successful') {
    warnOfRegistrations(context, await readRemaining(context, before))
    return { status, cause, reason: options.purge ? `${reason}. The job was not purged` : reason, isUnderWay, facts }
  }

  // A purge deletes the allocations at once, running or not, so it comes only after they have been seen to end.
  if (options.purge) await deregister(graceApi(context), stopped, true)
  const orphanedServices = await checkForOrphans(context, await readRemaining(context, before), options.pruneServices)
  const children = isParent(job) ? '; runs that it has started carry on' : ''
  return {
    status,
    reason: `the job is ${wordFor(options)}, and its allocations have ended${children}`,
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

function wordFor({ purge }: StopOptions): string {
  return purge ? 'stopped and purged' : 'stopped'
}
