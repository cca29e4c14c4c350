// Builds what a step publishes from what its command returned. Every result is made here, and nowhere else.

import type { AppOutcome, CommandOutcome, ListedApp, StepOutcome } from '../model/app.ts'
import type { StepEvent } from '../model/events.ts'
import type { JobOutcome, JobRef } from '../model/outcome.ts'
import type { Reporter } from '../model/reporter.ts'
import type { JobResult } from '../model/result.ts'
import type { Status } from '../model/status.ts'
import { isGreen } from '../model/status.ts'
import { oneLine } from '../support/words.ts'
import { errorLineOf } from './annotation.ts'
import { renderPlan } from './diff.ts'
import { endStateOf } from './end-state.ts'
import { messageOfApps, messageOfJobs, messageOfOutcome, reasonOf } from './message.ts'
import { leadingOutcome } from './ordering.ts'
import type { AppReport, JobReport, JobsReport, StepContext, StepReport } from './types.ts'

const NOTHING_TO_DO = 'The list of jobs is empty, so there is nothing to do.'
const MESSAGE_LIMIT = 2000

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

export function reportStep(outcome: StepOutcome, step: StepContext, history: History): StepReport {
  if (outcome.is === 'jobs') return { ...step, ...reportJobs(outcome, step, history) }
  const rank = ({ output: { status } }: AppReport): number => (isGreen(status) ? 2 : Number(status !== 'failed'))
  const apps = outcome.apps.map((app) => reportListedApp(app, step, history)).sort((a, b) => rank(a) - rank(b))
  const red = apps.find(({ output }) => !isGreen(output.status))
  const message = oneLine(messageOfApps(apps, step), MESSAGE_LIMIT)
  const jobs = apps.flatMap((app) => app.jobs)
  const changed = jobs.some(({ result }) => result.changed)
  const isDetached = step.purpose === 'change' && jobs.some(({ result }) => result.status === 'submitted')
  const result = { ...(red?.result ?? emptyResult(isDetached ? 'submitted' : 'successful', '')), message, changed }
  return { ...step, apps, jobs, leading: red?.leading, result }
}

function reportListedApp(listed: ListedApp, step: StepContext, history: History): AppReport {
  const report = reportJobs(listed, step, history)
  const { result, jobs, app } = report
  const isAnyJob = (status: Status): boolean => jobs.some((job) => job.result.status === status)
  const green = (['submitted', 'awaiting-promotion'] as const).find(isAnyJob) ?? 'successful'
  const output = {
    name: listed.name,
    namespace: listed.namespace,
    commit: app?.current?.commit ?? null,
    status: isGreen(result.status) ? green : result.status,
    time: app?.current?.time ?? null,
    message: result.message,
  }
  return { ...report, label: listed.label, output }
}

function reportJobs({ jobs: outcomes, app: read }: CommandOutcome, step: StepContext, history: History): JobsReport {
  const app = read && reportApp(read, step.reporter)
  const first = leadingOutcome(outcomes, step)
  const spansRegions = new Set(outcomes.flatMap(({ job }) => (job ? [job.ref.region] : []))).size > 1
  const jobs = outcomes.map((outcome) => {
    // A green job has no error of its own that could say that its rollback has failed, so the leading one says it.
    const others = outcome === first ? outcomes.filter((each) => each !== first) : []
    return reportJob(outcome, { ...step, app, others }, history)
  })
  const leading = first && jobs[outcomes.indexOf(first)]
  if (!leading) return { jobs, leading, app, result: emptyResult('successful', NOTHING_TO_DO) }
  const message = messageOfJobs(leading, jobs, { ...step, app, spansRegions })
  return { jobs, leading, app, result: { ...leading.result, message: step.reporter.clean(message) } }
}

interface Surroundings extends StepContext {
  app: AppOutcome | undefined
  others: readonly JobOutcome[]
}

function reportJob(outcome: JobOutcome, step: Surroundings, history: History): JobReport {
  const { address, reporter, command } = step
  const { job, facts, stage, cause, place, isBystander, rollback } = outcome
  const jobId = facts?.jobId ?? job?.ref.id ?? null
  const { timeline, diagnosis } = history.of(job?.label)
  const cleaned = { ...outcome, reason: reporter.clean(outcome.reason) }
  // An alarm passes `message` on to someone who has no log at hand.
  const errorLine = command === 'status' && !isGreen(outcome.status) ? errorLineOf(diagnosis) : undefined
  const message = oneLine(reporter.clean(messageOfOutcome(cleaned, step.others, errorLine)), MESSAGE_LIMIT)
  const result: JobResult = {
    ...emptyResult(outcome.status, message),
    ...facts,
    jobId,
    namespace: job?.ref.namespace ?? null,
    region: job?.ref.region ?? null,
    uiUrl: job && jobId !== null ? uiUrlOf(address, { ...job.ref, id: jobId }) : null,
    diff: diffOf(outcome, reporter),
    rolledBackTo: rolledBackTo(outcome),
  }
  // After `dispatch`, the result is the child's.
  const label = job && jobId !== null && jobId !== job.ref.id ? reporter.clean(jobId) : job?.label
  const end = timeline.length > 0 ? [{ ms: reporter.elapsedMs, text: outcome.status }] : []
  return {
    result,
    ref: job?.ref,
    label,
    state: endStateOf(outcome, step),
    reason: reporter.clean(reasonOf(cleaned)),
    timeline: [...timeline, ...end],
    diagnosis,
    stage,
    cause,
    place,
    isBystander,
    rollback,
    images: outcome.images?.map((image) => oneLine(reporter.clean(image))),
    gates: outcome.gates?.map((each) => ({ ...each, measured: reporter.clean(each.measured) })),
  }
}

/** The record's text comes from other steps, and from whoever may write to it. */
function reportApp(app: AppOutcome, reporter: Reporter): AppOutcome {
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
  const commitOf = (job: JobRef): string | undefined => {
    const commit = app.commitOf(job)
    return commit && line(commit)
  }
  return { ...app, releases, current, removedJobs: app.removedJobs.map(line), commitOf }
}

export function emptyResult(status: Status, message: string): JobResult {
  return {
    status,
    message,
    jobId: null,
    namespace: null,
    region: null,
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
