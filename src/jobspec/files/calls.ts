import type { Jobspec } from '../jobspec.ts'
import { JSON_KEY } from '../syntax/hcl-json.ts'
import { attributeOf, type Block, type Body, childrenOf, type Expression, type Kind, memberOf } from '../syntax/tree.ts'

/** The functions that Nomad's parse endpoint refuses, with how many arguments each takes. */
const ARITY = { file: 1, filebase64: 1, fileexists: 1, fileset: 2, basename: 1, dirname: 1, abspath: 1, pathexpand: 1 }
const STRING_FUNCTIONS = ['file', 'filebase64', 'trimspace', 'chomp', 'replace', 'format', 'join', 'base64encode']

export type FileFunction = keyof typeof ARITY
const FILE_FUNCTIONS = Object.keys(ARITY) as FileFunction[]

/** An enclosing loop or condition, which decides whether a call runs, how often, and with which names bound. */
export type Frame =
  | { kind: 'dynamic' | 'for'; names: string[]; subject: Expression }
  | { kind: 'if' | 'unless' | 'failed'; subject: Expression }

interface Scope {
  /** The innermost frame, linked to those outside it. */
  link?: { frame: Frame; outer: Scope }
  /** Whether the call may fail without failing the job, as in `try()`. */
  mayFail: boolean
}

export interface FileCall {
  name: FileFunction
  node: Kind<'call'>
  scope: Scope
}

/** The frames around a call, from the outermost to the innermost. */
export function framesOf({ scope }: FileCall): Frame[] {
  const frames: Frame[] = []
  for (let { link } = scope; link; link = link.outer.link) frames.push(link.frame)
  return frames.reverse()
}

/** The calls of file functions in `locals` and the job. Elsewhere the CLI refuses them too. */
export function findCalls(jobspec: Jobspec): FileCall[] {
  const calls: FileCall[] = []

  const visitBody = (body: Body, scope: Scope): void => {
    for (const { name, value } of body.attributes) {
      const known = calls.length
      visit(value, scope)
      if (name === JSON_KEY && calls.length > known) {
        throw jobspec.source.failure('A file function in a JSON key is not supported. Call it in a local.', value.start)
      }
    }
    for (const block of body.blocks) visitBlock(block, scope)
  }

  const visitBlock = (block: Block, scope: Scope): void => {
    const subject = block.type === 'dynamic' ? attributeOf(block, 'for_each') : undefined
    if (subject) visit(subject, scope)
    const attributes = block.attributes.filter(({ value }) => value !== subject)
    const inner = subject ? within(scope, { kind: 'dynamic', names: [iteratorOf(block)], subject }) : scope
    visitBody({ ...block, attributes }, inner)
  }

  const visit = (node: Expression, scope: Scope): void => {
    if (node.kind === 'call') visitCall(node, scope)
    else if (node.kind === 'conditional') visitConditional(node, scope)
    else if (node.kind === 'for') visitLoop(node, scope)
    else {
      const inner = mayShortCircuit(node) ? lenient(scope) : scope
      for (const child of childrenOf(node)) visit(child, inner)
    }
  }

  const visitConditional = (node: Kind<'conditional'>, scope: Scope): void => {
    // HCL converts the taken branch to a type that fits both. So a call in the other must still run, unless
    // its branch is a string whatever the call gives, or the taken one has nothing to convert.
    const branch = (kind: 'if' | 'unless', own: Expression, other: Expression): Scope =>
      own.kind === 'template' || keepsItsType(other, jobspec)
        ? within(scope, { kind, subject: node.condition })
        : lenient(scope)
    visit(node.condition, scope)
    visit(node.yes, branch('if', node.yes, node.no))
    visit(node.no, branch('unless', node.no, node.yes))
  }

  const visitLoop = (node: Kind<'for'>, scope: Scope): void => {
    const each = within(scope, { kind: 'for', names: node.names, subject: node.collection })
    const kept = node.filter ? within(each, { kind: 'if', subject: node.filter }) : each
    visit(node.collection, scope)
    if (node.filter) visit(node.filter, each)
    for (const result of node.results) visit(result, kept)
  }

  const visitCall = (node: Kind<'call'>, scope: Scope): void => {
    const name = FILE_FUNCTIONS.find((each) => each === node.name)
    if (name && node.isSpread) {
      throw jobspec.source.failure(`${name}() with "..." is not supported. Write its arguments out.`, node.start)
    }
    // With the wrong number of arguments the call stays as it is, and Nomad says so.
    if (name && node.args.length === ARITY[name]) calls.push({ name, node, scope })
    let inner = node.name === 'try' || node.name === 'can' ? lenient(scope) : scope
    for (const argument of node.args) {
      visit(argument, inner)
      if (node.name === 'try') inner = within(inner, { kind: 'failed', subject: argument })
    }
  }

  for (const block of jobspec.body.blocks) {
    if (block.type === 'locals' || block.type === 'job') visitBody(block, { mayFail: false })
  }
  return calls.sort((a, b) => a.node.start - b.node.start)
}

function mayShortCircuit(node: Expression): boolean {
  return node.kind === 'operation' && node.operators.some((each) => each === '&&' || each === '||')
}

function within(outer: Scope, frame: Frame): Scope {
  return { link: { frame, outer }, mayFail: outer.mayFail }
}

function lenient(scope: Scope): Scope {
  return { ...scope, mayFail: true }
}

function iteratorOf(block: Block): string {
  const iterator = attributeOf(block, 'iterator')
  if (iterator?.kind === 'name') return iterator.name
  return iterator?.kind === 'string' ? iterator.value : (block.labels[0] ?? '')
}

/** Whether a value is a string, null or empty, and so the same whatever it is converted to. */
function keepsItsType(node: Expression, jobspec: Jobspec): boolean {
  switch (node.kind) {
    case 'string':
    case 'template':
    case 'null':
      return true
    case 'group':
      return keepsItsType(node.inner, jobspec)
    case 'conditional':
      return keepsItsType(node.yes, jobspec) && keepsItsType(node.no, jobspec)
    case 'call':
      return STRING_FUNCTIONS.includes(node.name)
    case 'tuple':
    case 'object':
      return childrenOf(node).length === 0
    default:
      return jobspec.declarations.get(memberOf(node, 'var') ?? '')?.type === 'string'
  }
}
