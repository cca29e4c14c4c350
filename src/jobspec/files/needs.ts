import type { Jobspec } from '../jobspec.ts'
import { type Attribute, childrenOf, type Expression, isName, memberOf } from '../syntax/tree.ts'
import { type FileCall, framesOf } from './calls.ts'

/** What Nomad must have before it can work out the arguments of a call. */
export interface Needs {
  locals: Set<Attribute>
  calls: Set<FileCall>
  /** Whether the arguments may differ from one parse to the next. */
  isRandom: boolean
}

export function needsOf(call: FileCall, { locals }: Jobspec, calls: ReadonlyMap<Expression, FileCall>): Needs {
  const needs: Needs = { locals: new Set(), calls: new Set(), isRandom: false }
  const queue = [...call.node.args, ...framesOf(call).map(({ subject }) => subject)]
  for (const node of queue) {
    const inner = calls.get(node)
    if (inner) needs.calls.add(inner)
    needs.isRandom ||= isRandom(node)
    for (const local of localsUsedBy(node, call, locals).filter((each) => !needs.locals.has(each))) {
      needs.locals.add(local)
      queue.push(local.value)
    }
    for (const child of childrenOf(node)) queue.push(child)
  }
  return needs
}

function isRandom(node: Expression): boolean {
  return node.kind === 'call' && (node.name === 'uuidv4' || node.name === 'bcrypt')
}

function localsUsedBy(node: Expression, call: FileCall, locals: Jobspec['locals']): Attribute[] {
  if (node.kind !== 'access' || !isName(node.target, 'local')) return []
  const name = memberOf(node, 'local')
  if (name !== undefined) return [locals.get(name) ?? []].flat()
  // With a computed name it may be any local but the one that holds the call.
  return [...locals.values()].filter((local) => local.start > call.node.start || local.end < call.node.end)
}
