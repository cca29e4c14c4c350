// Reads the inputs that take one value for all jobs, or `JOB=value` lines.

import type { PerJob } from '../model/address.ts'
import { UserError } from '../support/errors.ts'
import type { InputName } from './table.ts'
import type { Values } from './values.ts'

const OFF = /^(false|none|off|no)$/i

export function readPerJob<T>(values: Values, input: InputName, parse: (text: string) => T): PerJob<T> | undefined {
  const lines = new Map<string | undefined, T | undefined>()
  for (const [job, text] of entriesOf(values, input)) {
    if (lines.has(job)) {
      const whom = job === undefined ? 'all jobs' : `job "${job}"`
      throw new UserError(`\`${input}\` has two values for ${whom}. Give each job one JOB=value line.`)
    }
    if (text === '') {
      throw new UserError(`\`${input}\` has no value for job "${job}". Give one, or write ${job}=none.`)
    }
    lines.set(job, OFF.test(text) ? undefined : parse(text))
  }
  if ([...lines.values()].every((value) => value === undefined)) return undefined
  const named = [...lines].filter((line): line is [string, T | undefined] => line[0] !== undefined)
  return { bare: lines.get(undefined), named: new Map(named) }
}

/** A line that starts with a slash is a bare path, even if its query has an equals sign. */
function entriesOf(values: Values, input: InputName): [job: string | undefined, text: string][] {
  if (values.text(input)?.startsWith('{')) {
    return [...values.pairs(input)].map(([job, value]) => [job, String(value).trim()])
  }
  // An IPv6 address in brackets starts like a JSON array.
  const text = values.text(input) ?? ''
  const lines = /^\[[\da-f:.]+\]\S*$/i.test(text) ? [text] : values.list(input)
  return lines.map((line) => {
    const [, job, value] = /^(?!\/|https?:\/\/)([^=]+?)\s*=\s*(.*)$/i.exec(line) ?? []
    return [job, value ?? line]
  })
}
