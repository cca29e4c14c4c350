// Finds the secrets among a step's inputs and its environment.

import { unescape as unescapeUrl } from 'node:querystring'
import { secretsWithin, stringsWithin } from '../support/secrets.ts'
import type { InputName } from './table.ts'
import type { Values } from './values.ts'

const SECRET_INPUTS: readonly InputName[] = ['nomad-token', 'id-token', 'github-token']
const SECRET_VARIABLES = ['NOMAD_TOKEN', 'NOMAD_ID_TOKEN', 'VAULT_TOKEN', 'CONSUL_HTTP_TOKEN']
const URL_VARIABLES = ['NOMAD_ADDR', 'CONSUL_HTTP_ADDR', 'https_proxy', 'HTTPS_PROXY', 'http_proxy', 'HTTP_PROXY']
const LOGIN_VARIABLES = ['NOMAD_HTTP_AUTH', 'CONSUL_HTTP_AUTH']

/** Every secret among the inputs. It never throws, so that they are masked before even a bad input is reported. */
export function secretsIn(values: Values): string[] {
  const { env } = values
  const urls = [values.text('nomad-addr'), ...URL_VARIABLES.map((name) => env[name])]
  const logins = [
    ...LOGIN_VARIABLES.map((name) => env[name]?.trim()),
    ...urls.map((url) => /^(?:\w+:\/\/)?(.*)@/.exec(url ?? '')?.[1]),
  ]
  const variables = [
    ...pairsIn(values, 'vars'),
    ...pairsIn(values, 'meta'),
    ...Object.entries(env).filter(([name]) => name.startsWith('NOMAD_VAR_')),
  ]
  return [
    ...stringsWithin(SECRET_INPUTS.map((name) => values.text(name))),
    ...stringsWithin(SECRET_VARIABLES.map((name) => env[name])),
    ...keyParts(values.text('client-key') ?? ''),
    ...values.list('headers').flatMap(headerValues).filter(isWorthMasking),
    ...values
      .list('probe-headers')
      .filter((line) => !/^host\s*:/i.test(line))
      .flatMap(headerValues)
      .filter(isWorthMasking),
    ...logins.flatMap((login) => (login ? passwordForms(login) : [])),
    ...variables.flatMap(([name, value]) => secretsWithin(name, value)),
    ...itemValues(values),
  ].filter((secret) => secret !== undefined)
}

/** Masking `true` would make the runner drop every output that is true. */
function isWorthMasking(value: string | undefined): boolean {
  return !/^(true|false)$/.test(value ?? '')
}

/** The values of the `secrets` input. */
function itemValues(values: Values): string[] {
  return pairsIn(values, 'secrets')
    .flatMap(([, value]) => stringsWithin(value))
    .filter(isWorthMasking)
}

function pairsIn(values: Values, name: InputName): [string, unknown][] {
  try {
    return [...values.pairs(name)]
  } catch {
    // The step refuses the input when it reads its options. Until then, whatever may be a value counts as one.
    return loosePairs(values.text(name) ?? '')
  }
}

/** A line without a name is taken to continue the value above it, as the lines of a pasted key do. */
function loosePairs(text: string): [string, unknown][] {
  let name = ''
  const lines = text.split(/[\r\n]+/).map((line): [string, unknown] => {
    const [, key, value] = /^\s*(?:export\s+|-\s+)?([\w.-]{1,64})\s*(?:=(?!=?\s*$)|:\s)(.*)$/.exec(line) ?? []
    name = key ?? name
    return [name, (value ?? line).trim()]
  })
  return /^[[{]/.test(text) ? [['', text], ...lines] : lines
}

/** `client-key` is a path, or a key whose line breaks may have become spaces or `\n`. */
function keyParts(key: string): string[] {
  return key.includes('-----') || key.length > 300 ? key.split(/\\n|\s+/).filter((part) => part.length > 15) : []
}

/** A line that is no header is refused later, and until then all of it counts as a value. */
function headerValues(line: string): (string | undefined)[] {
  const value = line.replace(/^[\w-]+\s*[:=]/, '').trim()
  return [...stringsWithin(value), line.slice(line.indexOf(':') + 1).trim()].flatMap((each) => [
    each,
    /^(?:bearer|basic|token)\s+(.+)/i.exec(each)?.[1],
  ])
}

function passwordForms(login: string): string[] {
  return [login, unescapeUrl(login)].flatMap((each) => [
    each.slice(each.indexOf(':') + 1),
    Buffer.from(each).toString('base64'),
  ])
}
