// Reads one task's stdout or stderr from Nomad: each line once, and no faster than the lines are taken.
import { StringDecoder } from 'node:string_decoder'
import type { LimitFunction } from 'p-limit'
import type { Api } from '../nomad/api.ts'
import { LineSplitter } from '../nomad/bodies.ts'
import { TransientError } from '../nomad/faults.ts'
import { abortable, DONE, linked, sleep } from '../support/time.ts'
import { LogCursor } from './log-cursor.ts'

export interface LogName {
  allocationId: string
  task: string
  stream: 'stdout' | 'stderr'
}

export interface LogSink {
  line(text: string): void
  /** Nomad has deleted a part of the log that had not been read. */
  gap(): void
  /** Resolves once the sink can take more. */
  drained(): Promise<void>
}

/** A frame as Nomad sends it. A heartbeat has no fields. */
interface WireFrame {
  Data?: string
  File?: string
  FileEvent?: string
  Offset?: number
}

/** How one request ended. `misplaced` means that the cursor needs another, and `silent` that nothing came in time. */
type ReadResult = { kind: 'ended' | 'misplaced' | 'silent' } | { kind: 'gone'; absence: string }

const LONGEST_LINE = 1024 * 1024
/** Nomad's frames hold at most 64 KiB of a log. */
const LONGEST_FRAME = 1024 * 1024
/** Nomad sends a heartbeat each second, so a stream that stays silent for this long is held back or cut. */
const SILENCE_MS = 3000
const STREAM_MS = 300_000
const POLL_MS = 1000
const RETRY_MS = 500
/** Reading the rest of a log is given up after this long without a new byte. */
const NO_PROGRESS_MS = 20_000

export class LogReader {
  private readonly name: LogName
  private readonly sink: LogSink
  private readonly cursor = new LogCursor()
  private readonly lines: LineSplitter
  private progressAt = 0

  constructor(name: LogName, sink: LogSink) {
    this.name = name
    this.sink = sink
    this.lines = new LineSplitter((line) => sink.line(line.replace(/\r$/, '')), LONGEST_LINE)
  }

  /**
   * Passes lines on as the task writes them, until the Api's signal aborts. A proxy that buffers replies, as nginx does
   * by default, holds a stream back. Once the stream has fallen silent, the log is polled instead.
   */
  async follow(api: Api): Promise<never> {
    for (let canStream = true; ; ) {
      const result: ReadResult | undefined = await this.read(api, canStream).catch((error) => {
        if (!(error instanceof TransientError)) throw error
        return undefined
      })
      if (result?.kind === 'silent') canStream = false
      else if (result?.kind !== 'misplaced') await sleep(POLL_MS, api.signal)
    }
  }

  /** Passes on the rest of the log. It keeps trying for as long as new bytes arrive. Its requests wait for `limit`. */
  async readToEnd(api: Api, limit: LimitFunction): Promise<void> {
    this.progressAt = performance.now()
    try {
      while (!(await this.tryToEnd(api, limit))) {
        if (this.isStuck) throw new Error('Nomad does not send the part that is asked for.')
      }
    } finally {
      this.lines.end()
    }
  }

  private get isStuck(): boolean {
    return performance.now() - this.progressAt > NO_PROGRESS_MS
  }

  private async tryToEnd(api: Api, limit: LimitFunction): Promise<boolean> {
    try {
      const result = await limit(() => this.read(api, false))
      if (result.kind === 'gone') throw new Error(`Nomad no longer has it (${result.absence}).`)
      return result.kind === 'ended'
    } catch (error) {
      if (!(error instanceof TransientError)) throw error
      await this.waitForSink(api.signal)
      if (this.isStuck) throw error
      await sleep(Math.max(RETRY_MS, error.retryAfterMs), api.signal)
      return false
    }
  }

  /** Makes one request, from the cursor on. */
  private async read(api: Api, follow: boolean): Promise<ReadResult> {
    await this.waitForSink(api.signal)
    const { allocationId, task, stream } = this.name
    const request = linked(api.signal)
    const silence = new Watchdog(follow ? SILENCE_MS : undefined, () => request.abort(DONE))
    const take = async (body: AsyncIterable<Buffer>): Promise<boolean> => {
      for await (const frame of framesOf(body)) {
        request.signal.throwIfAborted()
        silence.stop()
        if (!this.take(frame)) return false
        await this.waitForSink(request.signal)
        silence.start()
      }
      request.signal.throwIfAborted()
      return this.cursor.isCaughtUp()
    }
    const path = `/v1/client/fs/logs/${encodeURIComponent(allocationId)}`
    const query = { task, type: stream, origin: 'start', offset: this.cursor.begin(), follow }
    const reading = api.reading(path, 'read task logs', ({ body }) => take(body), query)
    try {
      silence.start()
      const { value, absence = '' } = await api.client.once(
        { ...reading, needs: 'read-logs', isRaw: true, heldMs: follow ? STREAM_MS : undefined },
        request.signal,
      )
      return value === null ? { kind: 'gone', absence } : { kind: value ? 'ended' : 'misplaced' }
    } catch (error) {
      api.signal.throwIfAborted()
      if (request.signal.aborted) return { kind: 'silent' }
      throw error
    } finally {
      // This also ends a `take` that still waits for the sink, so that it cannot run beside the next request.
      request.abort(DONE)
      silence.stop()
    }
  }

  /** It gives false where the cursor needs another request. */
  private take({ Data, File, FileEvent, Offset = 0 }: WireFrame): boolean {
    if (File === undefined) return this.cursor.isCaughtUp()
    // Nomad does not read to the end of a file that is deleted while it waits for more.
    if (FileEvent === 'file deleted') this.sink.gap()
    if (!Data) return true
    const file = Number(File.slice(File.lastIndexOf('.') + 1))
    const advance = this.cursor.advance({ file, offset: Offset, data: Buffer.from(Data, 'base64') })
    if (!advance) return false
    if (advance.isAfterGap) {
      this.lines.end()
      this.sink.gap()
    }
    if (advance.data.length > 0) this.progressAt = performance.now()
    this.lines.push(advance.data)
    return true
  }

  /** The time that the sink takes does not count against Nomad. */
  private async waitForSink(signal: AbortSignal): Promise<void> {
    const began = performance.now()
    await abortable(this.sink.drained(), signal).finally(() => {
      this.progressAt += performance.now() - began
    })
  }
}

/** Calls `onExpiry` when it has run for `limitMs` without being stopped. Without a limit it does nothing. */
class Watchdog {
  private readonly limitMs: number | undefined
  private readonly onExpiry: () => void
  private timer: NodeJS.Timeout | undefined

  constructor(limitMs: number | undefined, onExpiry: () => void) {
    this.limitMs = limitMs
    this.onExpiry = onExpiry
  }

  start(): void {
    this.stop()
    if (this.limitMs !== undefined) this.timer = setTimeout(this.onExpiry, this.limitMs).unref()
  }

  stop(): void {
    clearTimeout(this.timer)
  }
}

/** Nomad writes its frames as JSON objects with nothing between them. */
export async function* framesOf(body: AsyncIterable<Buffer>): AsyncGenerator<WireFrame> {
  const decoder = new StringDecoder()
  let text = ''
  for await (const chunk of body) {
    text += decoder.write(chunk)
    for (let end = text.indexOf('}'); end >= 0; end = text.indexOf('}', end + 1)) {
      const frame = parseFrame(text.slice(0, end + 1))
      if (!frame) continue
      text = text.slice(end + 1)
      end = -1
      yield frame
    }
    if (text.length > LONGEST_FRAME) break
  }
  if (text.trim() !== '') throw new SyntaxError('Not a log frame')
}

/** It gives undefined where the closing brace was a part of the task's name. */
function parseFrame(text: string): WireFrame | undefined {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}
