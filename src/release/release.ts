// The release loop. For each stage it writes, journals the receipts and waits; on a failure it undoes the journal.

import type { JobOutcome } from '../model/outcome.ts'
import type { EventStream } from '../nomad/events.ts'
import { outcomeFor } from './attempt.ts'
import type { RollbackOptions } from './rollback.ts'
import { rollBackIfNeeded } from './rollback.ts'
import type { JobContext } from './step.ts'
import type { StreamRequest } from './streams.ts'
import { openStreams } from './streams.ts'

/** One job's part in a release. */
export interface ReleaseJob {
  context: JobContext
  /** The job, and the index from which its events are wanted. */
  stream: Omit<StreamRequest, 'context'> | undefined
  /** Makes the change, records its receipt, and waits for the rollout. It never throws. */
  run(stream: EventStream | undefined): Promise<JobOutcome>
}

export async function release(
  stages: readonly (readonly ReleaseJob[])[],
  rollback: RollbackOptions | undefined,
): Promise<JobOutcome[]> {
  const outcomes: JobOutcome[] = []
  for (const stage of stages) {
    const streams = await openStreams(stage.flatMap(({ context, stream }) => (stream ? { ...stream, context } : [])))
    const runs = stage.map(async ({ context, run }) => {
      const outcome = await run(streams.get(context))
      return outcomeFor(context, await rollBackIfNeeded(context, outcome, rollback))
    })
    outcomes.push(...(await Promise.all(runs)))
  }
  return outcomes
}
