// As much of HCL's structure as it takes to find variables and file functions. Nomad does the evaluating.

/** Offsets into the text of a `Source`. */
export interface Span {
  start: number
  end: number
}

export type Expression = Span &
  (
    | { kind: 'string'; value: string }
    | { kind: 'number' | 'bool' | 'null'; text: string }
    /** `isVerbatim` is false where a heredoc's indent or a `~` may trim the text between the interpolations. */
    | { kind: 'template'; parts: Expression[]; isVerbatim: boolean }
    /** Parentheses, or a string that is one interpolation: either keeps the inner type. */
    | { kind: 'group'; inner: Expression }
    | { kind: 'name'; name: string }
    /** `.name` and `["name"]` are both a string key. */
    | { kind: 'access'; target: Expression; keys: Expression[] }
    | { kind: 'call'; name: string; args: Expression[]; isSpread: boolean }
    | { kind: 'operation'; operators: string[]; operands: Expression[] }
    | { kind: 'conditional'; condition: Expression; yes: Expression; no: Expression }
    | { kind: 'for'; names: string[]; collection: Expression; results: Expression[]; filter?: Expression }
    | { kind: 'tuple'; items: Expression[] }
    | { kind: 'object'; entries: Entry[] }
  )

export type Kind<K extends Expression['kind']> = Extract<Expression, { kind: K }>

export interface Entry {
  key: Expression
  value: Expression
}

export interface Attribute extends Span {
  name: string
  value: Expression
}

export interface Block extends Span, Body {
  type: string
  labels: string[]
}

export interface Body {
  attributes: Attribute[]
  blocks: Block[]
}

export function attributeOf(body: Body, name: string): Expression | undefined {
  return body.attributes.find((attribute) => attribute.name === name)?.value
}

export function blocksOf(body: Body, type: string): Block[] {
  return body.blocks.filter((block) => block.type === type)
}

export function childrenOf(node: Expression): Expression[] {
  switch (node.kind) {
    case 'template':
      return node.parts
    case 'group':
      return [node.inner]
    case 'access':
      return [node.target, ...node.keys]
    case 'call':
      return node.args
    case 'operation':
      return node.operands
    case 'conditional':
      return [node.condition, node.yes, node.no]
    case 'for':
      return [node.collection, ...node.results, ...(node.filter ? [node.filter] : [])]
    case 'tuple':
      return node.items
    case 'object':
      return node.entries.flatMap(({ key, value }) => [key, value])
    default:
      return []
  }
}

/** The expressions of a body and of all blocks in it. */
export function expressionsOf(body: Body): Expression[] {
  return [...body.attributes.map(({ value }) => value), ...body.blocks.flatMap(expressionsOf)]
}

/** The given expressions and everything in them, parents first. */
export function descendantsOf(roots: Expression[]): Expression[] {
  const all = [...roots]
  for (const node of all) for (const child of childrenOf(node)) all.push(child)
  return all
}

export function isName(node: Expression, name: string): boolean {
  return node.kind === 'name' && node.name === name
}

/** For `root.x` and `root["x"]`, whatever follows: `x`. */
export function memberOf(node: Expression, root: 'var' | 'local'): string | undefined {
  if (node.kind !== 'access' || !isName(node.target, root)) return undefined
  return node.keys[0]?.kind === 'string' ? node.keys[0].value : undefined
}

/** Where `var` or `local` is used as one object, which would show any member that we add to it. */
export function wholeUseOf(body: Body, root: 'var' | 'local'): Expression | undefined {
  const all = descendantsOf(expressionsOf(body))
  const indexed = new Set(all.flatMap((node) => (node.kind === 'access' ? [node.target] : [])))
  return all.find((node) => isName(node, root) && !indexed.has(node))
}
