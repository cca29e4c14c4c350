import { unescape as unescapeUrl } from 'node:querystring'
import { stringifyExact } from '../support/json.ts'
import type { InputName } from './table.ts'
import type { Values } from './values.ts'

const SECRET_INPUTS: readonly InputName[] = ['nomad-token', 'id-token', 'github-token']
/** Nomad has no sensitive variables, so a name is all that there is to go by. */
const SECRET_NAME = /secret|passw|token|credential|(api|access|private|license)[_-]?key/i
const PROXY_VARIABLES = ['https_proxy', 'HTTPS_PROXY', 'http_proxy', 'HTTP_PROXY']

/** Every secret among the inputs. It never throws, so that they are masked before even a bad input is reported. */
export function secretsIn(values: Values): string[] {
  const { env } = values
  const key = values.text('client-key') ?? ''
  const urls = [values.text('nomad-addr'), ...PROXY_VARIABLES.map((name) => env[name])]
  const logins = [env.NOMAD_HTTP_AUTH?.trim(), ...urls.map((url) => /^(?:\w+:\/\/)?(.*)@/.exec(url ?? '')?.[1])]
  const variables = [
    ...pairsIn(values, 'vars'),
    ...pairsIn(values, 'meta'),
    ...Object.entries(env).filter(isNomadVariable),
  ]
  return [
    ...SECRET_INPUTS.map((name) => values.text(name)),
    env.NOMAD_TOKEN,
    ...(key.includes('-----') || key.length > 300 ? key.split(/\\n|\s+/).filter((part) => part.length > 15) : []),
    ...values.list('headers').flatMap((line) => {
      const value = line.slice(line.indexOf(':') + 1).trim()
      return [value, /^(?:bearer|basic|token)\s+(.+)/i.exec(value)?.[1]]
    }),
    ...logins.flatMap((login) => (login ? passwordForms(login) : [])),
    ...variables
      .filter(([name, value]) => SECRET_NAME.test(name) && !/^(true|false|null|\d{1,5})$/.test(String(value)))
      .map(([, value]) => (typeof value === 'string' ? value : stringifyExact(value))),
  ].filter((secret) => secret !== undefined)
}

function isNomadVariable([name]: [string, unknown]): boolean {
  return name.startsWith('NOMAD_VAR_')
}

function pairsIn(values: Values, name: InputName): Map<string, unknown> {
  try {
    return values.pairs(name)
  } catch {
    return new Map() // Reading the settings reports it, and quotes no value.
  }
}

function passwordForms(login: string): string[] {
  return [login, unescapeUrl(login)].flatMap((each) => [
    each.slice(each.indexOf(':') + 1),
    Buffer.from(each).toString('base64'),
  ])
}
