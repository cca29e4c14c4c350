import { Failure, messageOf } from '../errors.ts'
import { parseExact } from '../nomad/json.ts'
import type { JobSpec } from '../nomad/types.ts'
import { selectJobspecs } from './selection.ts'
import type { Source } from './source.ts'
import type { JobspecContext, JobspecInputs, LoadedJob } from './types.ts'

/** The jobs that the inputs describe, in input order. */
export async function loadJobs(inputs: JobspecInputs, context: JobspecContext): Promise<LoadedJob[]> {
  if (inputs.vars.size > 0 || inputs.varFiles.length > 0) throw new Failure('Variables are not supported yet.')
  return Promise.all((await selectJobspecs(inputs)).map((source) => loadJob(source, context)))
}

async function loadJob(source: Source, context: JobspecContext): Promise<LoadedJob> {
  const job = apiJob(source) ?? (await hclJob(source, context))
  return { file: source.name, job, submission: { Source: source.text, Format: source.isJson ? 'json' : 'hcl2' } }
}

function apiJob(source: Source): JobSpec | undefined {
  if (!source.isJson) return undefined
  try {
    const json = parseExact(source.text) as JobSpec & { Job?: JobSpec; job?: unknown }
    return json.job ? undefined : (json.Job ?? json)
  } catch (error) {
    throw source.failure(messageOf(error))
  }
}

async function hclJob(source: Source, context: JobspecContext): Promise<JobSpec> {
  const namespace = /^\s*namespace\s*=\s*"([\w-]+)"/m.exec(source.text)?.[1]
  const reply = await context.parse({ hcl: source.isJson ? source.text.trim() : source.text, variables: '', namespace })
  if ('job' in reply) return reply.job
  const [, line, column, message] = /input\.hcl:(\d+),(\d+)[-\d,]*: (.*)/.exec(reply.error) ?? []
  if (!message) throw source.failure(reply.error)
  const place = { file: source.name, line: Number(line), column: Number(column) }
  throw new Failure(`${source.name}:${line}:${column}: ${message}`, source.isFile ? place : undefined)
}
