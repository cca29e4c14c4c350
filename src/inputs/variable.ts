// The inputs `secrets` and `secrets-path`. No error here quotes a value.
import type { SecretsOptions } from '../release/secrets/secrets.ts'
import { whatIsWrongWithPath } from '../release/secrets/secrets.ts'
import { UserError } from '../support/errors.ts'
import { stringifyExact } from '../support/json.ts'
import { sizeOf, VARIABLE_BYTES } from '../writes/variables.ts'
import { nameOfItem } from './pairs.ts'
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
  return items.size > 0 ? { items, path } : undefined
}

function textOf(key: string, value: unknown, at: number): string {
  const text = typeof value === 'string' ? value : value === null ? '' : stringifyExact(value)
  if (/^=*$/.test(text.trim())) {
    throw new UserError(
      `${nameOfItem('secrets', key, at)} is empty, which is what a secret gives that is not set. Set it, or leave the item out. For a value with line breaks, give \`secrets\` as a JSON object.`,
    )
  }
  return text
}
