// Finds the named values that may not arrive as they were meant. No message quotes a value.

import { UserError } from '../support/errors.ts'
import { stringifyExact } from '../support/json.ts'
import { listItems } from '../support/text.ts'
import { isJsonForm, linePairs, nameOfItem } from './pairs.ts'
import type { Values } from './values.ts'

export type PairInput = 'vars' | 'meta' | 'secrets'

/** Quoted text, a list and an object may hold `name=value` as a part of one value. */
const ENCLOSED = /(?<!\w)(?:"[^"]*"|'[^']*')|^[{[(].*[}\])]/gs
/** The first line of an INI file, a key, a script, a YAML document, or of quoted text or JSON that goes on. */
const FIRST_LINE = /^(\[[a-z][\w. -]*\]|-----BEGIN[^-]*-----|#!.*|---|"[^"]*|'[^']*|.*[{[\\])$/i
const UPPER_CASE = /^[A-Z][A-Z\d_]*$/

/** What a shell or a dotenv file would have done to a line, and `secrets` does not. A password may look the same. */
const SHELL_SYNTAX: readonly [RegExp, string][] = [
  [/^(?:(["'`]).*\1|[“„].*[”“]|‘.*’)[,;]?(?:\s+#.*)?$/s, 'would be stored with its quotes. Remove them'],
  [/\s#/, 'would be stored with its comment. Put the comment on a line of its own'],
  [
    /^(?:\$(?:[A-Z_][A-Z\d_]*|[a-z]+(?:_[a-z\d]+)+|env:\w+|\{\w+(?::?[-?].*)?\}|\{\{.*\}\}|\(.+\))|%[A-Z_][A-Z\d_]+%)$/,
    'names a variable or a command that nothing has expanded, and would be stored as written. Pass the value itself',
  ],
]

/** The keys of `secrets` whose line is probably not meant literally, each with the reason. JSON is taken as it is. */
export function suspectSecrets(values: Values): Map<string, string> {
  const text = values.text('secrets') ?? ''
  const pairs = isJsonForm(text) ? [] : [...new Map(linePairs('secrets', text))]
  const suspects = pairs.flatMap(([name, value], at): [string, string][] => {
    const [, fault] = SHELL_SYNTAX.find(([pattern]) => pattern.test(value)) ?? []
    const reason = `${nameOfItem('secrets', name, at)} ${fault}, or give \`secrets\` as a JSON object if the value is meant as it stands.`
    return fault ? [[name, reason]] : []
  })
  return new Map(suspects)
}

/** Gives the warnings about an input. A wrong secret can take an application down, so the surer doubts throw there. */
export function doubtsAbout(values: Values, input: PairInput): string[] {
  const text = values.text(input) ?? ''
  const items = [...values.pairs(input)]
  const doubts = items.flatMap(([name, value], at) => doubtsAboutValue(input, nameOfItem(input, name, at), value))
  if (input === 'secrets' && text === '' && values.text('secrets-path')) {
    return ['`secrets` is empty, as a secret is that is not set, so nothing is written to `secrets-path`.']
  }
  if (text.startsWith('{')) return doubts
  const pairs = linePairs(input, text)
  return [
    ...doubts,
    ...(input === 'secrets' ? repeatedNames(pairs) : []),
    ...(isJsonForm(text) ? [] : foldedLines(input, text, pairs)),
    ...(isJsonForm(text) || input !== 'secrets' ? [] : misreadSecretLines(text, pairs)),
  ]
}

function doubtsAboutValue(input: PairInput, item: string, value: unknown): string[] {
  if (value === null && input === 'meta') return [`${item} is null, and is passed as the text "null".`]
  // JSON writes half of a surrogate pair as an escape, and every whole character as it is.
  const json = stringifyExact(value).replaceAll('\\\\', '')
  const hasHalfCharacter = /\\ud[89a-f]/.test(json)
  if (input === 'secrets' && (hasHalfCharacter || json.includes('\ufffd'))) {
    throw new UserError(`${item} is not valid UTF-8 text, and a Nomad Variable holds only text. Encode it as Base64.`)
  }
  return hasHalfCharacter ? [`${item} holds half of a Unicode character, which Nomad replaces with U+FFFD.`] : []
}

/** In `vars`, a later value overrides an earlier one by design, as with Nomad's `-var`. */
function repeatedNames(pairs: readonly [string, string][]): string[] {
  const last = new Map(pairs)
  return pairs.flatMap(([name, value], at) =>
    last.get(name) === value
      ? []
      : `${nameOfItem('secrets', name, at)} is given again with another value, and the last one is stored. Remove the other.`,
  )
}

/** YAML joins the lines of `secrets: >`, and of a value with no `|` before it, by spaces. */
function foldedLines(input: PairInput, text: string, pairs: readonly [string, string][]): string[] {
  const fix = `YAML joins lines unless they follow \`${input}: |\`. If it is one value, give \`${input}\` as a JSON object.`
  if (pairs.length === 0 && /^#.*\s[\w.-]+=.*\s[\w.-]+=.*$/.test(text)) {
    return [`\`${input}\` is one line that starts with "#", so it gives no item. ${fix}`]
  }
  return pairs.flatMap(([name, value], at) => {
    // A value that starts with a pair is a list of its own, such as the connection string `host=db user=app`.
    if (/^[\w.-]+=[^=\s]/.test(value)) return []
    // An `=` with no value after it is the padding of Base64.
    const next = /\s([a-z_][\w.-]{0,63})(?:=[^=\s]| = \S)/i.exec(value.replace(ENCLOSED, '""'))?.[1]
    if (next === undefined) return []
    const isAlike = UPPER_CASE.test(next) === UPPER_CASE.test(name)
    const doubt = `${nameOfItem(input, name, at)} seems to hold further name=value items. ${fix}`
    if (input === 'secrets' && isAlike && !text.includes('\n')) throw new UserError(doubt)
    return isAlike || input === 'secrets' ? doubt : []
  })
}

/** A workflow may put a value with line breaks among the lines of `secrets`, where each line is an item. */
function misreadSecretLines(text: string, pairs: readonly [string, string][]): string[] {
  const lines = text.split(/\s*[\r\n]\s*/)
  const fix = 'give `secrets` as a JSON object'
  const doubts = pairs.flatMap(([name, value], at) => {
    const item = nameOfItem('secrets', name, at)
    const isLast = at === pairs.length - 1 && !lines.at(-1)?.startsWith('#')
    return !isLast && FIRST_LINE.test(value)
      ? `${item} looks like the first line of a longer value, and only that line is stored. For a value with line breaks, ${fix}.`
      : []
  })
  const dropped = lines.findIndex((line, at) => /^#[^\s#=]+$/.test(line) && listItems(lines[at - 1] ?? '').length > 0)
  if (dropped < 0) return doubts
  return [
    ...doubts,
    `A line of \`secrets\` that starts with "#" is left out. If it is a comment, put a space after the "#". If it belongs to the value above it, ${fix}.`,
  ]
}
