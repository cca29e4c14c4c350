// How often each part of a job may be requested.

import type { Part } from '../verdict/types.ts'

interface Allowance {
  /** How many requests may follow one another without a pause. */
  burst: number
  /** The lasting rate. Together the parts stay under four a second. */
  perSecond: number
  /** The pause between requests while the verdict does not depend on this part. */
  leisureMs: number
}

const ALLOWANCES: Record<Part, Allowance> = {
  deployments: { burst: 6, perSecond: 1.5, leisureMs: 15_000 },
  allocations: { burst: 4, perSecond: 1, leisureMs: 3000 },
  evaluations: { burst: 3, perSecond: 1, leisureMs: 15_000 },
  job: { burst: 2, perSecond: 0.25, leisureMs: 15_000 },
}
/** A crash shows in the allocations, and must be reported within five seconds. */
const LONGEST_IDLE_PAUSE_MS = { allocations: 3000, other: 5000 }
/** A blocking query that took this long did block. */
const HELD_MS = 900
/** A list of this many items is megabytes long, and doubles the pauses. They grow in proportion. */
const LARGE_LIST = 2500

/** When one part of a job may next be asked for. No I/O. */
export class Pace {
  private readonly allowance: Allowance
  private readonly longestIdlePauseMs: number
  /** When the allowance will have been earned back in full. */
  private restedAt = 0
  private repliedAt: number
  private size = 0
  /** How many replies in a row came back early with nothing new. */
  private falseAlarms = 0
  private isUrgent = false
  private hasPass = false

  constructor(part: Part, now: number) {
    this.allowance = ALLOWANCES[part]
    this.longestIdlePauseMs = LONGEST_IDLE_PAUSE_MS[part === 'allocations' ? part : 'other']
    this.repliedAt = now
  }

  dueAt(): number {
    const { burst, leisureMs } = this.allowance
    if (this.hasPass) return 0
    const rested = this.restedAt - (burst - 1) * this.costMs()
    const idle = this.repliedAt + this.idlePauseMs()
    return Math.max(rested, idle, this.isUrgent ? 0 : this.repliedAt + leisureMs * this.weight())
  }

  asked(now: number): void {
    this.hasPass = false
    this.restedAt = Math.max(this.restedAt, now) + this.costMs()
  }

  replied(now: number, reply: { tookMs: number; changed: boolean; size: number }): void {
    this.repliedAt = now
    this.size = reply.size
    this.falseAlarms = reply.changed || reply.tookMs > HELD_MS ? 0 : this.falseAlarms + 1
  }

  /** A part that the verdict has just come to depend on is asked for at once. */
  urge(isUrgent: boolean): void {
    if (isUrgent && !this.isUrgent) this.hasPass = true
    this.isUrgent = isUrgent
  }

  /** Another part has changed, so this one may well be next. */
  resetBackoff(): void {
    this.falseAlarms = 0
  }

  /**
   * A list's index is that of a table which all jobs share, so after any pause the query returns at once, and only
   * the next one blocks. An empty list is woken by other jobs' rows as well, so asking it twice gains nothing.
   */
  private idlePauseMs(): number {
    const isSecondOfPair = this.falseAlarms % 2 === 1 && (this.size > 0 || this.falseAlarms === 1)
    return this.falseAlarms === 0 || isSecondOfPair
      ? 0
      : Math.min(this.longestIdlePauseMs, 250 * 2 ** (this.falseAlarms - 1))
  }

  private costMs(): number {
    return (1000 / this.allowance.perSecond) * this.weight()
  }

  private weight(): number {
    return 1 + this.size / LARGE_LIST
  }
}
