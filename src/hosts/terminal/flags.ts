// The command line, turned into the same raw inputs that the action gets.

import { isSeveralPairs, parsePairs } from '../../inputs/pairs.ts'
import { INPUT_NAMES, INPUTS, type Input, type InputName, type RawInputs } from '../../inputs/table.ts'
import { mayHoldSecrets } from '../../inputs/values.ts'
import { COMMANDS, type Command } from '../../model/command.ts'
import { parseBoolean } from '../../support/booleans.ts'
import { UserError } from '../../support/errors.ts'
import { stringifyExact } from '../../support/json.ts'
import { didYouMean } from '../../support/suggest.ts'

const OWN_FLAGS = {
  // biome-ignore lint/suspicious/noThenProperty: it is the name of a flag, and no function
  then: { kind: 'boolean', help: 'Start the next stage: the jobspecs after it wait until those before it are green' },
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
  secret: 'secrets',
  header: 'headers',
  address: 'nomad-addr',
  token: 'nomad-token',
  h: 'help',
  v: 'version',
}
/** What to use instead of a command of Nomad's own CLI, or of another tool. */
const COMMAND_HINTS: Record<string, string> = {
  run: 'deploy',
  apply: 'deploy',
  rollback: 'revert',
  diff: 'plan',
  validate: 'plan',
  restart: 'deploy --redeploy',
  redeploy: 'deploy --redeploy',
}
/** The line of the `jobspec` input that starts the next stage. */
const NEXT_STAGE = '---'
const PAIR_INPUTS: readonly InputName[] = ['vars', 'meta', 'secrets']
/** An error quotes a word only where it looks like the name of a flag or a command, since another may be a secret. */
const NAME = /^[a-z]+(?:[-_][a-z]+)*$/

export interface CommandLine {
  raw: RawInputs
  /** The flags that are no inputs. A boolean one is undefined where it is false. */
  own: Partial<Record<keyof typeof OWN_FLAGS, string>>
  /** The command whose help is asked for. */
  helpFor?: Command
  /** The words after the command that belong to no flag. */
  words: Argument[]
}

/** A flag with its value, or a word that belongs to no flag. */
interface Argument {
  flag?: string
  value: string
  /** It was typed as `--var` or `--secret`, which take one item, whatever lines its value has. */
  isSingular?: boolean
  /** Its place in the command line, counted from 1. */
  position: number
  /** The flag just before it, where that takes secrets. A shell splits a value with spaces that lacks its quotes. */
  follows?: string
}

/** The flags are parsed here, because `util.parseArgs` takes no value for a boolean, and a pipeline will write `--detach=$DETACH`. */
export function parseCommandLine(args: readonly string[]): CommandLine {
  const all = readArguments(args)
  const first = all.find(({ flag }) => flag === undefined)
  const command = first?.value
  const rest = all.filter((each) => each !== first)
  const own = {
    json: isOn(rest, 'json') ? 'true' : undefined,
    dotenv: lastValue(rest, 'dotenv'),
    'results-file': lastValue(rest, 'results-file'),
  }
  if (command === 'help' || isOn(rest, 'help')) {
    const named = command === 'help' ? rest.find(({ flag }) => flag === undefined)?.value : command
    return { raw: {}, own: { help: 'true' }, helpFor: commandNamed(named), words: [] }
  }
  if (command === 'version' || (rest.length === all.length && isOn(rest, 'version'))) {
    return { raw: {}, own: { version: 'true' }, words: [] }
  }
  if (lastValue(rest, 'version') !== undefined) {
    throw new UserError(
      "--version shows the version of nomad-deploy, and takes no command or value. For a job's version, use --job-version; for the one that `revert` returns to, --to-version.",
    )
  }
  checkCommand(first)
  const raw = Object.fromEntries(INPUT_NAMES.map((name) => [name, inputOf(name, rest)]))
  return { raw: { ...raw, command }, own, words: rest.filter(({ flag }) => flag === undefined) }
}

export function commandNamed(word: string | undefined): Command | undefined {
  return (Object.keys(COMMANDS) as Command[]).find((command) => command === word)
}

function readArguments(args: readonly string[]): Argument[] {
  const all: Argument[] = []
  const rest = [...args]
  let takesFlags = true
  let follows: string | undefined
  for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
    const place = { position: args.length - rest.length, follows }
    if (takesFlags && arg === '--') takesFlags = false
    else if (takesFlags && /^--?[a-z]/i.test(arg)) {
      const read = readFlag(arg, rest, place)
      all.push({ ...read, ...place })
      follows = mayHoldSecrets(read.flag) ? read.flag : undefined
    } else all.push({ value: arg, ...place })
  }
  // Between two --region flags, --then starts the next wave.
  const isBetweenRegions = (at: number): boolean => all[at - 1]?.flag === 'region' && all[at + 1]?.flag === 'region'
  return all.map((each, at) => (each.value === NEXT_STAGE && isBetweenRegions(at) ? { ...each, flag: 'region' } : each))
}

type Place = Pick<Argument, 'position' | 'follows'>

/** It takes the flag's value off `rest`, where that is the next argument. */
function readFlag(arg: string, rest: string[], place: Place): { flag: string; value: string; isSingular?: boolean } {
  const [, typed = '', attached] = /^--?([^=]*)(?:=(.*))?$/s.exec(arg) ?? []
  const name = lookUp(ALIASES, typed) ?? typed
  const flag = lookUp(FLAGS, name)
  if (!flag) throw unknownFlag(typed, place.position, arg.startsWith('--') || !place.follows)
  if (name === 'then') {
    if (attached !== undefined) throw new UserError('--then takes no value. Write the next jobspec after a space.')
    return { flag: 'jobspec', value: NEXT_STAGE }
  }
  const value = attached ?? (isValueOf(flag, rest[0]) ? rest.shift() : undefined)
  if (value === undefined && flag.kind !== 'boolean') throw new UserError(`--${name} needs a value.`)
  return { flag: name, value: value ?? 'true', isSingular: name === `${typed}s` }
}

function isValueOf(flag: Input, next: string | undefined): boolean {
  if (next === undefined) return false
  // An empty variable without quotes leaves no argument, and the flag after it, such as `-dry-run`, must stay a flag.
  if (flag.kind !== 'boolean')
    return !/^--[a-z]/i.test(next) && !lookUp(FLAGS, /^-([a-z-]+)(=|$)/.exec(next)?.[1] ?? '')
  if (flag.words?.includes(next.toLowerCase())) return true
  // A single letter, such as `t`, is more likely the name of a file. `--detach=t` still works.
  return parseBoolean(next) !== undefined && !/^[a-z]$/i.test(next)
}

function unknownFlag(typed: string, position: number, mayQuote: boolean): UserError {
  const [name = ''] = typed.split(/\s/)
  if (name !== typed && lookUp(FLAGS, lookUp(ALIASES, name) ?? name)) {
    return new UserError(
      `--${name} and its value are one argument. Remove the quotes around them, or join them by "=".`,
    )
  }
  const hint = didYouMean(name, Object.keys(FLAGS)).replace('"', '"--')
  const isName = mayQuote && NAME.test(typed)
  return new UserError(`${isName ? `There is no flag --${typed}` : `Argument ${position} is no flag`}.${hint}`)
}

function checkCommand(word: Argument | undefined): void {
  const commands = Object.keys(COMMANDS)
  const command = word?.value ?? ''
  if (commands.includes(command)) return
  const isFile = /^[\w./-]+\.(nomad|hcl|json)$/.test(command)
  if (!isFile && (word?.follows || !NAME.test(command.toLowerCase()))) {
    throw new UserError(`Name a command: ${commands.join(', ')}.`)
  }
  const hint = isFile ? 'deploy' : lookUp(COMMAND_HINTS, command)
  throw new UserError(
    `There is no command "${command}".${hint ? ` Did you mean "${hint}"?` : didYouMean(command, commands)}`,
  )
}

function lookUp<T>(table: Record<string, T>, key: string): T | undefined {
  return Object.hasOwn(table, key) ? table[key] : undefined
}

function lastValue(args: readonly Argument[], name: string): string | undefined {
  return args.findLast(({ flag }) => flag === name)?.value
}

/** An empty value, which is what `--json=$UNSET` gives, is false. */
function isOn(args: readonly Argument[], name: keyof typeof OWN_FLAGS): boolean {
  const value = parseBoolean(lastValue(args, name) || 'false')
  if (value === undefined && name !== 'version') throw new UserError(`--${name} takes true or false.`)
  return value ?? false
}

function inputOf(name: InputName, args: readonly Argument[]): string {
  if (INPUTS[name].kind !== 'list') return lastValue(args, name) ?? ''
  if (name === 'jobspec') return jobspecLines(args).join('\n')
  const flags = args.filter(({ flag }) => flag === name)
  return PAIR_INPUTS.includes(name) ? joinPairs(name, flags) : flags.map(({ value }) => value).join('\n')
}

/** Without stages, the files that are plain words come first, which decides the job that the outputs describe. */
function jobspecLines(args: readonly Argument[]): string[] {
  const files = args.filter(({ flag }) => flag === undefined || flag === 'jobspec')
  const hasStages = files.some(({ value }) => value === NEXT_STAGE)
  const ordered = hasStages ? files : files.toSorted((a, b) => Number(Boolean(a.flag)) - Number(Boolean(b.flag)))
  return ordered.map(({ value }) => value)
}

/** Each flag is read by itself, so that the form of one cannot change the value of another. */
function joinPairs(name: InputName, flags: readonly Argument[]): string {
  const given = flags.filter(({ value }) => value.trim() !== '')
  const [first] = given
  if (!first || (given.length === 1 && !isOneItem(first))) return first?.value ?? ''
  try {
    return pairsAsJson(name, given)
  } catch {
    // The step refuses the malformed item, once it has masked the values.
    return given.map(({ value }) => value).join('\n')
  }
}

function pairsAsJson(name: InputName, given: readonly Argument[]): string {
  const pairs = given.flatMap((flag): [string, unknown][] => {
    const { value } = flag
    if (!isOneItem(flag)) return [...parsePairs(name, value.trim())]
    return [[value.slice(0, value.indexOf('=')), value.slice(value.indexOf('=') + 1)]]
  })
  // An object has no room for a name that is given twice, of which the step warns.
  const isRepeated = new Map(pairs).size < pairs.length
  if (name !== 'secrets' || !isRepeated) return stringifyExact(Object.fromEntries(pairs))
  return JSON.stringify(
    pairs.map(([key, value]) => `${key}=${typeof value === 'string' ? value : stringifyExact(value)}`),
  )
}

/** A shell has delimited `--secret name=value` already, so its value is kept exactly, spaces and line breaks too. */
function isOneItem({ value, isSingular }: Argument): boolean {
  return /^[^=\s{[#]+=/.test(value) && (isSingular === true || !isSeveralPairs(value))
}
