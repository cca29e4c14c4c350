// What a bad reply or a network error means. retry.ts decides which of them are worth another try.

import { STATUS_CODES } from 'node:http'
import { messageOf, UserError } from '../support/errors.ts'
import { oneLine } from '../support/words.ts'
import { UNKNOWN_ISSUER } from './http/trust.ts'

export type Fault =
  /** Nomad says that the object is not there. */
  | 'missing'
  | 'denied'
  /** Nomad will say the same again. */
  | 'refused'
  /** Nomad cannot serve it just now. */
  | 'busy'
  /** An error of Nomad's that may be of either kind. */
  | 'unclear'
  /** A proxy says that it cannot reach Nomad. */
  | 'gateway'
  /** A proxy refuses the request for its size. Nomad itself never answers 413. */
  | 'too-large'
  /** A server that speaks TLS was sent plain HTTP. */
  | 'needs-tls'
  /** Something other than Nomad sent the reply, so it says nothing about the job. */
  | 'foreign'

// Nomad answers 500 for whatever it has not classified, so only the text tells these apart.
const DENIED = /permission denied|acl token (not found|expired|is invalid|lookup failed)|token (is )?expired/i
const REFUSED =
  /errors? occurred|enforcing (job modify index|version)|no path to region|can't (revert|promote)|unknown allocation|registration not found|specified job|dispatch (request|did not)|payload|is not periodic|cannot update|healthy allocations|no canaries|nonexistent namespace|at version \d+ not found|missing (vault|consul) token|consul token denied: (insufficient|consul ACL|.*code: 403)/i
const BUSY =
  /no cluster leader|not ready to serve|leader(ship)? (lost|transfer)|not the leader|keyring|no servers|failed to get conn|connection (refused|reset)|broken pipe|\bEOF\b|i\/o (timeout|deadline)|timed out|timeout|shutdown|shutting down|stream (closed|reset)|broker disabled|try again/i
const MISSING =
  /\b(job|alloc|allocation|eval|deployment|node|task|auth-method|token|variable|namespace|volume|plugin|policy|role)\b.*(not (found|started yet)|doesn't exist)|unknown allocation/i
/** The servers have no connection to the client that a request is for, or have forgotten its node. */
export const NO_CLIENT: RegExp = /no path to node|unknown node/i
/** Some versions and endpoints answer this with 500. */
const UNKNOWN_NODE = /^(rpc error: )*Unknown node "?[\da-f-]+"?$/

const NEEDS_TLS = /HTTP request to an HTTPS server|plain HTTP request was sent/i
const ANY = /^/

/** Nomad passes on what Consul's and Vault's own clients report. Their "Permission denied" is not about Nomad's token. */
const REFUSED_ELSEWHERE = /Unexpected response code: 40[0-5]|Error making API request.*Code: 40[0-5]/s

export const NO_PATH_TO_REGION: RegExp = /no path to region/i

/** What Nomad's own text means under each status. The first match holds, and a reply without one is not Nomad's. */
const MEANINGS: readonly [status: number, text: RegExp, fault: Fault][] = [
  [400, ANY, 'refused'],
  [401, /unable to validate/i, 'refused'],
  [403, REFUSED_ELSEWHERE, 'refused'],
  [403, DENIED, 'denied'],
  [403, /disabled|rejected/i, 'refused'],
  [404, MISSING, 'missing'],
  [404, NO_CLIENT, 'missing'],
  [409, ANY, 'refused'],
  [500, UNKNOWN_NODE, 'missing'],
  [500, REFUSED, 'refused'],
  [500, REFUSED_ELSEWHERE, 'refused'],
  [500, DENIED, 'denied'],
  [500, BUSY, 'busy'],
  [500, ANY, 'unclear'],
]

export function classify(status: number, body: string): Fault {
  if (status === 429) return 'busy'
  if (status === 413) return 'too-large'
  if (NEEDS_TLS.test(body)) return 'needs-tls'
  if (status > 500 || status === 408) return 'gateway'
  const text = body.trim()
  if (isStockReply(status, text)) return status === 500 ? 'gateway' : 'foreign'
  return MEANINGS.find(([code, pattern]) => code === status && pattern.test(text))?.[2] ?? 'foreign'
}

/** Nomad explains an error in plain text. A proxy sends nothing, a page, JSON or the name of the status. */
function isStockReply(status: number, text: string): boolean {
  const isStatusName = text.replace(/^\d+ /, '').toLowerCase() === STATUS_CODES[status]?.toLowerCase()
  return text === '' || isMarkup(text) || text.startsWith('{') || isStatusName
}

export function isFromNomad(fault: Fault): boolean {
  return !['gateway', 'too-large', 'needs-tls', 'foreign'].includes(fault)
}

/** A refusal by Nomad itself. */
export class NomadError extends UserError {
  override readonly name: string = 'NomadError'
  readonly fault: Fault
  readonly status: number
  /** The reply as Nomad wrote it. */
  readonly body: string

  constructor(message: string, fault: Fault, status: number, body: string) {
    super(message)
    this.fault = fault
    this.status = status
    this.body = body
  }

  /** The same refusal with another message. */
  reworded(message: string): NomadError {
    return new NomadError(message, this.fault, this.status, this.body)
  }
}

export function isDenial(error: unknown): boolean {
  return error instanceof NomadError && error.fault === 'denied'
}

export function isNomadError(error: unknown, text: RegExp): boolean {
  return error instanceof NomadError && text.test(error.body)
}

/** A fault that another try may mend. */
export class TransientError extends Error {
  override readonly name: string = 'TransientError'
  /** False only where the request surely had no effect. */
  readonly mayHaveLanded: boolean
  /** Nomad had begun to answer 200, so the request did have its effect. */
  readonly wasAccepted: boolean
  /** The reply did not begin as HTTP does. */
  readonly isMalformed: boolean
  /** What to report if it keeps happening. */
  readonly refusal: NomadError | undefined
  readonly retryAfterMs: number

  constructor(
    message: string,
    details: {
      mayHaveLanded: boolean
      wasAccepted?: boolean
      isMalformed?: boolean
      refusal?: NomadError
      retryAfterMs?: number
    },
  ) {
    super(message)
    this.mayHaveLanded = details.mayHaveLanded
    this.wasAccepted = details.wasAccepted ?? false
    this.isMalformed = details.isMalformed ?? false
    this.refusal = details.refusal
    this.retryAfterMs = details.retryAfterMs ?? 0
  }
}

/** Nomad's text without its wrappers: `rpc error:` marks forwarding, and lists nest as "2 errors occurred:". */
export function tidyError(body: string): string {
  const text = body.replace(/rpc error: /g, '').replace(/\d+ (errors? occurred|warnings?):\s*\*?/g, '')
  return oneLine(text.trim().replace(/\n\s*\* /g, '; '), 2000)
}

/** Go prints a missing file name as `<nil>`, which is no tag. */
export function isMarkup(body: string): boolean {
  return /^\s*<(?!nil>)/.test(body)
}

export function describeReply(status: number, body: string): string {
  const text = /<title>([^<]*)/i.exec(body)?.[1] ?? (isMarkup(body) ? 'an HTML page' : body)
  return oneLine(`HTTP ${status} ${text.replace(`${status} `, '')}`, 200)
}

const NEVER_SENT = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ENOENT|EHOSTUNREACH|ENETUNREACH|UND_ERR_CONNECT_TIMEOUT)$/
const SILENCE = /^UND_ERR_(HEADERS|BODY)_TIMEOUT$/
const MALFORMED = /does not match the HTTP\/1\.1 protocol/

/** Each fault of the set-up that shows as a network error, with the input that mends it. */
const SETUP_FAULTS: readonly [RegExp, string][] = [
  [/ALTNAME_INVALID/, "Set `tls-server-name` to a name in Nomad's certificate, usually server.<region>.nomad."],
  [/CERTIFICATE_REQUIRED/, 'Nomad wants a client certificate: set `client-cert` and `client-key`.'],
  [
    /ALERT_(BAD_CERT|UNKNOWN_CA|CERTIFICATE|HANDSHAKE_FAILURE)/,
    "Set `client-cert` and `client-key` to a pair that Nomad's CA signed.",
  ],
  [/CERT_HAS_EXPIRED|CERT_NOT_YET_VALID/, "Renew Nomad's certificate, or the one in `ca-cert`."],
  [UNKNOWN_ISSUER, "Set `ca-cert` to the CA that signed Nomad's certificate."],
  [/WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG/, 'It does not speak TLS: use http:// in `nomad-addr`.'],
  [MALFORMED, 'It does not speak HTTP: check the scheme and the port in `nomad-addr`, usually 4646.'],
  [/\(40[357]\)/, 'The forward proxy refuses: check the credentials in https_proxy, or add the host to no_proxy.'],
  [/^EACCES/, 'This user may not open it: check `nomad-addr`.'],
]

export interface NetworkFault {
  cause: string
  wasSent: boolean
  /** The server took the request, and then sent nothing for too long. */
  isSilence: boolean
  /** The reply cannot be parsed as HTTP. */
  isMalformed: boolean
  fix: string | undefined
}

export function describeNetworkError(error: unknown): NetworkFault {
  const first = error instanceof AggregateError ? error.errors[0] : error
  const { code = '' } = first as { code?: string }
  // A fault of TLS that shows during a write has the code EPROTO, and only OpenSSL's text names it.
  const reason = /:SSL routines:[^:]*:([^:]+)/.exec(messageOf(first))?.[1]
  const text = reason ?? messageOf(first)
  // undici's own codes add nothing to its messages.
  const cause = oneLine(text.includes(code) || code.startsWith('UND_ERR') ? text : `${text} (${code})`, 400)
  const name = reason?.toUpperCase().replaceAll(' ', '_') ?? ''
  const fix = SETUP_FAULTS.find(([pattern]) => pattern.test(`${code} ${name} ${text}`))?.[1]
  return {
    cause,
    wasSent: !NEVER_SENT.test(code),
    isSilence: SILENCE.test(code),
    isMalformed: MALFORMED.test(text),
    fix,
  }
}
