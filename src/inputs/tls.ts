import { createPrivateKey, X509Certificate } from 'node:crypto'
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import type { Reporter } from '../model/reporter.ts'
import type { Tls } from '../nomad/connection.ts'
import { UserError } from '../support/errors.ts'
import { decodeText } from '../support/text.ts'
import type { InputName } from './table.ts'
import type { Values } from './values.ts'

export function readTls(values: Values, folder: string, reporter: Reporter): Tls {
  const pem = (name: InputName): string | undefined => {
    const text = values.text(name)
    return text === undefined ? undefined : readPem(text, values.source(name), folder)
  }
  const key = pem('client-key')
  for (const line of key?.split('\n') ?? [])
    if (!line.startsWith('-----') && line.length > 15) reporter.secrets.add(line)
  const cert = pem('client-cert')
  const caPath = values.env.NOMAD_CAPATH?.trim()
  const ca = pem('ca-cert') ?? (caPath ? readPem(caPath, 'NOMAD_CAPATH', folder) : undefined)

  if (ca) check(() => new X509Certificate(ca), `${values.source('ca-cert')} holds no valid certificate.`)
  checkClientPair(values, cert, key)

  const skipVerify = values.boolean('tls-skip-verify')
  if (skipVerify) {
    reporter.warning(
      `${values.source('tls-skip-verify')} is on: whoever sits between here and Nomad can read the token. Set \`ca-cert\` instead.`,
    )
  }
  return { ca, cert, key, serverName: values.text('tls-server-name'), skipVerify }
}

function checkClientPair(values: Values, cert: string | undefined, key: string | undefined): void {
  if (!cert && !key) return
  if (!cert || !key) {
    const missing = cert ? 'client-key' : 'client-cert'
    throw new UserError(`\`client-cert\` and \`client-key\` go together. Set \`${missing}\` too.`)
  }
  const certificate = check(
    () => new X509Certificate(cert),
    `${values.source('client-cert')} holds no valid certificate.`,
  )
  const privateKey = check(
    () => createPrivateKey(key),
    `${values.source('client-key')} holds no unencrypted private key.`,
  )
  if (!certificate.checkPrivateKey(privateKey)) {
    throw new UserError('`client-key` is not the key of `client-cert`. Give a matching pair.')
  }
}

/** Reads PEM text, its base64, or the path of a file or of a folder of files. Errors never quote what may be a key. */
function readPem(text: string, source: string, folder: string): string {
  const inline = tidyPem(text) || tidyPem(Buffer.from(text, 'base64').toString())
  if (inline) return inline
  const looksLikePath = text.length < 260 && !/\n|-----/.test(text) && /[./\\]/.test(text) && !/[\w+]{40}/.test(text)
  const shown = looksLikePath ? ` ("${text}")` : ''
  const content = check(
    () => readAll(resolve(folder, text)),
    `${source} is neither whole PEM text nor a readable file${shown}.`,
  )
  const pem = tidyPem(content)
  if (!pem) throw new UserError(`${source}${shown} holds no PEM block. It must start with -----BEGIN.`)
  return pem
}

function readAll(path: string): string {
  if (!statSync(path).isDirectory()) return decodeText(readFileSync(path), path)
  return readdirSync(path)
    .map((name) => readAll(join(path, name)))
    .join('\n')
}

/** Restores the line breaks of blocks that were indented, folded onto one line, or written with `\n`. */
function tidyPem(text: string): string {
  return [...text.matchAll(/-----BEGIN ([A-Z\d ]+)-----([^-]*)-----END \1-----/g)]
    .map(([, label, body = '']) => {
      const lines = body.replace(/\\[rn]|\s/g, '').match(/.{1,64}/g) ?? []
      return `-----BEGIN ${label}-----\n${lines.join('\n')}\n-----END ${label}-----\n`
    })
    .join('')
}

function check<T>(attempt: () => T, complaint: string): T {
  try {
    return attempt()
  } catch {
    throw new UserError(complaint)
  }
}
