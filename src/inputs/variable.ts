// The inputs `secrets` and `secrets-path`. No error here quotes a value.
import type { SecretsOptions } from '../release/secrets/secrets.ts'
import { whatIsWrongWithPath } from '../release/secrets/secrets.ts'
import { UserError } from '../support/errors.ts'
import { stringifyExact } from '../support/json.ts'
import { sizeOf, VARIABLE_BYTES } from '../writes/variables.ts'
import type { Values } from './values.ts'

export function readSecrets(values: Values): SecretsOptions | undefined {
  const items = new Map([...values.pairs('secrets')].map(([key, value], at) => [key, textOf(key, value, at)]))
  const path = values.text('secrets-path')?.replace(/^\/+|\/+$/g, '')
  const fault = path === undefined ? undefined : whatIsWrongWithPath(path)
  if (fault) throw values.invalid('secrets-path', fault)
  if (sizeOf(items) > VARIABLE_BYTES) {
    throw new UserError(
      `\`secrets\` holds ${sizeOf(items)} bytes, and a Nomad Variable takes at most 64 KiB. Give fewer items.`,
    )
  }
  // In a dotenv file, quotes and a comment are no part of the value. Here they are, since a password may hold them.
  const isJson = values.text('secrets')?.startsWith('{')
  const doubtful = isJson ? [] : [...items].filter(([, value]) => /^(["']).*\1$|\s#\s/s.test(value)).map(([key]) => key)
  return items.size > 0 ? { items, path, doubtful } : undefined
}

function textOf(key: string, value: unknown, at: number): string {
  const text = typeof value === 'string' ? value : value === null ? '' : stringifyExact(value)
  if (/^=*$/.test(text.trim())) {
    // The last line of a key or certificate ends in "=", so what looks like a name may be part of a secret.
    const name = /^[A-Z][A-Z\d_]{0,63}$|^[a-z][a-z_.-]{0,63}$/.test(key) ? `"${key}"` : `Item ${at + 1}`
    throw new UserError(
      `${name} of \`secrets\` is empty, which is what a secret gives that is not set. Set it, or leave the item out. For a value with line breaks, give \`secrets\` as a JSON object.`,
    )
  }
  return text
}
