// Consul's address, token and TLS settings, from the variables of Consul's own CLI.

import { readdirSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { unescape as unescapeUrl } from 'node:querystring'
import { Consul } from '../consul/consul.ts'
import type { Reporter } from '../model/reporter.ts'
import type { Connection, Tls } from '../nomad/connection.ts'
import { isWellFormedToken } from '../nomad/connection.ts'
import { parseBoolean } from '../support/booleans.ts'
import { UserError } from '../support/errors.ts'
import { decodeText } from '../support/text.ts'
import { refuseImpliedHttp } from './connection.ts'
import type { Values } from './values.ts'

type Variables = (name: string) => string | undefined

/**
 * It gives undefined where `CONSUL_HTTP_ADDR` is not set. The variables may be meant for another program of the same
 * workflow, so a bad one logs a warning and does not fail the step.
 */
export function readConsul({ env }: Values, folder: string, reporter: Reporter): Consul | undefined {
  const variable: Variables = (name) => env[name]?.trim().replace(/^(["'])(.*)\1$/s, '$2') || undefined
  if (!variable('CONSUL_HTTP_ADDR')) return undefined
  try {
    const address = readAddress(variable)
    const headers = loginHeaders(address.login ?? variable('CONSUL_HTTP_AUTH'), reporter)
    const token = readToken(variable, folder, reporter)
    const { origin, prefix, socketPath } = address
    const hasScheme = variable('CONSUL_HTTP_ADDR')?.includes('://')
    if (!hasScheme && (token || headers.authorization)) refuseImpliedHttp(new URL(origin), 'CONSUL_HTTP_ADDR')
    const tls = readTls(variable, folder)
    const scope = { ns: variable('CONSUL_NAMESPACE'), partition: variable('CONSUL_PARTITION') }
    return new Consul({ origin, prefix, socketPath, headers, token, tls, env }, scope)
  } catch (error) {
    if (!(error instanceof UserError)) throw error
    reporter.warning(`${error.message} Until then, Consul's checks are not read.`)
    return undefined
  }
}

function readAddress(variable: Variables): Pick<Connection, 'origin' | 'prefix' | 'socketPath'> & { login?: string } {
  const typed = variable('CONSUL_HTTP_ADDR') ?? ''
  const socketPath = /^unix:\/\/(.+)$/.exec(typed)?.[1]
  if (socketPath) return { origin: 'http://localhost', prefix: '', socketPath }
  // As in Consul's CLI, CONSUL_HTTP_SSL turns TLS on even for an http:// address.
  const isSecure = /^https:/i.test(typed) || parseBoolean(variable('CONSUL_HTTP_SSL') ?? '') === true
  const rest = typed.replace(/^https?:\/\//i, '')
  const text = `${isSecure ? 'https' : 'http'}://${rest}`
  if (/\s|:\/\//.test(rest) || !URL.canParse(text)) {
    throw new UserError('CONSUL_HTTP_ADDR is not an address. Set it to a URL such as https://consul.example.com:8501.')
  }
  const { origin, pathname, username, password } = new URL(text)
  const prefix = pathname.replace(/\/(ui|v1)(\/.*)?$/, '').replace(/\/+$/, '')
  return { origin, prefix, socketPath, login: username ? unescapeUrl(`${username}:${password}`) : undefined }
}

function loginHeaders(login: string | undefined, reporter: Reporter): Record<string, string> {
  if (!login) return {}
  const encoded = Buffer.from(login.includes(':') ? login : `${login}:`).toString('base64')
  reporter.secrets.add(login.slice(login.indexOf(':') + 1))
  reporter.secrets.add(encoded)
  return { authorization: `Basic ${encoded}` }
}

function readToken(variable: Variables, folder: string, reporter: Reporter): string | undefined {
  const tokens = [readFile(variable, 'CONSUL_HTTP_TOKEN_FILE', folder)?.trim(), variable('CONSUL_HTTP_TOKEN')]
  for (const token of tokens) if (token) reporter.secrets.add(token)
  const token = tokens.find(Boolean)
  if (token && !isWellFormedToken(token)) {
    throw new UserError("Consul's token holds spaces or other stray characters. Give its Secret ID alone.")
  }
  return token
}

function readTls(variable: Variables, folder: string): Tls {
  const cert = readFile(variable, 'CONSUL_CLIENT_CERT', folder)
  const key = readFile(variable, 'CONSUL_CLIENT_KEY', folder)
  if (Boolean(cert) !== Boolean(key)) {
    throw new UserError('CONSUL_CLIENT_CERT and CONSUL_CLIENT_KEY go together. Set both.')
  }
  return {
    ca: readFile(variable, 'CONSUL_CACERT', folder) ?? readFile(variable, 'CONSUL_CAPATH', folder, readFolder),
    cert,
    key,
    serverName: variable('CONSUL_TLS_SERVER_NAME'),
    skipVerify: parseBoolean(variable('CONSUL_HTTP_SSL_VERIFY') ?? '') === false,
  }
}

/** The text at the path that a variable holds, or the variable itself where that is PEM text. Errors quote neither. */
function readFile(variable: Variables, name: string, folder: string, read = readText): string | undefined {
  const value = variable(name)
  if (value === undefined || value.startsWith('-----BEGIN')) return value
  try {
    return read(resolve(folder, value))
  } catch {
    throw new UserError(`${name} does not name anything that can be read. Correct the path.`)
  }
}

function readText(path: string): string {
  return decodeText(readFileSync(path), path)
}

function readFolder(path: string): string {
  return readdirSync(path)
    .map((name) => readText(join(path, name)))
    .join('\n')
}
