// The `message` of a job and of the step: why it ended as it did, what became of a rollback, and what runs now.

import type { AppOutcome } from '../model/app.ts'
import type { JobOutcome, RollbackResult } from '../model/outcome.ts'
import { isGreen } from '../model/status.ts'
import { count, endsInCommand, listed, oneLine, sentence, some } from '../support/words.ts'
import { describeJobs, describeRelease } from './lead.ts'
import type { AppReport, JobReport, StepContext } from './types.ts'

/** One job's message. It tells of the rollbacks of `others` that have failed, and quotes `errorLine` from its log. */
export function messageOfOutcome(outcome: JobOutcome, others: readonly JobOutcome[], errorLine?: string): string {
  const { isUnderWay, rollback } = outcome
  const own = rollback ? describeRollback(rollback) : [isUnderWay ? 'Nomad carries on' : '']
  const sequel = [...own, ...describeFailedRollbacks(others)].filter(Boolean).map(sentence)
  const reason = reasonOf(outcome)
  const quote = errorLine && !reason.includes(errorLine) ? [`Its log says: ${errorLine}`] : []
  // Whatever followed a command line would be pasted with it.
  return (endsInCommand(reason) ? [...sequel, reason] : [reason, ...sequel, ...quote]).join(' ')
}

/** What a green job's reason says of its allocations no longer holds once it is taken back. */
export function reasonOf({ status, reason, rollback, facts }: JobOutcome): string {
  const isTakenBack = rollback && !['skipped', 'failed', 'recovered'].includes(rollback.kind)
  // A long reason is cut, so that it cannot push what runs now out of the message.
  if (!isGreen(status) || !isTakenBack || typeof facts?.jobVersion !== 'number') return sentence(oneLine(reason, 1400))
  return `Version ${facts.jobVersion} had succeeded, but the release as a whole did not.`
}

/** The step's message. It names the app, and names the job where that has an app or the step spans regions. */
export function messageOfJobs(
  leading: JobReport,
  jobs: readonly JobReport[],
  { app, purpose, spansRegions }: StepContext & { app: AppOutcome | undefined; spansRegions: boolean },
): string {
  const { jobId, region, status, message } = leading.result
  if (jobId === null || !(app || spansRegions)) return message
  const job = `Job "${jobId}"${spansRegions && region ? ` in region "${region}"` : ''}`
  const named = message.startsWith(`${job} `) ? message : `${job}: ${message}`
  if (!app) return named
  const release = describeRelease(app)
  if (!isGreen(status) || jobs.length === 1) return `${release}. ${named}`
  const states = describeJobs(jobs, (name) => name)
  return purpose === 'preview' ? `${release}. Nothing was changed: ${states}.` : `${release}: ${states}.`
}

export function messageOfApps(apps: readonly AppReport[], step: StepContext): string {
  const red = apps.filter(({ output }) => !isGreen(output.status))
  const names = (red.length > 0 ? red : apps).map(({ label }) => label)
  return [
    `${countApps(apps, step)}: ${listed(names, 10)}.`,
    ...red.slice(0, 1).map(({ output }) => output.message),
  ].join(' ')
}

/** "2 of 8 apps are not well", without a full stop. */
export function countApps(apps: readonly AppReport[], { purpose }: StepContext): string {
  const red = apps.filter(({ output }) => !isGreen(output.status)).length
  const all = count(apps.length, 'app')
  const is = (red || apps.length) === 1 ? 'is' : 'are'
  if (purpose === 'check') return red > 0 ? `${red} of ${all} ${is} not well` : `${all} ${is} well`
  if (purpose === 'preview') return red > 0 ? `${red} of ${all} could not be stopped` : `${all} would be stopped`
  return red > 0 ? `${red} of ${all} ${is} not known to have stopped` : `${all} ${is} stopped`
}

/** What a job's end state does not say of its rollback: why that was left out, or has not succeeded. */
export function describeTrouble(rollback: RollbackResult | undefined): string[] {
  if (!rollback || rollback.kind === 'restored' || rollback.kind === 'stopped') return []
  if (rollback.kind === 'recovered' && rollback.obstacle === undefined) return []
  if (rollback.kind === 'skipped' && rollback.isBatchWork) return []
  return describeRollback(rollback).filter(Boolean).map(sentence)
}

function describeFailedRollbacks(others: readonly JobOutcome[]): string[] {
  const failures = others.flatMap(({ job, rollback }) => {
    if (rollback?.kind === 'unfinished') return `the rollback of ${job?.label} ended ${rollback.ending.status}`
    if (rollback?.kind === 'recovered' && rollback.obstacle) return `${job?.label} is not well yet`
    if (rollback?.kind !== 'failed' || rollback.isLeftToHost) return []
    return `${job?.label} was not rolled back, and may still run this step's version: ${oneLine(rollback.reason, 300)}`
  })
  return failures.length > 0 ? [`Of the other jobs, ${some(failures, 2)}`] : []
}

function describeRollback(rollback: RollbackResult): string[] {
  const now = runningAfter(rollback)
  switch (rollback.kind) {
    case 'restored': {
      const { version, current, image, isRunning } = rollback
      const state = isRunning
        ? `runs again as version ${current}, and is healthy`
        : `is registered as version ${current}`
      return [`rolled back to version ${version}: ${image ?? 'it'} ${state}`]
    }
    case 'stopped':
      return ['the job did not run before this step, so it was stopped']
    case 'skipped':
      if (rollback.isBatchWork) return ['it was not undone: what its work has done stays done']
      return [`no rollback: ${rollback.reason}`, now]
    case 'recovered':
      return [`the secrets were restored${rollback.obstacle === undefined ? ':' : ', but'} ${now}`]
    case 'sent':
      return [
        `${nameOf(rollback)} is sent, and ${rollback.isLeftToHost ? 'the post step will see it through' : 'was not waited for'}`,
        now,
      ]
    case 'unfinished':
      return [`${nameOf(rollback)} ended ${rollback.ending.status}: ${oneLine(rollback.ending.reason, 400)}`, now]
    case 'failed':
      return [
        `the rollback failed: ${oneLine(rollback.reason, 400)}`,
        now,
        rollback.isLeftToHost ? 'the post step will try again' : '',
      ]
  }
}

function runningAfter(rollback: RollbackResult): string {
  switch (rollback.kind) {
    case 'restored':
      return `version ${rollback.current} ${rollback.isRunning ? 'runs' : 'is registered'}, with the spec of version ${rollback.version}`
    case 'stopped':
      return 'the job is stopped, and nothing runs'
    case 'skipped':
      return runningWithoutRollback(rollback)
    case 'recovered':
      if (rollback.obstacle !== undefined) return `the job is not well: ${oneLine(rollback.obstacle, 400)}`
      return `version ${rollback.current} runs with the earlier secrets, and is healthy`
    case 'sent':
    case 'unfinished':
      if (rollback.version === undefined) return 'the job is stopped, and its allocations may still be ending'
      return `version ${rollback.current} is registered with the spec of version ${rollback.version}, and is not known to be healthy`
    case 'failed':
      return "this step's version may still run"
  }
}

function runningWithoutRollback({ current, isTakenOver }: Extract<RollbackResult, { kind: 'skipped' }>): string {
  if (isTakenOver) return 'that step decides what the job runs'
  if (!current) return 'the job is not registered'
  return current.isStopped ? 'the job is stopped' : `version ${current.version} stays registered`
}

function nameOf({ version }: { version: number | undefined }): string {
  return version === undefined ? 'the stop of the job' : `the rollback to version ${version}`
}
