// The inputs that `dispatch` passes on to the work.

import { readFileSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import { UserError } from '../support/errors.ts'
import { stringifyExact } from '../support/json.ts'
import type { Values } from './values.ts'

const PAYLOAD_LIMIT = 16 * 1024

export function readMeta(values: Values): Record<string, string> {
  const entries = [...values.pairs('meta')]
  return Object.fromEntries(
    entries.map(([key, value]) => [key, typeof value === 'string' ? value : stringifyExact(value)]),
  )
}

export function readPayload(values: Values, folder: string): Buffer | undefined {
  const text = values.raw.payload
  const file = values.text('payload-file')
  if (text && file) throw new UserError('Give `payload` or `payload-file`, not both.')
  if (file && !statSync(resolve(folder, file), { throwIfNoEntry: false })?.isFile()) {
    throw values.invalid('payload-file', 'There is no such file.')
  }
  const payload = file ? readFileSync(resolve(folder, file)) : text ? Buffer.from(text) : undefined
  if (payload && payload.length > PAYLOAD_LIMIT) {
    throw new UserError(
      `\`payload\` is ${payload.length} bytes, and Nomad takes at most 16 KiB. Pass a URL in \`meta\` instead.`,
    )
  }
  return payload
}
