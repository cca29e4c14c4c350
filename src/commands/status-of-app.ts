// `status` of an app: each job's health, and whether it is what the record says.

import { driftDiff } from '../apps/drift-diff.ts'
import { examineLeftovers, isRunning } from '../apps/leftovers.ts'
import { outcomeOfApp, requireRelease } from '../apps/open.ts'
import type { AppJob, AppRecord, OpenEntry, Version } from '../apps/record.ts'
import { findJob, keyIn, releaseOf, versionOf } from '../apps/record.ts'
import {
  activeJobs,
  commitOf,
  doneWorkOutcome,
  entriesUnderWay,
  isDoneWork,
  isUnsettled,
  ownVersions,
  pendingVersion,
  runningRelease,
} from '../apps/releases.ts'
import type { App } from '../apps/store.ts'
import { refOf } from '../apps/store.ts'
import { identify, readIfDifferent, surveyApp } from '../apps/survey.ts'
import type { CommandOutcome } from '../model/app.ts'
import { nameOfCommit } from '../model/app.ts'
import type { Job, Plan } from '../model/nomad.ts'
import type { JobOutcome, JobRef } from '../model/outcome.ts'
import { versionFacts } from '../model/outcome.ts'
import { isGreen } from '../model/status.ts'
import { bestEffort, eachJob, READING, tryTo } from '../release/attempt.ts'
import type { JobContext, Step } from '../release/step.ts'
import { UserError } from '../support/errors.ts'
import { NANOS_PER_MS, timeOf } from '../support/time.ts'
import { listed, sentence } from '../support/words.ts'
import type { Health, StatusOptions } from './health.ts'
import { healthOf, imagesOf } from './health.ts'

export async function statusOfApp(
  step: Step,
  opened: App,
  named: readonly JobRef[] | undefined,
  options: StatusOptions,
): Promise<CommandOutcome> {
  await requireRelease(opened)
  const app = await surveyApp(step, opened)
  const { record } = app
  const refs = named ?? activeJobs(record).map((job) => refOf(app, job))
  const underWay = entriesUnderWay(record)
  const read = await tryTo(step.api, READING, () => {
    if (!named && refs.length === 0)
      throw new UserError(`App "${app.name}" runs nothing: no release of it has succeeded.`)
    const left = Object.values(record.jobs).filter(({ hasLeft, runs }) => hasLeft && runs !== null)
    return Promise.all([
      eachJob(step, refs, (context) => statusOfJob(context, app, underWay.get(keyIn(record, context.ref)), options)),
      examineLeftovers(step, app, left),
    ])
  })
  if (read.is === 'ended') return { jobs: [read.ending], app: outcomeOfApp(app) }
  const [jobs, leftovers] = read.value
  return {
    jobs,
    app: outcomeOfApp(
      app,
      leftovers.filter(isRunning).map(({ job }) => job),
    ),
  }
}

/** `entry` is that of the step which is releasing the job now. */
async function statusOfJob(
  context: JobContext,
  app: App,
  entry: OpenEntry | undefined,
  { showValues }: StatusOptions,
): Promise<JobOutcome> {
  const { api, ref } = context
  const { record } = app
  const job = findJob(record, ref)
  if (!job) throw new UserError(`Job "${ref.id}" is not part of app "${app.name}". Deploy it, or leave \`app\` out.`)
  const { value: live } = await api.job(ref.id)
  const runs = versionOf(record, job.runs)
  const stopped = !live || live.Stop ? explainStop(record, job, live) : undefined
  if (stopped) return stopped
  const version = live && (await identify(api, app, job, live))
  if (live && runs && !version && !(entry && live.Stop)) return driftedOutcome(context, app, job, live, showValues)

  const health: Health = live && version ? await healthOfVersion(context, job, version, live) : missingOutcome(runs)
  const open = findOpenEntry(job, entry, health) ?? findWorkLeftToFinish(record, version, health)
  if (open)
    return { status: 'submitted', reason: open, facts: { ...health.facts, drift: false }, images: health.images }
  const fault = findFault(record, job, version || runs)
  const drift = !live && runs?.isBatchWork === false
  return fault ? failure(fault, health, drift) : { ...health, facts: { ...health.facts, drift } }
}

async function driftedOutcome(
  context: JobContext,
  app: App,
  job: AppJob,
  live: Job,
  showValues: boolean,
): Promise<JobOutcome> {
  const health = await healthOf(context, live)
  if (live.Stop && job.claim.command === 'stop') {
    return failure('the `stop` that has stopped this job is under way, or has ended halfway', health, false)
  }
  const runs = versionOf(app.record, job.runs) as Version
  const { recorded } = await readIfDifferent(app, runs, live)
  const plan = recorded && { planned: asPlan(recorded, live), replaced: [], showValues }
  return { ...failure(await describeDrift(context, live, runs), health, true), plan }
}

/** Names the step that is releasing the job, if it has yet to replace the job or has not seen it fail. */
function findOpenEntry({ runs, wanted }: AppJob, entry: OpenEntry | undefined, health: Health): string | undefined {
  const isOpen = isGreen(health.status) || health.isRollingOut || runs === null || wanted !== runs
  if (!entry || !isOpen) return undefined
  const { commit, startedAt, runUrl } = entry
  return `release ${nameOfCommit(commit)} is under way since ${timeOf(startedAt)}${runUrl ? `, in ${runUrl}` : ''}`
}

/** A revert does not stop batch work, so it is no fault that the work of the release it took back still runs. */
function findWorkLeftToFinish(
  record: AppRecord,
  version: Version | null | undefined,
  health: Health,
): string | undefined {
  if (!version?.isBatchWork || !health.isRollingOut || !releaseOf(record, version.release)?.isTakenBack)
    return undefined
  return `\`revert\` has left the work of release ${nameOfCommit(version.commit)} to finish, and it has not ended yet`
}

async function describeDrift(context: JobContext, live: Job, { commit }: Version): Promise<string> {
  const isTimed = live.SubmitTime > 0 && (!live.Stop || (await hasOwnSubmitTime(context, live)))
  const when = isTimed ? ` at ${timeOf(new Date(live.SubmitTime / NANOS_PER_MS).toISOString())}` : ''
  return `job "${live.ID}" was ${live.Stop ? 'stopped' : 'changed'} by hand${when}, after release ${nameOfCommit(commit)}`
}

/** Older versions of Nomad give a stop the time of the version before it. */
async function hasOwnSubmitTime(context: JobContext, live: Job): Promise<boolean> {
  const versions = await bestEffort(context, "the job's versions", () => context.api.versions(live.ID))
  const before = versions?.find(({ Version }) => Version === live.Version - 1)
  return before !== undefined && before.SubmitTime !== live.SubmitTime
}

/** What the record has against a job, however healthy it is. */
function findFault(record: AppRecord, job: AppJob, runs: Version | undefined): string | undefined {
  const wanted = versionOf(record, job.wanted)
  const pending = pendingVersion(record, job)
  const nameOf = (version: Version): string =>
    nameOfCommit(releaseOf(record, version.release)?.name.commit ?? version.commit)
  if (pending && pending !== runs && hasEndedHalfway(record, pending)) {
    return `the step of release ${nameOf(pending)} ended before it had deployed this job`
  }
  if (!runs) return undefined
  if (
    runs !== wanted &&
    !runs.isBatchWork &&
    !job.isAdopted &&
    releaseOf(record, runs.release)?.isTakenBack &&
    job.claim.command === 'revert'
  ) {
    return `\`revert\` has taken release ${nameOf(runs)} back, but this job still runs it`
  }
  // No step has reported this failure, since the one that registered the version did not wait for it.
  if (
    wanted &&
    wanted !== runs &&
    wanted.index !== null &&
    ['submitted', 'awaiting-promotion'].includes(wanted.status)
  ) {
    return `release ${nameOf(wanted)} was taken back, and the job is as in ${nameOf(runs)} again`
  }
  return findOwedGates(record, runs)
}

function findOwedGates(record: AppRecord, runs: Version): string | undefined {
  const release = runningRelease(record)
  const ofRelease = release?.gates.filter(({ job }) => job === runs.job) ?? []
  const hasFailed = runs.hasFailedGate || ofRelease.some((each) => each.hasFailed)
  const names = [...new Set([...runs.gates, ...ofRelease.map(({ gate }) => gate)])]
  if (names.length === 0 || (!hasFailed && runs.status === 'awaiting-promotion')) return undefined
  const gates = listed(names.map((gate) => `\`${gate}\``))
  const commit = nameOfCommit(release && ofRelease.length > 0 ? commitOf(release) : runs.commit)
  return `release ${commit} runs, and ${hasFailed ? 'has failed' : 'was never tested by'} ${gates}. Revert it, or run \`wait\` with ${gates}`
}

/** A release that a rollback has taken back whole has not ended halfway, although its later stages never began. */
function hasEndedHalfway(record: AppRecord, pending: Version): boolean {
  const release = releaseOf(record, pending.release)
  const registered = (release ? ownVersions(record, release) : []).filter(
    ({ index, isBatchWork }) => index !== null && !isBatchWork,
  )
  return registered.length === 0 || registered.some(({ id, job }) => record.jobs[job]?.runs === id)
}

function failure(reason: string, health: JobOutcome, drift: boolean): JobOutcome {
  return {
    status: 'failed',
    cause: 'rollout',
    reason: `${sentence(reason)} ${sentence(health.reason)}`,
    facts: { ...health.facts, drift },
    images: health.images,
  }
}

/** Nomad collects the allocations of finished work before the job, and only the record then knows how it ended. */
async function healthOfVersion(context: JobContext, job: AppJob, version: Version, live: Job): Promise<Health> {
  const isAsRecorded = live.JobModifyIndex === job.index || live.Stop
  if (!isDoneWork(version) || !isAsRecorded) return healthOf(context, live)
  const done = doneWorkOutcome(version)
  return { ...done, facts: { ...done.facts, ...versionFacts(live) }, images: imagesOf(live) }
}

/** It gives an outcome where the latest step did not want the job to run. An app of which nothing runs is red. */
function explainStop(record: AppRecord, job: AppJob, live: Job | null): JobOutcome | undefined {
  if (!job.isStopped && !(live && isUnwanted(record, job))) return undefined
  const reason = job.isStopped ? 'the job was stopped with `stop`' : 'the job is stopped, and the app has no use for it'
  const stopped = { reason, facts: { drift: false }, isStop: true }
  return runningRelease(record)
    ? { ...stopped, status: 'successful' }
    : { ...stopped, status: 'failed', cause: 'rollout', isStop: false }
}

/** The latest step has set out to remove the job, or has taken back the release whose unfinished work it is. */
function isUnwanted(record: AppRecord, job: AppJob): boolean {
  const wanted = versionOf(record, job.wanted)
  if (!wanted) return true
  return wanted.isBatchWork && isUnsettled(wanted) && releaseOf(record, wanted.release)?.isTakenBack === true
}

function missingOutcome(runs: Version | undefined): JobOutcome {
  const red = (reason: string): JobOutcome => ({ status: 'failed', cause: 'rollout', reason })
  if (!runs) return red('no release of the app has registered the job')
  const { status, isBatchWork } = runs
  const commit = nameOfCommit(runs.commit)
  if (isDoneWork(runs)) return doneWorkOutcome(runs)
  if (!isBatchWork) return red(`the job is missing, although release ${commit} registered it`)
  const end = status === 'failed' ? 'ended failed' : 'was not seen to end'
  return red(`the work of release ${commit} ${end}, and Nomad no longer has the job`)
}

function asPlan(recorded: Job, live: Job): Plan {
  return {
    JobModifyIndex: live.JobModifyIndex,
    Diff: driftDiff(recorded, live),
    Annotations: null,
    FailedTGAllocs: null,
  }
}
