// Tells GitHub's rate limits from a missing permission, since both can be a 403.

/** GitHub asks for a minute's wait where it gives no time. */
const DEFAULT_WAIT_MS = 60_000
const SHORTEST_WAIT_MS = 1000

interface RequestError {
  status?: number
  message?: string
  response?: { headers?: Record<string, string | undefined> }
}

export function statusOf(error: unknown): number {
  return (error as RequestError).status ?? 0
}

/** How long GitHub asks to wait, or undefined where the error is no rate limit. */
export function rateLimitWaitMs(error: unknown, now: number = Date.now()): number | undefined {
  const { status, message = '', response } = error as RequestError
  if (status !== 403 && status !== 429) return undefined
  const headers = response?.headers ?? {}
  const isSpent = headers['x-ratelimit-remaining'] === '0'
  // A secondary limit may come without any header, and then only its message tells.
  if (status === 403 && !headers['retry-after'] && !isSpent && !/rate limit/i.test(message)) return undefined
  // The runner's clock may differ from GitHub's, which the reply gives.
  const untilReset = Number(headers['x-ratelimit-reset']) * 1000 - (Date.parse(headers.date ?? '') || now)
  const asked = [Number(headers['retry-after']) * 1000, isSpent ? untilReset : Number.NaN].find(Number.isFinite)
  return Math.max(SHORTEST_WAIT_MS, asked ?? DEFAULT_WAIT_MS)
}
