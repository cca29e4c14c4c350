// A call to Nomad's API, and what comes back from it.
import type { HttpReply, HttpRequest } from './http/transport.ts'

export interface Request<T> {
  method: HttpRequest['method']
  path: string
  query?: Record<string, string | number | boolean | undefined>
  body?: unknown
  /** Completes "Nomad refused to …". */
  purpose: string
  /** The ACL capability that it takes. */
  needs?: string
  /** It changes the cluster. Parsing and planning are POSTs that do not. */
  isWrite?: boolean
  /** A reply to it may hold secrets, so no message may quote one that is JSON. */
  isSensitive?: boolean
  /** The agent serves it itself, whichever region the query names. */
  isLocal?: boolean
  /** Nomad may work on it for minutes, as on a jobspec with a large heredoc. */
  mayBeSlow?: boolean
  /** It is sent without a token. */
  anonymous?: boolean
  /** How long the server may hold it without sending anything. */
  heldMs?: number
  /** Reads the body of a success. Throws a `SyntaxError` where that is not what Nomad sends. */
  read(reply: HttpReply): Promise<T>
  /** The reply is text or a stream, so its form does not show whether Nomad sent it. */
  isRaw?: boolean
}

export interface Reply<T> {
  /** Null where Nomad itself says that there is no such object. */
  value: T | null
  /** Nomad's words for a missing object. */
  absence?: string
  index: number
  nextToken?: string
}

/** The region whose servers check the request's token; undefined for the agent's own. */
export function regionOf({ query, isLocal }: Request<unknown>): string | undefined {
  return isLocal || !query?.region ? undefined : String(query.region)
}

export function pathWithQuery({ path, query = {} }: Request<unknown>): string {
  const pairs = Object.entries(query)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${encodeURIComponent(String(value))}`)
  return pairs.length === 0 ? path : `${path}${path.includes('?') ? '&' : '?'}${pairs.join('&')}`
}
