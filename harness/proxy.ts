// A reverse proxy that stands between the product and Nomad, records the calls and makes faults.
import { createServer, type IncomingHttpHeaders, type IncomingMessage, request, type ServerResponse } from 'node:http'
import { buffer } from 'node:stream/consumers'
import { pipeline } from 'node:stream/promises'
import type { Json } from './api.ts'
import { listen } from './support.ts'

export class Call {
  readonly at: number = Date.now()
  readonly method: string
  readonly path: string
  readonly query: URLSearchParams
  readonly headers: IncomingHttpHeaders
  /** What is sent on; a rule may change it. */
  body: string
  readonly response: ServerResponse
  /** Where to forward to; a rule may change it. */
  upstream: string
  url: string
  /** When a 200 was passed back whole. */
  answeredAt: number = Number.POSITIVE_INFINITY

  constructor(incoming: IncomingMessage, body: string, response: ServerResponse, upstream: string) {
    this.url = incoming.url ?? '/'
    const url = new URL(this.url, 'http://proxy')
    this.method = incoming.method ?? 'GET'
    this.path = url.pathname
    this.query = url.searchParams
    this.headers = incoming.headers
    this.body = body
    this.response = response
    this.upstream = upstream
    response.once('finish', () => {
      if (response.statusCode === 200) this.answeredAt = Date.now()
    })
  }

  get isRegister(): boolean {
    return this.method !== 'GET' && this.path === '/v1/jobs'
  }

  /** Parsing, validating and planning are POSTs that change nothing. */
  get isWrite(): boolean {
    return this.method !== 'GET' && !/\/(jobs\/parse|validate\/job|plan|acl\/login)$/.test(this.path)
  }

  /** Sends the call on, and gives Nomad's reply without passing it back. */
  send(headers: IncomingHttpHeaders = {}): Promise<IncomingMessage> {
    return new Promise((resolve, reject) => {
      const options = { method: this.method, headers: { ...this.headers, ...headers }, agent: false }
      const outgoing = request(this.upstream + this.url, options, resolve).on('error', reject)
      if (this.method === 'GET') this.response.once('close', () => outgoing.destroy())
      outgoing.end(this.body)
    })
  }

  async forward(): Promise<void> {
    const reply = await this.send()
    if (this.response.headersSent) return void reply.destroy()
    const { connection: _, ...headers } = reply.headers
    this.response.writeHead(reply.statusCode ?? 502, headers).flushHeaders()
    await pipeline(reply, this.response)
  }

  /** Forwards the call and changes the JSON of a 200. */
  async edit(change: (json: Json) => Json): Promise<void> {
    const reply = await this.send({ 'accept-encoding': 'identity' })
    const text = (await buffer(reply)).toString()
    const headers = Object.fromEntries(Object.entries(reply.headers).filter(([name]) => /^x-nomad|type$/.test(name)))
    const status = reply.statusCode ?? 502
    this.reply(status, status === 200 ? JSON.stringify(change(JSON.parse(text))) : text, headers)
  }

  /** Lets the call take effect, then drops the connection. */
  async loseReply(): Promise<void> {
    await buffer(await this.send())
    this.reset()
  }

  /** Passes back the headers and half of the body. */
  async cutBody(): Promise<void> {
    const reply = await this.send({ 'accept-encoding': 'identity' })
    const body = await buffer(reply)
    this.response.writeHead(reply.statusCode ?? 502, { 'content-length': body.length })
    this.response.write(body.subarray(0, body.length >> 1), () => this.reset())
  }

  reply(status: number, body: string, headers: IncomingHttpHeaders = {}): void {
    if (!this.response.headersSent) this.response.writeHead(status, headers).end(body)
  }

  reset(): void {
    this.response.destroy()
  }
}

/** Decides one call's fate, e.g. `(call) => (call.isRegister ? call.loseReply() : call.forward())`. */
export type Rule = (call: Call) => unknown

export interface FaultProxy {
  address: string
  calls: Call[]
  /** The most connections that were open at once. */
  peakConnections: number
  close(): Promise<void>
}

export async function startProxy(upstream: string, rule: Rule = (call) => call.forward()): Promise<FaultProxy> {
  const server = createServer(async (incoming, response) => {
    try {
      const call = new Call(incoming, (await buffer(incoming)).toString(), response, upstream)
      proxy.calls.push(call)
      await rule(call)
    } catch {
      if (response.headersSent) response.destroy()
      else response.writeHead(502).end('Bad Gateway')
    }
  })
  let open = 0
  server.on('connection', (socket) => {
    proxy.peakConnections = Math.max(proxy.peakConnections, ++open)
    socket.once('close', () => open--)
  })
  const proxy: FaultProxy = {
    address: `http://127.0.0.1:${await listen(server)}`,
    calls: [],
    peakConnections: 0,
    close: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  }
  return proxy
}
