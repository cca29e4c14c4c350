// What counts as a secret, and how one is removed from text.

import { unescape as unescapeUrl } from 'node:querystring'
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
    for (const line of secret.split(/[\r\n]+/).map((each) => each.trim())) {
      if (line.length < SHORTEST || this.announced.has(line)) continue
      for (const form of formsOf(line)) this.index(form)
      if (!isAnnounced) continue
      this.announced.add(line)
      this.onNew(line)
    }
    if (/[\r\n]/.test(secret) && secret.trim().length >= SHORTEST) this.index(base64(secret))
  }

  /** Secrets that overlap or touch become one `***`. */
  redact(text: string): string {
    if (this.pieces.size === 0) return text
    const cutShort = this.cutShortIn(text)
    let redacted = ''
    let hiddenUntil = -1
    for (let at = 0; at <= text.length - SHORTEST; at++) {
      const length = Math.max(this.longestPieceAt(text, at), cutShort.get(at) ?? 0)
      if (length === 0) continue
      if (at > hiddenUntil) redacted += `${text.slice(Math.max(0, hiddenUntil), at)}***`
      hiddenUntil = Math.max(hiddenUntil, at + length)
    }
    return redacted + text.slice(Math.max(0, hiddenUntil))
  }

  /** Finds the secrets whose end `oneLine` has cut off, and gives the length of what is left by where it starts. */
  private cutShortIn(text: string): Map<number, number> {
    const found = new Map<number, number>()
    for (let end = text.indexOf(CUT_MARK); end >= 0; end = text.indexOf(CUT_MARK, end + 1)) {
      for (const form of this.forms) {
        const length = overlapOf(text.slice(Math.max(0, end - form.length), end), form)
        if (length > 0) found.set(end - length, length)
      }
    }
    return found
  }

  private index(form: string): void {
    if (form.length < SHORTEST) return
    this.forms.add(form)
    for (let end = PIECE; end < form.length + PIECE; end += PIECE) {
      const piece = form.slice(0, end).slice(-PIECE)
      const bucket = bucketAt(piece, 0)
      this.pieces.add(piece)
      this.lengths[bucket] = (this.lengths[bucket] ?? 0) | (1 << (piece.length - 1))
    }
  }

  private longestPieceAt(text: string, at: number): number {
    for (let bits = this.lengths[bucketAt(text, at)] ?? 0; bits !== 0; ) {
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

function bucketAt(text: string, at: number): number {
  let hash = 0
  for (let offset = 0; offset < SHORTEST; offset++) hash = (hash * 31 + text.charCodeAt(at + offset)) & (BUCKETS - 1)
  return hash
}

/** The ways in which a message, a JSON body, a URL or a header may spell one line of a secret. */
function formsOf(line: string): Set<string> {
  const json = JSON.stringify(line).slice(1, -1)
  // Go's encoder, and so Nomad, also escapes the characters that are special in HTML.
  const goJson = json.replace(/[<>&]/g, (character) => `\\u00${character.charCodeAt(0).toString(16)}`)
  const url = encodeURIComponent(Buffer.from(line).toString())
  return new Set([line, line.replace(/\s+/g, ' '), json, goJson, url, base64(line)])
}

function base64(text: string): string {
  return Buffer.from(text)
    .toString('base64')
    .replace(/={1,2}$/, '')
}
