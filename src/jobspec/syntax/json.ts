import { Scanner } from './scanner.ts'
import type { Entry, Expression, Kind } from './tree.ts'

const SPACE = /[ \t\r\n]*/y
const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y
// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON forbids them in a string
const STRING_PIECE = /[^"\\\x00-\x1f]+|\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y

/** Reads JSON, keeping what `JSON.parse` loses: positions, every digit, and the repeated keys that HCL allows. */
export function parseJson(text: string): Expression {
  const scanner = new Scanner(text)
  const value = readValue(scanner)
  if (!skipSpace(scanner).isAtEnd) scanner.fail('Expected the end of the JSON.')
  return value
}

/** The text from its first character that is no space and no comment. JSON has no comments, but people write them. */
export function afterComments(text: string): string {
  const scanner = new Scanner(text)
  while (scanner.match(/\s+|(?:#|\/\/)[^\n]*|\/\*[\s\S]*?\*\//y));
  return text.slice(scanner.index)
}

/** The entries of an object, or of a list of objects, which HCL takes for the same. */
export function membersOf(node: Expression): (Entry & { name: string })[] {
  if (node.kind === 'tuple') return node.items.flatMap(membersOf)
  if (node.kind !== 'object') return []
  return node.entries.flatMap((entry) => (entry.key.kind === 'string' ? [{ ...entry, name: entry.key.value }] : []))
}

function skipSpace(scanner: Scanner): Scanner {
  scanner.match(SPACE)
  if (['//', '/*', '#'].some((mark) => scanner.sees(mark))) scanner.fail('JSON allows no comments. Remove this one.')
  return scanner
}

function readValue(scanner: Scanner): Expression {
  const start = skipSpace(scanner).offset
  if (scanner.sees('"')) return readString(scanner)
  if (scanner.take('[')) return { kind: 'tuple', items: readItems(scanner, ']', readValue), start, end: scanner.offset }
  if (scanner.take('{')) {
    return { kind: 'object', entries: readItems(scanner, '}', readEntry), start, end: scanner.offset }
  }
  const text = scanner.match(NUMBER) ?? scanner.match(/true|false|null/y) ?? scanner.fail('Expected a JSON value.')
  return { kind: text === 'null' ? 'null' : /\d/.test(text) ? 'number' : 'bool', text, start, end: scanner.offset }
}

function readItems<T>(scanner: Scanner, close: string, read: (scanner: Scanner) => T): T[] {
  return scanner.nested(() => {
    const items: T[] = []
    while (!skipSpace(scanner).take(close)) {
      if (items.length > 0 && !scanner.take(',')) scanner.fail(`Expected "," or "${close}" in the JSON.`)
      items.push(read(scanner))
    }
    return items
  })
}

function readEntry(scanner: Scanner): Entry {
  if (!skipSpace(scanner).sees('"')) {
    scanner.fail('Expected a name in double quotes. JSON allows no comma after the last item.')
  }
  const key = readString(scanner)
  skipSpace(scanner).expect(':')
  return { key, value: readValue(scanner) }
}

function readString(scanner: Scanner): Kind<'string'> {
  const start = scanner.index++
  while (!scanner.take('"')) {
    if (!scanner.match(STRING_PIECE)) scanner.fail('This JSON string has a bad escape, a line break or no end.')
  }
  return { kind: 'string', value: JSON.parse(scanner.text.slice(start, scanner.index)), start, end: scanner.index }
}
