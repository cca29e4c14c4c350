// The sockets that lead to an address: direct, through a unix socket, or through a forward proxy.
import http, { type Agent, type AgentOptions, type ClientRequest, type OutgoingHttpHeaders } from 'node:http'
import { isIP } from 'node:net'
import { unescape as unescapeUrl } from 'node:querystring'
import type { ConnectionOptions } from 'node:tls'
import type { Connection, Tls } from '../connection.ts'

export interface Route {
  /** Begins a request. It emits an error where a forward proxy refuses to pass it on. */
  request(method: string, path: string, headers: OutgoingHttpHeaders): ClientRequest
}

export interface RouteOptions {
  connections: number
  /** The URL of the forward proxy to go through. */
  proxy?: string
  /** The CAs to trust in place of Node's roots, where the connection names none. */
  roots?: string[]
  /** It ends every socket, also those that are still connecting. */
  signal: AbortSignal
}

/** An unused socket is closed before a proxy is likely to, because a write on a closed one must be read back. */
const IDLE_MS = 4000

/** The modules for TLS and for tunnels are slow to load, so only a route that needs them does. */
export async function openRoute(
  { origin, socketPath, tls }: Pick<Connection, 'origin' | 'socketPath' | 'tls'>,
  { connections, proxy, roots, signal }: RouteOptions,
): Promise<Route> {
  const target = new URL(origin)
  const pooling = { keepAlive: true, maxSockets: connections, timeout: IDLE_MS, signal }
  if (target.protocol === 'http:') {
    if (proxy) return forwardingRoute(target, new URL(proxy), { ...pooling, ca: roots })
    return directRoute(target, new http.Agent(pooling), socketPath)
  }
  if (!proxy) return directRoute(target, await agentFor(target, { ...pooling, ...(await tlsOptionsOf(tls, roots)) }))
  // Inside a tunnel, Node would check the certificate of an IP address against the proxy's name.
  const serverName = tls.serverName ?? hostOf(target)
  const options = { ...pooling, ...(await tlsOptionsOf({ ...tls, serverName }, roots)) }
  const { HttpsProxyAgent } = await import('https-proxy-agent')
  // The agent gets the credentials as a header, because with DEBUG set it prints its URL.
  const url = new URL(proxy)
  const agent = new HttpsProxyAgent(url.origin, { ...pooling, ca: roots, headers: proxyHeadersOf(url) })
  // The constructor's options are for the connection to the proxy, and these for the one inside the tunnel.
  Object.assign(agent.options, options)
  agent.protocol = 'https:'
  return tunnelledRoute(directRoute(target, agent))
}

function directRoute(url: URL, agent: Agent, socketPath?: string): Route {
  return { request: (method, path, headers) => http.request(url, { agent, socketPath, method, path, headers }) }
}

/** A plain HTTP request goes to the proxy with its whole URL. */
async function forwardingRoute(target: URL, proxy: URL, options: AgentOptions & ConnectionOptions): Promise<Route> {
  // Node would take the name in an HTTPS proxy's certificate from the Host header.
  const servername = isIP(hostOf(proxy)) ? '' : proxy.hostname
  const toProxy = directRoute(new URL(proxy.origin), await agentFor(proxy, { ...options, servername }))
  return {
    request(method, path, headers) {
      const all = { host: target.host, ...proxyHeadersOf(proxy), ...headers }
      const request = toProxy.request(method, target.origin + path, all)
      return request.once('response', ({ statusCode }) => statusCode === 407 && refuse(request, statusCode))
    },
  }
}

/** The agent would pass the proxy's refusal of a tunnel off as the server's reply. */
function tunnelledRoute(inner: Route): Route {
  return {
    request(method, path, headers) {
      const request = inner.request(method, path, headers)
      return request.once('proxyConnect', ({ statusCode }) => statusCode !== 200 && refuse(request, statusCode))
    },
  }
}

function refuse(request: ClientRequest, status: number): void {
  const error = new Error(`the forward proxy does not pass the request on (${status})`)
  request.emit('error', error)
  request.destroy()
}

function hostOf({ hostname }: URL): string {
  return hostname.replace(/^\[|\]$/g, '')
}

function proxyHeadersOf({ username, password }: URL): OutgoingHttpHeaders {
  if (!username) return {}
  return { 'proxy-authorization': `Basic ${Buffer.from(unescapeUrl(`${username}:${password}`)).toString('base64')}` }
}

async function agentFor({ protocol }: URL, options: AgentOptions & ConnectionOptions): Promise<Agent> {
  const { Agent } = protocol === 'https:' ? await import('node:https') : http
  return new Agent(options)
}

/** All sockets share one context, because reading the certificates is slow. */
async function tlsOptionsOf(
  { ca, cert, key, serverName, skipVerify }: Tls,
  roots: string[] | undefined,
): Promise<ConnectionOptions> {
  const { checkServerIdentity, createSecureContext } = await import('node:tls')
  const secureContext = createSecureContext({ ca: ca ?? roots, cert, key })
  const options: ConnectionOptions = { secureContext, rejectUnauthorized: !skipVerify }
  if (serverName) {
    options.checkServerIdentity = (_host, certificate) => checkServerIdentity(serverName, certificate)
    if (!isIP(serverName)) options.servername = serverName
  }
  return options
}
