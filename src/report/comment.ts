// The pull request comment, as Markdown. The runner masks nothing in a comment, so it holds no text that a task may
// have written. That rules out a job's message, which may quote a task's events, a check's output or a log.

import type { FailureCause } from '../model/outcome.ts'
import type { Status } from '../model/status.ts'
import { isGreen } from '../model/status.ts'
import { shortId } from '../support/words.ts'
import { leadOf } from './lead.ts'
import { code, link, prose } from './markdown.ts'
import type { Piece } from './sections.ts'
import { allocations, facts, fit, heading, orphans, plan } from './sections.ts'
import type { Standing } from './standing.ts'
import type { JobReport, StepReport } from './step-report.ts'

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
const BY_STANDING: Partial<Record<Standing, string>> = {
  stopped: 'The job does not run any more.',
  completed: 'The work has completed.',
  registered: 'The job is registered, and runs no allocation.',
}
const BY_CAUSE: Partial<Record<FailureCause, string>> = {
  rollout: 'The rollout or the work failed in Nomad.',
  gate: 'This version rolled out, and then failed a check of this step.',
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

export function renderComment(command: StepReport['command'], job: JobReport, origin: Origin | null): string {
  const { result } = job
  const { runUrl, commit, address } = origin ?? {}
  const run = link('workflow run', runUrl ?? null)
  const footer = [
    commit && `Commit ${code(shortId(commit))}`,
    address && `Cluster ${code(address)}`,
    job.ref?.region && `Region ${code(job.ref.region)}`,
    runUrl && link('Workflow run', runUrl),
  ]
  return fit(COMMENT_BYTES, (room): Piece[] => {
    const tables = { ...room, rows: Math.min(room.rows, COMMENT_ROWS) }
    return [
      leadOf([job], command === 'deploy' || command === 'plan' ? commit : undefined, code),
      heading(command, job),
      // A plan runs no task and reads no task's events.
      command === 'plan' ? prose(result.message) : explanation(command, job),
      command !== 'plan' && !isGreen(result.status) && `The ${run} has the cause, with any task events and logs.`,
      ...facts(result),
      plan(result, room),
      allocations(result, tables),
      result.coverage && `It runs on ${result.coverage.running} of ${result.coverage.eligible} eligible nodes.`,
      orphans(result, tables),
      footer.filter(Boolean).join(' · '),
    ]
  })
}

function explanation(
  command: StepReport['command'],
  { result: { status, drift }, cause, isBystander, standing, isTakenBack }: JobReport,
): string {
  if (isBystander && status !== 'skipped') return 'The step gave up on this job, because another of its jobs failed.'
  if (status === 'failed' && command === 'status') {
    return drift ? "The job is not what the app's release registered." : 'The job is not known to be well.'
  }
  if (isGreen(status) && isTakenBack) return 'This job succeeded, and was taken back because another job failed.'
  if (status === 'successful') return (standing && BY_STANDING[standing]) ?? BY_STATUS.successful
  return (status === 'failed' && cause && BY_CAUSE[cause]) || BY_STATUS[status]
}
