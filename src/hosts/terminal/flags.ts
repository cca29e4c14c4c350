// The command line, turned into the same raw inputs that the action gets.

import { INPUT_NAMES, INPUTS, type Input, type InputName, type RawInputs } from '../../inputs/table.ts'
import { COMMANDS } from '../../model/command.ts'
import { UserError } from '../../support/errors.ts'
import { didYouMean } from '../../support/suggest.ts'

const OWN_FLAGS = {
  json: { kind: 'boolean', help: 'Print the outputs as one JSON object on stdout, and the log on stderr' },
  dotenv: { kind: 'text', help: 'Write the outputs to this file as NOMAD_DEPLOY_* variables, for GitLab' },
  'results-file': { kind: 'text', help: 'Write `results` to this file' },
  help: { kind: 'boolean', help: 'Show this help' },
  version: { kind: 'boolean', help: 'Show the version' },
} as const satisfies Record<string, Input>

export const FLAGS: Record<string, Input> = {
  ...Object.fromEntries(
    INPUT_NAMES.filter((name) => !('actionOnly' in INPUTS[name])).map((name) => [name, INPUTS[name]]),
  ),
  ...OWN_FLAGS,
}

/** The names that Nomad's own CLI uses. */
const ALIASES: Record<string, string> = {
  var: 'vars',
  'var-file': 'var-files',
  header: 'headers',
  address: 'nomad-addr',
  token: 'nomad-token',
  h: 'help',
  v: 'version',
}
const COMMAND_HINTS: Record<string, string> = {
  run: 'deploy',
  apply: 'deploy',
  status: 'wait',
  rollback: 'revert',
  diff: 'plan',
  validate: 'plan',
}
const BOOLEAN_WORD = /^(true|false|yes|no|on|off|1|0)$/i

export interface CommandLine {
  raw: RawInputs
  own: Partial<Record<keyof typeof OWN_FLAGS, string>>
}

/** By hand, because `util.parseArgs` takes no value for a boolean, and a pipeline will write `--detach=$DETACH`. */
export function parseCommandLine(args: readonly string[]): CommandLine {
  const given = new Map<string, string[]>()
  const words: string[] = []
  const rest = [...args]
  for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
    if (arg === '--') words.push(...rest.splice(0))
    else if (!/^--?[a-z]/i.test(arg)) words.push(arg)
    else {
      const [, typed = '', attached] = /^--?([^=]*)(?:=(.*))?$/s.exec(arg) ?? []
      const name = Object.hasOwn(ALIASES, typed) ? (ALIASES[typed] ?? typed) : typed
      const flag = Object.hasOwn(FLAGS, name) ? FLAGS[name] : undefined
      if (!flag) {
        throw new UserError(`There is no flag --${typed}.${didYouMean(typed, Object.keys(FLAGS)).replace('"', '"--')}`)
      }
      const next = rest[0]
      const takesNext =
        next !== undefined && (flag.kind === 'boolean' ? BOOLEAN_WORD.test(next) : !/^--[a-z]/i.test(next))
      const value = attached ?? (takesNext ? rest.shift() : flag.kind === 'boolean' ? 'true' : undefined)
      if (value === undefined) throw new UserError(`--${name} needs a value.`)
      given.set(name, [...(flag.kind === 'list' ? (given.get(name) ?? []) : []), value])
    }
  }

  const [command, ...jobspecs] = words
  if (command === 'help' || command === 'version') given.set(command, ['true'])
  const own = Object.fromEntries(Object.keys(OWN_FLAGS).map((name) => [name, given.get(name)?.[0]]))
  if (/^(false|no|off|0|)$/i.test(own.json ?? '')) own.json = undefined
  if (own.help || own.version) return { raw: {}, own }
  if (command === undefined) throw new UserError(`Name a command: ${Object.keys(COMMANDS).join(', ')}.`)
  if (!Object.hasOwn(COMMANDS, command)) {
    const hint = Object.hasOwn(COMMAND_HINTS, command)
      ? COMMAND_HINTS[command]
      : /\.(nomad|hcl|json)$/.test(command)
        ? 'deploy'
        : undefined
    throw new UserError(`There is no command "${command}".${didYouMean(hint ?? command, Object.keys(COMMANDS))}`)
  }
  given.set('jobspec', [...jobspecs, ...(given.get('jobspec') ?? [])])
  const raw = Object.fromEntries(INPUT_NAMES.map((name) => [name, join(name, given.get(name) ?? [])]))
  return { raw: { ...raw, command }, own }
}

/** A shell has delimited each `--var name=value` already, so its value is kept exactly, spaces and line breaks too. */
function join(name: InputName, values: readonly string[]): string {
  const isExact =
    (name === 'vars' || name === 'meta') &&
    values.every((value) => /^[^=\s{#]+=/.test(value) && !/\n[\w.-]+\s*=/.test(value))
  if (!isExact || values.length === 0) return values.join('\n')
  return JSON.stringify(
    Object.fromEntries(
      values.map((value) => [value.slice(0, value.indexOf('=')), value.slice(value.indexOf('=') + 1)]),
    ),
  )
}
