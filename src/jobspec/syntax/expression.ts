import type { Scanner } from './scanner.ts'
import { type Grammar, readHeredoc, readQuoted } from './template.ts'
import type { Entry, Expression, Kind } from './tree.ts'

const UNARY = /[-!]/y
const BINARY = /[=!<>]=|&&|\|\||[-+*/%<>]/y
const NUMBER = /\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/y
const DOT = /\.(?!\.\.)/y
const INDEX_OR_SPLAT = /\d+|\*/y

export const GRAMMAR: Grammar = { readExpression, readLoopHead }

/** With `overLines` false, as in a body or an object, a line end finishes the expression. */
export function readExpression(scanner: Scanner, overLines = true): Expression {
  return scanner.nested(() => {
    const condition = readOperation(scanner, overLines)
    if (!scanner.take('?')) return condition
    const yes = readExpression(scanner, overLines)
    scanner.expect(':')
    const no = readExpression(scanner, overLines)
    return { kind: 'conditional', condition, yes, no, start: condition.start, end: no.end }
  })
}

/** The `k, v in collection` of a `for`, in an expression or a template. */
function readLoopHead(scanner: Scanner): Pick<Kind<'for'>, 'names' | 'collection'> {
  const readName = (): string => scanner.skip().name() ?? scanner.fail('Expected a name after "for".')
  const names = [readName()]
  if (scanner.skip().take(',')) names.push(readName())
  if (!scanner.skip().keyword('in')) scanner.fail('Expected "in".')
  return { names, collection: readExpression(scanner) }
}

/** The operands are kept in a flat list, because nothing here depends on precedence. */
function readOperation(scanner: Scanner, overLines: boolean): Expression {
  const start = scanner.skip(overLines).offset
  const operators: string[] = []
  const operands: Expression[] = []
  const takeOperator = (pattern: RegExp): boolean => {
    const operator = scanner.skip(overLines).match(pattern)
    if (operator) operators.push(operator)
    return operator !== undefined
  }
  for (;;) {
    if (takeOperator(UNARY)) continue
    const operand = readAccess(scanner, overLines)
    operands.push(operand)
    if (takeOperator(BINARY)) continue
    return operators.length === 0 ? operand : { kind: 'operation', operators, operands, start, end: operand.end }
  }
}

function readAccess(scanner: Scanner, overLines: boolean): Expression {
  const target = readTerm(scanner, overLines)
  const keys: Expression[] = []
  let { end } = target
  for (;;) {
    if (scanner.skip(overLines).match(DOT)) {
      const start = scanner.skip(overLines).offset
      const value = scanner.name() ?? scanner.match(INDEX_OR_SPLAT) ?? scanner.fail('Expected a name after the dot.')
      keys.push({ kind: 'string', value, start, end: scanner.offset })
    } else if (scanner.take('[')) {
      const start = scanner.skip().offset
      keys.push(scanner.take('*') ? { kind: 'string', value: '*', start, end: start + 1 } : readExpression(scanner))
      scanner.skip().expect(']')
    } else return keys.length === 0 ? target : { kind: 'access', target, keys, start: target.start, end }
    end = scanner.offset
  }
}

function readTerm(scanner: Scanner, overLines: boolean): Expression {
  const start = scanner.offset
  if (scanner.sees('"')) return readQuoted(scanner, GRAMMAR)
  if (scanner.sees('<<')) return readHeredoc(scanner, GRAMMAR)
  if (scanner.take('(')) {
    const inner = readExpression(scanner)
    scanner.expect(')')
    return { kind: 'group', inner, start, end: scanner.offset }
  }
  if (scanner.take('[')) {
    if (scanner.skip().keyword('for')) return readLoop(scanner, start, ']')
    return { kind: 'tuple', items: readList(scanner, ']').items, start, end: scanner.offset }
  }
  if (scanner.take('{')) {
    if (scanner.skip().keyword('for')) return readLoop(scanner, start, '}')
    return { kind: 'object', entries: readEntries(scanner), start, end: scanner.offset }
  }
  const text = scanner.match(NUMBER)
  if (text) return { kind: 'number', text, start, end: scanner.offset }
  const name = scanner.name() ?? scanner.fail('Expected a value. Text needs double quotes around it.')
  const end = scanner.offset
  if (scanner.skip(overLines).take('(')) {
    const { items, isSpread } = readList(scanner, ')')
    return { kind: 'call', name, args: items, isSpread, start, end: scanner.offset }
  }
  if (name === 'true' || name === 'false') return { kind: 'bool', text: name, start, end }
  return name === 'null' ? { kind: 'null', text: name, start, end } : { kind: 'name', name, start, end }
}

function readList(scanner: Scanner, close: string): { items: Expression[]; isSpread: boolean } {
  const items: Expression[] = []
  let isSpread = false
  while (!scanner.skip().take(close)) {
    items.push(readExpression(scanner))
    isSpread = scanner.take('...')
    if (!scanner.skip().take(',') && !scanner.sees(close)) scanner.fail(`Expected "," or "${close}".`)
  }
  return { items, isSpread }
}

function readEntries(scanner: Scanner): Entry[] {
  const entries: Entry[] = []
  while (!scanner.skip().take('}')) {
    const key = readExpression(scanner, false)
    if (!scanner.take(':')) scanner.expect('=')
    entries.push({
      key: key.kind === 'name' ? { kind: 'string', value: key.name, start: key.start, end: key.end } : key,
      value: readExpression(scanner, false),
    })
    if (!scanner.take(',') && !scanner.take('\n') && !scanner.sees('}')) {
      scanner.fail('Expected ",", "}" or a new line.')
    }
  }
  return entries
}

function readLoop(scanner: Scanner, start: number, close: string): Expression {
  const head = readLoopHead(scanner)
  scanner.expect(':')
  const results = [readExpression(scanner)]
  if (scanner.take('=>')) results.push(readExpression(scanner))
  scanner.take('...')
  const filter = scanner.skip().keyword('if') ? readExpression(scanner) : undefined
  scanner.expect(close)
  return { kind: 'for', ...head, results, filter, start, end: scanner.offset }
}
