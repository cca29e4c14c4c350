// Which items of which Nomad Variables the text of a template uses. It follows `with`, `range` and `$names` as Go's
// templates bind them, and evaluates nothing. No I/O.

import type { Template } from './nomad.ts'

/** One place where a template uses a variable. */
export interface ItemUse {
  /** It is undefined where the template computes the path. With `isPrefix`, it lists the variables below the path. */
  path: string | undefined
  isPrefix?: boolean
  /** It is undefined for the job's own namespace. */
  namespace?: string
  /** It is undefined where the template takes all items, or computes the key. */
  key: string | undefined
  /** The template tests for the item, or has a fallback. */
  isOptional: boolean
  /** How the value stands in the rendered text. An `encoded` one has been through a function such as `toJSON`. */
  quoting: 'none' | '"' | "'" | 'encoded' | 'not-printed'
  /** The value is printed as it is, after the "=" of its line. */
  isVerbatim?: boolean
}

/** The variable that `.` or a `$name` stands for. */
type Binding = Pick<ItemUse, 'path' | 'namespace'> | undefined

const LITERAL = '"[^"\\\\]*"|`[^`]*`'
/** A `nomadVar` call, a `$name` or the dot, with the `index` before it and the field or the key after it. */
const OPERAND = new RegExp(
  [
    `(?<index>\\bindex\\s+)?`,
    `(?:(?<call>\\(?\\s*\\bnomadVar\\b)\\s*(?<path>${LITERAL})?(?:\\s*\\))?|(?<name>\\$\\w+)|(?<dot>(?<![\\w)$.])(?=\\.)))`,
    `(?:\\.(?<field>\\w*)[\\w.]*)?(?:\\s+(?<key>${LITERAL}))?|${LITERAL}`,
  ].join(''),
  'g',
)
const LISTING = new RegExp(`\\bnomadVarList(?:Safe)?\\b\\s*(${LITERAL})?`, 'g')
const ACTION =
  /^(?<keyword>(?:else\s+)?(?:with|range|if)\b|else\b|end\b|define\b|block\b)?\s*(?:(?<names>\$[\w\s,$]*?)\s*:?=\s*)?(?<pipeline>.*)$/s
/** These are consul-template's methods on a variable, and no keys. */
const METHODS = ['Keys', 'Values', 'Tuples', 'Metadata', 'Parent']
const LOOP_VALUE = /^(\.V|\$\w+)(\.Value)?$/
/** An action that starts with its operand, and pipes that into no function. */
const PLAIN_ACTION = /^([.$]|index\b|\(\s*nomadVar\b)[^|]*$/
const ENCODERS = /toJSON|toJson|%q|base64(URL)?Encode|b64enc|urlquery|sprig_quote|sha256|md5/

export function itemUses({ EmbeddedTmpl, LeftDelim, RightDelim }: Template): ItemUse[] {
  const [first = '', ...pieces] = (EmbeddedTmpl ?? '').split(LeftDelim || '{{')
  const scopes = new Scopes()
  const uses: ItemUse[] = []
  let line = lastLineOf(first)
  let loop: ItemUse | undefined
  for (const piece of pieces) {
    const [inside = '', ...after] = piece.split(RightDelim || '}}')
    const action = inside.replace(/^-\s|\s-$/g, '').trim()
    const own = action.startsWith('/*') ? [] : [...usesIn(action, scopes, line), ...listingsIn(action)]
    uses.push(...own)
    // A loop over all items prints each value in a later action. Behind a condition, it may leave some out.
    if (/^(range|if|with|else|end)\b/.test(action)) loop = action.startsWith('range') ? own[0] : undefined
    else if (loop && LOOP_VALUE.test(action) && isValueOf(line))
      Object.assign(loop, { quoting: quotingOf(action, line), isVerbatim: true })
    line = lastLineOf(line + after.join(''))
  }
  // A loop prints its items in later actions, which do not name the variable.
  const isEncoded = ENCODERS.test(EmbeddedTmpl ?? '')
  // A variable that is named and never seen in use may be used in a way that this does not follow.
  const unused = scopes.named.filter(
    ({ path, namespace }) => !uses.some((use) => use.path === path && use.namespace === namespace),
  )
  return [
    ...uses.map((use): ItemUse => (use.key === undefined && isEncoded ? { ...use, quoting: 'encoded' } : use)),
    ...unused.map(
      ({ path, namespace }): ItemUse => ({ path, namespace, key: undefined, isOptional: true, quoting: 'not-printed' }),
    ),
  ]
}

/** `line` is the text that stands before the action on its line. */
function usesIn(action: string, scopes: Scopes, line: string): ItemUse[] {
  const { keyword = '', names, pipeline = '' } = ACTION.exec(action)?.groups ?? {}
  if (keyword === 'end' || keyword.startsWith('else')) scopes.leave()
  const operands = [...pipeline.matchAll(OPERAND)].flatMap(({ groups = {} }) => operandOf(groups, scopes) ?? [])
  const isTest = /with|if/.test(keyword)
  // Such an action only gives the variable a name, and the actions after it say what is used.
  const isBinding = (isTest || (names !== undefined && !keyword)) && operands.length === 1 && operands[0]?.isWhole
  const bound = isBinding ? operands[0] : undefined
  scopes.bind(names, bound)
  if (keyword && keyword !== 'end') scopes.enter(/with|range/.test(keyword) ? bound : scopes.dot)
  if (bound) return []
  const isOptional = isTest || /\bor\b|default/.test(pipeline)
  const quoting = isTest ? 'not-printed' : quotingOf(pipeline, line)
  const isPlain = !keyword && names === undefined && PLAIN_ACTION.test(pipeline) && isValueOf(line)
  return operands.map(({ path, namespace, key }) => ({
    path,
    namespace,
    key,
    isOptional,
    quoting,
    isVerbatim: isPlain && key !== undefined,
  }))
}

function operandOf(
  { index, call, path, name, dot, field, key }: Record<string, string | undefined>,
  scopes: Scopes,
): (Pick<ItemUse, 'path' | 'namespace' | 'key'> & { isWhole: boolean }) | undefined {
  // A string is matched too, so that a dot within it is passed over.
  if ((call ?? name ?? dot) === undefined) return undefined
  const variable = call ? { path: pathOf(path), namespace: /@(.+).$/.exec(path ?? '')?.[1] } : scopes.lookUp(name)
  if (!variable) return undefined
  const own = field && !METHODS.includes(field) ? field : undefined
  return {
    path: variable.path,
    namespace: variable.namespace,
    key: own ?? (index ? key?.slice(1, -1) : undefined),
    isWhole: !field && !index,
  }
}

function listingsIn(action: string): ItemUse[] {
  return [...action.matchAll(LISTING)].map(([, literal]) => ({
    path: pathOf(literal),
    isPrefix: true,
    key: undefined,
    isOptional: true,
    quoting: 'not-printed',
  }))
}

/** A path may end in `@namespace`, and consul-template ignores slashes round it. */
function pathOf(literal: string | undefined): string | undefined {
  return literal
    ?.slice(1, -1)
    .replace(/@.*/, '')
    .replace(/^\/+|\/+$/g, '')
}

function quotingOf(pipeline: string, line: string): ItemUse['quoting'] {
  if (ENCODERS.test(pipeline)) return 'encoded'
  const open = line.replace(/"[^"]*"|'[^']*'/g, '').match(/["']/)?.[0]
  return open === '"' || open === "'" ? open : 'none'
}

/** Whether what follows this start of a line is the value of a `NAME=value` line, and no comment. */
function isValueOf(line: string): boolean {
  return /^[^#]*=/.test(line)
}

function lastLineOf(text: string): string {
  return text.slice(text.lastIndexOf('\n') + 1)
}

/** What the dot and the `$names` stand for at one place in a template. */
class Scopes {
  /** Every variable that the dot or a `$name` has stood for. */
  readonly named: NonNullable<Binding>[] = []
  private readonly dots: Binding[] = []
  private readonly names = new Map<string, Binding>()

  get dot(): Binding {
    return this.dots.at(-1)
  }

  enter(dot: Binding): void {
    this.dots.push(dot)
  }

  leave(): void {
    this.dots.pop()
  }

  bind(names: string | undefined, variable: Binding): void {
    if (variable) this.named.push(variable)
    for (const name of names?.split(',') ?? []) this.names.set(name.trim(), variable)
  }

  lookUp(name: string | undefined): Binding {
    return name === undefined ? this.dot : this.names.get(name)
  }
}
