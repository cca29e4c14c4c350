// One HTTP exchange with Nomad's address. It knows nothing of what a reply means.
import type { IncomingHttpHeaders } from 'node:http'
import { unescape as unescapeUrl } from 'node:querystring'
import { pipeline, type Readable } from 'node:stream'
import { createGunzip, gunzipSync } from 'node:zlib'
import type { Dispatcher } from 'undici'
import { UserError } from '../support/errors.ts'
import { abortable } from '../support/time.ts'
import { addressOf, type Connection, openPool } from './connection.ts'

export interface HttpRequest {
  method: 'GET' | 'POST' | 'DELETE'
  /** From `/v1` on, with the query. */
  path: string
  body: string | undefined
  token: string | undefined
  /** A compressor would hold a stream's lines back. */
  compress: boolean
}

export interface HttpReply {
  status: number
  headers: IncomingHttpHeaders
  /** As it arrives; `chunksOf` decompresses it. */
  body: Readable
}

const REPLY_LIMIT = 256 * 1024 * 1024
const SMALL_BYTES = 16 * 1024
const REDIRECT_LIMIT = 5

export class Transport {
  private readonly connection: Connection
  private readonly pool: Dispatcher

  constructor(connection: Connection, connections: number) {
    this.connection = connection
    this.pool = openPool(connection, connections)
  }

  close(): Promise<void> {
    return this.pool.destroy()
  }

  async send(request: HttpRequest, signal: AbortSignal): Promise<HttpReply> {
    const { origin, prefix } = this.connection
    const { method, body, token, compress } = request
    const headers = {
      'user-agent': 'nomad-deploy',
      ...(compress && { 'accept-encoding': 'gzip' }),
      ...(body !== undefined && { 'content-type': 'application/json' }),
      ...this.connection.headers,
      ...(token && { 'x-nomad-token': token }),
    }
    let path = prefix + request.path
    for (let hops = 0; hops <= REDIRECT_LIMIT; hops++) {
      // undici ignores an abort until the request has a connection.
      const reply = await abortable(this.pool.request({ origin, path, method, headers, body, signal }), signal)
      reply.body.on('error', () => {}) // Whoever reads the body gets the error; an unread one must not crash us.
      const { location } = reply.headers
      if (reply.statusCode < 300 || reply.statusCode > 308 || typeof location !== 'string') {
        return { status: reply.statusCode, headers: reply.headers, body: reply.body }
      }
      reply.body.destroy()
      const next = new URL(location, origin + path)
      if (next.origin !== origin) {
        throw new UserError(
          `${addressOf(this.connection)} redirects to ${next.origin}, and credentials never follow a redirect to another origin. If Nomad is there, set \`nomad-addr\` to it; if that is a login page, pass the proxy's credentials in \`headers\`.`,
        )
      }
      // Older versions of Nomad answer a job ID with `//` or `..` in it by redirecting to another job's path.
      if (!unescapeUrl(next.pathname).endsWith(unescapeUrl(request.path.split('?')[0] ?? ''))) {
        throw new UserError(
          `${addressOf(this.connection)} redirects ${request.path.split('?')[0]} to ${next.pathname}, which is something else. If that is a login page, pass the proxy's credentials in \`headers\`; if the job's ID has "//" or "..", rename it.`,
        )
      }
      path = next.pathname + next.search
    }
    throw new UserError(`${addressOf(this.connection)} redirects in a loop. Check \`nomad-addr\`.`)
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
