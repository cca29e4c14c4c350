// Carries one process's requests to the Nomad in memory, in place of `Transport.send`.
import { Readable } from 'node:stream'
import type { HttpReply, HttpRequest } from '../../src/nomad/http/transport.ts'
import type { Federation } from '../nomad/federation.ts'
import type { Answer } from '../nomad/server.ts'
import { isWrite, type Launch, pause } from '../world.ts'

const LATENCY_MS = 20

export class Wire {
  /** A killed process sends and hears nothing more. What it has sent already still arrives. */
  isCut = false
  private readonly nomad: Federation
  private readonly tap: Pick<Launch, 'onRead' | 'onWrite'>
  /** It is told of what goes wrong in the model, which the step must not take for a fault of the network. */
  private readonly fail: (error: unknown) => void

  constructor(nomad: Federation, tap: Wire['tap'], fail: Wire['fail']) {
    this.nomad = nomad
    this.tap = tap
    this.fail = fail
  }

  send(request: HttpRequest, signal: AbortSignal): Promise<HttpReply> {
    return new Promise((resolve, reject) => {
      if (this.isCut) return
      signal.throwIfAborted()
      const abort = (): void => reject(signal.reason)
      signal.addEventListener('abort', abort)
      this.exchange(request, signal).then((reply) => {
        signal.removeEventListener('abort', abort)
        if (this.isCut) return
        if (reply) resolve(reply)
        else reject(Object.assign(new Error('other side closed'), { code: 'UND_ERR_SOCKET' }))
      }, this.fail)
    })
  }

  /** It gives nothing where the reply is lost. */
  private async exchange({ method, path, body }: HttpRequest, signal: AbortSignal): Promise<HttpReply | undefined> {
    const ask = (): Answer => this.nomad.at(path).answer(method, path, body && JSON.parse(body.toString()))
    await pause(1 + Math.floor(Math.random() * LATENCY_MS))
    if (isWrite(method, path)) {
      let reply: HttpReply | undefined
      const arrives = await this.tap.onWrite(method, path, async () => {
        reply = replyOf(ask())
        return reply.status
      })
      return arrives ? reply : undefined
    }
    this.tap.onRead()
    if (signal.aborted) return undefined
    if (path.startsWith('/v1/event/stream')) return this.stream(path, signal)
    const query = new URLSearchParams(path.split('?')[1])
    const hasNews = (): boolean => ask().index > Number(query.get('index'))
    if (query.has('wait') && !hasNews())
      await this.hold(path, Number.parseInt(`${query.get('wait')}`, 10), hasNews, signal)
    return replyOf(ask())
  }

  private hold(path: string, waitMs: number, hasNews: () => boolean, signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const end = (): void => {
        clearTimeout(timer)
        unwatch()
        signal.removeEventListener('abort', end)
        resolve()
      }
      const timer = setTimeout(end, waitMs)
      const unwatch = this.nomad.at(path).watch(path, () => hasNews() && end())
      signal.addEventListener('abort', end)
    })
  }

  private stream(path: string, signal: AbortSignal): HttpReply {
    const body = new Readable({ read() {} })
    const unwatch = this.nomad.at(path).stream(path, (line) => this.isCut || body.push(line))
    const end = (): void => void body.destroy()
    signal.addEventListener('abort', end)
    body.once('close', () => {
      unwatch()
      signal.removeEventListener('abort', end)
    })
    return { status: 200, headers: {}, body }
  }
}

function replyOf({ status, body, index }: Answer): HttpReply {
  const stream = new Readable({ read() {} })
  stream.push(typeof body === 'string' ? body : JSON.stringify(body))
  stream.push(null)
  return { status, headers: { 'x-nomad-index': `${index}`, date: new Date().toUTCString() }, body: stream }
}
