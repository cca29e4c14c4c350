// Nomad's event stream. It reports work that Nomad garbage-collects before any query can see it.

import type { Allocation, Evaluation, Job } from '../model/nomad.ts'
import type { JobEvent, StreamState } from '../model/stream.ts'
import { STREAM_LAG_MS } from '../model/stream.ts'
import { newest } from '../support/collections.ts'
import { DONE, linked, Notifier, sleep } from '../support/time.ts'
import type { Api } from './api.ts'
import { LineSplitter } from './bodies.ts'
import { TransientError } from './faults.ts'
import { REFUSAL_TRIES } from './http/retry.ts'
import { slimAllocation } from './slim.ts'

interface Frame {
  Index?: number
  Events?: StreamEvent[]
}

interface StreamEvent {
  Type: string
  Payload: { Job?: Job; Allocation?: Allocation; Evaluation?: Evaluation }
}

interface StreamEnd {
  isFinal?: boolean
  isRefusal?: boolean
  retryAfterMs?: number
}

/** A permitted stream sends `{}` at once. On Nomad 1.11 a forbidden one answers 200 and stays silent for ever. */
const GREETING_MS = 2000
/** A connection that lasts this long ends an outage. */
const STEADY_MS = 5000
const SHORTEST_PAUSE_MS = 250
const LONGEST_PAUSE_MS = 15_000
/** More keys than this would make a URL that proxies refuse. */
const KEY_LIMIT = 20
const LONGEST_FRAME = 128 * 1024 * 1024

export class EventStream {
  state: StreamState = 'none'
  /** It is notified after each batch of events, and when a connection ends. */
  private readonly news = new Notifier()
  private readonly events = new Map<string, JobEvent[]>()
  private readonly listeners = new Map<string, (event: JobEvent) => void>()
  private readonly accepts: (jobId: string) => boolean
  private index: number
  private hasBroken = false
  private hasGivenUp = false
  /** When the present connection sent its first line. */
  private openedAt: number | undefined
  /** How many calls of `recall` are waiting. */
  private recalls = 0
  /** It is notified to cut short the pause before the next connection. */
  private readonly reconnect = new Notifier()

  private constructor(accepts: (jobId: string) => boolean, index: number) {
    this.accepts = accepts
    this.index = index
  }

  /**
   * The stream ends with the API's signal, and a fault only shows in `state`. `index` is one from before the write,
   * so that a stream which opens late can catch up.
   */
  static async open(
    api: Api,
    jobs: readonly string[] | ((jobId: string) => boolean),
    index: number,
  ): Promise<EventStream> {
    const stream = new EventStream(typeof jobs === 'function' ? jobs : (id) => jobs.includes(id), index)
    const canName = typeof jobs !== 'function' && jobs.length <= KEY_LIMIT && !jobs.some((id) => id.includes(':'))
    const topics = ['Job', 'Evaluation', 'Allocation'].flatMap((topic) =>
      (canName ? jobs : ['*']).map((key) => `${topic}:${key}`),
    )
    const greeted = stream.news.wait(GREETING_MS, api.signal)
    const following = linked(api.signal)
    api.client.lifetime.addEventListener('abort', () => following.abort(DONE), { signal: following.signal })
    stream.follow(api.until(following.signal), topics).catch(() => {})
    await greeted
    return stream
  }

  /** Hands over what has been heard of the job so far, and then each new event. */
  listen(jobId: string, listener: (event: JobEvent) => void): void {
    for (const event of this.events.get(jobId) ?? []) listener(event)
    this.events.delete(jobId)
    this.listeners.set(jobId, listener)
  }

  /** What has been heard of jobs that nobody listens to yet. */
  heard(): JobEvent[] {
    return [...this.events.values()].flat()
  }

  /** The newest job that fits, for when Nomad has garbage-collected it. It waits as long as the stream may trail. */
  async recall(fits: (job: Job) => boolean, signal: AbortSignal): Promise<Job | undefined> {
    const until = Date.now() + STREAM_LAG_MS
    this.recalls++
    this.reconnect.notify()
    try {
      for (;;) {
        const job = newest(this.heard().flatMap((event) => (event.job && fits(event.job) ? event.job : [])))
        const isSilent = this.hasGivenUp || (this.state === 'none' && !this.hasBroken)
        if (job || isSilent || Date.now() >= until) return job
        await this.news.wait(until - Date.now(), signal)
      }
    } finally {
      this.recalls--
    }
  }

  private async follow(api: Api, topics: readonly string[]): Promise<void> {
    let cutAt: number | undefined
    let refusals = 0
    for (;;) {
      const { isFinal, isRefusal, retryAfterMs } = await this.readOnce(api, topics)
      const now = Date.now()
      if (cutAt === undefined || now - (this.openedAt ?? now) >= STEADY_MS) cutAt = now
      refusals = isRefusal ? refusals + 1 : 0
      this.noteCut(isFinal || refusals === REFUSAL_TRIES)
      if (this.hasGivenUp) return
      await this.pause(now - cutAt, retryAfterMs, api.signal)
    }
  }

  /** Reads one connection to its end, and tells how it ended. */
  private async readOnce(api: Api, topics: readonly string[]): Promise<StreamEnd> {
    if (api.client.lacksEventStream) return { isFinal: true }
    const lines = new LineSplitter((line) => this.take(line), LONGEST_FRAME)
    try {
      await api.readEvents(topics, this.index, (chunk) => lines.push(chunk))
      return {}
    } catch (error) {
      if (!(error instanceof TransientError)) return { isFinal: true }
      if (error.isMalformed) api.client.giveUpEventStream()
      return { isFinal: error.isMalformed, isRefusal: error.refusal !== undefined, retryAfterMs: error.retryAfterMs }
    }
  }

  private noteCut(isFinal: boolean): void {
    this.openedAt = undefined
    this.hasBroken = true
    this.hasGivenUp = isFinal
    if (this.state !== 'none') this.state = 'broken'
    this.news.notify()
  }

  /**
   * Nomad keeps few events for a replay, so the pause grows only with the outage, and not while `recall` waits.
   * Nothing shortens the time that Retry-After asks for.
   */
  private async pause(outageMs: number, retryAfterMs: number | undefined, signal: AbortSignal): Promise<void> {
    const leastMs = Math.max(SHORTEST_PAUSE_MS, retryAfterMs ?? 0)
    await sleep(leastMs, signal)
    const restMs = Math.min(SHORTEST_PAUSE_MS + outageMs / 8, LONGEST_PAUSE_MS) - leastMs
    if (restMs > 0 && this.recalls === 0) await this.reconnect.wait(restMs, signal)
  }

  private take(line: string): void {
    if (line.trim() === '') return
    const frame: Frame = JSON.parse(line)
    this.openedAt ??= Date.now()
    this.state = this.hasBroken ? 'broken' : 'whole'
    // A replay starts at the oldest batch that the server still has, which may be older than the index that was asked for.
    if ((frame.Index ?? 0) >= this.index) {
      this.index = frame.Index ?? 0
      for (const event of frame.Events ?? []) this.takeEvent(event)
    }
    this.news.notify()
  }

  private takeEvent({ Type, Payload }: StreamEvent): void {
    const { Job: job, Allocation: alloc, Evaluation: evaluation } = Payload
    const jobId = job?.ID ?? alloc?.JobID ?? evaluation?.JobID
    if (jobId === undefined || !this.accepts(jobId)) return
    if (Type === 'JobDeregistered') this.deliver(jobId, { stoppedAt: this.index })
    else this.deliver(jobId, { job, allocation: alloc && slimAllocation(alloc), evaluation })
  }

  private deliver(jobId: string, event: JobEvent): void {
    const listener = this.listeners.get(jobId)
    if (listener) listener(event)
    else if (this.events.has(jobId)) this.events.get(jobId)?.push(event)
    else this.events.set(jobId, [event])
  }
}
