// How many blocking queries Nomad may hold at once, and for how long each.
import { TransientError } from '../faults.ts'

const LONGEST_HOLD_MS = 10_000
const SHORTEST_HOLD_MS = 1000

export class Holds {
  private readonly onChange: (free: number) => void
  private free: number
  private holdMs = LONGEST_HOLD_MS

  /** `onChange` is told how many are free, whenever that changes. */
  constructor(count: number, onChange: (free: number) => void) {
    this.free = count
    this.onChange = onChange
  }

  get areAllTaken(): boolean {
    return this.free === 0
  }

  /** Runs a blocking query, and learns from its end how long the next may be held. */
  async run<T>(query: (heldMs: number) => Promise<T>): Promise<T> {
    const began = Date.now()
    this.onChange(--this.free)
    try {
      const reply = await query(this.holdMs)
      // What looked like a proxy's limit may have been a restart, so each full hold lengthens the next a little.
      if (Date.now() - began >= this.holdMs) this.holdMs = Math.min(LONGEST_HOLD_MS, Math.round(this.holdMs * 1.05))
      return reply
    } catch (error) {
      // A proxy that cuts held requests will do so again, so Nomad is asked to answer before it does.
      const cutAfterMs = Date.now() - began
      if (error instanceof TransientError && cutAfterMs > SHORTEST_HOLD_MS * 0.9) {
        this.holdMs = Math.min(this.holdMs, Math.max(SHORTEST_HOLD_MS, Math.round(cutAfterMs * 0.7)))
      }
      throw error
    } finally {
      this.onChange(++this.free)
    }
  }
}
