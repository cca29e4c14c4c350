// How an app's record is laid out in Nomad Variables. It is a stored format, which docs/apps.md describes. No I/O.

import { randomBytes } from 'node:crypto'
import { gunzipSync, gzipSync } from 'node:zlib'
import * as v from 'valibot'
import { digestOf } from '../model/digests.ts'
import type { Job } from '../model/nomad.ts'
import type { JobRef } from '../model/outcome.ts'
import { UserError } from '../support/errors.ts'
import type { AppRecord, StoredDocument } from './record.ts'
import { appRecord, document } from './record.ts'

export const FORMAT = 2
export const APPS_PATH = 'nomad-deploy/apps'

/** A variable holds 65,536 bytes of keys and values. */
const PART_LENGTH = 65_000
const UNPACKED_LIMIT = 256 * 2 ** 20
const PART_PATH = /^(catalog|log|jobs\/[\da-f]{10})\/[\da-f]{12}-\d+$/

type Items = Record<string, string>

/** A new document, and the text of each of its parts. */
export interface Packed {
  document: StoredDocument
  texts: string[]
}

/** What the app's own variable says: the document that has to be read too, if any, and how to get the record then. */
export interface Head {
  document: StoredDocument | null
  recordOf(json: string | null): AppRecord
}

/** Most records fit in the app's own variable, and take one request. A larger one is a document that the variable names. */
export function packRecord(record: AppRecord): { items: Items; packed: Packed | undefined } {
  const packed = pack('log', JSON.stringify(record))
  const [data = '', ...more] = packed.texts
  const format = String(FORMAT)
  if (more.length === 0) return { items: { format, data }, packed: undefined }
  return { items: { format, log: JSON.stringify(packed.document) }, packed }
}

/** It throws a `UserError` for a newer format, and any other error for items that are no record. */
export function formatOf(app: string, { format = '' }: Items): number {
  if (!/^[1-9]\d*$/.test(format)) throw new SyntaxError('it has no number in its item "format"')
  if (Number(format) <= FORMAT) return Number(format)
  throw new UserError(
    `The record of app "${app}" has format ${format}, and this version of nomad-deploy knows format ${FORMAT}. Upgrade nomad-deploy. Nothing was changed.`,
  )
}

export function parseHead({ data = '', log }: Items): Head {
  return {
    document: log === undefined ? null : parseAs(document, log),
    recordOf: (json) => requireWhole(parseAs(appRecord, json ?? unpack([data]))),
  }
}

/** Its errors name the field, and quote no value, since the variable may be someone's secret. */
export function parseAs<T>(schema: v.GenericSchema<unknown, T>, json: string): T {
  let value: unknown
  try {
    value = JSON.parse(json)
  } catch {
    throw new SyntaxError('a part of it is not JSON')
  }
  const parsed = v.safeParse(schema, value, { abortEarly: true })
  if (parsed.success) return parsed.output
  throw new SyntaxError(`its field "${v.getDotPath(parsed.issues[0]) ?? ''}" is missing or wrong`)
}

function requireWhole(record: AppRecord): AppRecord {
  const { releases, jobs, versions } = record
  const named = [
    ...releases.flatMap((release) => Object.values(release.jobs)),
    ...Object.values(jobs).flatMap(({ runs, wanted }) => [runs ?? [], wanted ?? []].flat()),
  ]
  if (named.every((id) => Object.hasOwn(versions, id))) return record
  throw new SyntaxError('it names a version of a job that it does not hold')
}

/** The job as the record keeps it: without tokens, and without what would tie it to one place in Nomad's history. */
export function storable(job: Job): object {
  const dropped = /^((Nomad|Vault|Consul)Token(ID)?|Version(Tag)?|Stable|Status(Description)?|SubmitTime|\w+Index)$/
  return Object.fromEntries(Object.entries(job).filter(([key]) => !dropped.test(key)))
}

/** The folder of a job's documents. Its name shows, to whoever may list variables, which app has had the job. */
export function folderOf({ namespace, id }: Pick<JobRef, 'namespace' | 'id'>): string {
  return `jobs/${digestOf([namespace, id]).slice(0, 10)}`
}

export function pack(folder: string, json: string): Packed {
  const text = gzipSync(json).toString('base64')
  const parts = Math.ceil(text.length / PART_LENGTH)
  const texts = Array.from({ length: parts }, (_, part) => text.slice(part * PART_LENGTH, (part + 1) * PART_LENGTH))
  return { document: { path: `${folder}/${randomBytes(6).toString('hex')}`, parts, digest: digestOf(json) }, texts }
}

export function unpack(texts: readonly string[]): string {
  return gunzipSync(Buffer.from(texts.join(''), 'base64'), { maxOutputLength: UNPACKED_LIMIT }).toString()
}

export function partPaths({ path, parts }: StoredDocument): string[] {
  return Array.from({ length: parts }, (_, part) => `${path}-${part}`)
}

/** Whether a path below an app's own is one of ours. Any other variable there is left alone. */
export function isPartPath(path: string): boolean {
  return PART_PATH.test(path)
}
