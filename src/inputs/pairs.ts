// Reads the inputs that hold named values. No error quotes the text, since any part of it may be a secret.

import { UserError } from '../support/errors.ts'
import { parseAsWritten } from '../support/json.ts'
import { listItems } from '../support/text.ts'

type Pair = [name: string, value: string]

/** `name=value` lines, a JSON array of such strings, or a JSON object. */
export function parsePairs(input: string, text: string): Map<string, unknown> {
  return new Map(
    text.startsWith('{') ? Object.entries(parseJson(input, text, 'object') as object) : linePairs(input, text),
  )
}

/** JSON has delimited its strings already, so their values are kept exactly. */
export function isJsonForm(text: string): boolean {
  return /^[[{]/.test(text)
}

/** The pairs of `name=value` lines or of a JSON array of such strings, in order, and with the names that repeat. */
export function linePairs(input: string, text: string): Pair[] {
  const isArray = isJsonForm(text)
  const items = isArray ? (parseJson(input, text, 'array') as unknown[]) : listItems(text)
  if (!isArray && /^(```|\/\/|\/\*|#).*\n\s*\{\s*"/.test(text)) {
    throw new UserError(
      `\`${input}\` has a comment or a code fence before its JSON. Remove that, so that it starts with "{".`,
    )
  }
  return items.map((item, index) => {
    const pair = typeof item === 'string' ? splitPair(item) : undefined
    if (pair && isName(input, pair)) return isArray ? pair : [pair[0], pair[1].trimStart()]
    const fix = /^(-\s|[\w.-]+:\s)/.test(String(item)) ? 'The text is not read as YAML. ' : ''
    throw new UserError(
      `Item ${index + 1} of \`${input}\` is not name=value. ${fix}For a value with line breaks, give \`${input}\` as a JSON object.`,
    )
  })
}

/** Whether the text is a list of `name=value` lines and comments, and not one value with line breaks. */
export function isSeveralPairs(text: string): boolean {
  const items = listItems(text)
  if (/[\r\n]/.test(text.trim()) && items.every((item) => splitPair(item) !== undefined)) return true
  // A list with a malformed line further down must get its error.
  return items.length > 1 && items.slice(0, 2).every((item) => /^[A-Z][A-Z\d_]*=[^=[]/.test(item))
}

/** What a message calls an item. The last line of a key ends in "=", so what looks like a name may be part of a secret. */
export function nameOfItem(input: string, name: string, at: number): string {
  const isPlainName = /^[A-Z][A-Z\d_]{0,63}$|^[a-z][a-z_.-]{0,63}$/.test(name)
  return `${isPlainName ? `"${name}"` : `Item ${at + 1}`} of \`${input}\``
}

function splitPair(item: string): Pair | undefined {
  const [, name, value = ''] = /^(?:export\s+)?([^=\s]+)\s*=(.*)$/s.exec(item) ?? []
  return name === undefined || isBase64(item) ? undefined : [name, value]
}

/** The last line of a key or a token, whose padding would make the rest of it a name, which messages quote. */
function isBase64(item: string): boolean {
  if (!/^[A-Za-z\d+/]{6,}={1,2}$/.test(item) || item.length % 4 !== 0) return false
  return /==|[+/]/.test(item) || (item.length >= 24 && [/[A-Z].*[A-Z]/, /[a-z]/, /\d/].every((kind) => kind.test(item)))
}

/** A value without its name, such as a URL with a query, has an `=` too. */
function isName(input: string, [name, value]: Pair): boolean {
  // Nomad takes any text as a key of `meta`, and almost any as a job's ID.
  if (input !== 'vars' && input !== 'secrets') return !name.includes('://')
  // An empty secret is refused anyway, by its name, and this one looks more like Base64 than like a name.
  if (input === 'secrets' && value === '' && /^(?=.*[a-z])(?=.*[A-Z])[A-Za-z\d]{11,}$/.test(name)) return false
  return /^[\p{L}\p{M}\p{N}_.-]+$/u.test(name)
}

function parseJson(input: string, text: string, kind: 'object' | 'array'): unknown {
  try {
    return parseAsWritten(text)
  } catch (error) {
    const position = /position \d+$/.exec(String(error))?.[0] ?? 'its end'
    if (String(error).includes('Duplicate key')) {
      throw new UserError(`\`${input}\` gives a name a second value at ${position}. Remove one of them.`)
    }
    throw new UserError(`\`${input}\` starts like a JSON ${kind}, but is not valid JSON at ${position}.`)
  }
}
