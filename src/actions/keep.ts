// The action for a job that the step leaves as it is, and whose outcome is known already.

import type { Ending, JobOutcome } from '../model/outcome.ts'
import type { JobAction } from '../plan/plan.ts'
import type { JobContext } from '../release/step.ts'

export function keep(context: JobContext, outcome: JobOutcome, description: JobOutcome = outcome): JobAction {
  return { context, describe: async () => description, apply: async () => outcome }
}

/** For a job that cannot be planned, and so keeps the whole step from beginning. */
export function refused(context: JobContext, ending: Ending): JobAction {
  return { ...keep(context, ending), refusals: [ending] }
}
