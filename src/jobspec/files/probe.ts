// A probe is a small job whose meta lists the arguments of calls, so that Nomad evaluates them and we need not.
// Each call is lifted out with the loops and conditions around it, where no `try()` can hide it.
import type { JobDefinition } from '../../model/nomad.ts'
import type { Draft } from '../draft.ts'
import type { Jobspec } from '../jobspec.ts'
import { nativeOf } from '../syntax/literal.ts'
import { SyntaxFault } from '../syntax/scanner.ts'
import type { Attribute, Expression } from '../syntax/tree.ts'
import { type FileCall, type Frame, framesOf } from './calls.ts'
import type { Rewriter } from './lookup.ts'

/** Our own native syntax, or an expression of the user's. */
type Piece = string | Expression

const ITEM = 'nomad_deploy_item'

export function writeProbe(
  draft: Draft,
  jobspec: Jobspec,
  rewriter: Rewriter,
  calls: FileCall[],
  locals: Attribute[],
): void {
  const { source, body } = jobspec
  const add = (native: string, json: string): Draft => draft.add(source.isJson ? json : native, { source })
  // In HCL-JSON the variables under one key share a span.
  const declarations = new Map(
    body.blocks.filter(({ type }) => type.startsWith('variable')).map((each) => [each.start, each]),
  )
  for (const block of declarations.values()) {
    draft.copy(source, block)
    add('\n', ',\n')
  }
  for (const local of locals) {
    add('locals {\n', '"locals": {')
    rewriter.copy(draft, local)
    add('\n}\n', '},\n')
  }
  add('job "probe" {\nmeta {\n', '"job": {"probe": {"meta": {')
  for (const [index, call] of calls.entries()) {
    add(`call${index} = `, `${index > 0 ? ',' : ''}\n"call${index}": "\${`)
    for (const piece of source.parse(() => piecesOf(call, source.isJson))) {
      if (typeof piece === 'string') rewriter.add(draft, piece, call.node.start)
      else {
        rewriter.add(draft, '(', piece.start)
        rewriter.copy(draft, piece)
        rewriter.add(draft, '\n)', piece.start)
      }
    }
    add('\n', '}"')
  }
  add('}\n}\n', '}}}}')
}

/** The lists of arguments that a probe's call runs with, or undefined where the reply is not what we asked for. */
export function readProbe(job: JobDefinition, index: number, arity: number): string[][] | undefined {
  try {
    const lists: unknown[][] = JSON.parse(job.Meta?.[`call${index}`] ?? '').map((each: { args: unknown }) => each.args)
    // A null argument fails the call, here as in the CLI.
    const valid = lists.filter((args) => !args.includes(null))
    const isText = (args: unknown[]): args is string[] =>
      args.length === arity && args.every((each) => typeof each === 'string')
    return valid.every(isText) ? valid : undefined
  } catch {
    return undefined
  }
}

/** An expression that fails here gives an empty list. It fails again in the job itself, where it is reported. */
function piecesOf(call: FileCall, isJson: boolean): Piece[] {
  const loops = framesOf(call).flatMap((frame) => loopsOf(frame, isJson))
  return [
    'jsonencode(flatten(',
    ...loops.flatMap(([name, list]) => [`[for ${name} in try(`, ...list, ', []) : ']),
    'try([{args = [',
    ...call.node.args.flatMap((argument) => ['convert(', argument, ', string),']),
    `]}], [])${']'.repeat(loops.length)}))`,
  ]
}

/** A frame as nested loops, each a name and a list. A condition is a loop over one item or none. */
function loopsOf(frame: Frame, isJson: boolean): [string, Piece[]][] {
  const { subject } = frame
  const collection = isJson && frame.kind === 'dynamic' ? jsonAsNative(subject) : [subject]
  const items = ['[for key, value in ', ...collection, ' : {key = key, value = value}]']
  switch (frame.kind) {
    case 'dynamic':
      return frame.names.map((name) => [name, items])
    case 'for': {
      const fields = ['key', 'value'].slice(-frame.names.length)
      return [
        [ITEM, items],
        ...frame.names.map((name, index): [string, Piece[]] => [name, [`[${ITEM}.${fields[index]}]`]]),
      ]
    }
    case 'failed':
      return [[ITEM, ['can(', subject, ') ? [] : [0]']]]
    default:
      return [[ITEM, [subject, frame.kind === 'if' ? ' ? [0] : []' : ' ? [] : [0]']]]
  }
}

/** The `for_each` of HCL-JSON is a JSON value, where all else that a probe lifts is native syntax already. */
function jsonAsNative(node: Expression): Piece[] {
  switch (node.kind) {
    case 'group':
      return [node.inner]
    case 'tuple':
      return ['[', ...node.items.flatMap((item) => [...jsonAsNative(item), ',']), ']']
    case 'object':
      return [
        '{',
        ...node.entries.flatMap(({ key, value }) => [...jsonAsNative(key), '=', ...jsonAsNative(value), ',']),
        '}',
      ]
    case 'template':
      if (!node.isVerbatim || node.parts.some(({ kind }) => kind !== 'string' && kind !== 'group')) {
        throw new SyntaxFault('Around a file function, this for_each is not supported. Move it to a local.', node.start)
      }
      return ['join("", [', ...node.parts.flatMap((part) => [...jsonAsNative(part), ',']), '])']
    default:
      return [nativeOf(node)]
  }
}
