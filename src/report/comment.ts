// The pull request comment, as Markdown. The runner masks nothing in a comment, so it holds no text that a task may
// have written. That rules out a job's message, which may quote a task's events, a check's output or a log.

import type { FailureCause } from '../model/outcome.ts'
import type { Status } from '../model/status.ts'
import { isGreen } from '../model/status.ts'
import { shortId } from '../support/words.ts'
import { appHeading } from './app.ts'
import type { State } from './end-state.ts'
import { labelOf, leadOf } from './lead.ts'
import { code, link, prose } from './markdown.ts'
import { hasStarted, inStageOrder } from './ordering.ts'
import type { Piece, Room } from './sections.ts'
import { allocations, facts, fit, heading, jobsTable, orphans, plan } from './sections.ts'
import type { JobReport, JobsReport, StepContext, StepReport } from './types.ts'

/** GitHub refuses a comment over 65,536 characters. */
const COMMENT_BYTES = 60_000
const COMMENT_ROWS = 10

const BY_STATUS: Record<Status, string> = {
  successful: 'This version is healthy.',
  submitted: 'Nomad accepted the change, and the step did not wait for it.',
  scheduled: 'The job is registered, and Nomad runs it on its schedule or when it is dispatched.',
  'awaiting-promotion': 'The canaries are healthy, and wait for promotion.',
  failed: 'The step failed.',
  'timed-out': '`timeout` passed before the outcome was known.',
  superseded: 'Another version replaced this one before it finished.',
  unknown: 'Nomad has no trace of the outcome any more.',
  cancelled: 'The step was cancelled.',
  skipped: 'The job was not started, because an earlier stage did not succeed.',
}
const BY_STATE: Partial<Record<State, string>> = {
  'being-released': 'Another step is releasing the job.',
  stopped: 'The job does not run any more.',
  completed: 'The work has completed.',
  registered: 'The job is registered, and runs no allocation.',
}
const BY_CAUSE: Partial<Record<FailureCause, string>> = {
  rollout: 'The rollout or the work failed in Nomad.',
  gate: 'This version failed a check of this step, such as `probe` or `verify`.',
  refused: 'An input was bad, or Nomad refused the change.',
  'lost-contact': 'The step could not follow the job in Nomad, which says nothing about this version.',
}

/** Where a comment's result comes from. */
export interface Origin {
  runUrl?: string
  commit?: string
  /** Nomad's address, without credentials. */
  address?: string
}

/** The comment on one job, or on all the jobs of an app. */
export function renderComment(report: JobsReport & StepContext, origin: Origin | null): string {
  const { command } = report
  const { runUrl, commit, address } = origin ?? {}
  const jobs = inStageOrder(report.jobs.filter(({ result }) => result.jobId !== null))
  const regions = [...new Set(jobs.flatMap(({ result }) => result.region ?? []))]
  const footer = [
    commit && `Commit ${code(shortId(commit))}`,
    address && `Cluster ${code(address)}`,
    regions.length > 0 && `Region ${regions.map(code).join(', ')}`,
    runUrl && link('Workflow run', runUrl),
  ]
  const isRed = command !== 'plan' && !isGreen(report.result.status)
  // The table says all there is to say of a job that was not started, or that a plan would leave alone.
  const isTold = (job: JobReport): boolean => jobs.length === 1 || (hasStarted(job) && job.state.is !== 'would-stay')
  return fit(COMMENT_BYTES, (room): Piece[] => [
    appHeading(report),
    leadOf(jobs, report.commit, code),
    jobs.length > 1 && jobsTable(jobs, room),
    isRed && `The ${link('workflow run', runUrl ?? null)} has the cause, with any task events and logs.`,
    ...jobs
      .filter(isTold)
      .slice(0, room.rows)
      .flatMap((job) => jobSection(command, job, room)),
    footer.filter(Boolean).join(' · '),
  ])
}

/** It takes the place of a comment that a job had before its app had one. */
export function renderPointer(job: JobReport, app: string): string {
  return `${code(labelOf(job))} is now part of the comment on app ${code(app)}.\n`
}

function jobSection(command: StepReport['command'], job: JobReport, room: Room): Piece[] {
  const { result } = job
  const tables = { ...room, rows: Math.min(room.rows, COMMENT_ROWS) }
  return [
    heading(command, job),
    // A plan runs no task and reads no task's events.
    command === 'plan' ? prose(result.message) : explanation(command, job),
    ...facts(job),
    plan(result, room),
    allocations(result, tables),
    result.coverage && `It runs on ${result.coverage.running} of ${result.coverage.eligible} eligible nodes.`,
    orphans(result, tables),
  ]
}

function explanation(
  command: StepReport['command'],
  { result: { status, drift }, cause, isBystander, state }: JobReport,
): string {
  if (isBystander && status !== 'skipped') return 'The step gave up on this job, because another of its jobs failed.'
  if (status === 'failed' && command === 'status') {
    return drift ? "The job is not what the app's release registered." : 'The job is not known to be well.'
  }
  if (isGreen(status) && state.isTakenBack) return 'This job succeeded, and was taken back because another job failed.'
  if (status === 'successful' || state.is === 'being-released') return BY_STATE[state.is] ?? BY_STATUS.successful
  return (status === 'failed' && cause && BY_CAUSE[cause]) || BY_STATUS[status]
}
