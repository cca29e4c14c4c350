// Takes the credentials out of a service's tag. Proxies such as Traefik read their settings from tags.

import { secretsWithin } from './secrets.ts'
import { HIDDEN } from './url-credentials.ts'

/** The end of a key whose value is a login, although its name is not that of a secret. */
const LOGIN_KEY = /auth\.users(\[\d+\])?$|\.(proxy-)?(authorization|cookie)$/i
/** The password hashes that `htpasswd` makes. */
const PASSWORD_HASH = /\$(apr1|2[abxy]?|[156])\$|\{SHA\}/

export function withoutTagCredentials(tag: string): string {
  const [, key = '', value = ''] = /^([^=]*)=(.*)$/s.exec(tag) ?? []
  // The earlier parts of a key are names that the user chose, such as that of a router for a token service.
  const setting = key.split('.').at(-1) ?? ''
  const isSecret = LOGIN_KEY.test(key.trim()) || PASSWORD_HASH.test(value) || secretsWithin(setting, value).length > 0
  return isSecret && value ? `${key}=${HIDDEN}` : tag
}
