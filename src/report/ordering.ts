// Which jobs the log and the summary tell of, and in which order.

import type { JobOutcome } from '../model/outcome.ts'
import { isGreen } from '../model/status.ts'
import type { JobReport, StepContext } from './types.ts'

/** The first red job, or else the first. Where the jobs depend on each other, it is the one that failed first. */
export function leadingOutcome(outcomes: readonly JobOutcome[], step: StepContext): JobOutcome | undefined {
  const red = outcomes.filter(({ status }) => !isGreen(status))
  const isByTime = step.purpose === 'change' && (step.sharesFate || outcomes.some(({ stage }) => stage !== undefined))
  const atFault = isByTime ? red.filter(({ status, isBystander }) => status !== 'skipped' && !isBystander) : []
  return atFault.toSorted((a, b) => (a.endedAt ?? 0) - (b.endedAt ?? 0))[0] ?? red[0] ?? outcomes[0]
}

export function inStageOrder(jobs: readonly JobReport[]): JobReport[] {
  return jobs.toSorted((a, b) => (a.stage ?? 0) - (b.stage ?? 0))
}

/** A job is never started where an earlier stage has failed, or where another job's input was refused. */
export function hasStarted({ result, isBystander }: JobReport): boolean {
  return result.status !== 'skipped' && (!isBystander || result.status === 'cancelled')
}

/** A system job that `heal` has found whole. Among many jobs, that is not worth a line in the log or the summary. */
export function neededNothing(command: StepContext['command'], { result }: JobReport): boolean {
  const { status, changed, coverage, orphanedServices } = result
  const isCovered = coverage !== undefined && coverage.running === coverage.eligible
  return command === 'heal' && status === 'successful' && isCovered && !changed && orphanedServices.length === 0
}
