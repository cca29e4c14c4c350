// Builds what a step publishes from what its command returned. Every result is made here, and nowhere else.

import type { AppOutcome } from '../model/app.ts'
import type { Command } from '../model/command.ts'
import type { StepEvent } from '../model/events.ts'
import type { JobOutcome, JobRef } from '../model/outcome.ts'
import type { Reporter } from '../model/reporter.ts'
import type { JobResult, Section } from '../model/result.ts'
import type { Status } from '../model/status.ts'
import { isGreen } from '../model/status.ts'
import { oneLine } from '../support/words.ts'
import { renderPlan } from './diff.ts'
import { describeRunning, messageFor } from './message.ts'
import type { Standing } from './standing.ts'
import { standingOf } from './standing.ts'

/** One job's result, and what the log and the summary show beside it. */
export interface JobReport
  extends Pick<JobOutcome, 'stage' | 'cause' | 'place' | 'isLeading' | 'isBystander' | 'isQuiet' | 'gates'> {
  result: JobResult
  ref?: JobRef
  /** The job's ID, with its namespace or region where another job of the step could be taken for it. */
  label?: string
  standing?: Standing
  /** Whether the step's change to the job is undone. It is undefined in a step without `rollback`. */
  isTakenBack?: boolean
  /** What the job runs at the end of the step. It is set for every job once `rollback: all` has acted. */
  runsNow?: string
  timeline: { ms: number; text: string }[]
  diagnosis: Section[]
}

export interface StepReport {
  /** It is undefined where the inputs could not be read. */
  command: Command | undefined
  /** Nomad's address, without credentials. */
  address: string | undefined
  /** The commit that the step deploys or plans, or else that of the app's current release. */
  commit?: string
  isDryRun: boolean
  jobs: JobReport[]
  /** It is set where the step has read an app's record. */
  app?: AppOutcome
  /** It cleans text of the secrets that the step has learned, and takes a host's own warnings. */
  reporter: Reporter
}

const NOTHING_TO_DO = 'The list of jobs is empty, so there is nothing to do.'

/** Keeps the events that the summary shows, by job. */
export class History {
  private readonly jobs = new Map<string | undefined, Pick<JobReport, 'timeline' | 'diagnosis'>>()

  record(event: StepEvent): void {
    if (event.type === 'progress') this.of(event.job).timeline.push({ ms: event.elapsedMs, text: event.text })
    if (event.type === 'diagnosis') this.of(event.job).diagnosis.push({ title: event.title, text: event.text })
  }

  of(job: string | undefined): Pick<JobReport, 'timeline' | 'diagnosis'> {
    const history = this.jobs.get(job) ?? { timeline: [], diagnosis: [] }
    this.jobs.set(job, history)
    return history
  }
}

export function reportJob(
  outcome: JobOutcome,
  { address, reporter, command, isDryRun }: Omit<StepReport, 'jobs'>,
  history: History,
): JobReport {
  const { job, facts, isLeading, stage, cause, place, isBystander, isQuiet } = outcome
  const jobId = facts?.jobId ?? job?.ref.id ?? null
  const result: JobResult = {
    ...emptyResult(
      outcome.status,
      oneLine(reporter.clean(messageFor({ ...outcome, reason: reporter.clean(outcome.reason) })), 2000),
    ),
    ...facts,
    jobId,
    namespace: job?.ref.namespace ?? null,
    uiUrl: job && jobId !== null ? uiUrlOf(address, { ...job.ref, id: jobId }) : null,
    diff: diffOf(outcome, reporter),
    rolledBackTo: rolledBackTo(outcome),
  }
  const { timeline, diagnosis } = history.of(job?.label)
  const end = timeline.length > 0 ? [{ ms: reporter.elapsedMs, text: outcome.status }] : []
  return {
    result,
    ref: job?.ref,
    // After `dispatch`, the result is the child's.
    label: job && jobId !== null && jobId !== job.ref.id ? reporter.clean(jobId) : job?.label,
    standing: standingOf(outcome, command, isDryRun),
    isTakenBack: isTakenBack(outcome),
    timeline: [...timeline, ...end],
    diagnosis,
    runsNow: outcome.isInRunningTable ? describeRunning(outcome) : undefined,
    isLeading,
    stage,
    cause,
    place,
    isBystander,
    isQuiet,
    gates: outcome.gates?.map((each) => ({ ...each, measured: reporter.clean(each.measured) })),
  }
}

/** The record's text comes from other steps, and from whoever may write to it. */
export function reportApp(app: AppOutcome, reporter: Reporter): AppOutcome {
  const line = (text: string): string => reporter.clean(String(text)).replaceAll('\n', ' ')
  const releases = app.releases.map(({ commit, actor, runUrl, time, status, jobs }) => ({
    commit: commit && line(commit),
    actor: actor && line(actor),
    runUrl: runUrl && line(runUrl),
    time: line(time),
    status,
    jobs: jobs.map(line),
  }))
  const current = app.current && releases[app.releases.indexOf(app.current)]
  return { ...app, releases, current, removedJobs: app.removedJobs.map(line) }
}

export function emptyResult(status: Status, message: string): JobResult {
  return {
    status,
    message,
    jobId: null,
    namespace: null,
    jobVersion: null,
    jobModifyIndex: null,
    evalId: null,
    uiUrl: null,
    exitCode: null,
    changed: false,
    deploymentId: null,
    deploymentStatus: null,
    allocations: [],
    addresses: [],
    address: null,
    addressStable: false,
    services: [],
    orphanedServices: [],
    rolledBackTo: null,
    diff: null,
  }
}

/** The job that decides the step's colour and its scalar outputs. */
export function leadingJob({ jobs }: Pick<StepReport, 'jobs'>): JobReport | undefined {
  return jobs.find(({ isLeading }) => isLeading) ?? jobs.find(({ result }) => !isGreen(result.status)) ?? jobs[0]
}

export function leadingResult(report: Pick<StepReport, 'jobs'>): JobResult {
  return leadingJob(report)?.result ?? emptyResult('successful', NOTHING_TO_DO)
}

function isTakenBack({ rollback, isInRunningTable }: JobOutcome): boolean | undefined {
  if (rollback) return rollback.kind === 'restored' || rollback.kind === 'stopped' || rollback.kind === 'recovered'
  return isInRunningTable === undefined ? undefined : false
}

/** Where the step has followed a rollback, only its success counts, even if Nomad announced it. */
function rolledBackTo({ rollback, facts }: JobOutcome): number | null {
  if (rollback?.kind === 'restored') return rollback.version
  return rollback && rollback.kind !== 'skipped' ? null : (facts?.rolledBackTo ?? null)
}

function diffOf({ plan }: JobOutcome, reporter: Reporter): string | null {
  if (!plan) return null
  const redact = (text: string): string => reporter.secrets.redact(text)
  return reporter.clean(renderPlan(plan.planned, plan.replaced, { showValues: plan.showValues, redact }))
}

function uiUrlOf(address: string | undefined, { id, namespace, region }: JobRef): string | null {
  if (!address || address.startsWith('unix:')) return null
  const query = region ? `?region=${encodeURIComponent(region)}` : ''
  return `${address}/ui/jobs/${encodeURIComponent(id)}@${encodeURIComponent(namespace)}${query}`
}
