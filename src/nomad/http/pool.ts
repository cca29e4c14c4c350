// The connections to one address: direct, through a unix socket, or through a forward proxy.
// undici's modules are imported by path, because its index installs a global dispatcher, which a library must not do.
import { isIP } from 'node:net'
import { unescape as unescapeUrl } from 'node:querystring'
import { type ConnectionOptions, checkServerIdentity } from 'node:tls'
import type { Dispatcher } from 'undici'
import connect from 'undici/lib/api/api-connect.js'
import request from 'undici/lib/api/api-request.js'
import buildConnector from 'undici/lib/core/connect.js'
import Pool from 'undici/lib/dispatcher/pool.js'
import ProxyAgent from 'undici/lib/dispatcher/proxy-agent.js'
import { abortable } from '../../support/time.ts'
import type { Tls } from '../connection.ts'
import { DUAL_STACK } from './dual-stack.ts'
import { secureContextOf } from './trust.ts'

export interface PoolOptions {
  connections: number
  socketPath?: string
  tls?: Partial<Tls>
  /** The URL of the forward proxy to go through. */
  proxy?: string
  /** The Proxy-Authorization header for it, in place of the login in its URL. */
  proxyLogin?: string
  /** The CAs to trust where `tls` names none, as `trustedCas` gives them. */
  roots?: string[]
  /** It closes the pool, with the connections that are still being made. */
  signal: AbortSignal
}

type Connector = ReturnType<typeof buildConnector>

const CONNECT_MS = 7000
/** An unused connection is closed before a proxy is likely to, because a write on a closed one must be read back. */
const IDLE_MS = 4000

export function openPool(origin: string, options: PoolOptions): Dispatcher {
  const { connections, socketPath, tls = {}, proxy, proxyLogin, roots, signal } = options
  signal.throwIfAborted()
  const poolOf = (url: string | URL, connector: Connector): Dispatcher =>
    new Pool(url, {
      connections,
      keepAliveTimeout: IDLE_MS,
      keepAliveMaxTimeout: IDLE_MS,
      connect: keepingAlerts(connector),
    })
  const socket = { ...DUAL_STACK, timeout: CONNECT_MS, signal }
  const toServer = { ...socket, ...(origin.startsWith('https:') && tlsOptionsOf(tls, roots)) }
  const pool = proxy
    ? new ProxyAgent({
        uri: proxy,
        token: proxyLogin ?? basicAuthOf(new URL(proxy)),
        // Many proxies open tunnels only to port 443, so plain HTTP is forwarded without one.
        proxyTunnel: false,
        proxyTls: { ...socket, ...(/^https:/i.test(proxy) && tlsOptionsOf({}, roots)) },
        requestTls: toServer,
        factory: (url, given) => poolOf(url, (given as { connect: Connector }).connect),
        clientFactory: tunnelOpener,
      })
    : poolOf(origin, buildConnector({ ...toServer, socketPath }))
  signal.addEventListener('abort', () => pool.destroy(), { once: true })
  return pool
}

/** Sends one request, and waits for the reply's headers. The signal ends the reply's body too. */
export async function sendThrough(
  pool: Dispatcher,
  options: Dispatcher.RequestOptions,
  signal: AbortSignal,
): Promise<Dispatcher.ResponseData> {
  signal.throwIfAborted()
  // undici ignores an abort until the request has a connection.
  const reply = await abortable(request.call(pool, { ...options, signal }), signal)
  // Whoever reads the body gets its error, and an unread one must not crash the process.
  reply.body.on('error', () => {})
  return reply
}

/** TLS 1.3 rejects a client's certificate after the handshake, and undici would report only the close that follows. */
function keepingAlerts(connector: Connector): Connector {
  return (options, callback) =>
    connector(options, (...result) => {
      const [, socket] = result
      socket?.once('error', (alert) => socket.destroy(alert))
      callback(...result)
    })
}

/** Where a proxy hangs up on CONNECT, undici would ask again without pause or end, unless the error loses its code. */
function tunnelOpener(proxy: URL, options: object): Dispatcher {
  const pool = new Pool(proxy, { ...options, headersTimeout: CONNECT_MS })
  const open = (tunnel: Dispatcher.ConnectOptions): Promise<Dispatcher.ConnectData> =>
    connect.call(pool, tunnel).catch((error) => {
      throw error.code === 'UND_ERR_SOCKET' ? new Error('the forward proxy closed the connection') : error
    })
  return Object.assign(pool, { connect: open })
}

/** undici's own reading of the URL drops a user who has no password, and fails on a bare `%`. */
function basicAuthOf({ username, password }: URL): string | undefined {
  return username ? `Basic ${Buffer.from(unescapeUrl(`${username}:${password}`)).toString('base64')}` : undefined
}

function tlsOptionsOf(tls: Partial<Tls>, roots: string[] | undefined): ConnectionOptions {
  const { serverName, skipVerify } = tls
  const options: ConnectionOptions = { secureContext: secureContextOf(tls, roots), rejectUnauthorized: !skipVerify }
  if (serverName) {
    options.checkServerIdentity = (_host, certificate) => checkServerIdentity(serverName, certificate)
    if (!isIP(serverName)) options.servername = serverName
  }
  return options
}
