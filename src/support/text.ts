import { UserError } from './errors.ts'

const UTF_16_MARKS: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' }

/** The text of a file as editors and PowerShell save it: UTF-8, or UTF-16 with a byte-order mark. */
export function decodeText(bytes: Uint8Array, file: string): string {
  const encoding = UTF_16_MARKS[Buffer.from(bytes.subarray(0, 2)).toString('hex')] ?? 'utf-8'
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes)
  } catch {
    throw new UserError(`${file} is neither UTF-8 nor UTF-16 text. Save it as UTF-8.`, { file })
  }
}

/** A line of a list input, or a JSON array that stands in place of a line. */
export type ListEntry = string | ListEntry[]

/** The items of a list input: one a line, or in JSON arrays. Blank lines and `#` comments are left out. */
export function listItems(text: string): string[] {
  return flatItems(listEntries(text))
}

export function flatItems(entries: readonly ListEntry[]): string[] {
  return entries.flatMap((entry) => (typeof entry === 'string' ? entry : flatItems(entry)))
}

/** Like `listItems`, but each JSON array stays an array. Text that is not a valid array is taken as plain lines. */
export function listEntries(text: string): ListEntry[] {
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim())
  const entries: ListEntry[] = []
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? ''
    const array = startsLikeArray(line) ? arrayAt(lines, index) : undefined
    if (array) index = array.lastLine
    if (line !== '' && !line.startsWith('#')) entries.push(array?.entries ?? line)
  }
  return entries
}

/** `listItems` takes every valid array apart, so an item that still starts like one is malformed. */
export function requireValidArrays(items: readonly string[], input: string): void {
  if (!items.some(startsLikeArray)) return
  throw new UserError(
    `The ${input} input starts a JSON array that is not valid. Write it as ["a", "b"], with double quotes, or put one item on each line.`,
  )
}

/** Whether a line opens a JSON array, or tries to. A glob such as `[ab].hcl` does not. */
function startsLikeArray(line: string): boolean {
  return /^\[[\s[]*(\\?["']|\]|$|\d+\s*(,|\]$))/.test(line)
}

/** An array may span lines, as `toJSON()` in a workflow prints it. */
function arrayAt(lines: readonly string[], first: number): { entries: ListEntry[]; lastLine: number } | undefined {
  for (let lastLine = first; lastLine < lines.length; lastLine++) {
    const line = lines[lastLine] ?? ''
    if (!/^($|[[\]",\\\d])/.test(line)) break
    if (!line.endsWith(']')) continue
    const entries = parseArray(lines.slice(first, lastLine + 1).join('\n'))
    if (entries) return { entries, lastLine }
  }
  return undefined
}

function parseArray(json: string): ListEntry[] | undefined {
  try {
    // Actions that list changed files escape the quotes by default, so that a shell can take the text.
    const isEscaped = /^[\s[]*\\"/.test(json)
    return entriesOf(JSON.parse(isEscaped ? json.replace(/\\(["\\])/g, '$1') : json))
  } catch {
    return undefined
  }
}

function entriesOf(values: unknown[]): ListEntry[] {
  return values.flatMap((value): ListEntry[] => {
    if (Array.isArray(value)) return [entriesOf(value)]
    if (typeof value !== 'string' && typeof value !== 'number') throw new TypeError('A list holds only text.')
    return String(value).trim() === '' ? [] : [String(value)]
  })
}
