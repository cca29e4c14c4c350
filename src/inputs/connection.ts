import { validateHeaderName, validateHeaderValue } from 'node:http'
import { isIP } from 'node:net'
import { unescape as unescapeUrl } from 'node:querystring'
import type { Reporter } from '../model/reporter.ts'
import { submitterTokensIn } from '../nomad/auth/submitter-tokens.ts'
import type { Connection } from '../nomad/connection.ts'
import { isWellFormedToken } from '../nomad/connection.ts'
import { UserError } from '../support/errors.ts'
import { readTls } from './tls.ts'
import type { Values } from './values.ts'

/** The transport sets these itself. */
const RESERVED_HEADERS = /^(connection|content-length|transfer-encoding|keep-alive|upgrade|expect|accept-encoding)$/

export function readConnection(values: Values, folder: string, reporter: Reporter): Connection {
  const submitterTokens = submitterTokensIn(values.env)
  const tls = readTls(values, folder, reporter)
  const typed = unquote(values.text('nomad-addr') ?? '')
  const socketPath = /^unix:(?:\/\/)?(.+)$/.exec(typed)?.[1]
  const hasTlsInputs = Boolean(tls.ca || tls.cert || tls.serverName || tls.skipVerify)
  const url = socketPath ? new URL('http://localhost') : parseAddress(typed, hasTlsInputs)
  if (!url) {
    const shown = typed.replace(/[^/]*@/, '')
    throw new UserError(
      `${values.source('nomad-addr')} cannot be "${shown}". Use a URL such as https://nomad.example.com:4646.`,
    )
  }
  if (!socketPath && !typed.includes('://'))
    reporter.info(`The address has no scheme, so it is taken as ${url.origin}.`)

  const headers = readHeaders(values, 'headers')
  const login = url.username ? unescapeUrl(`${url.username}:${url.password}`) : values.env.NOMAD_HTTP_AUTH?.trim()
  if (login) headers.authorization ??= basicAuth(login)

  const token = readToken(values)
  if (token) reporter.secrets.add(token)
  const prefix = url.pathname.replace(/\/(ui|v1)(\/.*)?$/, '').replace(/\/+$/, '')
  return { origin: url.origin, prefix, socketPath, headers, token, submitterTokens, tls, env: values.env }
}

function basicAuth(login: string): string {
  return `Basic ${Buffer.from(login.includes(':') ? login : `${login}:`).toString('base64')}`
}

function readToken(values: Values): string | undefined {
  const token = unquote(values.text('nomad-token') ?? '') || undefined
  if (token && !isWellFormedToken(token)) {
    throw new UserError(
      `${values.source('nomad-token')} holds spaces or other stray characters. Give the token's Secret ID alone.`,
    )
  }
  return token
}

/** An address without a scheme is HTTPS for a bare host name, for port 443 and wherever a TLS input is set. */
export function parseAddress(text: string, hasTlsInputs: boolean): URL | undefined {
  if (/\s/.test(text)) return undefined
  if (text.includes('://')) return /^https?:\/\/[^/]/i.test(text) && URL.canParse(text) ? new URL(text) : undefined
  if (!URL.canParse(`nomad://${text}`)) return undefined
  const { hostname, port } = new URL(`nomad://${text}`)
  const isMachine = hostname === 'localhost' || hostname.startsWith('[') || isIP(hostname) !== 0
  const isSecure = hasTlsInputs || port === '443' || (!port && !isMachine)
  const url = hostname ? parseAddress(`${isSecure ? 'https' : 'http'}://${text}`, hasTlsInputs) : undefined
  if (url && !port && isMachine) url.port = '4646'
  return url
}

export function readHeaders(values: Values, input: 'headers' | 'probe-headers'): Record<string, string> {
  const headers: Record<string, string> = {}
  for (const [index, line] of values.list(input).entries()) {
    const [, name = '', value = ''] = /^([^:]+?)\s*:\s*(.*)$/.exec(line) ?? []
    try {
      validateHeaderName(name)
      validateHeaderValue(name, value)
    } catch {
      throw new UserError(
        `Item ${index + 1} of \`${input}\` is not a header. Write each as "Name: value", on one line.`,
      )
    }
    const key = name.toLowerCase()
    if (RESERVED_HEADERS.test(key)) throw new UserError(`\`${input}\` cannot set ${name}. Remove that line.`)
    headers[key] = key in headers ? `${headers[key]}, ${value}` : value
  }
  return headers
}

/** Values copied from a shell profile or a dotenv file often keep their quotes. */
function unquote(text: string): string {
  return text.replace(/^(["'])(.*)\1$/, '$2')
}
