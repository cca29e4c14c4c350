// Undoes the escapes of URLs and of quoted strings. Encoders differ in which characters they escape and in the case of
// their digits, so masking decodes the text and does not try to list what each encoder makes of a secret.

import { isUtf8 } from 'node:buffer'

export interface Escaping {
  /** The character that starts every escape. */
  lead: string
  pattern: RegExp
  decode(sequence: string): string
}

const LETTERS: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' }

export const URL_ESCAPES: Escaping = { lead: '%', pattern: new RegExp(oneCharacter('%'), 'gi'), decode: decodeBytes }

/** Those of JSON, and those that Go, Python and shells add when they quote a string. */
export const STRING_ESCAPES: Escaping = {
  lead: '\\',
  pattern: new RegExp(String.raw`\\(?:[abfnrtv\W]|u[\da-fA-F]{4}|U000[\da-fA-F]{5})|${oneCharacter('\\\\x')}`, 'g'),
  decode(sequence) {
    const kind = sequence.charAt(1)
    if (sequence.length === 2) return LETTERS[kind] ?? kind
    return kind === 'x' ? decodeBytes(sequence) : String.fromCodePoint(Number.parseInt(sequence.slice(2), 16))
  },
}

export function decoded(text: string, { lead, pattern, decode }: Escaping): string {
  return text.includes(lead) ? text.replace(pattern, decode) : text
}

/** For each position in the decoded text, and for its end, the position in `text` that it comes from. */
export function originsOf(text: string, { pattern, decode }: Escaping): number[] {
  const origins: number[] = []
  let at = 0
  for (const { 0: sequence, index } of text.matchAll(pattern)) {
    while (at < index) origins.push(at++)
    for (let units = decode(sequence).length; units > 0; units--) origins.push(index)
    at += sequence.length
  }
  while (at <= text.length) origins.push(at++)
  return origins
}

/** A pattern for the bytes of one character in UTF-8, or else for one byte, each written in hex after `prefix`. */
function oneCharacter(prefix: string): string {
  const hex = '[0-9a-fA-F]'
  const next = `(?:${prefix}[89abAB]${hex})`
  return `${prefix}(?:[cdCD]${hex}${next}|[eE]${hex}${next}{2}|[fF]${hex}${next}{3}|${hex}{2})`
}

/** A byte that stands alone is Latin-1, which is how Python writes "é" in a string. */
function decodeBytes(sequence: string): string {
  if (sequence.length <= 4) return String.fromCharCode(Number.parseInt(sequence.slice(-2), 16))
  const bytes = Buffer.from(sequence.replace(/%|\\x/g, ''), 'hex')
  return bytes.toString(isUtf8(bytes) ? 'utf8' : 'latin1')
}
