// The parse endpoint runs no file function, so each call becomes a look-up in a local that holds its results.
import type { Draft } from '../draft.ts'
import type { Source } from '../source.ts'
import { quote } from '../syntax/literal.ts'
import type { Span } from '../syntax/tree.ts'
import type { FileCall, FileFunction } from './calls.ts'

const TABLE = 'nomad_deploy_files'

/** What a call gave for one list of arguments, in native syntax. */
export interface Result {
  name: FileFunction
  args: string[]
  value: string
}

interface Edit extends Span {
  text: string
  call: FileCall
}

/** Writes pieces of a jobspec with its calls replaced. */
export class Rewriter {
  private readonly source: Source
  private readonly edits: Edit[]

  constructor(source: Source, calls: FileCall[]) {
    this.source = source
    this.edits = calls.flatMap((call) => editsOf(call, source)).sort((a, b) => a.start - b.start)
  }

  copy(draft: Draft, { start, end }: Span): void {
    const { source } = this
    let at = start
    for (const edit of this.edits.filter((each) => each.start >= start && each.end <= end)) {
      draft.copy(source, { start: at, end: edit.start })
      this.add(draft, edit.text, edit.call.node.start)
      at = edit.end
    }
    draft.copy(source, { start: at, end })
  }

  /** Adds native syntax, which in HCL-JSON stands within a string. */
  add(draft: Draft, text: string, offset?: number): void {
    draft.add(this.source.isJson ? JSON.stringify(text).slice(1, -1) : text, { source: this.source, offset })
  }

  /** The table must be written first, so that Nomad has it before the locals that need it. */
  addTable(draft: Draft, results: Result[]): void {
    const { source } = this
    draft.add(source.isJson ? `"locals": {"${TABLE}": "\${ ` : `locals {\n${TABLE} = `, { source })
    this.add(draft, tableOf(results))
    draft.add(source.isJson ? ' }"},\n' : '\n}\n', { source })
  }
}

/** A failed call has no entry, so that its look-up fails as the call does in the CLI. */
function tableOf(results: Result[]): string {
  const rows = [...grouped(results, ({ name }) => name)].map(([name, own]) => `${name} = ${objectOf(own, 0)}`)
  return `{${rows.join(', ')}}`
}

function objectOf(results: Result[], argument: number): string {
  const entries = [...grouped(results, ({ args }) => args[argument] ?? '')].map(([key, own]) => {
    const [{ args, value }] = own
    return `${quote(key)} = ${argument + 1 < args.length ? objectOf(own, argument + 1) : value}`
  })
  return `{\n${entries.join('\n')}\n}`
}

function grouped(results: Result[], keyOf: (result: Result) => string): Map<string, [Result, ...Result[]]> {
  const groups = new Map<string, [Result, ...Result[]]>()
  for (const result of results) {
    if (!groups.get(keyOf(result))?.push(result)) groups.set(keyOf(result), [result])
  }
  return groups
}

/**
 * Replaces only what lies around the arguments, and with text that JSON need not escape: Nomad finds an unknown name
 * such as `${attr.x}` by its offset, which each escape before it shifts.
 */
function editsOf(call: FileCall, source: Source): Edit[] {
  const { name, node } = call
  const [open, close] =
    name === 'file' ? ['base64decode(', ')'] : name === 'fileset' ? ['convert(', ', set(string))'] : ['(', ')']
  return [...node.args, undefined].map((next, index) => {
    const previous = node.args[index - 1]
    const span = { start: previous?.end ?? node.start, end: next?.start ?? node.end }
    // A heredoc needs the line end after it.
    const lineEnd = source.text.slice(span.start, span.end).includes('\n') ? '\n' : ''
    const text = previous ? `${lineEnd}]${next ? '[' : close}` : `${open}local.${TABLE}.${name}[`
    return { ...span, text, call }
  })
}
