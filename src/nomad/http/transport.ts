// One HTTP exchange with Nomad's address. It knows nothing of what a reply means.
import type { IncomingHttpHeaders } from 'node:http'
import { unescape as unescapeUrl } from 'node:querystring'
import { pipeline, Readable } from 'node:stream'
import { setImmediate } from 'node:timers/promises'
import { createGunzip } from 'node:zlib'
import type { Dispatcher } from 'undici'
import { UserError } from '../../support/errors.ts'
import { DONE, linked } from '../../support/time.ts'
import { addressOf, type Connection } from '../connection.ts'
import { openPool, type PoolOptions, sendThrough } from './pool.ts'
import { proxyFor } from './proxy.ts'
import { trustedCas } from './trust.ts'

export interface HttpRequest {
  method: 'GET' | 'POST' | 'PUT' | 'DELETE'
  /** From `/v1` on, with the query. */
  path: string
  body: Buffer | undefined
  token: string | undefined
  /** A compressor would hold a stream's lines back. */
  compress: boolean
  /** How long the server may stay silent. The time starts again with each piece of the request or the reply. */
  silenceMs?: number
}

export interface HttpReply {
  status: number
  headers: IncomingHttpHeaders
  /** The body as it arrives. `chunksOf` decompresses it. */
  body: Readable
}

const REPLY_LIMIT = 256 * 1024 * 1024
const UPLOAD_PIECE_BYTES = 64 * 1024
const REDIRECT_LIMIT = 5

/** A redirect that is not followed. */
export class RedirectError extends UserError {
  override readonly name: string = 'RedirectError'
  /** What happened, without the advice. */
  readonly seen: string

  constructor(address: string, target: string, advice: string) {
    super(`${address} redirects ${target}${advice}`)
    this.seen = `a proxy redirects ${target}`
  }
}

export class Transport {
  private readonly connection: Connection
  private readonly options: PoolOptions
  private readonly headers: Record<string, string>
  private readonly isTunnelled: boolean
  private readonly closing = linked()
  private pool: Dispatcher | undefined

  constructor(connection: Connection, connections: number) {
    const { origin, socketPath, tls, headers, env } = connection
    const proxy = socketPath ? undefined : proxyFor(new URL(origin), env)
    this.connection = connection
    this.isTunnelled = proxy !== undefined && origin.startsWith('https:')
    this.headers = { ...headers }
    const roots = [origin, proxy].some((url) => /^https:/i.test(url ?? '')) ? trustedCas(env) : undefined
    this.options = { connections, socketPath, tls, roots, proxy, signal: this.closing.signal }
    // Without a tunnel, this header is for the forward proxy. Inside one, it is for a proxy in front of Nomad.
    if (proxy && !this.isTunnelled) {
      this.options.proxyLogin = headers['proxy-authorization']
      delete this.headers['proxy-authorization']
    }
  }

  async close(): Promise<void> {
    this.closing.abort(DONE)
    // Node releases a destroyed socket only at the end of a turn of the event loop.
    await setImmediate()
    await setImmediate()
  }

  async send(request: HttpRequest, signal: AbortSignal): Promise<HttpReply> {
    // undici frees a connection one turn of the event loop after its reply. An earlier request would open another.
    await setImmediate()
    this.pool ??= openPool(this.connection.origin, this.options)
    let path = this.connection.prefix + request.path
    for (let hops = 0; hops <= REDIRECT_LIMIT; hops++) {
      const { statusCode: status, headers, body } = await sendThrough(this.pool, this.optionsOf(request, path), signal)
      const { location } = headers
      if (status < 300 || status > 308 || typeof location !== 'string') return { status, headers, body }
      body.destroy()
      path = this.redirectedPath(request, path, location)
    }
    throw new RedirectError(addressOf(this.connection), 'in a loop', '. Check `nomad-addr`.')
  }

  private optionsOf(
    { method, body, token, compress, silenceMs }: HttpRequest,
    path: string,
  ): Dispatcher.RequestOptions {
    const headers = {
      'user-agent': 'nomad-deploy',
      ...(compress && { 'accept-encoding': 'gzip' }),
      ...(body && { 'content-type': 'application/json', 'content-length': String(body.length) }),
      ...this.headers,
      ...(token && { 'x-nomad-token': token }),
    }
    return {
      origin: this.connection.origin,
      method,
      path,
      // undici lets Proxy-Authorization into a tunnel only in a Map.
      headers: this.isTunnelled ? new Map(Object.entries(headers)) : headers,
      body: body && body.length > UPLOAD_PIECE_BYTES ? Readable.from(piecesOf(body)) : body,
      headersTimeout: silenceMs,
      bodyTimeout: silenceMs,
    }
  }

  /** Only a redirect to the same call at the same origin is followed. */
  private redirectedPath(request: HttpRequest, path: string, location: string): string {
    const { origin } = this.connection
    const address = addressOf(this.connection)
    const next = new URL(location, origin + path)
    if (next.origin !== origin) {
      throw new RedirectError(
        address,
        `to ${next.origin}`,
        ", and credentials never follow a redirect to another origin. If Nomad is there, set `nomad-addr` to it; if that is a login page, pass the proxy's credentials in `headers`.",
      )
    }
    const [call = ''] = request.path.split('?')
    if (unescapeUrl(next.pathname).endsWith(unescapeUrl(call))) return next.pathname + next.search
    const target = `${call} to ${next.pathname}, which is something else`
    // Go's router cleans the decoded path, so older versions of Nomad redirect such a job's calls to another job's.
    if (/\/\/|\/\.\.?(\/|$)/.test(unescapeUrl(call))) {
      throw new UserError(
        `${address} redirects ${target}. Rename the job, so that its ID has no "//", "." or ".." between slashes.`,
      )
    }
    throw new RedirectError(address, target, ". If that is a login page, pass the proxy's credentials in `headers`.")
  }
}

/** undici sees the progress of an upload only between its pieces. */
function* piecesOf(body: Buffer): Generator<Buffer> {
  for (let at = 0; at < body.length; at += UPLOAD_PIECE_BYTES) yield body.subarray(at, at + UPLOAD_PIECE_BYTES)
}

/** The body's chunks, decompressed, up to the limit on one reply. */
export async function* chunksOf({ status, headers, body }: HttpReply): AsyncGenerator<Buffer> {
  let size = 0
  // A proxy may label even an empty body as compressed.
  const isCompressed = headers['content-encoding'] === 'gzip' && status !== 204 && headers['content-length'] !== '0'
  const chunks = isCompressed ? pipeline(body, createGunzip({ chunkSize: 65_536 }), () => {}) : body
  for await (const chunk of chunks) {
    size += chunk.length
    if (size > REPLY_LIMIT) throw new UserError('A reply from the server is over the limit of 256 MB.')
    yield chunk
  }
}

export async function textOf(reply: HttpReply): Promise<string> {
  const chunks: Buffer[] = []
  for await (const chunk of chunksOf(reply)) chunks.push(chunk)
  return Buffer.concat(chunks).toString()
}
