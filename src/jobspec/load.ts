import type { JobDefinition } from '../model/nomad.ts'
import { apiJob, isHclJson } from './api-json.ts'
import { declarationsOf } from './declarations.ts'
import { diagnosticsOf, failureOf } from './diagnostics.ts'
import { Draft } from './draft.ts'
import { findCalls } from './files/calls.ts'
import { Resolution } from './files/resolution.ts'
import type { Jobspec } from './jobspec.ts'
import { secretsInDefaults, secretsInVarFile } from './masking.ts'
import { Parser } from './request.ts'
import { selectJobspecs, selectVarFiles } from './selection.ts'
import { exactOf, shapeOf } from './shape.ts'
import type { Source } from './source.ts'
import { jsonBody } from './syntax/hcl-json.ts'
import { parseJson } from './syntax/json.ts'
import { parseNative } from './syntax/native.ts'
import { FinalFault, SyntaxFault } from './syntax/scanner.ts'
import { attributeOf, type Body, blocksOf, type Expression } from './syntax/tree.ts'
import { leftoverWarning, templateHint } from './templates.ts'
import type { JobspecContext, JobspecInputs, LoadedJob } from './types.ts'
import { Variables } from './variables.ts'
import { isVolumeFile } from './volume-file.ts'

type Read = { source: Source } & ({ job: JobDefinition } | Pick<Jobspec, 'body' | 'declarations'>)

/** The jobs that the inputs describe, in input order. */
export async function loadJobs(inputs: JobspecInputs, context: JobspecContext): Promise<LoadedJob[]> {
  const warn = (message: string): void => context.warn(message)
  const selected = await selectJobspecs(inputs, warn)
  if (selected.length === 0) return []
  const varFiles = await selectVarFiles(inputs)
  for (const secret of varFiles.flatMap(secretsInVarFile)) context.mask?.(secret)
  const variables = new Variables(inputs, varFiles, warn)
  const read = await inOrder(selected.map(({ source }) => readJobspec(source, context)))
  variables.checkDeclared(read.flatMap((each) => ('body' in each ? [each.declarations] : [])))
  const jobs = await inOrder(read.map((each) => loadJob(each, variables, inputs, context)))
  for (const warning of jobs.flatMap(({ file, job }) => leftoverWarning(file, job) ?? [])) warn(warning)
  return jobs.map((job, index) => {
    const stage = selected[index]?.stage
    return stage === undefined ? job : { ...job, stage }
  })
}

async function loadJob(
  read: Read,
  variables: Variables,
  inputs: JobspecInputs,
  context: JobspecContext,
): Promise<LoadedJob> {
  const { name: file, text: Source } = read.source
  if ('job' in read) return { file, job: read.job, submission: { Source, Format: 'json' } }
  const locals = new Map(
    blocksOf(read.body, 'locals').flatMap((block) => block.attributes.map((local) => [local.name, local])),
  )
  const job = await parseJob(
    { ...read, locals, assignments: variables.assignments(read.declarations) },
    inputs,
    context,
  )
  return { file, job, submission: { Source, Format: 'hcl2', ...variables.submitted(read.declarations) } }
}

/** Like `Promise.all`, but the failure is the first in input order, whichever came first in time. */
async function inOrder<T>(work: Promise<T>[]): Promise<T[]> {
  for (const each of work) each.catch(() => {})
  const results: T[] = []
  for (const each of work) results.push(await each)
  return results
}

async function readJobspec(source: Source, context: JobspecContext): Promise<Read> {
  if (isVolumeFile(source)) {
    throw source.failure(
      'This is a volume specification, and no jobspec. Name it in `volumes`, and leave it out of `jobspec` with a ! line.',
    )
  }
  const json = source.isJson ? readJson(source) : undefined
  if (json && !isHclJson(json)) return { source, job: apiJob(source, json) }
  const body = json ? source.parse((text) => jsonBody(json, text)) : await readNative(source, context)
  const declarations = declarationsOf(body)
  for (const secret of secretsInDefaults(source, declarations)) context.mask?.(secret)
  return { source, body, declarations }
}

function readJson(source: Source): Expression {
  try {
    return parseJson(source.text)
  } catch (error) {
    throw error instanceof SyntaxFault ? syntaxFailure(source, error) : error
  }
}

function syntaxFailure(source: Source, { message, offset }: SyntaxFault): Error {
  return source.failure(`${message} ${templateHint(source, offset)}`.trim(), offset)
}

async function readNative(source: Source, context: JobspecContext): Promise<Body> {
  try {
    return parseNative(source.text)
  } catch (error) {
    if (!(error instanceof SyntaxFault)) throw error
    const own = syntaxFailure(source, error)
    if (error instanceof FinalFault) throw own
    // Nomad's syntax errors are the ones that the user knows. Ours is reported only if Nomad cannot be asked.
    const namespace = /^[ \t]*namespace[ \t]*=[ \t]*"([\w-]+)"/m.exec(source.text)?.[1]
    const reply = await context.parse({ hcl: source.text, variables: '', namespace }).catch(() => undefined)
    if (!reply || 'job' in reply) throw own
    const draft = new Draft().copy(source, { start: 0, end: source.text.length })
    throw failureOf(
      diagnosticsOf(reply.error, (line, column) => draft.locate(line, column)),
      source,
    )
  }
}

async function parseJob(jobspec: Jobspec, inputs: JobspecInputs, context: JobspecContext): Promise<JobDefinition> {
  const { source, body } = jobspec
  const [job] = blocksOf(body, 'job')
  const namespace = job && attributeOf(job, 'namespace')
  const parser = new Parser(jobspec, context, (namespace && exactOf(shapeOf(namespace, jobspec))) || undefined)
  const content = { start: source.isJson ? source.text.indexOf('{') + 1 : 0, end: source.text.length }
  const calls = findCalls(jobspec)
  if (calls.length === 0) return parser.parse((draft) => draft.copy(source, content))
  return new Resolution(jobspec, calls, inputs, parser).parse(content)
}
