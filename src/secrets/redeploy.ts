// Which of the step's jobs are rolled out so that their tasks get the values of `secrets`. No I/O.

import type { Job } from '../model/nomad.ts'
import { stampOf } from '../model/same-job.ts'
import type { Reader } from '../model/templates.ts'
import { readersOf } from '../model/templates.ts'
import { NANOS_PER_MS } from '../support/time.ts'
import type { StoredItems } from '../writes/variables.ts'
import { mayRead } from './path.ts'
import type { RunningJob } from './running.ts'

/**
 * `stale` rolls out the jobs with a task that would keep an old value, and is the default. `readers` is `redeploy:
 * secrets`, which rolls out every job that reads an item which changes. `none` is `redeploy: false`.
 */
export type Redeploy = 'none' | 'stale' | 'readers'

interface GivenItems {
  path: string
  items: ReadonlyMap<string, string>
  /** The keys that the step is about to write. */
  keys: readonly string[]
}

/**
 * Gives the IDs of the jobs to roll out, each with the keys that it is rolled out for. Those are the keys that change
 * now, and those that may have changed since one of the job's allocations started, as after a run that was killed.
 */
export function keysToRollOut(
  jobs: readonly RunningJob[],
  { path, items, keys }: GivenItems,
  stored: Pick<StoredItems, 'index'>,
  redeploy: Redeploy,
): Map<string, string[]> {
  if (redeploy === 'none') return new Map()
  const isAboutLastWrite = ({ index }: { index: number }): boolean => index === stored.index
  // Nomad keeps no history of a variable. Unless a job's meta names the keys of the last write, any may have changed.
  const lastWrites = jobs.flatMap(({ job }) => writesInStamp(job)).filter(isAboutLastWrite)
  const doubtful = [...items.keys()].filter(
    (key) => lastWrites.length === 0 || lastWrites.some((write) => write.keys.includes(key)),
  )

  const rollouts = jobs.map(({ job, live }): [string, string[]] => {
    const readers = (key: string): Reader[] =>
      readersOf(job, { path, keys: [key] }).filter((reader) => mayRead(reader, job.ID, path))
    const changing = keys.filter((key) => readers(key).some(({ staleness }) => staleness || redeploy === 'readers'))
    // A version that was made for the last write replaces the older allocations by itself.
    const older = writesInStamp(job).some(isAboutLastWrite)
      ? []
      : live.filter((each) => each.CreateIndex < stored.index)
    const behind = doubtful.filter((key) =>
      readers(key).some(({ staleness, group }) => staleness && older.some(({ TaskGroup }) => TaskGroup === group)),
    )
    return [job.ID, [...new Set([...changing, ...behind])]]
  })
  return new Map(rollouts.filter(([, reasons]) => reasons.length > 0))
}

/** The value for the job's `redeploy` meta. It names each write by its index, with its keys. */
export function stampFor(writes: readonly { index: number; keys: readonly string[] }[]): string {
  return writes.map(({ index, keys }) => `${index}:${keys.join(',')}`).join(' ')
}

/** The writes that a job's `redeploy` meta names. It names none where `redeploy: true` alone has set it. */
export function writesInStamp(job: Job): { index: number; keys: string[] }[] {
  return [...(stampOf(job) ?? '').matchAll(/(?:^| )(\d+):(\S+)/g)].map(([, index, keys = '']) => ({
    index: Number(index),
    keys: keys.split(','),
  }))
}

/** An automatic revert keeps the `SubmitTime` of its source, as its allocations keep their values. */
export function isOlderThan(job: Job, { modifiedAt }: StoredItems): boolean {
  return job.SubmitTime / NANOS_PER_MS < modifiedAt
}
