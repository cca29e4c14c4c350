import { FinalFault, type Scanner } from './scanner.ts'
import type { Expression, Kind } from './tree.ts'

const QUOTED_TEXT = /[^"\\\n$%]+|[$%]/y
const BARE_TEXT = /[^\n$%]+|[$%\n]/y
const ESCAPE = /\\(?:[nrt"\\]|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4})/y
const ESCAPED: Record<string, string> = { n: '\n', r: '\r', t: '\t', '"': '"', '\\': '\\' }

/** A template holds expressions, and an expression holds templates, so the reader of expressions passes itself in. */
export interface Grammar {
  readExpression(scanner: Scanner): Expression
  readLoopHead(scanner: Scanner): Pick<Kind<'for'>, 'names' | 'collection'>
}

/** What differs between a quoted string, a heredoc and the content of a JSON string. */
interface Form extends Grammar {
  takeEnd(): boolean
  takeText(): string
  isVerbatim: boolean
}

export function readQuoted(scanner: Scanner, grammar: Grammar): Expression {
  const start = scanner.offset
  scanner.expect('"')
  const takeText = (): string => {
    if (!scanner.sees('\\')) return scanner.match(QUOTED_TEXT) ?? scanner.fail('This string is never closed.', start)
    const code = scanner.match(ESCAPE)?.slice(1) ?? scanner.fail('This is no escape. Write a backslash as two.')
    return ESCAPED[code] ?? String.fromCodePoint(Number.parseInt(code.slice(1), 16))
  }
  return readTemplate(scanner, start, { ...grammar, takeEnd: () => scanner.take('"'), takeText, isVerbatim: true })
}

export function readHeredoc(scanner: Scanner, grammar: Grammar): Expression {
  const start = scanner.offset
  scanner.match(/<<-?/y)
  const marker = scanner.name()
  if (marker && scanner.match(/[ \t]+\n/y)) throw new FinalFault(`Remove the spaces after <<${marker}.`, start)
  if (!marker || !scanner.take('\n')) scanner.fail('A heredoc starts with <<NAME at the end of a line.', start)
  const takeEnd = (): boolean => {
    const { text, index } = scanner
    if (text[index - 1] !== '\n') return false
    const found = text.indexOf('\n', index)
    const end = found < 0 ? text.length : found
    if (text.slice(index, end).trim() !== marker) return false
    scanner.index = end
    return true
  }
  const takeText = (): string => scanner.match(BARE_TEXT) ?? scanner.fail('This heredoc is never closed.', start)
  return readTemplate(scanner, start, { ...grammar, takeEnd, takeText, isVerbatim: false })
}

/** All of the scanner's text as a template, which is how HCL reads a JSON string. */
export function readBare(scanner: Scanner, grammar: Grammar): Expression {
  const takeText = (): string => scanner.match(BARE_TEXT) ?? ''
  return readTemplate(scanner, scanner.offset, {
    ...grammar,
    takeEnd: () => scanner.isAtEnd,
    takeText,
    isVerbatim: true,
  })
}

function readTemplate(scanner: Scanner, start: number, form: Form): Expression {
  const { parts } = readParts(scanner, form, ['end'])
  const span = { start, end: scanner.offset }
  const [only] = parts
  if (parts.length === 1 && only?.kind === 'group') return { ...only, ...span }
  if (form.isVerbatim && parts.every((part) => part.kind === 'string')) {
    return { kind: 'string', value: parts.map((part) => part.value).join(''), ...span }
  }
  return { kind: 'template', parts, isVerbatim: form.isVerbatim, ...span }
}

/** Reads up to one of `closers`: the `end` of the template, or a directive such as `endif`. */
function readParts(scanner: Scanner, form: Form, closers: string[]): { parts: Expression[]; closer: string } {
  const parts: Expression[] = []
  for (;;) {
    const start = scanner.offset
    const closer = form.takeEnd() ? 'end' : readPart(scanner, form, parts)
    if (closer && closers.includes(closer)) return { parts, closer }
    if (closer) scanner.fail('The directives of this template do not pair up.', start)
  }
}

/** Adds the next interpolation, directive or text to `parts`. A closing directive is returned instead. */
function readPart(scanner: Scanner, form: Form, parts: Expression[]): string | undefined {
  const start = scanner.offset
  if (takeOpening(scanner, form, '${')) {
    const inner = form.readExpression(scanner)
    takeClosing(scanner, form)
    parts.push({ kind: 'group', inner, start, end: scanner.offset })
  } else if (takeOpening(scanner, form, '%{')) {
    const word = scanner.skip().name()
    if (word !== 'if' && word !== 'for') {
      takeClosing(scanner, form)
      return `%{${word}}`
    }
    parts.push(scanner.nested(() => readDirective(scanner, form, word, start)))
  } else {
    const value = scanner.match(/\$\$\{|%%\{/y)?.slice(1) ?? form.takeText()
    const last = parts.at(-1)
    if (last?.kind === 'string') last.value += value
    else parts.push({ kind: 'string', value, start, end: start })
  }
  return undefined
}

function readDirective(scanner: Scanner, form: Form, word: 'if' | 'for', start: number): Expression {
  const branch = (parts: Expression[]): Expression => ({
    kind: 'template',
    parts,
    isVerbatim: false,
    start,
    end: start,
  })
  if (word === 'for') {
    const head = form.readLoopHead(scanner)
    takeClosing(scanner, form)
    const results = [branch(readParts(scanner, form, ['%{endfor}']).parts)]
    return { kind: 'for', ...head, results, start, end: scanner.offset }
  }
  const condition = form.readExpression(scanner)
  takeClosing(scanner, form)
  const { parts, closer } = readParts(scanner, form, ['%{else}', '%{endif}'])
  const no = branch(closer === '%{else}' ? readParts(scanner, form, ['%{endif}']).parts : [])
  return { kind: 'conditional', condition, yes: branch(parts), no, start, end: scanner.offset }
}

function takeOpening(scanner: Scanner, form: Form, token: string): boolean {
  if (!scanner.take(token)) return false
  if (scanner.take('~')) form.isVerbatim = false
  return true
}

function takeClosing(scanner: Scanner, form: Form): void {
  if (scanner.skip().take('~')) form.isVerbatim = false
  scanner.expect('}')
}
