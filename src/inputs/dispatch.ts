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
  if (!file) {
    checkSize('payload', Buffer.byteLength(text ?? ''))
    return text ? Buffer.from(text) : undefined
  }
  const path = resolve(folder, file)
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats?.isFile())
    throw values.invalid('payload-file', stats ? 'It is not a regular file.' : 'There is no such file.')
  checkSize('payload-file', stats.size)
  return readFileSync(path)
}

function checkSize(input: string, bytes: number): void {
  if (bytes <= PAYLOAD_LIMIT) return
  throw new UserError(`\`${input}\` is ${bytes} bytes, and Nomad takes at most 16 KiB. Pass a URL in \`meta\` instead.`)
}
