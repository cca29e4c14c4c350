import { EventStream } from '../nomad/events.ts'
import { groupBy } from '../support/collections.ts'
import type { JobRun } from './job-run.ts'

/** Each holds a connection. Further jobs make do with blocking queries. */
export const STREAM_LIMIT = 4

/** One event stream for each namespace and region among the runs. `index` is of a read made before the write. */
export async function openStreams(wants: readonly { run: JobRun; index: number }[]): Promise<Map<JobRun, EventStream>> {
  const groups = [...groupBy(wants, ({ run }) => JSON.stringify(run.api.scope)).values()].slice(0, STREAM_LIMIT)
  const opened = groups.map(async (group) => {
    const [first] = group
    if (!first) return []
    const stream = await EventStream.open(
      first.run.api,
      group.map(({ run }) => run.ref.id),
      Math.max(...group.map(({ index }) => index)),
    )
    return group.map(({ run }): [JobRun, EventStream] => [run, stream])
  })
  return new Map((await Promise.all(opened)).flat())
}
