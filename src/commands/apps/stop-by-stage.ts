import type { JobOutcome, JobRef } from '../../model/outcome.ts'
import { isGreen } from '../../model/status.ts'
import { outcomeFor } from '../../release/attempt.ts'
import type { Step } from '../../release/step.ts'
import { contextOf } from '../../release/step.ts'
import { groupBy } from '../../support/collections.ts'
import type { StopOptions } from '../stop/stop.ts'
import { stopJobs } from '../stop/stop.ts'

/** Stops the last stage first. A stage stays up while a later one, which may need it, has not stopped. */
export async function stopByStage(
  step: Step,
  jobs: readonly { ref: JobRef; stage: number }[],
  options: Omit<StopOptions, 'selection'>,
): Promise<JobOutcome[]> {
  const all = jobs.map(({ ref }) => ref)
  const lastFirst = jobs.toSorted((a, b) => b.stage - a.stage)
  const outcomes: JobOutcome[] = []
  for (const members of groupBy(lastFirst, ({ stage }) => String(stage)).values()) {
    const refs = members.map(({ ref }) => ref)
    const failed = outcomes.find(({ status }) => !isGreen(status))
    const reason = `not stopped, because job "${failed?.job?.ref.id}" did not stop`
    const skip = (ref: JobRef): JobOutcome => outcomeFor(contextOf(step, ref, all), { status: 'skipped', reason })
    outcomes.push(...(failed ? refs.map(skip) : await stopJobs(step, refs, options)))
  }
  return outcomes
}
