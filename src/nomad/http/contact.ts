// What has answered so far. A fault that means a wrong input at first is only a passing one after a good answer.

/** How long an address may fail to answer before the step gives it up. */
const FIRST_CONTACT_MS = 15_000
/** A try with less time than this would prove nothing. */
const SHORTEST_TRY_MS = 1000

export class Contact {
  /** Whether Nomad itself has answered, as opposed to a proxy. */
  hasAnswered = false
  private readonly regions = new Set<string | undefined>()
  private firstTryAt: number | undefined

  get isUnanswered(): boolean {
    return this.firstTryAt !== undefined && !this.hasAnswered
  }

  get waitedMs(): number {
    return Date.now() - (this.firstTryAt ?? Date.now())
  }

  /** Whether the address has had its time, and has never answered. */
  get isOverdue(): boolean {
    return !this.hasAnswered && this.waitedMs > FIRST_CONTACT_MS - SHORTEST_TRY_MS
  }

  /** Notes a try, and returns how much of `patienceMs` it may spend. */
  beginTry(patienceMs: number): number {
    this.firstTryAt ??= Date.now()
    if (this.hasAnswered) return patienceMs
    return Math.min(patienceMs, Math.max(SHORTEST_TRY_MS, FIRST_CONTACT_MS - this.waitedMs))
  }

  /** An undefined region is the agent's own. */
  noteRegion(region: string | undefined): void {
    this.regions.add(region)
  }

  hasReached(region: string | undefined): boolean {
    return this.regions.has(region)
  }
}
