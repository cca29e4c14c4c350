// Which jobs of a step get an event stream.

import { needsEventStream } from '../model/job.ts'
import type { JobDefinition } from '../model/nomad.ts'
import { EventStream } from '../nomad/events.ts'
import { groupBy } from '../support/collections.ts'
import type { JobContext } from './step.ts'

/** Each stream holds a connection. Further jobs make do with blocking queries. */
export const STREAM_LIMIT = 4

export interface StreamRequest {
  context: JobContext
  job: JobDefinition
  /** The index from which events are wanted: that of a read made before the write. */
  index: number
}

/** Opens one stream for each namespace and region among the jobs that need one. They end with `signal`. */
export async function openStreams(
  requests: readonly StreamRequest[],
  signal: AbortSignal,
): Promise<Map<JobContext, EventStream>> {
  const wanted = requests.filter(({ job }) => needsEventStream(job))
  const groups = [...groupBy(wanted, ({ context }) => JSON.stringify(context.api.scope)).values()].slice(
    0,
    STREAM_LIMIT,
  )
  const opened = groups.map(async (group) => {
    const [first] = group
    if (!first) return []
    const stream = await EventStream.open(
      first.context.api.until(signal),
      group.map(({ context }) => context.ref.id),
      Math.min(...group.map(({ index }) => index)),
    )
    return group.map(({ context }): [JobContext, EventStream] => [context, stream])
  })
  // Opening fails only when the step is interrupted, and each job then reports that for itself.
  return new Map((await Promise.all(opened).catch(() => [])).flat())
}
