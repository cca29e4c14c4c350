import type { Jobspec } from './jobspec.ts'
import { type Expression, type Kind, memberOf } from './syntax/tree.ts'

/** One way that a string can come out: literal pieces, with any text at all between each two. */
type Pattern = string[]

/** What can be told of a string without Nomad. */
export interface Shape {
  patterns: Pattern[]
  /** Whether a value from outside the jobspec's text may have had a part in it. */
  isComputed: boolean
}

export const ANY_SHAPE: Shape = { patterns: [['', '']], isComputed: true }

// These limits are for locals that refer to each other, which could otherwise double a string at every step.
const MAX_PATTERNS = 16
const MAX_LENGTH = 4096
const MAX_STEPS = 500

/** The string itself, where the shape allows no other. */
export function exactOf({ patterns }: Shape): string | undefined {
  const [only] = patterns
  return patterns.length === 1 && only?.length === 1 ? only[0]?.normalize() : undefined
}

export function fits(text: string, { patterns }: Shape): boolean {
  return patterns.some((pattern) => {
    const [first = '', ...rest] = pattern.map((piece) => piece.normalize())
    const last = rest.pop()
    if (last === undefined || !text.startsWith(first)) return text === first
    let at = first.length
    for (const piece of rest) {
      const found = text.indexOf(piece, at)
      if (found < 0) return false
      at = found + piece.length
    }
    return text.slice(at).endsWith(last)
  })
}

/** Follows literals, templates, conditionals, `format`, variables and locals. `pure` may work out other calls. */
export function shapeOf(
  expression: Expression,
  jobspec: Jobspec,
  pure: (name: string, argument: string) => string | undefined = () => undefined,
): Shape {
  let steps = 0

  const visit = (node: Expression): Shape => {
    if (++steps > MAX_STEPS) return ANY_SHAPE
    switch (node.kind) {
      case 'string':
        return exactly(node.value, false)
      case 'group':
        return visit(node.inner)
      case 'template':
        return node.isVerbatim ? node.parts.map(visit).reduce(joined, exactly('', false)) : ANY_SHAPE
      case 'conditional': {
        const [yes, no] = [visit(node.yes), visit(node.no)]
        return bounded([...yes.patterns, ...no.patterns], yes.isComputed || no.isComputed)
      }
      case 'access':
        return node.keys.length === 1 ? member(node) : ANY_SHAPE
      case 'call':
        return call(node)
      default:
        return ANY_SHAPE
    }
  }

  const member = (node: Expression): Shape => {
    const local = jobspec.locals.get(memberOf(node, 'local') ?? '')
    if (local) return visit(local.value)
    const value = stringVariable(memberOf(node, 'var') ?? '', jobspec)
    return value === undefined ? ANY_SHAPE : exactly(value, true)
  }

  const call = ({ name, args: [first, ...rest] }: Kind<'call'>): Shape => {
    const shape = first ? visit(first) : ANY_SHAPE
    const text = exactOf(shape)
    if (text === undefined) return ANY_SHAPE
    if (name === 'format') return bounded([text.split(/%[^a-zA-Z%]*[a-zA-Z%]/)], true)
    const result = rest.length === 0 ? pure(name, text) : undefined
    return result === undefined ? ANY_SHAPE : exactly(result, shape.isComputed)
  }

  return visit(expression)
}

function stringVariable(name: string, { declarations, assignments }: Jobspec): string | undefined {
  const { type, fallback } = declarations.get(name) ?? {}
  if (type !== 'string' && type !== 'none') return undefined
  if (assignments.has(name)) return assignments.get(name)?.string
  return fallback?.kind === 'string' ? fallback.value : undefined
}

function exactly(text: string, isComputed: boolean): Shape {
  return bounded([[text]], isComputed)
}

function joined(left: Shape, right: Shape): Shape {
  const patterns = left.patterns.flatMap((before) =>
    right.patterns.map(([first, ...rest]) => [...before.slice(0, -1), `${before.at(-1)}${first}`, ...rest]),
  )
  return bounded(patterns, left.isComputed || right.isComputed)
}

function bounded(patterns: Pattern[], isComputed: boolean): Shape {
  const isSmall = patterns.length <= MAX_PATTERNS && patterns.every((pattern) => pattern.join('*').length <= MAX_LENGTH)
  return isSmall ? { patterns, isComputed } : ANY_SHAPE
}
