// How often each part of a job may be requested.

import type { Part } from '../verdict/types.ts'
import { TokenBucket } from './token-bucket.ts'

interface Rate {
  /** How many requests may follow one another without a pause. */
  burst: number
  /** The lasting rate. Together the parts stay under four a second. */
  perSecond: number
  /** The pause between requests while the verdict does not depend on this part. */
  backgroundMs: number
}

const RATES: Record<Part, Rate> = {
  deployments: { burst: 6, perSecond: 1.5, backgroundMs: 15_000 },
  allocations: { burst: 4, perSecond: 1, backgroundMs: 3000 },
  evaluations: { burst: 3, perSecond: 1, backgroundMs: 15_000 },
  job: { burst: 2, perSecond: 0.25, backgroundMs: 15_000 },
}
/** A crash shows in the allocations, and must be reported within five seconds. */
const LONGEST_IDLE_PAUSE_MS = { allocations: 3000, other: 5000 }
/** A blocking query that took this long did block. */
const BLOCKED_MS = 900
/** A list of this many items is megabytes long, and doubles the pauses. They grow in proportion. */
const LARGE_LIST = 2500

/** When one part of a job may next be asked for. No I/O. */
export class Pace {
  private readonly rate: Rate
  private readonly longestIdlePauseMs: number
  private readonly bucket: TokenBucket
  private repliedAt: number
  private size = 0
  /** How many replies in a row came back early with nothing new. */
  private emptyReplies = 0
  private isUrgent = false
  private isDueNow = false

  constructor(part: Part, now: number) {
    this.rate = RATES[part]
    this.bucket = new TokenBucket(this.rate.burst)
    this.longestIdlePauseMs = LONGEST_IDLE_PAUSE_MS[part === 'allocations' ? part : 'other']
    this.repliedAt = now
  }

  dueAt(): number {
    if (this.isDueNow) return 0
    const pauseMs = Math.max(this.idlePauseMs(), this.isUrgent ? 0 : this.rate.backgroundMs * this.weight())
    return Math.max(this.bucket.nextTokenAt(this.costMs()), this.repliedAt + pauseMs)
  }

  asked(now: number): void {
    this.isDueNow = false
    this.bucket.take(now, this.costMs())
  }

  replied(now: number, reply: { tookMs: number; changed: boolean; size: number }): void {
    this.repliedAt = now
    this.size = reply.size
    this.emptyReplies = reply.changed || reply.tookMs > BLOCKED_MS ? 0 : this.emptyReplies + 1
  }

  /** A part that the verdict has just come to depend on is asked for at once. */
  setUrgent(isUrgent: boolean): void {
    if (isUrgent && !this.isUrgent) this.isDueNow = true
    this.isUrgent = isUrgent
  }

  /** Another part has changed, so this one may well be next. */
  resetBackoff(): void {
    this.emptyReplies = 0
  }

  /**
   * A list's index is that of a table which all jobs share, so after any pause the query returns at once, and only
   * the next one blocks. An empty list is woken by other jobs' rows as well, so asking it twice gains nothing.
   */
  private idlePauseMs(): number {
    const isSecondOfPair = this.emptyReplies % 2 === 1 && (this.size > 0 || this.emptyReplies === 1)
    return this.emptyReplies === 0 || isSecondOfPair
      ? 0
      : Math.min(this.longestIdlePauseMs, 250 * 2 ** (this.emptyReplies - 1))
  }

  private costMs(): number {
    return (1000 / this.rate.perSecond) * this.weight()
  }

  private weight(): number {
    return 1 + this.size / LARGE_LIST
  }
}
