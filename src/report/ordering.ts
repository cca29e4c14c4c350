// Which jobs the log and the summary tell of, and in which order.

import type { JobReport } from './step-report.ts'

export function inStageOrder(jobs: readonly JobReport[]): JobReport[] {
  return jobs.toSorted((a, b) => (a.stage ?? 0) - (b.stage ?? 0))
}

/** A job is never started where an earlier stage has failed, or where another job's input was refused. */
export function hasStarted({ result, isBystander }: JobReport): boolean {
  return result.status !== 'skipped' && (!isBystander || result.status === 'cancelled')
}
