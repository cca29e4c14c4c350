// Reads the inputs that hold named values. No error quotes the text, since any part of it may be a secret.

import { UserError } from '../support/errors.ts'
import { parseExact } from '../support/json.ts'
import { listItems } from '../support/text.ts'

type Pair = [name: string, value: string]

/** `name=value` lines, a JSON array of such strings, or a JSON object. */
export function parsePairs(input: string, text: string): Map<string, unknown> {
  if (text.startsWith('{')) return new Map(Object.entries(parseJson(input, text, 'object') as object))
  const isArray = text.startsWith('[')
  const items = isArray ? (parseJson(input, text, 'array') as unknown[]) : listItems(text)
  return new Map(
    items.map((item, index) => {
      const pair = typeof item === 'string' ? splitPair(item) : undefined
      // JSON has delimited its strings already, so their values are kept exactly.
      if (pair && isName(input, pair)) return isArray ? pair : [pair[0], pair[1].trimStart()]
      throw new UserError(
        `Item ${index + 1} of \`${input}\` is not name=value. For a value with line breaks, give \`${input}\` as a JSON object.`,
      )
    }),
  )
}

/** Whether the text is several `name=value` lines, and not one value with line breaks. */
export function isSeveralPairs(text: string): boolean {
  const items = listItems(text)
  return items.length > 1 && items.every((item) => splitPair(item) !== undefined)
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
    return parseExact(text)
  } catch (error) {
    const position = /position \d+$/.exec(String(error))?.[0] ?? 'its end'
    throw new UserError(`\`${input}\` starts like a JSON ${kind}, but is not valid JSON at ${position}.`)
  }
}
