// `status` of an app: each job's health, and whether it is what the record says.

import { compareWithRecord } from '../../apps/drift.ts'
import { driftDiff } from '../../apps/drift-diff.ts'
import { examineLeftovers, isRunning } from '../../apps/leftovers.ts'
import type { AppOptions } from '../../apps/open.ts'
import { openSelected, outcomeOf, requireRelease, withHistory } from '../../apps/open.ts'
import type { AppJob } from '../../apps/record.ts'
import { activeJobs, findJob, isDoneWork, isUnsettled } from '../../apps/record.ts'
import type { App } from '../../apps/store.ts'
import { refOf } from '../../apps/store.ts'
import type { CommandOutcome } from '../../model/app.ts'
import { nameOfCommit } from '../../model/app.ts'
import type { Job, Plan } from '../../model/nomad.ts'
import type { JobOutcome } from '../../model/outcome.ts'
import { versionFacts } from '../../model/outcome.ts'
import { isGreen } from '../../model/status.ts'
import { eachJob } from '../../release/attempt.ts'
import type { JobContext, Step } from '../../release/step.ts'
import { UserError } from '../../support/errors.ts'
import { sentence } from '../../support/words.ts'
import type { StatusOptions } from '../status.ts'
import { healthOf } from '../status.ts'
import { doneWorkOutcome } from './done-work.ts'

export async function statusOfApp(step: Step, options: StatusOptions, { name }: AppOptions): Promise<CommandOutcome> {
  const { app, named } = await openSelected(step, name, options.selection)
  await requireRelease(app)
  return withHistory(app, async () => {
    const { record } = app
    const refs = named ?? activeJobs(record).map((job) => refOf(app, job))
    if (!named && refs.length === 0) throw new UserError(`App "${name}" runs nothing: no release of it has succeeded.`)
    const takenBack = new Map<AppJob, AppJob>()
    const [outcomes, leftovers] = await Promise.all([
      eachJob(step, refs, (context) => statusOfJob(context, app, options, takenBack)),
      examineLeftovers(
        step,
        app,
        record.jobs.filter(({ hasLeft }) => hasLeft),
      ),
    ])
    const jobs = record.jobs.map((job) => takenBack.get(job) ?? job)
    const removed = leftovers.filter(isRunning).map(({ job }) => job)
    return outcomeOf({ ...app, record: { ...record, jobs } }, outcomes, removed)
  })
}

/** Where the job has returned to an earlier version since it was recorded, it adds that version to `takenBack`. */
async function statusOfJob(
  context: JobContext,
  app: App,
  { showValues }: StatusOptions,
  takenBack: Map<AppJob, AppJob>,
): Promise<JobOutcome> {
  const { api, ref } = context
  const job = findJob(app.record, ref)
  if (!job) throw new UserError(`Job "${ref.id}" is not part of app "${app.name}". Deploy it, or leave \`app\` out.`)
  const { value: live } = await api.job(ref.id)
  if (!live) return missingOutcome(job)

  const comparison = await compareWithRecord(app, job, live)
  const health = await healthOfVersion(context, job, live)
  const facts = { ...health.facts, drift: comparison.state === 'drifted' }
  const commit = nameOfCommit(job.commit)
  const failure = (reason: string): JobOutcome => ({
    status: 'failed',
    cause: 'rollout',
    reason: `${sentence(reason)} ${sentence(health.reason)}`,
    facts,
  })
  if (comparison.state === 'drifted') {
    const planned = asPlan(comparison.recorded, live)
    const outcome = failure(`the job has drifted: version ${live.Version} is not what release ${commit} registered`)
    return { ...outcome, plan: { planned, replaced: [], showValues } }
  }
  if (comparison.state === 'taken-back') {
    takenBack.set(job, comparison.earlier)
    // No step has reported this failure, since the one that registered the version did not wait for it.
    const earlier = nameOfCommit(comparison.earlier.commit)
    if (isUnsettled(job)) return failure(`release ${commit} was taken back, and the job is as in ${earlier} again`)
  }
  return { ...health, facts }
}

/** Nomad collects the allocations of finished work before the job, and only the record then knows how it ended. */
async function healthOfVersion(context: JobContext, job: AppJob, live: Job): Promise<JobOutcome> {
  const isAsRecorded = live.JobModifyIndex === job.index || live.Stop
  if (!isDoneWork(job) || !isAsRecorded) return healthOf(context, live)
  const done = doneWorkOutcome(job)
  return { ...done, facts: { ...done.facts, ...versionFacts(live) } }
}

/** That Nomad collects batch work is no drift. */
function missingOutcome(job: AppJob): JobOutcome {
  const commit = nameOfCommit(job.commit)
  if (isDoneWork(job)) return doneWorkOutcome(job)
  if (!job.work) {
    const reason = `the job is missing, although release ${commit} registered it`
    return { status: 'failed', cause: 'rollout', reason, facts: { drift: true } }
  }
  const end = isGreen(job.status) ? 'was not waited for' : `ended ${job.status}`
  const reason = `the work of release ${commit} ${end}, and Nomad no longer has the job`
  return { status: 'failed', cause: 'rollout', reason, facts: { drift: false } }
}

function asPlan(recorded: Job, live: Job): Plan {
  return {
    JobModifyIndex: live.JobModifyIndex,
    Diff: driftDiff(recorded, live),
    Annotations: null,
    FailedTGAllocs: null,
  }
}
