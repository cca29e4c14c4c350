// The CAs that this machine trusts. Nomad's CLI reads them, but Node trusts only the roots that it ships with.
import { readdirSync, readFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import tls from 'node:tls'

/** Where Debian, Red Hat, SUSE and Alpine keep their bundle of CAs. */
const BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
]
const FOLDERS = ['/etc/ssl/certs', '/etc/pki/tls/certs']
const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g

// Reading and parsing the machine's CAs is slow, and a probe opens a pool for each address and each attempt.
const casByPlaces = new Map<string, string[]>()
const contextsByRoots = new WeakMap<string[], tls.SecureContext>()

/** The codes of OpenSSL's errors for a certificate that no trusted CA has signed. */
export const UNKNOWN_ISSUER: RegExp = /SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)|CERT_(UNTRUSTED|SIGNATURE)/

/** Whether a connection failed because no trusted CA has signed the server's certificate. */
export function isUnknownIssuer(error: unknown): boolean {
  const code = (error as { code?: unknown } | undefined)?.code
  return typeof code === 'string' && UNKNOWN_ISSUER.test(code)
}

/**
 * Node's roots and the machine's, as the `ca` option of a TLS connection. As in OpenSSL and Go, SSL_CERT_FILE
 * replaces the system's bundle, and SSL_CERT_DIR its folders. A file that cannot be read adds nothing.
 */
export function trustedCas(env: NodeJS.ProcessEnv): string[] {
  const bundles = env.SSL_CERT_FILE?.trim() ? [env.SSL_CERT_FILE.trim()] : BUNDLES
  const folders = env.SSL_CERT_DIR?.trim() ? env.SSL_CERT_DIR.trim().split(delimiter) : FOLDERS
  const extra = env.NODE_EXTRA_CA_CERTS ?? ''
  const places = JSON.stringify([bundles, folders, extra])
  let cas = casByPlaces.get(places)
  if (!cas) {
    const files = [...bundles, ...folders.flatMap(filesIn), extra]
    cas = [...new Set([...tls.rootCertificates, ...keychainCas(), ...files.flatMap(certificatesIn)])]
    casByPlaces.set(places, cas)
  }
  return cas
}

/** As in Go, and so in Nomad's CLI, a trusted CA need not be a root: an intermediate one ends the chain too. */
export function secureContextOf(
  { ca, cert, key }: tls.SecureContextOptions,
  roots: string[] | undefined,
): tls.SecureContext {
  const create = (): tls.SecureContext =>
    tls.createSecureContext({ ca: ca ?? roots, cert, key, allowPartialTrustChain: true })
  if (ca || cert || !roots) return create()
  const context = contextsByRoots.get(roots) ?? create()
  contextsByRoots.set(roots, context)
  return context
}

/** Windows and macOS keep their CAs in no file. Node can read them from 22.15 on. */
function keychainCas(): string[] {
  const hasKeychain = process.platform === 'win32' || process.platform === 'darwin'
  return hasKeychain ? (tls.getCACertificates?.('system') ?? []) : []
}

function filesIn(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name))
  } catch {
    return []
  }
}

function certificatesIn(file: string): string[] {
  try {
    return readFileSync(file, 'latin1').match(CERTIFICATE) ?? []
  } catch {
    return []
  }
}
