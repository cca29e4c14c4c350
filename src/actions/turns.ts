// Lets a step stop thousands of jobs in linear time. Watches beyond the budget of blocking queries poll. So only a few
// jobs are worked on at a time, in such a way that one which is slow to stop holds no other back.

import pLimit from 'p-limit'
import { hasEnded } from '../model/allocation.ts'
import type { Allocation } from '../model/nomad.ts'
import type { JobContext } from '../release/step.ts'
import { sleep } from '../support/time.ts'

/** How many jobs may be at work that takes only a few requests. */
const AT_WORK = 32
/** A watch holds three blocking queries, and a step may hold 24. */
const WATCHED = 8
const SHORTEST_PAUSE_MS = 500
/** The jobs that wait for a watch share 200 reads a second. */
const PAUSE_MS_PER_JOB = 5

export class Turns {
  private readonly atWork = pLimit(AT_WORK)
  private watched = 0
  private waiting = 0

  /** Runs short work when it is the job's turn. After the deadline it throws, and sends nothing. */
  take<T>({ api }: JobContext, work: () => Promise<T>): Promise<T> {
    return this.atWork(() => {
      api.signal.throwIfAborted()
      return work()
    })
  }

  /**
   * Runs `watch` once few other jobs are watched, or once the job's allocations have ended, so that it will not take long.
   * Until then, `onLook` gets the allocations that have not ended.
   */
  async watch<T>(context: JobContext, watch: () => Promise<T>, onLook: (left: Allocation[]) => void): Promise<T> {
    const { api, ref } = context
    while (this.watched >= WATCHED) {
      const { value } = await this.take(context, () => api.allocations(ref.id))
      // Nobody waits for the allocations of a disconnected node.
      const left = value.filter((alloc) => !hasEnded(alloc) && alloc.ClientStatus !== 'unknown')
      onLook(left)
      if (left.length === 0) return this.take(context, watch)
      const pauseMs = Math.max(SHORTEST_PAUSE_MS, ++this.waiting * PAUSE_MS_PER_JOB)
      await sleep(pauseMs, api.signal).finally(() => this.waiting--)
    }
    this.watched++
    return watch().finally(() => this.watched--)
  }
}
