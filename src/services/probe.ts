// Checks that an address answers. It has connections of its own, so that nothing meant for Nomad goes along.
import { once } from 'node:events'
import { connect } from 'node:net'
import pRetry from 'p-retry'
import type { Dispatcher } from 'undici'
import type { Endpoint } from '../model/address.ts'
import { describeNetworkError } from '../nomad/faults.ts'
import { DUAL_STACK } from '../nomad/http/dual-stack.ts'
import { openPool, sendThrough } from '../nomad/http/pool.ts'
import { isUnknownIssuer, trustedCas } from '../nomad/http/trust.ts'
import { DONE, linked, within } from '../support/time.ts'
import { formatEndpoint } from './ports.ts'

export interface Probe {
  endpoint: Endpoint
  isTls: boolean
  /** `tcp`, or an HTTP path. */
  kind: string
  /** The text that the body of an HTTP reply must contain. */
  expect?: string
  /** Their names are in lower case. `host` is also the name that the certificate must have. */
  headers?: Record<string, string>
  limitMs: number
  /** SSL_CERT_FILE and SSL_CERT_DIR are read from it. */
  env: NodeJS.ProcessEnv
}

export type ProbeFailure =
  | { kind: 'connection'; cause: string }
  | { kind: 'certificate'; cause: string }
  | { kind: 'status' | 'body'; status: number; body: string }

/** The first attempt's limit. Each later one gets as much more, for a service that is slow rather than silent. */
const ATTEMPT_MS = 3000
/** The expected text is looked for in this much of a body. */
const BODY_BYTES = 4 * 1024 * 1024
/** Of any other body, so much is read, and so long is it waited for. */
const SHORT_BODY = { bytes: 16 * 1024, ms: 500 }

/** Gives undefined once the address passes, and otherwise the last reason why it did not. */
export async function probe(request: Probe, signal: AbortSignal): Promise<ProbeFailure | undefined> {
  const prober = new Prober(request, 1)
  return prober.firstAnswer(signal).finally(() => prober.disconnect())
}

/** Sends the requests of one probe to one address. */
export class Prober {
  private readonly request: Probe
  private readonly connections: number
  private open: { pool: Dispatcher; closing: AbortController } | undefined

  constructor(request: Probe, connections: number) {
    this.request = request
    this.connections = connections
  }

  /** Tries until the address passes or `limitMs` is over, and then gives the last reason why it did not. */
  async firstAnswer(signal: AbortSignal): Promise<ProbeFailure | undefined> {
    let failure: ProbeFailure = { kind: 'connection', cause: 'no answer' }
    const attempt = async (number: number, bounded: AbortSignal): Promise<void> => {
      const latest = await this.ask(ATTEMPT_MS * number, bounded)
      if (!latest) return
      // An attempt that the overall limit cut short says less than the one before it.
      if (!bounded.aborted) failure = latest
      // A load balancer may send a new connection to another allocation.
      this.disconnect()
      throw new Error('The address has not passed yet')
    }
    const options = { retries: Number.POSITIVE_INFINITY, minTimeout: 100, maxTimeout: 1000 }
    return within(this.request.limitMs, signal, (bounded) =>
      pRetry((number) => attempt(number, bounded), { ...options, signal: bounded }),
    ).then(
      () => undefined,
      () => failure,
    )
  }

  /** One request. It never throws. */
  async ask(limitMs: number, signal: AbortSignal): Promise<ProbeFailure | undefined> {
    const { kind, endpoint } = this.request
    try {
      return await within(limitMs, signal, (inner) =>
        kind === 'tcp' ? openConnection(endpoint, inner) : this.get(inner),
      )
    } catch (error) {
      return { kind: isUnknownIssuer(error) ? 'certificate' : 'connection', cause: describeNetworkError(error).cause }
    }
  }

  /** The next request opens a new connection. */
  disconnect(): void {
    this.open?.closing.abort(DONE)
    this.open = undefined
  }

  /** A redirect is an answer, and is not followed, so the headers go nowhere else. */
  private async get(signal: AbortSignal): Promise<ProbeFailure | undefined> {
    const { endpoint, isTls, kind: path, expect, headers: given } = this.request
    const origin = `${isTls ? 'https' : 'http'}://${formatEndpoint(endpoint)}`
    const { pathname, search } = new URL(origin + path)
    const headers = { 'user-agent': 'nomad-deploy', ...given }
    const reply = await sendThrough(this.poolFor(origin), { method: 'GET', path: pathname + search, headers }, signal)
    const { statusCode: status, body } = reply
    if (status < 400 && expect !== undefined) {
      const text = await readUntil(body, expect, BODY_BYTES)
      return text.includes(expect) ? undefined : { kind: 'body', status, body: text }
    }
    // Reading a short body to its end keeps the connection. One that streams on is given up.
    const text = await within(SHORT_BODY.ms, signal, () => readUntil(body, undefined, SHORT_BODY.bytes)).catch(() => '')
    return status < 400 ? undefined : { kind: 'status', status, body: text }
  }

  private poolFor(origin: string): Dispatcher {
    if (this.open) return this.open.pool
    const { connections } = this
    const roots = this.request.isTls ? trustedCas(this.request.env) : undefined
    const closing = linked()
    const serverName = this.request.headers?.host?.replace(/:\d+$/, '')
    this.open = { closing, pool: openPool(origin, { connections, roots, tls: { serverName }, signal: closing.signal }) }
    return this.open.pool
  }
}

async function openConnection({ host, port = 80 }: Endpoint, signal: AbortSignal): Promise<undefined> {
  const socket = connect({ host, port, ...DUAL_STACK }).on('error', () => {})
  await once(socket, 'connect', { signal }).finally(() => socket.destroy())
}

/** Reads a body until it holds `wanted`, ends, or reaches `limit` bytes. */
async function readUntil(body: AsyncIterable<Buffer>, wanted: string | undefined, limit: number): Promise<string> {
  const decoder = new TextDecoder()
  let text = ''
  let bytes = 0
  for await (const chunk of body) {
    const from = Math.max(0, text.length - (wanted?.length ?? 0))
    text += decoder.decode(chunk, { stream: true })
    bytes += chunk.length
    if (bytes >= limit || (wanted !== undefined && text.includes(wanted, from))) break
  }
  return text
}
