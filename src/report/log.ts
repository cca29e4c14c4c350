// The log: a step's events, and the result of each job, as lines for a host to write.

import type { StepEvent } from '../model/events.ts'
import type { Reporter } from '../model/reporter.ts'
import { isGreen } from '../model/status.ts'
import { disarmCommands } from '../support/clean.ts'
import { groupBy } from '../support/collections.ts'
import type { Place } from '../support/errors.ts'
import { timeStamp } from '../support/time.ts'
import { count, shortId } from '../support/words.ts'
import { hasRollback, isAtFault, releaseNotes } from './annotation.ts'
import type { TextTable } from './app.ts'
import { aligned, describeApp, describeRemoved, jobsAsText, releasesAsText } from './app.ts'
import { appsAsText } from './apps.ts'
import { describeState, labelOf, leadOf } from './lead.ts'
import { hasStarted, inStageOrder, neededNothing } from './ordering.ts'
import type { AppReport, JobReport, StepReport } from './types.ts'

export type Level = 'notice' | 'warning' | 'error'

/** How a host writes its log. The text that it gets is clean already. */
export interface LogWriter {
  info(line: string, isGoodNews?: boolean): void
  annotate(level: Level, text: string, place?: Place): void
  /** Writes lines that belong together under a title. */
  group(title: string, lines: readonly string[]): void
  /** Shows what a job waits for now, or nothing once it is done. */
  waiting?(job: string, line: string | undefined): void
  mask?(secret: string): void
}

export function logEvent(writer: LogWriter, event: StepEvent): void {
  const { job } = event
  switch (event.type) {
    case 'secret':
      writer.mask?.(event.value)
      break
    case 'info':
      writeLines(writer, job, event.text)
      break
    case 'progress':
      writeLines(writer, job, `${timeStamp(event.elapsedMs)} ${event.text}`)
      break
    case 'task-log':
      writer.info(lineOf(job, `${shortId(event.allocationId)} ${event.task} ${event.stream} | ${event.text}`))
      break
    case 'waiting':
      writer.waiting?.(job ?? '', event.text && lineOf(job, event.text))
      break
    case 'diagnosis':
      if (!event.isRepeat) writer.group(lineOf(job, event.title), event.text.split('\n'))
      break
    case 'details':
      writer.group(lineOf(job, event.title), event.text.split('\n'))
      break
    default:
      writer.annotate(event.type, withJob(job, event.text))
  }
}

/**
 * Writes what runs now, and a line for each job, by stage. The job that decides the step's colour gets the one error
 * annotation. `asNotices` annotates the green jobs too.
 */
export function logResults(writer: LogWriter, report: StepReport, { asNotices = false } = {}): void {
  const { app, apps, jobs, leading, commit, reporter } = report
  if (apps) {
    logApps(writer, report, apps)
    return
  }
  const lead = leadOf(jobs, commit, (name) => reporter.clean(name))
  if (lead) writer.info(lineOf(undefined, lead))
  if (app?.releases.length) writer.info(lineOf(undefined, describeApp(app)))
  const culprit = leading && isAtFault(leading) ? leading : jobs.find(isAtFault)
  const logJob = (job: JobReport): void => {
    if (job === culprit) annotateError(writer, job, report)
    else logResult(writer, job, reporter, asNotices)
  }
  if (report.command === 'status') logStatus(writer, report, logJob)
  else logJobs(writer, report, logJob)
}

function logJobs(writer: LogWriter, report: StepReport, logJob: (job: JobReport) => void): void {
  const { reporter } = report
  const jobs = inStageOrder(report.jobs)
  const isAlone = jobs.length === 1
  const shown = jobs.filter((each) => isAlone || !neededNothing(report.command, each))
  if (shown.length < jobs.length) writer.info(`${count(jobs.length - shown.length, 'job')} needed nothing.`)
  for (const [stage, members] of groupBy(shown, (each) => String(each.stage ?? ''))) {
    if (stage && !isAlone) writer.info(`Stage ${stage} of ${jobs.at(-1)?.stage}:`)
    for (const job of members) logJob(job)
  }
  if (!isAlone && hasRollback(jobs)) logRunningNow(writer, jobs, reporter)
}

/** The table has the green jobs, so only the others get a line of their own. */
function logStatus(writer: LogWriter, { app, jobs, reporter }: StepReport, logJob: (job: JobReport) => void): void {
  const named = jobs.filter(({ result }) => result.jobId !== null)
  const tables = [named.length > 0 && jobsAsText(named), app && releasesAsText(app)]
  const removed = app && describeRemoved(app)
  if (removed) writer.info(lineOf(undefined, removed))
  for (const table of tables) if (table) logTable(writer, table, reporter)
  for (const job of jobs.filter(({ result }) => !isGreen(result.status))) logJob(job)
}

function logApps(writer: LogWriter, report: StepReport, apps: readonly AppReport[]): void {
  const { status, message } = report.result
  logTable(writer, appsAsText(apps, report, Date.now()), report.reporter)
  if (isGreen(status)) writer.info(lineOf(undefined, message), true)
  else writer.annotate('error', lineOf(undefined, message))
}

function logTable(writer: LogWriter, { title, lines }: TextTable, reporter: Reporter): void {
  writer.group(
    title,
    lines.map((line) => lineOf(undefined, reporter.clean(line))),
  )
}

function logResult(writer: LogWriter, report: JobReport, reporter: Reporter, asNotice: boolean): void {
  const { result } = report
  const job = result.jobId === null ? undefined : reporter.clean(labelOf(report))
  const text = `${result.status}: ${result.message}`
  if (isGreen(result.status)) {
    const line = lineOf(job, result.address ? `${text} Address: ${reporter.clean(result.address)}` : text)
    if (asNotice) writer.annotate('notice', line)
    else writer.info(line, true)
  } else writer.info(lineOf(job, result.status === 'skipped' || hasStarted(report) ? text : 'not registered'))
}

function annotateError(writer: LogWriter, culprit: JobReport, { jobs, reporter }: StepReport): void {
  const { result, place } = culprit
  const first = result.jobId === null ? result.message : `${labelOf(culprit)}: ${result.status}: ${result.message}`
  const text = [first, ...releaseNotes(culprit, jobs)].map((line) => reporter.clean(line)).join('\n')
  writer.annotate('error', text, place && { ...place, file: reporter.clean(place.file) })
}

function logRunningNow(writer: LogWriter, jobs: readonly JobReport[], reporter: Reporter): void {
  const name = (text: string): string => reporter.clean(text)
  const rows = jobs.filter(({ ref }) => ref).map((job) => [name(labelOf(job)), describeState(job.state, name)])
  logTable(writer, { title: 'What runs now', lines: aligned(rows) }, reporter)
}

function writeLines(writer: LogWriter, job: string | undefined, text: string): void {
  for (const line of text === '' ? [] : text.split('\n')) writer.info(lineOf(job, line))
}

function lineOf(job: string | undefined, text: string): string {
  return disarmCommands(withJob(job, text).replaceAll('\n', ' '))
}

/** Two clean texts can form a workflow command where they are joined. */
function withJob(job: string | undefined, text: string): string {
  return job === undefined ? text : disarmCommands(`${job}: ${text}`)
}
