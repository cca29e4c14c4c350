/** Allows a burst of requests, and after that a lasting rate. `costMs` is how long one token takes to refill. */
export class TokenBucket {
  private readonly size: number
  /** When the bucket will be full again. */
  private fullAt = 0

  constructor(size: number) {
    this.size = size
  }

  nextTokenAt(costMs: number): number {
    return this.fullAt - (this.size - 1) * costMs
  }

  take(now: number, costMs: number): void {
    this.fullAt = Math.max(this.fullAt, now) + costMs
  }
}
