// `verify` as a gate: a shell command, or in the library a function, that has the last word on a version.

import type { Readable } from 'node:stream'
import type { PerJob } from '../model/address.ts'
import type { VerifyFunction, VerifyTarget } from '../model/gates.ts'
import { valuesOf } from '../model/gates.ts'
import { LineSplitter } from '../nomad/bodies.ts'
import type { JobContext } from '../release/step.ts'
import { messageOf, UserError } from '../support/errors.ts'
import { findShell, runShell } from '../support/shell.ts'
import { abortable } from '../support/time.ts'
import { oneLine } from '../support/words.ts'
import type { Gate, GateInput } from './gate.ts'
import type { TestResult } from './round.ts'
import { verifyTargetOf } from './target.ts'

/**
 * The runner gives an action more than a `run` step: the inputs, the saved state with the file that it is written to,
 * and access to the run's caches and artifacts.
 */
const WITHHELD =
  /^(INPUT_.*|STATE_.*|GITHUB_STATE|ACTIONS_(RUNTIME_TOKEN|(RUNTIME|CACHE|RESULTS)_URL)|NOMAD_(ID_)?TOKEN)$/i
const LONGEST_LINE = 1024 * 1024
/** The message ends with this much of the output. */
const TAIL = { lines: 5, characters: 200 }

const EXPORT_HINT = "A line that starts with NAME= is a job's command. To set a variable, write `export NAME=…`."

export const verify: Gate<string | VerifyFunction> = {
  name: 'verify',
  read: readCommands,
  unknownJobHint: EXPORT_HINT,
  async check(command, { willRun }) {
    if (typeof command === 'string' && willRun) findShell()
  },
  describe: () => '`verify` would run',
  run: (round, command) =>
    round.perform({
      gate: 'verify',
      activity: 'running `verify`',
      async run(context, view, found) {
        const target = verifyTargetOf(view, found)
        context.reporter.progress(`running \`verify\`${target.address && ` for ${target.address}`}`)
        const result = await (typeof command === 'string'
          ? runCommand(context, command, round.options.gates?.workingDirectory ?? '.', target)
          : callFunction(context, command, target))
        if (result.failure === undefined) context.reporter.progress('`verify` has passed')
        return result
      },
    }),
}

/** A line that starts with `JOB=` begins that job's command. Every other line belongs to the command above it. */
function readCommands({ text, pairs }: GateInput): PerJob<string> | undefined {
  if (text === undefined) return undefined
  const commands = /^\{\s*"/.test(text) ? [...pairs()].map(asCommand) : splitCommands(text)
  const named = new Map<string, string | undefined>()
  for (const [job, command] of commands) {
    if (job === undefined) continue
    if (named.has(job)) throw new UserError(`\`verify\` has two lines that start with ${job}=. ${EXPORT_HINT}`)
    if (command.trim() === '')
      throw new UserError(`\`verify\` has nothing after ${job}=. Give a command, or write ${job}=none.`)
    named.set(job, command.trim() === 'none' ? undefined : command)
  }
  const bare = commands.find(([job, command]) => job === undefined && /^\s*[^\s#]/m.test(command))
  return { bare: bare?.[1], named }
}

function asCommand([job, command]: [string, unknown]): [string, string] {
  if (typeof command !== 'string') throw new UserError(`\`verify\` must give job "${job}" its command as text.`)
  return [job, command]
}

function splitCommands(text: string): [job: string | undefined, command: string][] {
  // A line after a backslash continues the one before it, whatever it starts with.
  return text
    .replace(/\r\n?/g, '\n')
    .split(/(?<!\\)\n(?=\w[\w.@:/-]*=)/)
    .map((part) => {
      const [, job, command] = /^(\w[\w.@:/-]*)=(.*)$/s.exec(part) ?? []
      return [job, command ?? part]
    })
}

/** Values reach the command only as variables, so that no job's ID or address is ever read as shell code. */
export function environmentFor(
  env: NodeJS.ProcessEnv,
  target: VerifyTarget,
  token: string | undefined,
): NodeJS.ProcessEnv {
  const inherited = Object.entries(env).filter(
    ([name, value]) => !WITHHELD.test(name) && !(token && value?.includes(token)),
  )
  const own = Object.entries(valuesOf(target)).map(([name, value]) => [`NOMAD_DEPLOY_${name.toUpperCase()}`, value])
  return Object.fromEntries([...inherited, ...own])
}

async function runCommand(
  { api, reporter, step, deadline }: JobContext,
  script: string,
  cwd: string,
  target: VerifyTarget,
): Promise<TestResult> {
  const tail: string[] = []
  const show = (text: string): void => {
    for (const line of reporter.clean(text.replace(/\r$/, '')).split('\n')) {
      reporter.info(`verify | ${line}`)
      if (line.trim() !== '' && tail.push(line) > TAIL.lines) tail.shift()
    }
  }
  const read = async (stream: Readable): Promise<void> => {
    const lines = new LineSplitter(show, LONGEST_LINE)
    try {
      for await (const chunk of stream) {
        lines.push(chunk)
        await reporter.drained()
      }
    } finally {
      lines.end()
    }
  }
  const env = environmentFor(step.env, target, api.client.connection.token)
  const exit = await runShell({ script, cwd, env, read }, deadline.signal)
  const measured = typeof exit === 'number' ? `exited with code ${exit}` : `was ended by ${exit}`
  if (exit === 0) return { measured }
  const output = tail.map((line) => oneLine(line, TAIL.characters)).join(' ⏎ ')
  return { measured, failure: `\`verify\` ${measured}${output ? `: ${output}` : ', and printed nothing'}` }
}

async function callFunction(
  { deadline: { signal } }: JobContext,
  check: VerifyFunction,
  target: VerifyTarget,
): Promise<TestResult> {
  try {
    const answer = await abortable(
      Promise.resolve().then(() => check({ ...target, signal })),
      signal,
    )
    return answer === false
      ? { measured: 'returned false', failure: '`verify` returned false' }
      : { measured: 'passed' }
  } catch (error) {
    signal.throwIfAborted()
    return { measured: 'threw an error', failure: `\`verify\` threw an error: ${messageOf(error)}` }
  }
}
