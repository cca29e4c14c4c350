// Counts what addresses answer, at a steady pace and over few connections, however many addresses there are.

import pLimit from 'p-limit'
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
  /** What the address has answered so far. The count goes on from there. */
  tallyOf?(probe: Probe): Tally | undefined
}

/** What one address has to reach. */
interface Goal {
  rate: number
  /** As in `Counting`, but it may change. */
  until(): number
  /** How many more requests another count will add. */
  later: number
}

interface Pace {
  lanes: number
  intervalMs: number
  /** How many addresses take turns with each connection. */
  turnsEach: number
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
  const pace = paceOf(probes.length, counting.until - Date.now())
  const goal = { rate: counting.rate, until: () => counting.until, later: 0 }
  const counters = probes.map((probe) => new Counter(probe, counting.tallyOf?.(probe) ?? new Tally(), goal))
  const queue = [...counters]
  const failing = linked(signal)
  const work = async (): Promise<void> => {
    for (let counter = queue.shift(); counter; counter = queue.shift()) {
      const state = await counter.takeTurn(pace, failing.signal)
      counter.state = state === 'failed' && (await counting.isGone(counter.probe)) ? 'gone' : state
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

/** A count that addresses join one by one. They share the connections as those of `countAnswers` do. */
export class SharedCount {
  private readonly turns = pLimit(CONNECTIONS.all)
  private addresses = 0

  /** Adds to `tally` until the address is done, cannot reach the rate, or the signal aborts. It never throws. */
  async add(probe: Probe, tally: Tally, goal: Goal, signal: AbortSignal): Promise<void> {
    const counter = new Counter(probe, tally, goal)
    this.addresses++
    while (counter.state === 'counting') {
      counter.state = await this.turns(() => counter.takeTurn(paceOf(this.addresses, 0), signal)).catch(() => 'gone')
    }
    this.addresses--
  }
}

/** About how many requests an address gets in a bake of this length. */
export function requestsInBake(bakeMs: number): number {
  return Math.floor(bakeMs / paceOf(1, bakeMs).intervalMs)
}

/** The least number of requests is spread over `durationMs`. */
function paceOf(addresses: number, durationMs: number): Pace {
  const lanes = Math.max(1, Math.min(CONNECTIONS.each, Math.floor(CONNECTIONS.all / addresses)))
  const turnsEach = Math.ceil(addresses / CONNECTIONS.all)
  const spreadMs = durationMs / LEAST_REQUESTS / turnsEach
  return { lanes, turnsEach, intervalMs: Math.min(Math.max(spreadMs, INTERVAL_MS.shortest), INTERVAL_MS.longest) }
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
  readonly tally: Tally
  silence: ProbeFailure | undefined
  state: Counted['state'] = 'counting'
  private readonly prober: Prober
  private readonly goal: Goal
  private sent: number
  private nextAt = 0

  constructor(probe: Probe, tally: Tally, goal: Goal) {
    this.probe = probe
    this.tally = tally
    this.sent = tally.requests
    this.prober = new Prober(probe, CONNECTIONS.each)
    this.goal = goal
  }

  async takeTurn(pace: Pace, signal: AbortSignal): Promise<Counted['state']> {
    signal.throwIfAborted()
    try {
      if (this.sent === 0) await this.awaitFirstAnswer(signal)
      const last = this.sent + TURN
      if (!this.silence) await Promise.all(Array.from({ length: pace.lanes }, () => this.send(last, pace, signal)))
    } finally {
      this.prober.disconnect()
    }
    if (this.silence || this.missesRate(pace)) return 'failed'
    return this.isComplete ? 'passed' : 'counting'
  }

  private async awaitFirstAnswer(signal: AbortSignal): Promise<void> {
    this.silence = await this.prober.firstAnswer(signal)
    if (signal.reason?.status === 'cancelled') throw signal.reason
    if (this.silence) return
    this.sent++
    this.tally.add(undefined)
  }

  /** The lanes share one schedule, so more of them only make up for slow answers. */
  private async send(last: number, pace: Pace, signal: AbortSignal): Promise<void> {
    while (this.sent < last && !this.isComplete && !this.missesRate(pace)) {
      this.sent++
      const at = Math.max(this.nextAt, Date.now())
      this.nextAt = at + pace.intervalMs
      await sleep(at - Date.now(), signal)
      const failure = await this.prober.ask(REQUEST_MS, signal)
      signal.throwIfAborted()
      this.tally.add(failure)
    }
  }

  private get isComplete(): boolean {
    return this.sent >= LEAST_REQUESTS && Math.max(this.nextAt, Date.now()) >= this.goal.until()
  }

  private missesRate({ intervalMs, turnsEach }: Pace): boolean {
    const leftMs = this.isComplete ? 0 : Math.max(0, this.goal.until() - Date.now())
    // With turns, an address may get a whole one more than its share of the time.
    const toCome = Math.ceil(leftMs / intervalMs / turnsEach) + (turnsEach > 1 && leftMs > 0 ? TURN : 0)
    return this.tally.missesRate(this.goal.rate, this.sent - this.tally.requests + toCome + this.goal.later)
  }
}
