// The count of one address's answers, and whether it still meets a success rate. No I/O.

import { count, some } from '../support/words.ts'
import type { ProbeFailure } from './probe.ts'

/** Every address gets at least this many requests. */
export const LEAST_REQUESTS = 100

export class Tally {
  requests = 0
  failures = 0
  /** The first failure that had a body. */
  sample: Extract<ProbeFailure, { body: string }> | undefined
  /** A request has had no HTTP reply at all. */
  hasLostConnection = false
  private readonly kinds = new Map<string, number>()

  add(failure: ProbeFailure | undefined): void {
    this.requests++
    if (!failure) return
    this.failures++
    if (failure.kind === 'connection') this.hasLostConnection = true
    const kind = kindOf(failure)
    this.kinds.set(kind, (this.kinds.get(kind) ?? 0) + 1)
    if ('body' in failure && failure.body.trim() !== '') this.sample ??= failure
  }

  /** Whether the rate is out of reach, even if `remaining` more requests, and the rest of the least number, all pass. */
  missesRate(rate: number, remaining: number): boolean {
    const total = Math.max(LEAST_REQUESTS, this.requests + remaining)
    // In floating point, 1 failure in 100 would be a little more than 1 - 0.99.
    return this.failures > Math.floor(total * (1 - rate) + 1e-9)
  }

  /** Such as "12 of 400 requests failed". */
  get summary(): string {
    return `${this.failures} of ${count(this.requests, 'request')} failed`
  }

  /** Such as "11 × HTTP 500, 1 × read ECONNRESET", the most frequent first. */
  get byKind(): string {
    const kinds = [...this.kinds].sort(([, a], [, b]) => b - a)
    return some(
      kinds.map(([kind, times]) => `${times} × ${kind}`),
      5,
      ', ',
    )
  }
}

function kindOf(failure: ProbeFailure): string {
  if ('cause' in failure) return failure.cause
  return `HTTP ${failure.status}${failure.kind === 'body' ? ' without the text of `probe-expect`' : ''}`
}
