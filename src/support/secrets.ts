// What counts as a secret, and how one is removed from text.

import { unescape as unescapeUrl } from 'node:querystring'
import { envValueOf } from './env-value.ts'
import { decoded, originsOf, STRING_ESCAPES, URL_ESCAPES } from './escapes.ts'
import { literalsIn } from './literals.ts'
import { CUT_MARK } from './words.ts'

/** Nomad has no sensitive variables, so a name is all that there is to go by. */
const SECRET_NAME = /secret|passw|token|credential|(api|access|private|license)[_-]?key/i
/** Under a name such as `token_ttl` or `use_secrets`, these values are settings. */
const SETTING = /^(true|false|null|\d{1,5})$/
/** Hiding anything shorter would blot out ordinary text, and make the runner drop outputs that contain it. */
const SHORTEST = 4
/** A longer secret is searched for in pieces of this length, so that one which a log has cut short is found too. */
const PIECE = 32
const BUCKETS = 1 << 16
/** A log often escapes twice, as for a URL within JSON. */
const ESCAPE_DEPTH = 2

/** A part of a text, up to but not including `end`. */
interface Span {
  start: number
  end: number
}

/**
 * Every secret in a named value. Under a secret name that is every string within the value, and under any other it is
 * what the secret-named keys of its objects hold. Text that is an HCL or JSON list, object or quoted string counts by
 * its strings too.
 */
export function secretsWithin(name: string, value: unknown): string[] {
  return collect(value, SECRET_NAME.test(name)).filter((secret) => !SETTING.test(secret))
}

/** Every string within a value that is known to be secret, whatever its name. */
export function stringsWithin(value: unknown): string[] {
  return collect(value, true)
}

/** It keeps a list of what is left to visit, since a deeply nested value would overflow the stack. */
function collect(root: unknown, isRootSecret: boolean): string[] {
  const found = new Set<string>()
  const pending: Part[] = [{ value: root, isSecret: isRootSecret }]
  for (const { value, isSecret } of pending) {
    const text = scalarText(value)
    if (isSecret && text !== undefined) for (const each of [text, ...urlPasswords(text)]) found.add(each)
    for (const part of partsOf(value)) pending.push({ value: part.value, isSecret: isSecret || part.isSecret })
  }
  return [...found]
}

interface Part {
  value: unknown
  isSecret: boolean
}

function partsOf(value: unknown): Part[] {
  if (typeof value === 'string') {
    return literalsIn(value, (key) => SECRET_NAME.test(key)).map(({ text, isMarked }) => ({
      value: text,
      isSecret: isMarked,
    }))
  }
  if (typeof value !== 'object' || value === null || scalarText(value) !== undefined) return []
  const entries = value instanceof Map ? [...value] : Object.entries(value)
  return entries.map(([key, each]) => ({ value: each, isSecret: SECRET_NAME.test(key) }))
}

function scalarText(value: unknown): string | undefined {
  const isExactNumber = (value as { isLosslessNumber?: unknown } | null)?.isLosslessNumber === true
  return isExactNumber || typeof value === 'string' || typeof value === 'number' ? String(value) : undefined
}

/** A program that is given a URL may print its password alone. */
function urlPasswords(text: string): string[] {
  const password = /^[a-z][\w+.:-]{0,40}:\/\/[^\s:/]*:([^\s/]+)@/i.exec(text)?.[1]
  return password ? [password, unescapeUrl(password)] : []
}

/** The secrets that the step knows of. Hosts mask only their own log, so everything is redacted here as well. */
export class Secrets {
  private readonly announced = new Set<string>()
  private readonly forms = new Set<string>()
  private readonly pieces = new Set<string>()
  /**
   * For each hash of a piece's first characters, a bit for each length that such a piece has. A regular expression
   * would be simpler, but V8 refuses a large one with an error that quotes it.
   */
  private readonly lengths = new Uint32Array(BUCKETS)
  private readonly onNew: (secret: string) => void

  constructor(onNew: (secret: string) => void = () => {}) {
    this.onNew = onNew
  }

  /** Without `isAnnounced`, the secret is only redacted here, and the host never sees it. */
  add(secret: string, { isAnnounced = true } = {}): void {
    const lines = secret.split(/[\r\n]+/).map((each) => each.trim())
    for (const line of lines) {
      if (line.length < SHORTEST || this.announced.has(line)) continue
      for (const form of [line, ...envValuesOf(line, lines.length > 1)].flatMap(formsOf)) this.index(form)
      if (!isAnnounced) continue
      this.announced.add(line)
      this.onNew(line)
    }
    if (secret.trim().length >= SHORTEST) for (const form of base64FormsOf(secret)) this.index(form)
  }

  /**
   * Adds values that the step has read from Nomad, and was not given. They may be plain settings, and hiding "true" or
   * "8080" everywhere would garble the log.
   */
  addFound(values: Iterable<string>): void {
    for (const value of values) if (!SETTING.test(value)) this.add(value, { isAnnounced: false })
  }

  /** Secrets that overlap or touch become one `***`. */
  redact(text: string): string {
    if (this.pieces.size === 0) return text
    let redacted = ''
    let hiddenUntil = -1
    for (const { start, end } of this.find(text, ESCAPE_DEPTH).sort((a, b) => a.start - b.start)) {
      if (start > hiddenUntil) redacted += `${text.slice(Math.max(0, hiddenUntil), start)}***`
      hiddenUntil = Math.max(hiddenUntil, end)
    }
    return redacted + text.slice(Math.max(0, hiddenUntil))
  }

  /** Finds the secrets that stand in the text as they are, or under up to `depth` layers of escapes. */
  private find(text: string, depth: number): Span[] {
    const spans = this.piecesIn(text)
    if (text.includes(CUT_MARK)) for (const span of this.cutShortIn(text)) spans.push(span)
    if (depth === 0) return spans
    for (const escaping of [STRING_ESCAPES, URL_ESCAPES]) {
      const plain = decoded(text, escaping)
      const found = plain.length < text.length ? this.find(plain, depth - 1) : []
      const origins = found.length > 0 ? originsOf(text, escaping) : []
      for (const { start, end } of found) spans.push({ start: origins[start] ?? 0, end: origins[end] ?? text.length })
    }
    return spans
  }

  /** Every character of every log passes through this loop, so its cost does not depend on the number of secrets. */
  private piecesIn(text: string): Span[] {
    const { lengths } = this
    const spans: Span[] = []
    let bucket = 0
    for (let at = 0; at < text.length; at++) {
      bucket = nextBucket(bucket, text.charCodeAt(at))
      const start = at + 1 - SHORTEST
      const bits = lengths[bucket] ?? 0
      const length = bits === 0 || start < 0 ? 0 : this.longestPieceAt(text, start, bits)
      if (length > 0) spans.push({ start, end: start + length })
    }
    return spans
  }

  /** Finds what is left of the secrets whose end `oneLine` has cut off. */
  private cutShortIn(text: string): Span[] {
    const spans: Span[] = []
    for (let end = text.indexOf(CUT_MARK); end >= 0; end = text.indexOf(CUT_MARK, end + 1)) {
      for (const form of this.forms) {
        const length = overlapOf(text.slice(Math.max(0, end - form.length), end), form)
        if (length > 0) spans.push({ start: end - length, end })
      }
    }
    return spans
  }

  private index(form: string): void {
    if (form.length < SHORTEST || this.forms.has(form)) return
    this.forms.add(form)
    for (let end = PIECE; end < form.length + PIECE; end += PIECE) {
      const piece = form.slice(0, end).slice(-PIECE)
      const bucket = bucketOf(piece)
      this.pieces.add(piece)
      this.lengths[bucket] = (this.lengths[bucket] ?? 0) | (1 << (piece.length - 1))
    }
  }

  private longestPieceAt(text: string, at: number, lengthBits: number): number {
    for (let bits = lengthBits; bits !== 0; ) {
      const length = 32 - Math.clz32(bits)
      if (at + length <= text.length && this.pieces.has(text.slice(at, at + length))) return length
      bits ^= 1 << (length - 1)
    }
    return 0
  }
}

/** The length of the longest end of `text` that `form` begins with, or 0 where that is too short to hide. */
function overlapOf(text: string, form: string): number {
  const head = form.slice(0, SHORTEST)
  for (let at = text.indexOf(head); at >= 0; at = text.indexOf(head, at + 1)) {
    if (form.startsWith(text.slice(at))) return text.length - at
  }
  return 0
}

function bucketOf(piece: string): number {
  let bucket = 0
  for (let at = 0; at < SHORTEST; at++) bucket = nextBucket(bucket, piece.charCodeAt(at))
  return bucket
}

/** A hash of the last `SHORTEST` characters: each one shifts it by four of its 16 bits. */
function nextBucket(bucket: number, characterCode: number): number {
  return ((bucket << 4) ^ characterCode) & (BUCKETS - 1)
}

/**
 * What an env template makes of one line of a secret, with or without quotes around it in the template. Of a secret with
 * several lines, it takes each `NAME=value` line for a variable of its own.
 */
function envValuesOf(line: string, isOneOfSeveral: boolean): string[] {
  const own = isOneOfSeveral ? (/^(?:export\s+)?[\w.]+\s*=(.*)$/.exec(line)?.slice(1) ?? []) : []
  const values = [line, `"${line}"`, `'${line}'`, ...own].map(envValueOf)
  return [...new Set(values)].filter((value) => value !== line && value.length >= SHORTEST && !SETTING.test(value))
}

/** The spellings that remain once escapes are undone. A message collapses spaces, and a URL's query has `+` for one. */
function formsOf(line: string): string[] {
  return [line, line.replace(/\s+/g, ' '), line.replaceAll(' ', '+'), ...base64FormsOf(line)]
}

/** The last digit depends on what follows the text, such as the line break that `echo` adds. */
function base64FormsOf(text: string): string[] {
  const bytes = Buffer.from(text)
  const forms = [bytes.toString('base64').replace(/={1,2}$/, ''), bytes.toString('base64url')]
  return bytes.length % 3 === 0 ? forms : forms.flatMap((form) => [form, form.slice(0, -1)])
}
