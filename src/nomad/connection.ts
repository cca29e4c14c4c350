import { subscribe } from 'node:diagnostics_channel'
import { isIP, type Socket } from 'node:net'
import { type ConnectionOptions, checkServerIdentity } from 'node:tls'
import { type Dispatcher, Pool, ProxyAgent } from 'undici'
import { proxyFor } from './proxy.ts'

export interface Connection {
  origin: string
  /** The path in front of `/v1`, where a proxy serves Nomad under one. */
  prefix: string
  socketPath: string | undefined
  headers: Record<string, string>
  token: string | undefined
  tls: Tls
  /** For `https_proxy` and its kin. */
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

export function openPool(connection: Connection, connections: number): Dispatcher {
  const { origin, socketPath, env } = connection
  const { ca, cert, key, serverName, skipVerify } = connection.tls
  const tls: ConnectionOptions = { ca, cert, key, rejectUnauthorized: !skipVerify }
  if (serverName) {
    tls.checkServerIdentity = (_host, certificate) => checkServerIdentity(serverName, certificate)
    if (!isIP(serverName)) tls.servername = serverName
  }
  if (origin.startsWith('https:')) subscribe('undici:client:connected', keepAlert)
  // Every request carries a limit of its own, and a stream may rightly be silent for long.
  const limits = { connections, headersTimeout: 0, bodyTimeout: 0 }
  const proxy = socketPath ? undefined : proxyFor(new URL(origin), env)
  if (proxy) return new ProxyAgent({ ...limits, uri: proxy, requestTls: tls, proxyTunnel: false })
  return new Pool(origin, { ...limits, connect: { ...tls, socketPath } })
}

/** TLS 1.3 rejects a client's certificate after the handshake, and undici would report only the close that follows. */
function keepAlert(message: unknown): void {
  const { socket } = message as { socket: Socket }
  socket.once('error', (alert) => socket.destroy(alert))
}
