// Where Nomad is, and the sockets that lead there.
import { isIP } from 'node:net'
import { type ConnectionOptions, checkServerIdentity, createSecureContext } from 'node:tls'
import { buildConnector, type Dispatcher, Pool, ProxyAgent } from 'undici'
import { proxyFor } from './proxy.ts'
import type { SubmitterTokens } from './submitter-tokens.ts'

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

/** The address for messages and links: no credentials. */
export function addressOf({ origin, prefix, socketPath }: Connection): string {
  return socketPath ? `unix://${socketPath}` : origin + prefix
}

export interface PoolOptions {
  /** The CAs to trust in place of Node's roots, where the connection names none. */
  roots?: string[]
  /** Ends every socket. Destroying a pool leaves those that are still connecting. */
  signal?: AbortSignal
}

export function openPool(connection: Connection, connections: number, { roots, signal }: PoolOptions = {}): Dispatcher {
  const { origin, socketPath, env } = connection
  const tls = { ...(origin.startsWith('https:') && tlsOptionsOf(connection.tls, roots)), signal }
  // Every request carries a limit of its own, and a stream may rightly be silent for long.
  const limits = { connections, headersTimeout: 0, bodyTimeout: 0 }
  const poolOf = (target: string | URL, connect: buildConnector.connector): Pool =>
    new Pool(target, { ...limits, connect: keepingAlerts(connect) })
  const proxy = socketPath ? undefined : proxyFor(new URL(origin), env)
  if (!proxy) return poolOf(origin, buildConnector({ ...tls, socketPath }))
  const proxyTls = { ca: roots, signal }
  return new ProxyAgent({
    uri: proxy,
    requestTls: tls,
    proxyTls,
    proxyTunnel: false,
    factory: (target, options) => poolOf(target, (options as { connect: buildConnector.connector }).connect),
  })
}

/** All sockets share one context, because reading the certificates is slow. */
function tlsOptionsOf({ ca, cert, key, serverName, skipVerify }: Tls, roots: string[] | undefined): ConnectionOptions {
  const secureContext = createSecureContext({ ca: ca ?? roots, cert, key })
  const options: ConnectionOptions = { secureContext, rejectUnauthorized: !skipVerify }
  if (serverName) {
    options.checkServerIdentity = (_host, certificate) => checkServerIdentity(serverName, certificate)
    if (!isIP(serverName)) options.servername = serverName
  }
  return options
}

/** TLS 1.3 rejects a client's certificate after the handshake, and undici would report only the close that follows. */
function keepingAlerts(connect: buildConnector.connector): buildConnector.connector {
  return (options, callback) =>
    connect(options, (...result) => {
      const [, socket] = result
      socket?.once('error', (alert) => socket.destroy(alert))
      callback(...result)
    })
}
