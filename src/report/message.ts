// The `message` output: why a job ended as it did, what became of its rollback, and what runs now.

import type { JobOutcome, RollbackResult } from '../model/outcome.ts'
import { isGreen } from '../model/status.ts'
import { oneLine, sentence, some } from '../support/words.ts'

export function messageFor(outcome: JobOutcome): string {
  const { isUnderWay, rollback, others = [] } = outcome
  const sequel = rollback ? describeRollback(rollback) : [isUnderWay ? 'Nomad carries on' : '']
  // The reason is cut first, so that a long one cannot push out what runs now.
  return [oneLine(reasonOf(outcome), 1400), ...sequel, ...describeFailedRollbacks(others)]
    .filter(Boolean)
    .map(sentence)
    .join(' ')
}

/** What a green job's reason says of its allocations no longer holds once it is taken back. */
function reasonOf({ status, reason, rollback, facts }: JobOutcome): string {
  const isTakenBack = rollback && !['skipped', 'failed', 'recovered'].includes(rollback.kind)
  if (!isGreen(status) || !isTakenBack || typeof facts?.jobVersion !== 'number') return reason
  return `version ${facts.jobVersion} had succeeded, but the release as a whole did not`
}

/** A green job has no error of its own that could say that it is left on the new version. */
function describeFailedRollbacks(others: readonly JobOutcome[]): string[] {
  const failures = others.flatMap(({ job, rollback }) => {
    if (rollback?.kind === 'unfinished') return `the rollback of ${job?.label} ended ${rollback.ending.status}`
    if (rollback?.kind === 'recovered' && rollback.obstacle) return `${job?.label} is not well yet`
    if (rollback?.kind !== 'failed' || rollback.isLeftToHost) return []
    return `${job?.label} was not rolled back, and may still run this step's version: ${oneLine(rollback.reason, 300)}`
  })
  return failures.length > 0 ? [`Of the other jobs, ${some(failures, 2)}`] : []
}

/** What the job runs at the end of the step. */
export function describeRunning({ rollback, facts, status }: JobOutcome): string {
  if (rollback) return runningAfter(rollback)
  const version = facts?.jobVersion
  return status === 'skipped' || typeof version !== 'number'
    ? 'what it ran before this step'
    : `version ${version}, as before this step`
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

function runningWithoutRollback({
  current,
  isBatchWork,
  isTakenOver,
}: Extract<RollbackResult, { kind: 'skipped' }>): string {
  if (isBatchWork) return 'not undone: what its work has done stays done'
  if (isTakenOver) return 'that step decides what the job runs'
  if (!current) return 'the job is not registered'
  return current.isStopped ? 'the job is stopped' : `version ${current.version} stays registered`
}

function nameOf({ version }: { version: number | undefined }): string {
  return version === undefined ? 'the stop of the job' : `the rollback to version ${version}`
}
