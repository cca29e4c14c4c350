// The text of a red step's one error annotation. GitHub shows it on the run's page, away from the log.

import type { Section } from '../model/result.ts'
import { isGreen } from '../model/status.ts'
import { isLogOf } from '../model/task-log.ts'
import { listed, oneLine } from '../support/words.ts'
import { labelOf } from './lead.ts'
import type { JobReport } from './types.ts'

const ERROR_WORDS = /error|fatal|panic|exception|fail/i
const ERROR_LINE_LIMIT = 300
const NAME_LIMIT = 10

/** Sentences that follow the message of `culprit`: its task's error, and what became of the step's other jobs. */
export function releaseNotes(culprit: JobReport, jobs: readonly JobReport[]): string[] {
  const line = errorLineOf(culprit.diagnosis)
  const others = jobs.filter((job) => job !== culprit)
  const list = (title: string, members: readonly JobReport[]): string[] =>
    members.length > 0 ? [`${title}: ${listed(members.map(labelOf), NAME_LIMIT)}.`] : []
  const takenBack = others.filter(({ state }) => state.isTakenBack)
  const kept = hasRollback(jobs) ? others.filter(({ state, result }) => !state.isTakenBack && result.changed) : []
  return [
    ...(line && !culprit.result.message.includes(oneLine(line)) ? [`Its log says: ${line}`] : []),
    ...list('Also not successful', others.filter(isAtFault)),
    ...list('Taken back too', takenBack),
    ...list('Changed by this step, and not taken back', kept),
  ]
}

export function hasRollback(jobs: readonly JobReport[]): boolean {
  return jobs.some(({ rollback }) => rollback !== undefined)
}

/** Whether the job is red for a reason of its own. */
export function isAtFault({ result: { status }, isBystander }: JobReport): boolean {
  return !isGreen(status) && status !== 'skipped' && !isBystander
}

/** The last line that speaks of an error, in stderr or else in stdout; failing that, the last line of stderr. */
export function errorLineOf(diagnosis: readonly Section[]): string | undefined {
  const linesOf = (stream: 'stdout' | 'stderr'): string[] =>
    (diagnosis.findLast((section) => isLogOf(section, stream))?.text ?? '').split('\n').filter((line) => line.trim())
  const stderr = linesOf('stderr')
  const line = ([...linesOf('stdout'), ...stderr].findLast((each) => ERROR_WORDS.test(each)) ?? stderr.at(-1))?.trim()
  // A line that fits stays as it is, since the runner would not mask a secret whose spaces had changed.
  return line && line.length > ERROR_LINE_LIMIT ? oneLine(line, ERROR_LINE_LIMIT) : line
}
