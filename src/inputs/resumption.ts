// What another process needs to finish a step's rollback. It holds the connection as the step resolved it, since the
// environment may have changed by then, and a certificate's file may be gone.
import type { Consul } from '../consul/consul.ts'
import type { Connection } from '../nomad/connection.ts'
import type { InputName, RawInputs } from './table.ts'
import type { Values } from './values.ts'

/** It is plain JSON. */
export interface Resumption {
  inputs: RawInputs
  env: Record<string, string | undefined>
}

const INPUT_TEXTS: readonly InputName[] = [
  'nomad-addr',
  'nomad-token',
  'tls-server-name',
  'tls-skip-verify',
  'headers',
  'auth-method',
  'audience',
  'id-token',
  'rollback',
  'rollback-timeout',
  'preserve-counts',
  'policy-override',
  'eval-priority',
  'reevaluate-interval',
]

/** The variables that no input stands for, other than those that name Consul's files. */
const VARIABLES =
  /^(NOMAD_HTTP_AUTH|VAULT_TOKEN|CONSUL_(HTTP_(ADDR|AUTH|SSL|SSL_VERIFY|TOKEN)|NAMESPACE|PARTITION|TLS_SERVER_NAME)|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(https?|no)_proxy)$/i

export function resumptionOf(values: Values, { tls }: Connection, consul: Consul | undefined): Resumption {
  const texts = Object.fromEntries(INPUT_TEXTS.map((name) => [name, values.text(name)]))
  return {
    inputs: { ...texts, 'ca-cert': tls.ca, 'client-cert': tls.cert, 'client-key': tls.key },
    env: {
      ...Object.fromEntries(Object.entries(values.env).filter(([name]) => VARIABLES.test(name))),
      ...(consul && contentOfConsulFiles(consul.connection)),
    },
  }
}

/** Each of these variables takes the content in place of a path. */
function contentOfConsulFiles({ token, tls }: Connection): Resumption['env'] {
  const pem = (text: string | undefined): string | undefined => text?.slice(text.indexOf('-----BEGIN'))
  return {
    CONSUL_HTTP_TOKEN: token,
    CONSUL_CACERT: pem(tls.ca),
    CONSUL_CLIENT_CERT: pem(tls.cert),
    CONSUL_CLIENT_KEY: pem(tls.key),
  }
}
