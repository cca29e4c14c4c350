// The one place that decides what is worth a retry. A `TransientError` is, and every other error is final.
import pRetry from 'p-retry'
import { UserError } from '../../support/errors.ts'
import { formatDuration, sleep } from '../../support/time.ts'
import { describeNetworkError, describeReply, type Fault, NO_PATH_TO_REGION, TransientError } from '../faults.ts'
import { type Credential, nomadErrorOf } from '../refusals.ts'
import { type Request, regionOf } from '../request.ts'
import type { Contact } from './contact.ts'
import { RedirectError } from './transport.ts'

/** What was sent, and to whom. */
export interface Sent {
  request: Request<unknown>
  bodyBytes: number
  /** How long the server was allowed to stay silent. */
  silenceMs: number
  credential: Credential
  address: string
  contact: Contact
}

export interface BadReply {
  fault: Fault
  status: number
  body: string
  retryAfter: string | undefined
}

/** A refusal that may be passing is believed once it has come this many times. */
export const REFUSAL_TRIES = 4
const LONGEST_PAUSE_MS = 1000
const LONGEST_RETRY_AFTER_MS = 30_000

/** Runs `attempt` again after each `TransientError`, until the signal aborts or `onRetry` throws. */
export function retry<T>(
  attempt: (number: number) => Promise<T>,
  onRetry: (error: TransientError, attemptNumber: number) => void,
  signal: AbortSignal,
): Promise<T> {
  let refusals = 0
  let triedAt = 0
  const timedAttempt = (number: number): Promise<T> => {
    triedAt = performance.now()
    return attempt(number)
  }
  return pRetry(timedAttempt, {
    retries: Number.POSITIVE_INFINITY,
    minTimeout: 100,
    maxTimeout: LONGEST_PAUSE_MS,
    randomize: true,
    // A try that hung for longer than any pause has spared the server already, so the next one follows at once.
    shouldConsumeRetry: () => performance.now() - triedAt < LONGEST_PAUSE_MS,
    signal,
    onFailedAttempt: async ({ error, attemptNumber }) => {
      if (!(error instanceof TransientError)) throw error
      if (error.refusal && ++refusals === REFUSAL_TRIES) throw error.refusal
      onRetry(error, attemptNumber)
      if (error.retryAfterMs) await sleep(error.retryAfterMs, signal)
    },
  })
}

/** The error for a reply that is neither a success nor Nomad's word that the object is missing. */
export function errorForReply(sent: Sent, { fault, status, body, retryAfter }: BadReply): Error {
  const { request, contact, address } = sent
  const seen = describeReply(status, body)
  const refusal = nomadErrorOf(request, fault, status, body, sent.credential)
  switch (fault) {
    case 'too-large':
      return new UserError(
        `A proxy in front of Nomad does not let this step ${request.purpose}: ${seen}. The request has ${sent.bodyBytes} bytes. Raise the proxy's limit on a request's body, which is client_max_body_size in nginx.`,
      )
    case 'needs-tls':
      return finalUnlessAnswered(contact, seen, `${address} speaks TLS: use https:// in \`nomad-addr\`.`)
    case 'foreign':
      return notNomadError(sent, seen, status)
    case 'gateway':
    case 'busy':
      return new TransientError(seen, { mayHaveLanded: status !== 429, retryAfterMs: retryAfterMs(retryAfter) })
    case 'unclear':
      // An error that we do not know is most likely the job's own fault on a write, and the cluster's on a read.
      return new TransientError(seen, { mayHaveLanded: true, refusal: request.method === 'GET' ? undefined : refusal })
    default:
      // Nomad says the same of a misspelled region as of one whose servers are all restarting (nomad/rpc.go).
      return NO_PATH_TO_REGION.test(body) && contact.hasReached(regionOf(request))
        ? new TransientError(seen, { mayHaveLanded: false })
        : refusal
  }
}

/** The error for a reply that something other than Nomad has sent. */
export function notNomadError({ contact, address }: Sent, seen: string, status?: number): Error {
  const wantsLogin = status === 401 || status === 403 || status === 407
  const fix = wantsLogin
    ? 'If a proxy guards Nomad, pass its credentials in `headers` or NOMAD_HTTP_AUTH.'
    : 'Check `nomad-addr`.'
  const final = `${address} does not answer as Nomad does: ${seen}. ${fix}`
  return finalUnlessAnswered(contact, `${seen}, which is not Nomad's reply`, final)
}

/** The error for an exchange that threw. `wasAccepted` tells that the headers of a success had arrived. */
export function errorForFailure({ contact, address, silenceMs }: Sent, error: unknown, wasAccepted: boolean): Error {
  if (error instanceof RedirectError) return finalUnlessAnswered(contact, error.seen, error.message)
  if (error instanceof UserError || error instanceof TransientError) return error
  const { cause, wasSent, isSilence, isMalformed, fix } = describeNetworkError(error)
  if (fix && !contact.hasAnswered) return new UserError(`Cannot connect to ${address}: ${cause}. ${fix}`)
  const message = isSilence ? `no answer within ${formatDuration(silenceMs)}` : cause
  // After good headers, what cannot be parsed is a body that was cut short.
  return new TransientError(message, { mayHaveLanded: wasSent, wasAccepted, isMalformed: isMalformed && !wasAccepted })
}

/** Before Nomad has answered, such a reply means a wrong input. Afterwards it is a passing fault of a proxy. */
function finalUnlessAnswered(contact: Contact, passing: string, final: string): Error {
  return contact.hasAnswered ? new TransientError(passing, { mayHaveLanded: true }) : new UserError(final)
}

/** The Retry-After header holds either seconds or a date. */
export function retryAfterMs(header = '', now = Date.now()): number {
  const ms = Number.isNaN(Number(header)) ? Date.parse(header) - now : Number(header) * 1000
  return Math.min(LONGEST_RETRY_AFTER_MS, Math.max(0, ms || 0))
}
