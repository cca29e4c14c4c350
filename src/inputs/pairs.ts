// Reads the inputs that hold named values. No error quotes the text, since any part of it may be a secret.

import { UserError } from '../support/errors.ts'
import { parseExact } from '../support/json.ts'
import { listItems } from '../support/text.ts'

/** `name=value` lines, a JSON array of such strings, or a JSON object. */
export function parsePairs(input: string, text: string): Map<string, unknown> {
  if (text.startsWith('{')) return new Map(Object.entries(parseJson(input, text, 'object') as object))
  const items = text.startsWith('[') ? (parseJson(input, text, 'array') as unknown[]) : listItems(text)
  return new Map(
    items.map((item, index) => {
      const [, name, value] = (typeof item === 'string' && /^([^=\s]+)\s*=(.*)$/s.exec(item)) || []
      // JSON has delimited its strings already, so their values are kept exactly.
      if (name !== undefined) return [name, text.startsWith('[') ? value : value?.trimStart()]
      throw new UserError(
        `Item ${index + 1} of \`${input}\` is not name=value. For a value with line breaks, give \`${input}\` as a JSON object.`,
      )
    }),
  )
}

function parseJson(input: string, text: string, kind: 'object' | 'array'): unknown {
  try {
    return parseExact(text)
  } catch (error) {
    const position = /position \d+$/.exec(String(error))?.[0] ?? 'its end'
    throw new UserError(`\`${input}\` starts like a JSON ${kind}, but is not valid JSON at ${position}.`)
  }
}
