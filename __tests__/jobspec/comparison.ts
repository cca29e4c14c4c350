// One jobspec, as the nomad CLI reads it and as the built action registers it. No job gets as far as Nomad.
import { execFile } from 'node:child_process'
import { isDeepStrictEqual } from 'node:util'
import { parse } from 'lossless-json'
import type { Agent } from '../../harness/agent.ts'
import type { Json } from '../../harness/api.ts'
import { type Call, startProxy } from '../../harness/proxy.ts'
import { runStep, type StepResult } from '../../harness/runner.ts'

export interface Case {
  workspace: string
  /** Relative to the workspace. */
  directory?: string
  jobspec: string
  vars?: Record<string, string>
  varFiles?: string[]
  env?: NodeJS.ProcessEnv
  isApiJson?: boolean
}

export interface Attempt {
  step: StepResult
  /** The body of the register, with every number as its digits. */
  register: Json
  /** The parse requests. */
  parses: Call[]
}

export interface AttemptOptions {
  /** In place of those that the case gives. */
  inputs?: Record<string, string>
  /** Changes the job that a parse returns. */
  editParse?: (job: Json) => Json
}

const HOME = '/home/someone'

export function cliJob(agent: Agent, given: Case): Promise<{ job?: Json; error: string }> {
  const args = [
    ...['job', 'run', '-output', ...(given.isApiJson ? ['-json'] : [])],
    ...(given.varFiles ?? []).map((file) => `-var-file=${file}`),
    ...Object.entries(given.vars ?? {}).map(([name, value]) => `-var=${name}=${value}`),
    given.jobspec,
  ]
  const env = { HOME, NOMAD_ADDR: agent.address, ...given.env }
  const options = { env, cwd: `${given.workspace}/${given.directory ?? '.'}`, maxBuffer: 256 * 1024 * 1024 }
  return new Promise((resolve) => {
    execFile(agent.binary, args, options, (failure, stdout, stderr) => {
      resolve(failure ? { error: stderr || failure.message } : { job: (parse(stdout) as Json).Job, error: '' })
    })
  })
}

export async function attempt(agent: Agent, given: Case, options: AttemptOptions = {}): Promise<Attempt> {
  const isParse = (call: Call): boolean => call.path === '/v1/jobs/parse'
  const proxy = await startProxy(agent.address, (call) => {
    if (call.isWrite) return call.reply(400, 'Kept from Nomad for the comparison')
    // The agent has one namespace and one region, and a jobspec may name any.
    if (call.path.startsWith('/v1/namespace/')) return call.reply(200, '{"Name":"any"}')
    call.url = call.url.replace(/([?&])region=[^&]*/, '$1')
    return isParse(call) && options.editParse ? call.edit(options.editParse) : call.forward()
  })
  try {
    const inputs = {
      jobspec: given.jobspec,
      vars: given.vars ? JSON.stringify(given.vars) : '',
      'var-files': (given.varFiles ?? []).join('\n'),
      'working-directory': given.directory ?? '',
      'nomad-addr': proxy.address,
      detach: 'true',
      ...options.inputs,
    }
    const step = await runStep(inputs, { workspace: given.workspace, env: { HOME, ...given.env } })
    const body = proxy.calls.find((call) => call.isRegister)?.body
    return { step, register: body && parse(body), parses: proxy.calls.filter(isParse) }
  } finally {
    await proxy.close()
  }
}

/**
 * The paths of the fields in which two jobs differ. The action spells out the namespace that the CLI leaves to Nomad,
 * and drops the `Version` of exported JSON, which is Nomad's to set.
 */
export function differences(left: Json, right: Json): string[] {
  const placed = (job: Json): Json => ({ ...job, Namespace: job.Namespace || 'default', Version: null })
  return fieldDifferences(placed(left), placed(right), '')
}

/** Go reads an absent field as it reads null. */
function fieldDifferences(left: Json, right: Json, path: string): string[] {
  if (isDeepStrictEqual(left ?? null, right ?? null)) return []
  const isComposite = (value: Json): boolean => value?.constructor === Object || Array.isArray(value)
  if (!isComposite(left) || left.constructor !== right?.constructor) return [path]
  const keys = new Set([...Object.keys(left), ...Object.keys(right)])
  return [...keys].flatMap((key) => fieldDifferences(left[key], right[key], `${path}/${key}`))
}
