// Runs one command for a caller of the library. It touches nothing of the caller's process.

import { resolve, sep } from 'node:path'
import { runStep } from '../../engine.ts'
import type { InputName, RawInputs } from '../../inputs/table.ts'
import { INPUT_NAMES, INPUTS } from '../../inputs/table.ts'
import type { Command } from '../../model/command.ts'
import type { StepResult } from '../../model/result.ts'
import { stepResultOf } from '../../report/outputs.ts'
import { stringifyExact } from '../../support/json.ts'
import { didYouMean } from '../../support/suggest.ts'
import { kebabCase } from '../../support/words.ts'
import { isUntrusted } from '../workflow-event.ts'
import type { CommonOptions } from './options.ts'

/** The action publishes comments itself, and each function is a command of its own. */
const NOT_OPTIONS: readonly string[] = ['command', 'comment', 'github-token']

export async function run(command: Command, options: CommonOptions): Promise<StepResult> {
  const { signal, env = process.env, onEvent, idToken, ...inputs } = options
  const report = await runStep(
    { ...rawInputsOf(inputs), command, 'id-token': typeof idToken === 'string' ? idToken : undefined },
    {
      env,
      workspace: env.GITHUB_WORKSPACE || env.CI_PROJECT_DIR || workspaceOf(options),
      isUntrusted: isUntrusted(env),
      cancellation: signal ?? new AbortController().signal,
      startedAt: performance.now(),
      idToken: typeof idToken === 'function' ? async (audience) => idToken(audience) : undefined,
      listener(event) {
        try {
          Promise.resolve(onEvent?.(event)).catch(() => {})
        } catch {
          // A fault in the caller's logging must not end a rollout halfway.
        }
      },
    },
  )
  return stepResultOf(report)
}

/** Options become the text that the action would get, so that one parser serves all hosts. */
function rawInputsOf(options: object): RawInputs {
  const known = INPUT_NAMES.filter((name) => !NOT_OPTIONS.includes(name))
  const entries = Object.entries(options).map(([option, value]) => {
    const name = known.find((each) => each === kebabCase(option))
    if (name) return [name, textOf(name, value)]
    const names = known.map((each) => each.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase()))
    throw new TypeError(`There is no option "${option}".${didYouMean(option, names)}`)
  })
  return Object.fromEntries(entries)
}

function textOf(name: InputName, value: unknown): string | undefined {
  if (value === undefined || value === null) return undefined
  if (INPUTS[name].kind === 'duration' && typeof value === 'number' && value !== 0) {
    throw new TypeError(`Give ${name} with its unit, such as "${value}s" or "${value}ms".`)
  }
  if (typeof value !== 'object') return String(value)
  if (Array.isArray(value)) return stringifyExact(value)
  if (name === 'headers') return linesOf(value, ': ')
  // JSON would drop an item that is undefined, such as a secret from a variable that is not set.
  const entries = Object.entries(value).map(([key, each]) => [key, name === 'secrets' ? (each ?? '') : each])
  return stringifyExact(Object.fromEntries(entries))
}

function linesOf(values: object, separator: string): string {
  return JSON.stringify(Object.entries(values).map((pair) => pair.join(separator)))
}

/** The current directory, unless the caller works somewhere else altogether. */
function workspaceOf({ workingDirectory = '.' }: CommonOptions): string {
  const folder = resolve(workingDirectory)
  return folder.startsWith(process.cwd() + sep) ? process.cwd() : folder
}
