import { GRAMMAR } from './expression.ts'
import { membersOf } from './json.ts'
import { parseExpression } from './native.ts'
import { Scanner, SyntaxFault } from './scanner.ts'
import { readBare } from './template.ts'
import type { Attribute, Block, Body, Expression, Kind } from './tree.ts'

type Member = ReturnType<typeof membersOf>[number]

/** An HCL-JSON jobspec in the shape of a native one. A top-level block spans the whole member that holds it. */
export function jsonBody(root: Expression, text: string): Body {
  const templated = (node: Expression): Expression => withTemplates(node, text)

  const topBlocks = (member: Member): Block[] => {
    const { name: type, value } = member
    const block = (labels: string[], body: Body): Block => ({ type, labels, ...body, ...spanOf(member) })
    if (type === 'variables')
      return [
        block(
          [],
          flatBody(value, (each) => each.value),
        ),
      ]
    if (type === 'locals')
      return [
        block(
          [],
          flatBody(value, (each) => templated(each.value)),
        ),
      ]
    if (type === 'variable') return membersOf(value).map((each) => block([each.name], flatBody(each.value, setting)))
    return type === 'job' ? membersOf(value).map((each) => block([each.name], jobBody(each.value))) : []
  }

  // Only Nomad's schema tells a block from a map. Both are read as blocks here, which finds the same expressions.
  const jobBody = (node: Expression): Body => {
    const body: Body = { attributes: [], blocks: [] }
    for (const member of bodyMembers(node)) {
      const { name, key, value } = member
      const span = spanOf(member)
      const computedKey = templated(key)
      if (computedKey.kind !== 'string') body.attributes.push({ name: JSON_KEY, value: computedKey, ...span })
      if (name === 'dynamic' && isBlockLike(value)) body.blocks.push(...membersOf(value).flatMap(dynamicBlocks))
      else if (name !== 'for_each' && isBlockLike(value))
        body.blocks.push({ type: name, labels: [], ...jobBody(value), ...span })
      else body.attributes.push({ name, value: templated(value), ...span })
    }
    return body
  }

  const dynamicBlocks = (member: Member): Block[] =>
    (member.value.kind === 'tuple' ? member.value.items : [member.value]).map((each) => ({
      type: 'dynamic',
      labels: [member.name],
      ...jobBody(each),
      ...spanOf(member),
    }))

  return { attributes: [], blocks: membersOf(root).flatMap(topBlocks) }
}

/** The attribute name given to a key that holds a template, which Nomad evaluates in a map but not as a label. */
export const JSON_KEY = '(key)'

/** In a body, `//` is a comment. */
export function bodyMembers(node: Expression): Member[] {
  return membersOf(node).filter(({ name }) => name !== '//')
}

function spanOf({ key, value }: Member): { start: number; end: number } {
  return { start: key.start, end: value.end }
}

function isBlockLike(node: Expression): boolean {
  return node.kind === 'object' || (node.kind === 'tuple' && node.items.every((item) => item.kind === 'object'))
}

function flatBody(node: Expression, read: (member: Member) => Expression): Body {
  const attributes = bodyMembers(node).map(
    (each): Attribute => ({ name: each.name, value: read(each), ...spanOf(each) }),
  )
  return { attributes, blocks: [] }
}

/** A variable's `type` is an expression within a string; its other settings are plain JSON. */
function setting({ name, value }: Member): Expression {
  if (name !== 'type' || value.kind !== 'string') return value
  try {
    return parseExpression(value.value)
  } catch (error) {
    throw error instanceof SyntaxFault ? new SyntaxFault(error.message, value.start) : error
  }
}

function withTemplates(node: Expression, text: string): Expression {
  const convert = (child: Expression): Expression => withTemplates(child, text)
  if (node.kind === 'tuple') return { ...node, items: node.items.map(convert) }
  if (node.kind === 'object') {
    return { ...node, entries: node.entries.map(({ key, value }) => ({ key: convert(key), value: convert(value) })) }
  }
  if (node.kind !== 'string' || !/[$%]\{/.test(node.value)) return node
  const offsets = offsetsOf(node, text)
  const template = readBare(new Scanner(node.value, (index) => offsets[index] ?? node.end - 1), GRAMMAR)
  return { ...template, start: node.start, end: node.end }
}

/** Where each character of a JSON string's value stands in the source. */
function offsetsOf(node: Kind<'string'>, text: string): number[] {
  const offsets: number[] = []
  for (let at = node.start + 1; at < node.end - 1; at += text[at] !== '\\' ? 1 : text[at + 1] === 'u' ? 6 : 2) {
    offsets.push(at)
  }
  return offsets
}
