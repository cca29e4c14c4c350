import { parseBoolean } from '../support/booleans.ts'
import { UserError } from '../support/errors.ts'
import { didYouMean } from '../support/suggest.ts'
import { listItems } from '../support/text.ts'
import { parsePairs } from './pairs.ts'
import { INPUTS, type Input, type InputName, type RawInputs } from './table.ts'

const UNITS: readonly [RegExp, number][] = [
  [/^(ms|msecs?|milliseconds?)$/, 1],
  [/^(s|secs?|seconds?)$/, 1000],
  [/^(m|mins?|minutes?)$/, 60_000],
  [/^(h|hrs?|hours?)$/, 3_600_000],
  [/^(d|days?)$/, 86_400_000],
]
/** Node's timers overflow after 24.8 days. */
const LONGEST_MS = 24 * 86_400_000

const SENSITIVE_INPUTS: readonly string[] = [
  'vars',
  'secrets',
  'meta',
  'payload',
  'headers',
  'probe-headers',
  'nomad-token',
  'id-token',
  'github-token',
  'client-key',
] satisfies InputName[]

/** No error quotes any part of such an input. */
export function mayHoldSecrets(name: string): boolean {
  return SENSITIVE_INPUTS.includes(name)
}

/** Milliseconds, from `90` (seconds), `90s`, `1.5m`, `1h30m` or `5 min`. */
export function parseDuration(text: string): number | undefined {
  if (/^\d+(\.\d+)?$/.test(text)) return Math.round(Number(text) * 1000)
  const parts = [...text.toLowerCase().matchAll(/(\d+(?:\.\d+)?|\.\d+)\s*([a-z]+)\s*/gy)]
  if (parts.length === 0 || parts.map(([whole]) => whole).join('').length !== text.length) return undefined
  let total = 0
  for (const [, amount, unit = ''] of parts) {
    total += Number(amount) * (UNITS.find(([names]) => names.test(unit))?.[1] ?? Number.NaN)
  }
  return Number.isNaN(total) ? undefined : Math.round(total)
}

/** Reads typed values from raw inputs, falling back on Nomad's variables and then on the defaults. */
export class Values {
  readonly raw: RawInputs
  readonly env: NodeJS.ProcessEnv

  constructor(raw: RawInputs, env: NodeJS.ProcessEnv) {
    this.raw = raw
    this.env = env
  }

  /** What to call the value in a message: the variable where it came from one. */
  source(name: InputName): string {
    const { env }: Input = INPUTS[name]
    return env && !this.raw[name]?.trim() && this.env[env]?.trim() ? env : `\`${name}\``
  }

  text(name: InputName): string | undefined {
    const input: Input = INPUTS[name]
    return this.raw[name]?.trim() || (input.env && this.env[input.env]?.trim()) || input.default
  }

  list(name: InputName): string[] {
    return listItems(this.text(name) ?? '')
  }

  boolean(name: InputName, fallback = false): boolean {
    const text = this.text(name)
    if (text === undefined) return fallback
    const value = parseBoolean(text)
    if (value === undefined) throw this.invalid(name, 'Use true or false.')
    return value
  }

  number(name: InputName): number | undefined {
    const text = this.text(name)
    if (text === undefined) return undefined
    if (!/^\d{1,15}$/.test(text)) throw this.invalid(name, 'Use a whole number, 0 or more.')
    return Number(text)
  }

  duration(name: InputName, { allowZero = false } = {}): number {
    const ms = parseDuration(this.text(name) ?? '')
    if (ms === undefined) throw this.invalid(name, 'Use a duration such as 90s, 5m or 1h30m.')
    if (ms > LONGEST_MS) throw this.invalid(name, 'Use at most 24 days.')
    if (ms === 0 && !allowZero) {
      throw this.invalid(name, 'Every wait is bounded: use a duration above zero, such as 5m.')
    }
    return ms
  }

  choice<T extends string>(name: InputName, choices: readonly T[]): T {
    const text = this.text(name) ?? ''
    const choice = choices.find((each) => each === text.toLowerCase())
    if (!choice) throw this.invalid(name, `Use one of ${choices.join(', ')}.${didYouMean(text, choices)}`)
    return choice
  }

  /** `name=value` lines, a JSON array of such strings, or a JSON object. */
  pairs(name: InputName): Map<string, unknown> {
    return parsePairs(name, this.text(name) ?? '')
  }

  invalid(name: InputName, fix: string): UserError {
    const text = this.text(name) ?? ''
    // A line of `vars` or `secrets` that is indented wrongly in a workflow ends up in the input before it.
    const holdsPair = INPUTS[name].kind !== 'list' && text.includes('=')
    const problem = mayHoldSecrets(name) || holdsPair ? 'is not valid' : `cannot be ${JSON.stringify(text)}`
    return new UserError(`${this.source(name)} ${problem}. ${fix}`)
  }
}
