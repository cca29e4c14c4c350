// The inputs `secrets`, `secrets-path` and `redeploy`. No error here quotes a value.

import { whatIsWrongWithPath } from '../secrets/path.ts'
import type { SecretsOptions } from '../secrets/plan.ts'
import { parseBoolean } from '../support/booleans.ts'
import { UserError } from '../support/errors.ts'
import { stringifyExact } from '../support/json.ts'
import { sizeOf, VARIABLE_BYTES } from '../writes/variables.ts'
import { suspectSecrets } from './doubts.ts'
import { nameOfItem } from './pairs.ts'
import type { Values } from './values.ts'

export function readSecrets(values: Values): SecretsOptions | undefined {
  const items = new Map([...values.pairs('secrets')].map(([key, value], at) => [key, textOf(key, value, at)]))
  const paths = [...new Set(values.list('secrets-path').map((path) => path.replace(/^\/+|\/+$/g, '')))]
  const fault = paths.map(whatIsWrongWithPath).find(Boolean)
  if (fault) throw values.invalid('secrets-path', fault)
  if (sizeOf(items) > VARIABLE_BYTES) {
    throw new UserError(
      `\`secrets\` holds ${sizeOf(items)} bytes, and a Nomad Variable takes at most 64 KiB. Give fewer items.`,
    )
  }
  const choice = readRedeploy(values)
  if (choice === 'secrets' && items.size === 0) {
    throw new UserError(
      '`redeploy: secrets` rolls out what `secrets` changes, and that is empty. Set `secrets`, or use `redeploy: true`.',
    )
  }
  const redeploy = choice === 'secrets' ? 'readers' : choice === false ? 'none' : 'stale'
  return items.size > 0 ? { items, paths, redeploy, suspects: suspectSecrets(values) } : undefined
}

/** It is undefined where `redeploy` is left out. */
export function readRedeploy(values: Values): boolean | 'secrets' | undefined {
  const text = values.text('redeploy')
  if (text === undefined) return undefined
  const choice = text.toLowerCase() === 'secrets' ? 'secrets' : parseBoolean(text)
  if (choice === undefined) throw values.invalid('redeploy', 'Use true, false or secrets.')
  return choice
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
