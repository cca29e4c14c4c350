// A queue of requests, with time limits that do not run out on a request that is only waiting for its turn.
import pLimit from 'p-limit'
import { sleep, within } from '../../support/time.ts'

/** How long the requests of one piece of work have waited in the queue. */
interface Wait {
  requests: number
  since: number
  earlierMs: number
}

/** How long `caughtUp` waits for the requests that have been sent. A slower one must not hold the others up. */
const STRAGGLER_MS = 500
const NEVER = new AbortController().signal

/** Lets a few requests run at a time. */
export class RequestQueue {
  private readonly limit: ReturnType<typeof pLimit>
  private readonly waits = new WeakMap<AbortSignal, Wait>()
  private readonly sent = new Set<Promise<unknown>>()
  private answeredAt = 0

  constructor(concurrency: number) {
    this.limit = pLimit(concurrency)
  }

  setConcurrency(concurrency: number): void {
    this.limit.concurrency = concurrency
  }

  run<T>(signal: AbortSignal, exchange: () => Promise<T>): Promise<T> {
    const endWait = this.beginWait(signal)
    return this.limit(async () => {
      endWait()
      const sent = exchange()
      this.sent.add(sent)
      const reply = await sent.finally(() => this.sent.delete(sent))
      this.answeredAt = performance.now()
      return reply
    })
  }

  /** Resolves when the requests that are waiting or under way now have been answered, and their callers have gone on. */
  async caughtUp(): Promise<void> {
    await this.limit(() => {})
    await within(STRAGGLER_MS, NEVER, () => Promise.allSettled(this.sent)).catch(() => {})
    await sleep(0, NEVER)
  }

  /** Waits for a request that is made for several callers. For the limit of `within`, that is time in the queue. */
  asQueued<T>(signal: AbortSignal, answer: Promise<T>): Promise<T> {
    return answer.finally(this.beginWait(signal))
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

  /** Gives the function that ends the wait. */
  private beginWait(signal: AbortSignal): () => void {
    const wait = this.waits.get(signal)
    if (wait && wait.requests++ === 0) wait.since = performance.now()
    return () => {
      if (wait?.requests === 1) wait.earlierMs = this.waitedMs(wait)
      if (wait) wait.requests--
    }
  }

  /** A wait counts only up to the latest answer. Otherwise a silent Nomad would cost each request the whole limit. */
  private waitedMs({ requests, since, earlierMs }: Wait): number {
    return earlierMs + (requests > 0 ? Math.max(0, this.answeredAt - since) : 0)
  }
}
