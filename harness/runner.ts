// Calls the built action as GitHub's runner does: inputs in the environment, results in files.
import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import * as fs from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Json } from './api.ts'
import { scratchFolder } from './support.ts'

export const ACTION: string = fileURLToPath(new URL('../dist/index.js', import.meta.url))
export const POST: string = fileURLToPath(new URL('../dist/post.js', import.meta.url))
export const CLI: string = fileURLToPath(new URL('../dist/cli/index.js', import.meta.url))

export interface StepOptions {
  env?: Record<string, string | undefined>
  /** Files to put in the workspace first, by relative path. */
  files?: Record<string, string | Uint8Array>
  /** An existing folder to use as the workspace. */
  workspace?: string
  /** Another build of the action. */
  entry?: string
}

export interface StepResult {
  code: number | null
  /** Standard output and standard error. */
  log: string
  outputs: Record<string, string>
  /** The `results` output, parsed. */
  results: Json[]
  summary: string
  state: Record<string, string>
  errors: string[]
  warnings: string[]
  notices: string[]
  ms: number
}

export interface Step {
  process: ChildProcess
  /** What it has printed so far. */
  log(): string
  result: Promise<StepResult>
}

export function writeFiles(folder: string, files: Record<string, string | Uint8Array>): string {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(join(folder, name, '..'), { recursive: true })
    fs.writeFileSync(join(folder, name), content)
  }
  return folder
}

export function startStep(inputs: Record<string, string>, options: StepOptions = {}): Step {
  const temp = writeFiles(scratchFolder(), { output: '', summary: '', state: '', 'workspace/.keep': '' })
  const workspace = writeFiles(options.workspace ?? join(temp, 'workspace'), options.files ?? {})
  const env = {
    PATH: process.env.PATH,
    GITHUB_ACTIONS: 'true',
    GITHUB_WORKSPACE: workspace,
    GITHUB_OUTPUT: join(temp, 'output'),
    GITHUB_STEP_SUMMARY: join(temp, 'summary'),
    GITHUB_STATE: join(temp, 'state'),
    RUNNER_TEMP: temp,
    ...Object.fromEntries(Object.entries(inputs).map(([name, value]) => [`INPUT_${name.toUpperCase()}`, value])),
    ...options.env,
  }
  const began = performance.now()
  const child = spawn(process.execPath, [options.entry ?? ACTION], { env, cwd: workspace })
  let log = ''
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      log += text
    })
  }
  const read = (name: string): string => fs.readFileSync(join(temp, name), 'utf8')
  const result = once(child, 'close').then(([code]): StepResult => {
    const ms = performance.now() - began
    const outputs = parseCommandFile(read('output'))
    const annotations = (kind: string): string[] => log.split('\n').filter((line) => line.startsWith(`::${kind}`))
    return {
      code,
      log,
      outputs,
      results: JSON.parse(outputs.results ?? '[]'),
      summary: read('summary'),
      state: parseCommandFile(read('state')),
      errors: annotations('error'),
      warnings: annotations('warning'),
      notices: annotations('notice'),
      ms,
    }
  })
  return { process: child, log: () => log, result }
}

export function runStep(inputs: Record<string, string>, options: StepOptions = {}): Promise<StepResult> {
  return startStep(inputs, options).result
}

/** The `post` phase of a step, with the state that its main phase saved. */
export function runPost(
  main: StepResult,
  inputs: Record<string, string> = {},
  more: StepOptions['env'] = {},
): Promise<StepResult> {
  const env = Object.fromEntries(Object.entries(main.state).map(([name, value]) => [`STATE_${name}`, value]))
  return runStep(inputs, { env: { ...env, ...more }, entry: POST })
}

function parseCommandFile(text: string): Record<string, string> {
  const entries = text.matchAll(/^([^\n<]+)<<(\S+)\n([\s\S]*?)\n\2$/gm)
  return Object.fromEntries([...entries].map(([, name, , value]) => [name, value]))
}
