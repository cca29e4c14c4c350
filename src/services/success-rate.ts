// Counts what addresses answer, at a steady pace and over few connections, however many addresses there are.

import { DONE, linked, sleep } from '../support/time.ts'
import type { Probe, ProbeFailure } from './probe.ts'
import { Prober } from './probe.ts'
import { LEAST_REQUESTS, Tally } from './tally.ts'

export interface Counting {
  rate: number
  /** Until when, by `Date.now()`, the counting goes on although every address has had its least number of requests. */
  until: number
  /** Asked before an address is failed. One that Nomad has taken away meanwhile is left out. */
  isGone(probe: Probe): Promise<boolean>
}

export interface Counted {
  probe: Probe
  tally: Tally
  /** Why the address never gave a first good answer. */
  silence?: ProbeFailure
  state: 'counting' | 'passed' | 'failed' | 'gone'
}

/** These are the most connections at once, in all and to one address. */
const CONNECTIONS = { all: 10, each: 4 }
/** An address gets 40 requests a second. Where a bake leaves the time it gets fewer, down to 5. */
const INTERVAL_MS = { shortest: 25, longest: 200 }
/** After this many requests an address gives up its connections, and waits for its next turn. */
const TURN = 25
const REQUEST_MS = 10_000
/** During a rollout, an advertised address gets 10 requests a second. */
const ROLLOUT_INTERVAL_MS = 100
/** An address that hangs holds up the registration for no longer than this. */
const BEFORE_ROLLOUT_MS = 3000

/** Judges each address alone, and ends as soon as one cannot reach the rate. It rejects when the signal aborts. */
export async function countAnswers(
  probes: readonly Probe[],
  counting: Counting,
  signal: AbortSignal,
): Promise<Counted[]> {
  const lanes = Math.max(1, Math.min(CONNECTIONS.each, Math.floor(CONNECTIONS.all / probes.length)))
  const turnsEach = Math.ceil(probes.length / CONNECTIONS.all)
  const spreadMs = (counting.until - Date.now()) / LEAST_REQUESTS / turnsEach
  const intervalMs = Math.min(Math.max(spreadMs, INTERVAL_MS.shortest), INTERVAL_MS.longest)
  const counters = probes.map((probe) => new Counter(probe, counting, { lanes, intervalMs, turnsEach }))
  const queue = [...counters]
  const failing = linked(signal)
  const work = async (): Promise<void> => {
    for (let counter = queue.shift(); counter; counter = queue.shift()) {
      await counter.takeTurn(failing.signal)
      if (counter.state === 'failed') failing.abort(DONE)
      if (counter.state === 'counting') queue.push(counter)
    }
  }
  await Promise.allSettled(Array.from({ length: CONNECTIONS.all }, work))
  failing.abort(DONE)
  // An address that has had no good answer by the step's deadline has failed, and says why.
  if (!counters.some(({ state }) => state === 'failed')) signal.throwIfAborted()
  return counters
}

/** Sends one request, and gives whether it got a good answer soon. It never throws. */
export async function answersNow(probe: Probe, signal: AbortSignal): Promise<boolean> {
  const prober = new Prober(probe, 1)
  const failure = await prober.ask(BEFORE_ROLLOUT_MS, signal)
  prober.disconnect()
  return failure === undefined
}

/** Counts from the address's first good answer, which it may have given already, until the signal aborts. It judges nothing. */
export async function sampleAnswers(probe: Probe, hasAnswered: boolean, signal: AbortSignal): Promise<Tally> {
  const prober = new Prober(probe, 1)
  const tally = new Tally()
  while (!signal.aborted) {
    const dueAt = Date.now() + ROLLOUT_INTERVAL_MS
    const failure = await prober.ask(REQUEST_MS, signal)
    if (!signal.aborted && (hasAnswered || tally.requests > 0 || !failure)) tally.add(failure)
    await sleep(dueAt - Date.now(), signal).catch(() => {})
  }
  prober.disconnect()
  return tally
}

class Counter implements Counted {
  readonly probe: Probe
  readonly tally = new Tally()
  silence: ProbeFailure | undefined
  state: Counted['state'] = 'counting'
  private readonly prober: Prober
  private readonly counting: Counting
  private readonly pace: { lanes: number; intervalMs: number; turnsEach: number }
  private sent = 0
  private nextAt = 0

  constructor(probe: Probe, counting: Counting, pace: Counter['pace']) {
    this.probe = probe
    this.prober = new Prober(probe, pace.lanes)
    this.counting = counting
    this.pace = pace
  }

  async takeTurn(signal: AbortSignal): Promise<void> {
    signal.throwIfAborted()
    try {
      if (this.sent === 0) await this.awaitFirstAnswer(signal)
      const last = this.sent + TURN
      if (!this.silence) await Promise.all(Array.from({ length: this.pace.lanes }, () => this.send(last, signal)))
    } finally {
      this.prober.disconnect()
    }
    if (this.silence || this.missesRate) this.state = (await this.counting.isGone(this.probe)) ? 'gone' : 'failed'
    else if (this.isComplete) this.state = 'passed'
  }

  private async awaitFirstAnswer(signal: AbortSignal): Promise<void> {
    this.silence = await this.prober.firstAnswer(signal)
    if (signal.reason?.status === 'cancelled') throw signal.reason
    if (this.silence) return
    this.sent++
    this.tally.add(undefined)
  }

  /** The lanes share one schedule, so more of them only make up for slow answers. */
  private async send(last: number, signal: AbortSignal): Promise<void> {
    while (this.sent < last && !this.isComplete && !this.missesRate) {
      this.sent++
      const at = Math.max(this.nextAt, Date.now())
      this.nextAt = at + this.pace.intervalMs
      await sleep(at - Date.now(), signal)
      const failure = await this.prober.ask(REQUEST_MS, signal)
      signal.throwIfAborted()
      this.tally.add(failure)
    }
  }

  private get isComplete(): boolean {
    return this.sent >= LEAST_REQUESTS && Math.max(this.nextAt, Date.now()) >= this.counting.until
  }

  private get missesRate(): boolean {
    const { intervalMs, turnsEach } = this.pace
    const leftMs = this.isComplete ? 0 : Math.max(0, this.counting.until - Date.now())
    // With turns, an address may get a whole one more than its share of the time.
    const toCome = Math.ceil(leftMs / intervalMs / turnsEach) + (turnsEach > 1 && leftMs > 0 ? TURN : 0)
    return this.tally.missesRate(this.counting.rate, this.sent - this.tally.requests + toCome)
  }
}
