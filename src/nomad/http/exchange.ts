// Sends one request over a route, and waits for the reply's headers.
import type { ClientRequest, IncomingMessage, OutgoingHttpHeaders } from 'node:http'
import { abortable } from '../../support/time.ts'
import type { Route } from './route.ts'

export interface Exchange {
  method: string
  path: string
  headers: OutgoingHttpHeaders
  body?: Buffer
  /** It is called whenever a piece of the request has left, or a piece of the reply has arrived. */
  onProgress?: () => void
}

const UPLOAD_PIECE_BYTES = 64 * 1024

/** The signal ends the reply's body too. */
export function exchange(
  route: Route,
  { method, path, headers, body, onProgress = () => {} }: Exchange,
  signal: AbortSignal,
): Promise<IncomingMessage> {
  signal.throwIfAborted()
  const request = route.request(method, path, { ...headers, ...(body && { 'content-length': body.length }) })
  let response: IncomingMessage | undefined
  const abort = (): void => {
    response?.destroy(signal.reason)
    request.destroy(signal.reason)
  }
  signal.addEventListener('abort', abort, { once: true })
  request.once('close', () => signal.removeEventListener('abort', abort))
  request.once('socket', (socket) => {
    socket.on('data', onProgress)
    request.once('close', () => socket.off('data', onProgress))
  })
  const replied = new Promise<IncomingMessage>((resolve, reject) => {
    request.on('error', reject).once('response', (reply) => {
      // Whoever reads the body gets its error, and an unread one must not crash the process.
      response = reply.on('error', () => {})
      resolve(reply)
    })
  })
  upload(request, body, onProgress)
  // A request that is still waiting for a socket reports nothing when it is destroyed.
  return abortable(replied, signal)
}

/** A large body is written piece by piece, so that its progress shows. */
function upload(request: ClientRequest, body: Buffer | undefined, onProgress: () => void): void {
  if (!body || body.length <= UPLOAD_PIECE_BYTES) {
    request.end(body)
    return
  }
  request.write(body.subarray(0, UPLOAD_PIECE_BYTES), (error) => {
    if (error) return
    onProgress()
    upload(request, body.subarray(UPLOAD_PIECE_BYTES), onProgress)
  })
}
