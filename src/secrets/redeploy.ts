// Which jobs `redeploy: secrets` rolls out. No I/O.

import type { Job } from '../model/nomad.ts'
import { REDEPLOY_META } from '../model/same-job.ts'
import { readersOf } from '../model/templates.ts'
import { NANOS_PER_MS } from '../support/time.ts'
import type { StoredItems } from '../writes/variables.ts'

interface Change {
  path: string
  items: ReadonlyMap<string, string>
  /** The keys that the step is about to write. */
  keys: readonly string[]
}

/**
 * A job is rolled out for the keys that change now. It is also rolled out for those that an earlier run has written
 * without reaching it, such as one whose migration failed, since its tasks still hold the values from before that.
 */
export function keysToRollOut(jobs: readonly Job[], change: Change, stored: StoredItems): Map<string, string[]> {
  const { path, keys } = change
  const earlier = keysOfLastWrite(jobs, change, stored)
  const rollouts = jobs.map((job): [string, string[]] => {
    const isBehind =
      isOlderThan(job, stored) && readersOf(job, { path, keys: earlier }).some(({ staleness }) => staleness)
    const isReached = readersOf(job, { path, keys }).length > 0
    return [job.ID, [...new Set([...(isReached ? keys : []), ...(isBehind ? earlier : [])])]]
  })
  return new Map(rollouts.filter(([, reasons]) => reasons.length > 0))
}

/** The value for the job's `redeploy` meta. It names each write by its index, with its keys, for `keysOfLastWrite`. */
export function stampFor(writes: readonly { index: number; keys: readonly string[] }[]): string {
  return writes.map(({ index, keys }) => `${index}:${keys.join(',')}`).join(' ')
}

/** An automatic revert keeps the `SubmitTime` of its source, as its allocations keep their values. */
export function isOlderThan(job: Job, { modifiedAt }: StoredItems): boolean {
  return job.SubmitTime / NANOS_PER_MS < modifiedAt
}

/** Nomad keeps no history of a variable. It gives no keys where the jobs do not show which ones were written last. */
function keysOfLastWrite(jobs: readonly Job[], { path, items }: Change, stored: StoredItems): string[] {
  const writes = jobs.flatMap((job) => job.Meta?.[REDEPLOY_META]?.split(' ') ?? [])
  const named = writes.filter((write) => write.startsWith(`${stored.index}:`))
  if (named.length > 0) return named.flatMap((write) => write.slice(write.indexOf(':') + 1).split(','))
  // If every item is the step's own and has a reader, then a run that had finished would have rolled one of them out.
  const all = [...stored.items.keys()]
  const isRead = (key: string): boolean => jobs.some((job) => readersOf(job, { path, keys: [key] }).length > 0)
  const hasNewerReader = jobs.some((job) => !isOlderThan(job, stored) && readersOf(job, { path }).length > 0)
  return !hasNewerReader && all.every((key) => items.has(key) && isRead(key)) ? all : []
}
