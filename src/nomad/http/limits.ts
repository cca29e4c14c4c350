// A queue of requests, with time limits that do not run out on a request that is only waiting for its turn.
import pLimit from 'p-limit'
import { within } from '../../support/time.ts'

/** How long the requests of one piece of work have waited in the queue. */
interface Wait {
  requests: number
  since: number
  earlierMs: number
}

/** Lets a few requests run at a time. */
export class RequestQueue {
  private readonly limit: ReturnType<typeof pLimit>
  private readonly waits = new WeakMap<AbortSignal, Wait>()
  private answeredAt = 0

  constructor(concurrency: number) {
    this.limit = pLimit(concurrency)
  }

  run<T>(signal: AbortSignal, exchange: () => Promise<T>): Promise<T> {
    const wait = this.waits.get(signal)
    if (wait && wait.requests++ === 0) wait.since = performance.now()
    return this.limit(async () => {
      if (wait?.requests === 1) wait.earlierMs = this.waitedMs(wait)
      if (wait) wait.requests--
      const reply = await exchange()
      this.answeredAt = performance.now()
      return reply
    })
  }

  /** Gives `work` a time limit that does not run while its requests wait behind others that Nomad is answering. */
  within<T>(limitMs: number, parent: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const wait: Wait = { requests: 0, since: 0, earlierMs: 0 }
    const endsAt = performance.now() + limitMs
    const msLeft = (): number => endsAt + this.waitedMs(wait) - performance.now()
    const tracked = (signal: AbortSignal): Promise<T> => {
      this.waits.set(signal, wait)
      return work(signal)
    }
    return within(limitMs, parent, tracked, msLeft)
  }

  /** A wait counts only up to the latest answer. Otherwise a silent Nomad would cost each request the whole limit. */
  private waitedMs({ requests, since, earlierMs }: Wait): number {
    return earlierMs + (requests > 0 ? Math.max(0, this.answeredAt - since) : 0)
  }
}
