import { GRAMMAR, readExpression } from './expression.ts'
import { Scanner } from './scanner.ts'
import { readQuoted } from './template.ts'
import type { Body, Expression } from './tree.ts'

/** Reads HCL's native syntax. It lets some faults pass, since Nomad reads the same text afterwards. */
export function parseNative(text: string): Body {
  const scanner = new Scanner(text)
  const body = readBody(scanner)
  if (!scanner.isAtEnd) scanner.fail('This brace closes nothing.')
  return body
}

export function parseExpression(text: string): Expression {
  const scanner = new Scanner(text)
  const expression = readExpression(scanner)
  if (!scanner.isAtEnd) scanner.fail('Expected the end of the value.')
  return expression
}

function readBody(scanner: Scanner): Body {
  const body: Body = { attributes: [], blocks: [] }
  while (!scanner.skip().isAtEnd && !scanner.sees('}')) {
    const start = scanner.offset
    const name = scanner.name() ?? scanner.fail('Expected a name, as in name = "value".')
    if (scanner.skip(false).take('=')) {
      const value = readExpression(scanner, false)
      body.attributes.push({ name, value, start, end: value.end })
    } else {
      const labels = readLabels(scanner)
      const inner = scanner.nested(() => readBody(scanner))
      if (!scanner.take('}')) scanner.fail('This block is never closed.', start)
      body.blocks.push({ type: name, labels, ...inner, start, end: scanner.offset })
    }
    if (!scanner.skip(false).isAtEnd && !scanner.sees('\n') && !scanner.sees('}')) {
      scanner.fail('Expected the end of the line. Text needs double quotes around it.')
    }
  }
  return body
}

function readLabels(scanner: Scanner): string[] {
  const labels: string[] = []
  while (!scanner.skip(false).take('{')) {
    const quoted = scanner.sees('"') ? readQuoted(scanner, GRAMMAR) : undefined
    const label = quoted ? quoted.kind === 'string' && quoted.value : scanner.name()
    labels.push(typeof label === 'string' ? label : scanner.fail('Expected "=", or a block.'))
  }
  return labels
}
