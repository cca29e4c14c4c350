// Checks that an address answers. It has connections of its own, so that nothing meant for Nomad goes along.
import { once } from 'node:events'
import { connect } from 'node:net'
import pRetry from 'p-retry'
import type { Endpoint } from '../model/address.ts'
import { describeNetworkError } from '../nomad/faults.ts'
import { openPool, sendThrough } from '../nomad/http/pool.ts'
import { isUnknownIssuer, trustedCas } from '../nomad/http/trust.ts'
import { within } from '../support/time.ts'
import { formatEndpoint } from './ports.ts'

export interface Probe {
  endpoint: Endpoint
  isTls: boolean
  /** `tcp`, or an HTTP path. */
  kind: string
  /** The text that the body of an HTTP reply must contain. */
  expect?: string
  limitMs: number
  /** SSL_CERT_FILE and SSL_CERT_DIR are read from it. */
  env: NodeJS.ProcessEnv
}

export type ProbeFailure =
  | { kind: 'connection'; cause: string }
  | { kind: 'certificate'; cause: string }
  | { kind: 'status'; status: number }
  | { kind: 'body'; status: number; body: string }

/** The first attempt's limit. Each later one gets as much more, for a service that is slow rather than silent. */
const ATTEMPT_MS = 3000
/** The expected text is looked for in this much of a body. */
const BODY_BYTES = 4 * 1024 * 1024

class WrongReply extends Error {
  override readonly name: string = 'WrongReply'
  readonly failure: ProbeFailure

  constructor(failure: ProbeFailure) {
    super('The reply does not pass the probe')
    this.failure = failure
  }
}

/** Gives undefined once the address passes, and otherwise the last reason why it did not. */
export async function probe(request: Probe, signal: AbortSignal): Promise<ProbeFailure | undefined> {
  let failure: ProbeFailure = { kind: 'connection', cause: 'no answer' }
  let ca: string[] | undefined
  const attempt = async (inner: AbortSignal): Promise<void> => {
    if (request.kind === 'tcp') return openConnection(request.endpoint, inner)
    try {
      await get(request, ca, inner)
    } catch (error) {
      if (ca || !isUnknownIssuer(error)) throw error
      // The machine's CAs are slow to load, so they are loaded only now, and kept for the later attempts.
      ca = trustedCas(request.env)
      await get(request, ca, inner)
    }
  }
  try {
    await within(request.limitMs, signal, (bounded) =>
      pRetry((number) => within(ATTEMPT_MS * number, bounded, attempt), {
        retries: Number.POSITIVE_INFINITY,
        minTimeout: 100,
        maxTimeout: 1000,
        signal: bounded,
        onFailedAttempt: ({ error }) => {
          // An attempt that the overall limit cut short says less than the one before it.
          if (bounded.aborted) return
          failure = failureOf(error)
        },
      }),
    )
    return undefined
  } catch {
    return failure
  }
}

function failureOf(error: unknown): ProbeFailure {
  if (error instanceof WrongReply) return error.failure
  return { kind: isUnknownIssuer(error) ? 'certificate' : 'connection', cause: describeNetworkError(error).cause }
}

async function openConnection({ host, port = 80 }: Endpoint, signal: AbortSignal): Promise<void> {
  const socket = connect({ host, port }).on('error', () => {})
  await once(socket, 'connect', { signal }).finally(() => socket.destroy())
}

/** A redirect is an answer, and is not followed. The connection lasts until the signal aborts. */
async function get(
  { endpoint, isTls, kind: path, expect }: Probe,
  ca: string[] | undefined,
  signal: AbortSignal,
): Promise<void> {
  const origin = `${isTls ? 'https' : 'http'}://${formatEndpoint(endpoint)}`
  const { pathname, search } = new URL(origin + path)
  const pool = openPool(origin, { connections: 1, roots: ca, signal })
  const headers = { 'user-agent': 'nomad-deploy' }
  const { statusCode: status, body } = await sendThrough(
    pool,
    { method: 'GET', path: pathname + search, headers },
    signal,
  )
  if (status >= 400) throw new WrongReply({ kind: 'status', status })
  if (expect === undefined) return
  const text = await readUntil(body, expect)
  if (!text.includes(expect)) throw new WrongReply({ kind: 'body', status, body: text })
}

/** Reads a body until it holds `wanted`, ends, or reaches `BODY_BYTES`. */
async function readUntil(body: AsyncIterable<Buffer>, wanted: string): Promise<string> {
  const decoder = new TextDecoder()
  let text = ''
  let bytes = 0
  for await (const chunk of body) {
    const from = Math.max(0, text.length - wanted.length)
    text += decoder.decode(chunk, { stream: true })
    bytes += chunk.length
    if (bytes >= BODY_BYTES || text.includes(wanted, from)) break
  }
  return text
}
