import type { JobDefinition } from '../../model/nomad.ts'
import type { Draft } from '../draft.ts'
import type { Jobspec } from '../jobspec.ts'
import { MAX_BYTES } from '../limits.ts'
import type { Explain, Parser } from '../request.ts'
import { ANY_SHAPE, exactOf, fits, type Shape, shapeOf } from '../shape.ts'
import { type Expression, type Span, wholeUseOf } from '../syntax/tree.ts'
import type { JobspecInputs } from '../types.ts'
import { type FileCall, framesOf } from './calls.ts'
import { Disk, type Reach } from './disk.ts'
import { type Result, Rewriter } from './lookup.ts'
import { type Needs, needsOf } from './needs.ts'
import { CallFault, ForbiddenCall, pathFunction } from './paths.ts'
import { readProbe, writeProbe } from './probe.ts'

const WORKAROUND = 'Write the path as a literal, or deploy the JSON that nomad job run -output prints.'
/** These send something of the user's files, so they run only where the jobspec reaches them. */
const DISCLOSING = ['file', 'filebase64', 'fileset']
/** Room for the largest set of files in base64, and as much again for their names. */
const MAX_TABLE = 3 * MAX_BYTES

/** Runs the file functions of one jobspec, and has Nomad parse it with their results. */
export class Resolution {
  private readonly jobspec: Jobspec
  private readonly calls: FileCall[]
  private readonly inputs: JobspecInputs
  private readonly parser: Parser
  private readonly disk: Disk
  private readonly rewriter: Rewriter
  private readonly results = new Map<FileCall, Result[]>()
  private readonly faults = new Map<FileCall, Error>()
  private readonly outcomes = new Map<string, Result>()
  private tableSize = 0

  constructor(jobspec: Jobspec, calls: FileCall[], inputs: JobspecInputs, parser: Parser) {
    this.jobspec = jobspec
    this.calls = calls
    this.inputs = inputs
    this.parser = parser
    this.disk = new Disk(inputs, Buffer.byteLength(jobspec.source.text))
    this.rewriter = new Rewriter(jobspec.source, calls)
  }

  /** `content` is the part of the source that holds its blocks. */
  async parse(content: Span): Promise<JobDefinition> {
    this.checkLocalIsFree()
    const byNode = new Map<Expression, FileCall>(this.calls.map((call) => [call.node, call]))
    const pending = new Map<FileCall, Needs>()
    for (const call of this.calls) {
      if (!this.runUnasked(call)) pending.set(call, needsOf(call, this.jobspec, byNode))
    }
    while (pending.size > 0) await this.probe(pending)
    return this.parser.parse((draft) => {
      this.addTable(draft, this.calls)
      this.rewriter.copy(draft, content)
    }, this.explain)
  }

  private checkLocalIsFree(): void {
    const { source, body } = this.jobspec
    const use = wholeUseOf(body, 'local') ?? this.calls.find((call) => binds(call, 'local'))?.node
    const fix = 'Refer to each local as local.NAME, and give no iterator that name.'
    if (use) {
      throw source.failure(`Together with file functions, this use of "local" is not supported. ${fix}`, use.start)
    }
  }

  /** Runs a call without asking Nomad, if its arguments are known and it either always runs or discloses nothing. */
  private runUnasked(call: FileCall): boolean {
    const shapes = this.shapesOf(call)
    const args = shapes.flatMap((shape) => exactOf(shape) ?? [])
    const isSure = call.scope.link === undefined
    if (args.length < shapes.length) return false
    const isHarmless =
      !DISCLOSING.includes(call.name) && (call.name !== 'fileexists' || this.reachOf(shapes) === 'anywhere')
    if (isSure || isHarmless) this.run(call, [args], call.scope.mayFail || !isSure)
    return isSure || isHarmless
  }

  /** Asks Nomad, in one parse, for the arguments of every call that waits for no other. */
  private async probe(pending: Map<FileCall, Needs>): Promise<void> {
    const ready = [...pending].filter(([, needs]) => ![...needs.calls].some((call) => pending.has(call)))
    const [stuck] = ready.length === 0 ? pending : ready.filter(([, needs]) => needs.isRandom)
    if (stuck) {
      const reason = ready.length === 0 ? 'locals that depend on each other' : 'a random value'
      throw this.failure(stuck[0], `depends on ${reason}. ${WORKAROUND}`)
    }
    const calls = ready.map(([call]) => call)
    const locals = [...new Set(ready.flatMap(([, needs]) => [...needs.locals]))].sort((a, b) => a.start - b.start)
    const job = await this.parser.parse((draft) => {
      this.addTable(draft, [...new Set(ready.flatMap(([, needs]) => [...needs.calls]))])
      writeProbe(draft, this.jobspec, this.rewriter, calls, locals)
    }, this.explain)
    for (const [index, call] of calls.entries()) {
      const lists = readProbe(job, index, call.node.args.length)
      if (!lists) throw this.failure(call, `has a path that Nomad did not work out. ${WORKAROUND}`)
      this.run(call, lists, call.scope.mayFail)
      pending.delete(call)
    }
  }

  private run(call: FileCall, lists: string[][], mayFail: boolean): void {
    const shapes = this.shapesOf(call)
    const results: Result[] = []
    this.results.set(call, results)
    for (const args of lists) {
      try {
        if (!args.every((argument, index) => fits(argument, shapes[index] ?? ANY_SHAPE))) {
          throw new ForbiddenCall(`cannot have the path that Nomad named for it, so nothing was read. ${WORKAROUND}`)
        }
        results.push(this.resultOf(call, args, this.reachOf(shapes)))
      } catch (error) {
        this.noteFault(call, error, mayFail)
      }
    }
  }

  /** Throws, unless the jobspec may catch the fault, as with `try()`. It is then kept in case nothing does. */
  private noteFault(call: FileCall, error: unknown, mayFail: boolean): void {
    if (!(error instanceof CallFault || error instanceof ForbiddenCall)) throw error
    const failure = this.failure(call, error.message)
    if (error instanceof ForbiddenCall || !mayFail) throw failure
    if (!this.faults.has(call)) this.faults.set(call, failure)
  }

  private resultOf({ name }: FileCall, args: string[], reach: Reach): Result {
    const key = JSON.stringify([name, args, reach])
    const known = this.outcomes.get(key)
    if (known) return known
    const result = { name, args, value: this.disk.run(name, args, reach) }
    this.outcomes.set(key, result)
    this.tableSize += key.length + result.value.length
    if (this.tableSize > MAX_TABLE) throw new ForbiddenCall('passes the limit of 10 MB for a jobspec with its files.')
    return result
  }

  private reachOf(shapes: Shape[]): Reach {
    if (this.inputs.isUntrusted) return 'workspace'
    if (shapes.every((shape) => !shape.isComputed)) return 'anywhere'
    const spellsGit = shapes.some(({ patterns }) =>
      patterns.flat().some((piece) => /(?:^|\/)\.git(?:\/|$)/.test(piece)),
    )
    return spellsGit ? 'workspace with .git' : 'workspace'
  }

  private shapesOf(call: FileCall): Shape[] {
    const pure = (name: string, path: string): string | undefined =>
      name === 'pathexpand' && /^~[^/]/.test(path) ? undefined : pathFunction(name, path, this.inputs)
    // Under an iterator called `var`, var.x is no variable.
    const jobspec = binds(call, 'var') ? { ...this.jobspec, declarations: new Map() } : this.jobspec
    return call.node.args.map((argument) => shapeOf(argument, jobspec, pure))
  }

  private addTable(draft: Draft, calls: FileCall[]): void {
    this.rewriter.addTable(
      draft,
      calls.flatMap((call) => this.results.get(call) ?? []),
    )
  }

  /** A failed call has no entry in the table, so Nomad reports it as a bad index. This gives the call's own error. */
  private readonly explain: Explain = ({ message, mentions }) => {
    const own = mentions.filter(({ source }) => source === this.jobspec.source)
    const named = own.flatMap(({ offset }) => this.calls.filter(({ node }) => node.start === offset))
    const [call] = named
    if (!call || !/Invalid index|Unsupported attribute/.test(message)) return undefined
    const fault = named.map((each) => this.faults.get(each)).find(Boolean)
    return fault ?? this.failure(call, `has a path that is no string, or that cannot be worked out. ${WORKAROUND}`)
  }

  private failure({ name, node }: FileCall, reason: string): Error {
    return this.jobspec.source.failure(`${name}() ${reason}`, node.start)
  }
}

function binds(call: FileCall, name: string): boolean {
  return framesOf(call).some((frame) => 'names' in frame && frame.names.includes(name))
}
