// The event stream, as a second witness: it tells of work that Nomad collects before any query can see it.

import type { Allocation, Evaluation, Job } from '../model/nomad.ts'
import type { JobEvent, StreamState } from '../model/stream.ts'
import { STREAM_LAG_MS } from '../model/stream.ts'
import { newest } from '../support/collections.ts'
import { Notifier, sleep } from '../support/time.ts'
import type { Api } from './api.ts'
import { LineSplitter } from './bodies.ts'
import { TransientError } from './faults.ts'
import { slimAllocation } from './slim.ts'

interface Frame {
  Index?: number
  Events?: { Type: string; Payload: { Job?: Job; Allocation?: Allocation; Evaluation?: Evaluation } }[]
}

/** A permitted stream greets at once; a forbidden one may answer 200 and stay silent for ever. */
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
  /** Rings after each batch of events. */
  private readonly news = new Notifier()
  private readonly events = new Map<string, JobEvent[]>()
  private readonly listeners = new Map<string, (event: JobEvent) => void>()
  private readonly accepts: (jobId: string) => boolean
  private index: number
  private hasBroken = false
  private hasGivenUp = false
  /** When the present connection first spoke. */
  private openedAt: number | undefined
  /** Rings to cut short the pause before the next connection. */
  private readonly urge = new Notifier()

  private constructor(accepts: (jobId: string) => boolean, index: number) {
    this.accepts = accepts
    this.index = index
  }

  /** It ends with the API's signal, and a fault only shows in `state`. `index` is one from before the write, so that a stream which opens late can catch up. */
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
    stream.follow(api, topics).catch(() => {})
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

  /** The newest job that fits, for when Nomad has collected it. It waits as long as the stream may trail. */
  async recall(fits: (job: Job) => boolean, signal: AbortSignal): Promise<Job | undefined> {
    for (const until = Date.now() + STREAM_LAG_MS; ; ) {
      const job = newest(this.heard().flatMap((event) => (event.job && fits(event.job) ? event.job : [])))
      const isMute = this.hasGivenUp || (this.state === 'none' && !this.hasBroken)
      if (job || isMute || Date.now() >= until) return job
      await sleep(SHORTEST_PAUSE_MS, signal)
      this.urge.notify()
    }
  }

  /** Nomad keeps few events for a replay, so the pause between connections grows only with the outage. */
  private async follow(api: Api, topics: readonly string[]): Promise<void> {
    for (let cutAt: number | undefined; ; ) {
      const lines = new LineSplitter((line) => this.take(line), LONGEST_FRAME)
      const failure = await api
        .readEvents(topics, this.index, (chunk) => lines.push(chunk))
        .then(
          () => undefined,
          (error: unknown) => error,
        )
      const now = Date.now()
      if (cutAt === undefined || now - (this.openedAt ?? now) >= STEADY_MS) cutAt = now
      this.openedAt = undefined
      this.hasBroken = true
      this.hasGivenUp = Boolean(failure) && !(failure instanceof TransientError)
      if (this.state !== 'none') this.state = 'broken'
      this.news.notify()
      if (this.hasGivenUp) return
      const pauseMs = Math.min(SHORTEST_PAUSE_MS + (now - cutAt) / 8, LONGEST_PAUSE_MS)
      await this.urge.wait(Math.max(pauseMs, failure instanceof TransientError ? failure.retryAfterMs : 0), api.signal)
    }
  }

  private take(line: string): void {
    if (line.trim() === '') return
    const frame: Frame = JSON.parse(line)
    this.openedAt ??= Date.now()
    this.state = this.hasBroken ? 'broken' : 'whole'
    // A replay starts at the oldest batch that the server still has, which may be from before our time.
    if ((frame.Index ?? 0) >= this.index) {
      this.index = frame.Index ?? 0
      for (const { Type, Payload } of frame.Events ?? []) {
        const { Job: job, Allocation: alloc, Evaluation: evaluation } = Payload
        const jobId = job?.ID ?? alloc?.JobID ?? evaluation?.JobID
        if (jobId === undefined || !this.accepts(jobId)) continue
        if (Type === 'JobDeregistered') this.deliver(jobId, { stoppedAt: this.index })
        else this.deliver(jobId, { job, allocation: alloc && slimAllocation(alloc), evaluation })
      }
    }
    this.news.notify()
  }

  private deliver(jobId: string, event: JobEvent): void {
    const listener = this.listeners.get(jobId)
    if (listener) listener(event)
    else if (this.events.has(jobId)) this.events.get(jobId)?.push(event)
    else this.events.set(jobId, [event])
  }
}
