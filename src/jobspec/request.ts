import type { JobDefinition } from '../model/nomad.ts'
import { type Diagnostic, diagnosticsOf, failureOf } from './diagnostics.ts'
import { Draft } from './draft.ts'
import type { Jobspec } from './jobspec.ts'
import { withoutValues } from './masking.ts'
import { wholeUseOf } from './syntax/tree.ts'
import type { JobspecContext } from './types.ts'

/** We declare this variable without a default. Nomad before 1.6 ignores `Variables`, and so reports it as unset. */
const SENTINEL = 'nomad_deploy_variables_arrived'

/** Returns a clearer error than Nomad's for a diagnostic, if it knows one. */
export type Explain = (diagnostic: Diagnostic) => Error | undefined

/** Has Nomad parse texts that stand for one jobspec, each with that jobspec's variables. */
export class Parser {
  private readonly jobspec: Jobspec
  private readonly context: JobspecContext
  private readonly namespace: string | undefined

  constructor(jobspec: Jobspec, context: JobspecContext, namespace: string | undefined) {
    this.jobspec = jobspec
    this.context = context
    this.namespace = namespace
  }

  /** `write` fills the top level of the text: its blocks, or for HCL-JSON its members. */
  async parse(write: (draft: Draft) => void, explain: Explain = () => undefined): Promise<JobDefinition> {
    const { source, body, assignments } = this.jobspec
    const hasValues = assignments.size > 0
    // A jobspec that uses `var` as a whole would see the sentinel, which then gets a request of its own.
    const isApart = hasValues && wholeUseOf(body, 'var') !== undefined
    if (isApart) {
      await this.send(new Draft().add(`variable "${SENTINEL}" {}\njob "probe" {}\n`, { source }), new Map(), explain)
    }
    const draft = new Draft().add(source.isJson ? '{' : '', { source })
    if (hasValues && !isApart) {
      draft.add(source.isJson ? `"variable": {"${SENTINEL}": {}},\n` : `variable "${SENTINEL}" {}\n`, { source })
    }
    write(draft)
    return this.send(draft, assignments, explain)
  }

  private async send(hcl: Draft, assignments: Jobspec['assignments'], explain: Explain): Promise<JobDefinition> {
    this.context.signal.throwIfAborted()
    const { source } = this.jobspec
    const variables = new Draft()
    // Errors call both texts `input.hcl`. With the values below the jobspec's last line, the line tells them apart.
    const lastLine = this.jobspec.assignments.size > 0 ? hcl.lineCount : Number.POSITIVE_INFINITY
    if (Number.isFinite(lastLine)) variables.add(`${'\n'.repeat(lastLine)}${SENTINEL} = true\n`, { source })
    for (const [name, { text, origin, isCopy }] of assignments) {
      const start = origin.offset ?? 0
      variables.add(`${name} = `, origin)
      if (isCopy) variables.copy(origin.source, { start, end: start + text.length }).add('\n', origin)
      else variables.add(`${text}\n`, origin)
    }
    const reply = await this.context.parse({ hcl: hcl.text, variables: variables.text, namespace: this.namespace })
    if ('job' in reply) return reply.job
    const diagnostics = diagnosticsOf(reply.error, (line, column) =>
      (line > lastLine ? variables : hcl).locate(line, column),
    ).map((each) => ({ ...each, message: withoutValues(each.message, each.origin?.source !== source, this.jobspec) }))
    throw (
      this.unsetFailure(reply.error) ?? (diagnostics[0] && explain(diagnostics[0])) ?? failureOf(diagnostics, source)
    )
  }

  private unsetFailure(error: string): Error | undefined {
    const { source, declarations } = this.jobspec
    const unset = new Set([...error.matchAll(/Unset variable "([^"]+)"/g)].map(([, name]) => name))
    if (unset.has(SENTINEL)) {
      const fix = 'Upgrade it, or deploy the JSON that nomad job run -output prints.'
      return source.failure(`This Nomad ignores the values of variables, as versions before 1.6 do. ${fix}`)
    }
    const missing = [...declarations].filter(([name]) => unset.has(name) && !this.jobspec.assignments.has(name))
    const [first] = missing
    if (!first) return undefined
    const names = missing.map(([name]) => `"${name}"`).join(', ')
    const fix = `Give a value in vars, in a var-file or as NOMAD_VAR_${first[0]}, or add a default.`
    return source.failure(`Unset variable${missing.length > 1 ? 's' : ''} ${names}. ${fix}`, first[1].start)
  }
}
