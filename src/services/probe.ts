// Checks that an address answers. It has connections of its own, so that nothing meant for Nomad goes along.
import { once } from 'node:events'
import { connect } from 'node:net'
import pRetry from 'p-retry'
import { Client } from 'undici'
import type { Endpoint } from '../model/address.ts'
import { describeNetworkError } from '../nomad/faults.ts'
import { within } from '../support/time.ts'
import { formatEndpoint } from './ports.ts'

export interface Probe {
  endpoint: Endpoint
  isTls: boolean
  /** `tcp`, or an HTTP path. */
  kind: string
  limitMs: number
}

/** The first attempt's limit. Each later one gets as much more, for a service that is slow rather than silent. */
const ATTEMPT_MS = 3000

/** Undefined once the address answers; else the last reason why it did not. */
export async function probe(
  { endpoint, isTls, kind, limitMs }: Probe,
  signal: AbortSignal,
): Promise<string | undefined> {
  let trouble = 'no answer'
  const attempt = (inner: AbortSignal): Promise<void> =>
    kind === 'tcp' ? knock(endpoint, inner) : get(endpoint, isTls, kind, inner)
  try {
    await within(limitMs, signal, (bounded) =>
      pRetry((number) => within(ATTEMPT_MS * number, bounded, attempt), {
        retries: Number.POSITIVE_INFINITY,
        minTimeout: 100,
        maxTimeout: 1000,
        signal: bounded,
        onFailedAttempt: ({ error }) => {
          trouble = describeNetworkError(error).cause
        },
      }),
    )
    return undefined
  } catch {
    return trouble
  }
}

async function knock({ host, port = 80 }: Endpoint, signal: AbortSignal): Promise<void> {
  const socket = connect({ host, port }).on('error', () => {})
  await once(socket, 'connect', { signal }).finally(() => socket.destroy())
}

/** A redirect is an answer, and is not followed. */
async function get(endpoint: Endpoint, isTls: boolean, path: string, signal: AbortSignal): Promise<void> {
  const origin = `${isTls ? 'https' : 'http'}://${formatEndpoint(endpoint)}`
  const { pathname, search } = new URL(origin + path)
  const client = new Client(origin)
  try {
    const { statusCode, body } = await client.request({
      method: 'GET',
      path: pathname + search,
      headers: { 'user-agent': 'nomad-deploy' },
      signal,
    })
    body.on('error', () => {})
    if (statusCode >= 400) throw new Error(`HTTP ${statusCode}`)
  } finally {
    await client.destroy()
  }
}
