import { attributeOf, type Body, blocksOf, type Expression } from './syntax/tree.ts'

export interface Declaration {
  start: number
  /** `none` has neither a type nor a default. `other` is every type whose `-var` text the CLI reads as HCL. */
  type: 'string' | 'number' | 'none' | 'other'
  fallback: Expression | undefined
}

/** The variables of a jobspec's `variable` and `variables` blocks, by name. */
export function declarationsOf(body: Body): Map<string, Declaration> {
  const declarations = new Map<string, Declaration>()
  for (const { name, value, start } of blocksOf(body, 'variables').flatMap((block) => block.attributes)) {
    declarations.set(name, { start, type: typeOf(value), fallback: value })
  }
  for (const block of blocksOf(body, 'variable')) {
    const [stated, fallback] = [attributeOf(block, 'type'), attributeOf(block, 'default')]
    const type = stated ? statedType(stated) : fallback ? typeOf(fallback) : 'none'
    declarations.set(block.labels[0] ?? '', { start: block.start, type, fallback })
  }
  return declarations
}

function statedType(type: Expression): Declaration['type'] {
  return type.kind === 'name' && (type.name === 'string' || type.name === 'number') ? type.name : 'other'
}

/** The type that a default gives its variable. A default can call no function and refer to nothing. */
function typeOf(node: Expression): Declaration['type'] {
  switch (node.kind) {
    case 'string':
    case 'template':
      return 'string'
    case 'number':
      return 'number'
    case 'group':
      return typeOf(node.inner)
    case 'operation':
      return node.operators.every((operator) => '+-*/%'.includes(operator)) ? 'number' : 'other'
    case 'conditional': {
      const types = [typeOf(node.yes), typeOf(node.no)]
      return types.includes('string') ? 'string' : types.includes('number') ? 'number' : 'other'
    }
    default:
      return 'other'
  }
}
