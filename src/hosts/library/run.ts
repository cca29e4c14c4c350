// Runs one command for a caller of the library. It touches nothing of the caller's process.

import { resolve, sep } from 'node:path'
import { runStep } from '../../engine.ts'
import type { RawInputs } from '../../inputs/table.ts'
import { INPUT_NAMES } from '../../inputs/table.ts'
import type { Command } from '../../model/command.ts'
import type { StepResult } from '../../model/result.ts'
import { stepResultOf } from '../../report/outputs.ts'
import { didYouMean } from '../../support/suggest.ts'
import { kebabCase } from '../../support/words.ts'
import { isPublicRun } from '../visibility.ts'
import { isUntrusted } from '../workflow-event.ts'
import { inputText } from './input-text.ts'
import type { CommonOptions, GateOptions } from './options.ts'

/** The action publishes comments itself, and each function is a command of its own. */
const NOT_OPTIONS: readonly string[] = ['command', 'comment', 'github-token']

export async function run(command: Command, options: CommonOptions & GateOptions): Promise<StepResult> {
  const { signal, env = process.env, onEvent, idToken, verify, ...inputs } = options
  const report = await runStep(
    {
      ...rawInputsOf(inputs),
      command,
      verify: typeof verify === 'function' ? undefined : inputText('verify', verify),
      'id-token': typeof idToken === 'function' ? undefined : inputText('id-token', idToken),
    },
    {
      env,
      workspace: env.GITHUB_WORKSPACE || env.CI_PROJECT_DIR || workspaceOf(options),
      isUntrusted: isUntrusted(env),
      isPublic: isPublicRun(env),
      cancellation: signal ?? new AbortController().signal,
      startedAt: performance.now(),
      idToken: typeof idToken === 'function' ? async (audience) => idToken(audience) : undefined,
      verify: typeof verify === 'function' ? verify : undefined,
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

function rawInputsOf(options: object): RawInputs {
  const known = INPUT_NAMES.filter((name) => !NOT_OPTIONS.includes(name))
  const raw: RawInputs = {}
  for (const [option, value] of Object.entries(options)) {
    const name = known.find((each) => each === kebabCase(option))
    if (!name) throw new TypeError(`There is no option "${option}".${didYouMean(option, known.map(camelCase))}`)
    const text = inputText(name, value)
    if (text !== undefined && text !== (raw[name] ?? text)) {
      throw new TypeError(`The options "${camelCase(name)}" and "${name}" are one, and differ. Remove "${name}".`)
    }
    raw[name] ??= text
  }
  return raw
}

function camelCase(name: string): string {
  return name.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase())
}

/** The current directory, unless the caller works somewhere else altogether. */
function workspaceOf({ workingDirectory = '.' }: CommonOptions): string {
  const folder = resolve(workingDirectory)
  return folder.startsWith(process.cwd() + sep) ? process.cwd() : folder
}
