// Where Nomad is, and what it takes to be let in.
import type { SubmitterTokens } from './auth/submitter-tokens.ts'

export interface Connection {
  origin: string
  /** The path in front of `/v1`, where a proxy serves Nomad under one. */
  prefix: string
  socketPath: string | undefined
  headers: Record<string, string>
  token: string | undefined
  submitterTokens?: SubmitterTokens
  tls: Tls
  /** It names the forward proxy and the machine's CAs. */
  env: NodeJS.ProcessEnv
}

export interface Tls {
  ca: string | undefined
  cert: string | undefined
  key: string | undefined
  serverName: string | undefined
  skipVerify: boolean
}

/** A token is printable ASCII without spaces. */
export function isWellFormedToken(token: string): boolean {
  return /^[!-~]+$/.test(token)
}

/** The address for messages and links: no credentials. */
export function addressOf({ origin, prefix, socketPath }: Connection): string {
  return socketPath ? `unix://${socketPath}` : origin + prefix
}
