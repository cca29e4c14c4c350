// The policies of docs/access.md, read from the page itself, and a stand-in for GitHub's OIDC token service.
import { generateKeyPairSync, randomUUID, sign } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { listen } from '../../harness/support.ts'

export { isNomadBefore } from '../../harness/programs.ts'

export const MANUAL = readFileSync(new URL('../../docs/access.md', import.meta.url), 'utf8')

/** The rows of the table of least privileges, by feature. Each cell is a list in HCL's form. */
export const FEATURES = new Map(
  [...MANUAL.matchAll(/^\| (`[^|]*) \|([^|\n]*)\|([^|\n]*)\|([^|\n]*)\|$/gm)].map(([, feature, ...cells]) => [
    feature,
    cells.map((cell) => cell.trim().replaceAll('`', '"')),
  ]),
)

export function rulesFor(feature, namespace, path = `nomad/jobs/${namespace}`) {
  const [capabilities, node, variables] = FEATURES.get(feature)
  return `
    namespace "${namespace}" {
      capabilities = [${capabilities}]
      ${variables && `variables {\npath "${path}" { capabilities = [${variables}] }\n}`}
    }
    ${node && `node { policy = ${node} }`}`
}

export function examplePolicy(name, namespace) {
  const [, rules] = new RegExp(`^\`${name}\` [^]*?\`\`\`hcl\n([^]*?)\`\`\``, 'm').exec(MANUAL)
  return rules.replace('"default"', `"${namespace}"`)
}

/** Makes a JWT auth method, and starts a token service that signs with its key. A test may change its `state`. */
export async function startIssuer(api, Name, { MaxTokenTTL = '10m', TokenLocality = 'local', ClaimMappings } = {}) {
  const { publicKey, privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 })
  const Config = {
    JWTValidationPubKeys: [publicKey.export({ type: 'spki', format: 'pem' })],
    BoundAudiences: ['nomad'],
    SigningAlgs: ['RS256'],
    ClaimMappings,
  }
  await api.post('/v1/acl/auth-method', { Name, Type: 'JWT', TokenLocality, MaxTokenTTL, Config })
  const issued = []
  const state = { claims: {}, isDown: () => false }
  const server = createServer((request, response) => {
    if (state.isDown()) return response.writeHead(500).end('{"message":"Internal Server Error"}')
    const now = Math.floor(Date.now() / 1000)
    const aud = new URL(request.url, 'http://x').searchParams.get('audience')
    const claims = { aud, sub: 'repo:acme/web', iat: now, exp: now + 300, jti: randomUUID(), ...state.claims }
    const body = [{ alg: 'RS256', typ: 'JWT' }, claims]
      .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
      .join('.')
    issued.push(`${body}.${sign('sha256', Buffer.from(body), privateKey).toString('base64url')}`)
    response.end(JSON.stringify({ value: issued.at(-1) }))
  })
  return {
    inputs: { 'auth-method': Name, audience: 'nomad' },
    env: {
      ACTIONS_ID_TOKEN_REQUEST_URL: `http://127.0.0.1:${await listen(server)}/?v=1`,
      ACTIONS_ID_TOKEN_REQUEST_TOKEN: 'request-token',
    },
    issued,
    state,
    bind: (BindName, Selector) =>
      api.post('/v1/acl/binding-rule', { AuthMethod: Name, BindType: 'policy', BindName, Selector }),
    close: () => server.close(),
  }
}
