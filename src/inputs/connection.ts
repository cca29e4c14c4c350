import { validateHeaderName, validateHeaderValue } from 'node:http'
import { isIP } from 'node:net'
import { unescape as unescapeUrl } from 'node:querystring'
import type { Reporter } from '../model/reporter.ts'
import { submitterTokensIn } from '../nomad/auth/submitter-tokens.ts'
import type { Connection } from '../nomad/connection.ts'
import { isWellFormedToken } from '../nomad/connection.ts'
import { UserError } from '../support/errors.ts'
import { listEntries } from '../support/text.ts'
import { readTls } from './tls.ts'
import type { Values } from './values.ts'

/** The transport sets these itself. */
const RESERVED_HEADERS = /^(connection|content-length|transfer-encoding|keep-alive|upgrade|expect|accept-encoding)$/
const SECRET_HEADER = /auth|token|secret|key|cookie|jwt|password|session/
const THIS_MACHINE = /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/
/** A further `Name: value` within a header's value. A single word in lower case is more often a part of the value. */
const NEXT_HEADER = /\s([A-Z]\w*(-\w+)+:|([A-Z][A-Za-z]+|[a-z]+(-\w+)+|host|authorization|cookie|accept):\s)/
/** Within quotes or brackets, a value may hold anything. */
const ENCLOSED = /"[^"]*"|\([^()]*\)|\{[^{}]*\}/g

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

  const headers = readHeaders(values, 'headers')
  const login = url.username ? unescapeUrl(`${url.username}:${url.password}`) : values.env.NOMAD_HTTP_AUTH?.trim()
  if (login) headers.authorization ??= basicAuth(login)

  const token = readToken(values)
  if (token) reporter.secrets.add(token)
  if (!socketPath && !typed.includes('://')) {
    const hasSecretHeader = Object.keys(headers).some((name) => SECRET_HEADER.test(name))
    if (token || hasSecretHeader || values.text('auth-method') || values.text('secrets')) {
      refuseImpliedHttp(url, values.source('nomad-addr'))
    }
    reporter.info(`The address has no scheme, so it is taken as ${url.origin}.`)
  }
  const prefix = url.pathname.replace(/\/(ui|v1)(\/.*)?$/, '').replace(/\/+$/, '')
  return { origin: url.origin, prefix, socketPath, headers, token, submitterTokens, tls, env: values.env }
}

/** For an address that was typed without a scheme, and that credentials would be sent to. */
export function refuseImpliedHttp({ protocol, hostname, host, port }: URL, source: string): void {
  if (protocol === 'https:' || THIS_MACHINE.test(hostname)) return
  const address = port ? host : `${host}:80`
  throw new UserError(
    `${source} has no scheme, so credentials would travel to ${hostname} unencrypted. Write https://${address}, or http://${address} if plain HTTP is meant.`,
  )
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
  const plainLines = listEntries(values.text(input) ?? '')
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
    if (plainLines.includes(line) && NEXT_HEADER.test(value.replace(ENCLOSED, '""'))) {
      throw new UserError(
        `Item ${index + 1} of \`${input}\` holds several headers on one line. YAML joins lines unless they follow \`${input}: |\`. If it is one header, give it in a JSON array.`,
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
