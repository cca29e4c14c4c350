// One HTTP exchange with Nomad's address. It knows nothing of what a reply means.
import type { IncomingHttpHeaders } from 'node:http'
import { unescape as unescapeUrl } from 'node:querystring'
import { pipeline, Readable } from 'node:stream'
import { createGunzip, gunzipSync } from 'node:zlib'
import type { Dispatcher } from 'undici'
import { UserError } from '../support/errors.ts'
import { abortable, DONE, linked } from '../support/time.ts'
import { addressOf, type Connection, openPool } from './connection.ts'
import { isUnknownIssuer, trustedCas } from './trust.ts'

export interface HttpRequest {
  method: 'GET' | 'POST' | 'DELETE'
  /** From `/v1` on, with the query. */
  path: string
  body: string | Buffer | undefined
  token: string | undefined
  /** A compressor would hold a stream's lines back. */
  compress: boolean
  /** It is called whenever a piece of the request has left, or a piece of the reply has arrived. */
  onProgress?: () => void
}

export interface HttpReply {
  status: number
  headers: IncomingHttpHeaders
  /** The body as it arrives. `chunksOf` decompresses it. */
  body: Readable
}

const REPLY_LIMIT = 256 * 1024 * 1024
const SMALL_BYTES = 16 * 1024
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
  private readonly connections: number
  private readonly closing = linked()
  private readonly pool: Dispatcher
  /** This pool trusts the machine's CAs too. It takes over once Node's roots have failed to verify a server. */
  private widerPool: Dispatcher | undefined

  constructor(connection: Connection, connections: number) {
    this.connection = connection
    this.connections = connections
    this.pool = openPool(connection, connections, { signal: this.closing.signal })
  }

  async close(): Promise<void> {
    const destroyed = Promise.all([this.pool.destroy(), this.widerPool?.destroy()])
    this.closing.abort(DONE)
    await destroyed
  }

  async send(request: HttpRequest, signal: AbortSignal): Promise<HttpReply> {
    let path = this.connection.prefix + request.path
    for (let hops = 0; hops <= REDIRECT_LIMIT; hops++) {
      const { statusCode: status, headers, body } = await this.sendTrusting(request, path, signal)
      body.on('error', () => {}) // Whoever reads the body gets the error; an unread one must not crash us.
      if (status < 300 || status > 308 || typeof headers.location !== 'string') return { status, headers, body }
      body.destroy()
      path = this.redirectedPath(request, path, headers.location)
    }
    throw new RedirectError(addressOf(this.connection), 'in a loop', '. Check `nomad-addr`.')
  }

  /** A failed handshake has sent nothing, so even a write can be tried again with more CAs. */
  private async sendTrusting(request: HttpRequest, path: string, signal: AbortSignal): Promise<Response> {
    const pool = this.widerPool ?? this.pool
    try {
      return await this.sendThrough(pool, request, path, signal)
    } catch (error) {
      if (pool === this.widerPool || !isUnknownIssuer(error)) throw error
      this.closing.signal.throwIfAborted()
      this.widerPool ??= openPool(this.connection, this.connections, {
        roots: trustedCas(this.connection.env),
        signal: this.closing.signal,
      })
      return this.sendThrough(this.widerPool, request, path, signal)
    }
  }

  private sendThrough(pool: Dispatcher, request: HttpRequest, path: string, signal: AbortSignal): Promise<Response> {
    const { method, body, token, compress, onProgress = () => {} } = request
    const headers = {
      'user-agent': 'nomad-deploy',
      ...(compress && { 'accept-encoding': 'gzip' }),
      ...(body && { 'content-type': 'application/json', 'content-length': String(Buffer.byteLength(body)) }),
      ...this.connection.headers,
      ...(token && { 'x-nomad-token': token }),
    }
    const options = { origin: this.connection.origin, path, method, headers, body: inPieces(body), signal }
    // undici ignores an abort until the request has a connection.
    return abortable(pool.compose(reportingTo(onProgress)).request(options), signal)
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

type Response = Dispatcher.ResponseData

/** A large body is written piece by piece, so that its progress shows. */
function inPieces(body: string | Buffer | undefined): string | Buffer | Readable | undefined {
  if (body === undefined || body.length <= UPLOAD_PIECE_BYTES) return body
  const bytes = Buffer.from(body)
  const starts = Array.from(
    { length: Math.ceil(bytes.length / UPLOAD_PIECE_BYTES) },
    (_, at) => at * UPLOAD_PIECE_BYTES,
  )
  return Readable.from(starts.map((start) => bytes.subarray(start, start + UPLOAD_PIECE_BYTES)))
}

function reportingTo(onProgress: () => void): Dispatcher.DispatcherComposeInterceptor {
  return (dispatch) => (options, handler) => {
    const onData = handler.onData?.bind(handler)
    handler.onBodySent = onProgress
    handler.onData = (chunk) => {
      onProgress()
      return onData?.(chunk) ?? true
    }
    return dispatch(options, handler)
  }
}

/** The body's chunks, decompressed, up to the limit on one reply. */
export async function* chunksOf({ headers, body }: HttpReply): AsyncGenerator<Buffer> {
  let size = 0
  for await (const chunk of headers['content-encoding'] === 'gzip' ? gunzip(body) : body) {
    size += chunk.length
    if (size > REPLY_LIMIT) throw new UserError('A reply from the server is over the limit of 256 MB.')
    yield chunk
  }
}

/** Most replies are small, and for those a stream and its thread cost more than the work. */
async function* gunzip(body: Readable): AsyncGenerator<Buffer> {
  const head: Buffer[] = []
  let size = 0
  for await (const chunk of body.iterator({ destroyOnReturn: false })) {
    head.push(chunk)
    size += chunk.length
    if (size > SMALL_BYTES) break
  }
  if (size <= SMALL_BYTES) return yield gunzipSync(Buffer.concat(head))
  const stream = createGunzip({ chunkSize: 65_536 })
  stream.write(Buffer.concat(head))
  yield* pipeline(body, stream, () => {})
}

export async function textOf(reply: HttpReply): Promise<string> {
  const chunks: Buffer[] = []
  for await (const chunk of chunksOf(reply)) chunks.push(chunk)
  return Buffer.concat(chunks).toString()
}
