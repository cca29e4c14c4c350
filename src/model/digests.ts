// The digests that a record keeps of a job. They spare most steps from reading the stored jobs. No I/O.

import { createHash } from 'node:crypto'
import type { Job, JobDefinition } from './nomad.ts'
import type { Aspect } from './same-job.ts'
import { comparable } from './same-job.ts'

/** An autoscaler changes counts, and `redeploy` leaves a job running what it ran. */
export const NO_DRIFT: readonly Aspect[] = ['counts', 'redeploy']

/** Equal digests show that two jobs are the same. Unequal ones show nothing, since an upgrade of Nomad adds fields. */
export function digestsOf(job: Job): { content: string; spec: string } {
  return { content: digestOf(comparable(job)), spec: specDigestOf(job) }
}

export function specDigestOf(job: Job): string {
  return digestOf(comparable(job, NO_DRIFT))
}

/**
 * A digest of a job as written. It is a stored format: if it changes, finished migrations run again. A newer Nomad
 * parses the same jobspec into more fields, all of them empty, so empty fields are left out. A count of 0 is not.
 */
export function writtenDigestOf(job: JobDefinition): string {
  return digestOf(withoutEmptyFields(JSON.parse(JSON.stringify(job))))
}

/** The first 128 bits of the SHA-256 of a value's JSON, with the keys of its objects in order. */
export function digestOf(value: unknown): string {
  const json = JSON.stringify(value, (_, each) =>
    isObject(each) ? Object.fromEntries(Object.entries(each).sort(([a], [b]) => (a < b ? -1 : 1))) : each,
  )
  return createHash('sha256').update(json).digest('hex').slice(0, 32)
}

function withoutEmptyFields(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutEmptyFields)
  if (!isObject(value)) return value
  // The jobspec chooses the keys of these maps, so an empty value in them was written on purpose.
  const fields = Object.entries(value).map(([key, each]): [string, unknown] => [
    key,
    /^(Config|Env|Meta)$/.test(key) ? each : withoutEmptyFields(each),
  ])
  const isEmpty = (each: unknown): boolean => !each || (typeof each === 'object' && Object.keys(each).length === 0)
  return Object.fromEntries(fields.filter(([key, each]) => (key === 'Count' && each === 0) || !isEmpty(each)))
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}
