// The first version of HCL, in which Nomad's CLI reads a volume specification. It has no expressions, a name may be
// quoted or hold dots, commas may part the items of a block, and a block means the same as an object.

import { GRAMMAR, readExpression } from './expression.ts'
import { Scanner } from './scanner.ts'
import { readQuoted } from './template.ts'
import type { Entry, Expression } from './tree.ts'

const NAME = /[\p{L}_][\p{L}\p{N}_.-]*/uy
const HEREDOC = /<<(-?)(\w+)\n((?:.*\n)*?)([ \t]*)\2(?=\n|$)/y
const NEGATIVE_NUMBER = /-\d+(?:\.\d+)?/y

/** `${` and `%{` are plain text here. While the text is scanned, these private characters stand for their signs. */
const DOLLAR = '\u{F8F0}'
const PERCENT = '\u{F8F1}'

/** Gives the file as an object, in the form that `parseJson` gives. */
export function parseHcl1(text: string): Expression {
  const scanner = new Scanner(text.replaceAll('${', `${DOLLAR}{`).replaceAll('%{', `${PERCENT}{`))
  const entries = readEntries(scanner)
  if (!scanner.isAtEnd) scanner.fail('This brace closes nothing.')
  return { kind: 'object', entries, start: 0, end: text.length }
}

function readEntries(scanner: Scanner): Entry[] {
  const entries: Entry[] = []
  while (!scanner.skip().isAtEnd && !scanner.sees('}')) {
    const key = readKey(scanner)
    if (!scanner.skip().take('=') && !scanner.sees('{')) scanner.fail('Expected "=" or "{".')
    entries.push({ key, value: readValue(scanner) })
    scanner.skip().take(',')
  }
  return entries
}

function readKey(scanner: Scanner): Expression {
  if (scanner.sees('"')) return withSigns(readQuoted(scanner, GRAMMAR))
  const start = scanner.offset
  const value = scanner.match(NAME) ?? scanner.fail('Expected a name, as in name = "value".')
  return { kind: 'string', value, start, end: scanner.offset }
}

function readValue(scanner: Scanner): Expression {
  const start = scanner.skip().offset
  if (scanner.take('{')) {
    const entries = scanner.nested(() => readEntries(scanner))
    if (!scanner.take('}')) scanner.fail('This block is never closed.', start)
    return { kind: 'object', entries, start, end: scanner.offset }
  }
  if (scanner.take('[')) {
    const items = scanner.nested(() => readItems(scanner))
    return { kind: 'tuple', items, start, end: scanner.offset }
  }
  if (scanner.sees('<<')) return withSigns(readHeredoc(scanner))
  const text = scanner.match(NEGATIVE_NUMBER)
  if (text) return { kind: 'number', text, start, end: scanner.offset }
  const value = readExpression(scanner, false)
  if (['string', 'number', 'bool'].includes(value.kind)) return withSigns(value)
  return scanner.fail(
    'A volume specification has no variables or functions. Text needs double quotes around it.',
    start,
  )
}

function readItems(scanner: Scanner): Expression[] {
  const items: Expression[] = []
  while (!scanner.skip().take(']')) {
    items.push(readValue(scanner))
    if (!scanner.skip().take(',') && !scanner.sees(']')) scanner.fail('Expected "," or "]".')
  }
  return items
}

/** With `<<-`, the lines lose the indent of the closing marker, if all of them have it. */
function readHeredoc(scanner: Scanner): Expression {
  const start = scanner.offset
  const whole = scanner.match(HEREDOC) ?? scanner.fail('A heredoc starts with <<NAME, and ends with a line of NAME.')
  HEREDOC.lastIndex = 0
  const [, dash, , body = '', indent = ''] = HEREDOC.exec(whole) ?? []
  const lines = body.split(/(?<=\n)/)
  const isIndented = dash && lines.every((line) => line.startsWith(indent))
  const value = isIndented ? lines.map((line) => line.slice(indent.length)).join('') : body
  return { kind: 'string', value, start, end: scanner.offset }
}

function withSigns(node: Expression): Expression {
  if (node.kind !== 'string') return node
  return { ...node, value: node.value.replaceAll(DOLLAR, '$').replaceAll(PERCENT, '%') }
}
