// The log: a step's events, and its last word on each job, as lines for a host to write.

import type { StepEvent } from '../model/events.ts'
import { isGreen } from '../model/status.ts'
import { disarmCommands } from '../support/clean.ts'
import type { Place } from '../support/errors.ts'
import { timeStamp } from '../support/time.ts'
import { count, shortId } from '../support/words.ts'
import type { StepReport } from './step-report.ts'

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
    case 'details':
      writer.group(lineOf(job, event.title), event.text.split('\n'))
      break
    default:
      writer.annotate(event.type, withJob(job, event.text))
  }
}

/** Writes a line for each green job, and one error annotation for each red one. `asNotices` annotates green jobs too. */
export function logResults(writer: LogWriter, { jobs, reporter }: StepReport, { asNotices = false } = {}): void {
  const quiet = jobs.length > 1 ? jobs.filter((each) => each.isQuiet) : []
  if (quiet.length > 0) writer.info(`${count(quiet.length, 'job')} needed nothing.`)
  for (const { result, place, isBystander, isQuiet } of jobs) {
    const job = result.jobId === null ? undefined : reporter.clean(result.jobId)
    const text = `${result.status}: ${result.message}`
    if (isBystander) writer.info(lineOf(job, 'not registered'))
    else if (!isGreen(result.status)) {
      const file = place && { ...place, file: reporter.clean(place.file) }
      writer.annotate('error', job === undefined ? result.message : withJob(job, text), file)
    } else if (asNotices) writer.annotate('notice', withJob(job, text))
    else if (!isQuiet || quiet.length === 0) {
      writer.info(lineOf(job, result.address ? `${text} Address: ${reporter.clean(result.address)}` : text), true)
    }
  }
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
