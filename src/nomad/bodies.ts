// Readers for the body of a 200. Each throws a SyntaxError for what Nomad would not have sent.
import { StringDecoder } from 'node:string_decoder'
import { parseExact } from '../support/json.ts'
import { chunksOf, type HttpReply, textOf } from './http/transport.ts'

export async function jsonOf<T>(reply: HttpReply): Promise<T> {
  const value = JSON.parse(await textOf(reply))
  if (typeof value !== 'object') throw new SyntaxError('Not an object')
  return value
}

/** An object that must have `key`, so that another server's `{"ok":true}` never passes for Nomad's answer. */
export function objectWith<T>(key: keyof T & string, { exact = false } = {}): (reply: HttpReply) => Promise<T> {
  return async (reply) => {
    const value = (exact ? parseExact : JSON.parse)(await textOf(reply))
    if (typeof value !== 'object' || value === null || !(key in value)) throw new SyntaxError(`No ${key}`)
    return value
  }
}

/** A list, each item passed through `keep` as it arrives: a list of allocations can be tens of megabytes. */
export function listOf<T>(keep: (item: T) => T = (item) => item): (reply: HttpReply) => Promise<T[]> {
  return async (reply) => {
    const items: T[] = []
    const splitter = new ListSplitter((text) => {
      for (const item of JSON.parse(`[${text}]`)) items.push(keep(item))
    })
    for await (const chunk of chunksOf(reply)) splitter.push(chunk)
    splitter.end()
    return items
  }
}

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}')
const BATCH_BYTES = 256 * 1024

/** Cuts a JSON array at commas of its top level, so that `JSON.parse` gets it in batches. A small one is not scanned. */
export class ListSplitter {
  private readonly emit: (items: string) => void
  private readonly batchBytes: number
  private held: Buffer = Buffer.alloc(0)
  private arrived: Buffer[] = []
  private arrivedBytes = 0
  private depth = 0
  private isInString = false
  private scanned = 0
  private hasStarted = false

  constructor(emit: (items: string) => void, batchBytes = BATCH_BYTES) {
    this.emit = emit
    this.batchBytes = batchBytes
  }

  push(chunk: Buffer): void {
    this.arrived.push(chunk)
    this.arrivedBytes += chunk.length
    // Waiting for as much again as is held keeps the copying linear, even for one huge item.
    if (this.arrivedBytes < Math.max(this.batchBytes, this.held.length)) return
    const bytes = this.gather()
    const cut = this.lastCommaIn(bytes)
    if (cut >= 0) this.emit(this.opened(bytes.toString('utf8', 0, cut)))
    this.held = bytes.subarray(cut + 1)
    this.scanned -= cut + 1
  }

  end(): void {
    const text = this.gather().toString().trim()
    if (text === 'null' && !this.hasStarted) return
    if (!text.endsWith(']')) throw new SyntaxError('The list does not end')
    this.emit(this.opened(text.slice(0, -1)))
  }

  /** Scans the bytes that are new, and returns where the last comma of the top level is, or -1. */
  private lastCommaIn(bytes: Buffer): number {
    let cut = -1
    let at = this.isInString ? this.skipString(bytes, this.scanned) : this.scanned
    while (at < bytes.length) {
      const byte = bytes[at++]
      if (byte === QUOTE) at = this.skipString(bytes, at)
      else if (byte === OPEN_OBJECT || byte === OPEN_LIST) this.depth++
      else if (byte === CLOSE_OBJECT || byte === CLOSE_LIST) this.depth--
      else if (byte === COMMA && this.depth === 1) cut = at - 1
    }
    this.scanned = at
    return cut
  }

  /** Returns the place after the string's closing quote, or the place to go on from when more bytes arrive. */
  private skipString(bytes: Buffer, from: number): number {
    let at = from
    while (at < bytes.length && bytes[at] !== QUOTE) at += bytes[at] === BACKSLASH ? 2 : 1
    this.isInString = at >= bytes.length
    return this.isInString ? at : at + 1
  }

  private gather(): Buffer {
    const bytes = Buffer.concat([this.held, ...this.arrived])
    this.arrived = []
    this.arrivedBytes = 0
    return bytes
  }

  private opened(text: string): string {
    if (this.hasStarted) return text
    this.hasStarted = true
    if (!text.trimStart().startsWith('[')) throw new SyntaxError('Not a list')
    return text.trimStart().slice(1)
  }
}

/** Splits arriving bytes into lines. */
export class LineSplitter {
  private readonly decoder = new StringDecoder()
  private readonly emit: (line: string) => void
  private readonly longest: number
  private partial = ''

  /** A line that grows past `longest` characters is passed on as it is. */
  constructor(emit: (line: string) => void, longest: number) {
    this.emit = emit
    this.longest = longest
  }

  push(chunk: Buffer): void {
    const lines = this.decoder.write(chunk).split('\n')
    lines[0] = this.partial + lines[0]
    this.partial = lines.pop() ?? ''
    for (const line of lines) this.emit(line)
    if (this.partial.length > this.longest) this.end()
  }

  end(): void {
    if (this.partial) this.emit(this.partial)
    this.partial = ''
  }
}
