// How an app's record is laid out in Nomad Variables. It is a stored format, which docs/apps.md describes. No I/O.

import { randomBytes } from 'node:crypto'
import { gunzipSync, gzipSync } from 'node:zlib'
import type { Job } from '../model/nomad.ts'
import { STATUSES } from '../model/status.ts'
import { UserError } from '../support/errors.ts'
import { digestOf } from './digests.ts'
import type { AppJob, AppRecord, AppSecrets, JobKey, Release } from './record.ts'
import { allVersions } from './record.ts'

export const FORMAT = 1
export const APPS_PATH = 'nomad-deploy/apps'

/** A variable holds 65,536 bytes of keys and values. */
const PART_LENGTH = 65_000
const UNPACKED_LIMIT = 256 * 2 ** 20
const PART_PATH = /^(catalog|jobs\/[\da-f]{10})\/[\da-f]{12}-\d+$/

/** Compressed JSON, in the variables `path-0`, `path-1` and so on below the app's own. It is written once. */
export interface Document {
  path: string
  parts: number
}

/** The app's own variable, which alone is ever replaced. It names the lists of jobs that the catalog holds. */
export interface Index {
  region: string | null
  releases: (Omit<Release, 'jobs' | 'returnsTo'> & { jobs: string; returnsTo?: string })[]
  jobs: string
  /** It is null in a record that holds nothing. */
  catalog: Document | null
}

/** What is too large for the index. A release that changes no job leaves it as it is. */
export interface Catalog {
  /** The versions of jobs that the lists have. */
  versions: AppJob[]
  /** Each list gives its jobs by their places in `versions`. */
  lists: Record<string, number[]>
  /** Where each whole job is, by its `content`. */
  documents: Record<string, Document>
  secrets: AppSecrets[]
}

export const EMPTY_CATALOG: Catalog = { versions: [], lists: { [digestOf([])]: [] }, documents: {}, secrets: [] }

export function indexItems(index: Index): Record<string, string> {
  return { format: String(FORMAT), index: JSON.stringify(index) }
}

/** It throws a `SyntaxError` for items that are no index. */
export function parseIndex(app: string, { format = '', index = '' }: Record<string, string>): Index {
  if (!/^[1-9]\d*$/.test(format)) throw new SyntaxError('it has no number in its item "format"')
  if (Number(format) > FORMAT) {
    throw new UserError(
      `The record of app "${app}" has format ${format}, and this version of nomad-deploy knows format ${FORMAT}. Upgrade nomad-deploy. Nothing was changed.`,
    )
  }
  const parsed: Index | null = JSON.parse(index)
  const isValid =
    Array.isArray(parsed?.releases) &&
    parsed.releases.every((release) => Object.hasOwn(STATUSES, release?.status)) &&
    (parsed.catalog === null || isDocument(parsed.catalog))
  if (!isValid) throw new SyntaxError('its item "index" is not an index')
  return parsed
}

/** It throws a `SyntaxError` where the two do not belong together. */
export function recordOf(index: Index, catalog: Catalog): AppRecord {
  const jobsOf = (list: string): AppJob[] => {
    const jobs = catalog.lists[list]?.map((place) => catalog.versions[place])
    const isWhole = jobs?.every((job): job is AppJob => job !== undefined && isDocument(catalog.documents[job.content]))
    if (!isWhole) throw new SyntaxError('its catalog lacks a job that its index names')
    return jobs as AppJob[]
  }
  const releases = index.releases.map(({ jobs, returnsTo, ...release }) => ({
    ...release,
    jobs: jobsOf(jobs),
    ...(returnsTo && { returnsTo: jobsOf(returnsTo) }),
  }))
  return { region: index.region, releases, jobs: jobsOf(index.jobs), secrets: catalog.secrets }
}

export function indexOf({ region, releases, jobs }: AppRecord, catalog: Document | null): Index {
  const listed = releases.map(({ jobs, returnsTo, ...release }) => ({
    ...release,
    jobs: digestOf(jobs),
    ...(returnsTo && { returnsTo: digestOf(returnsTo) }),
  }))
  return { region, releases: listed, jobs: digestOf(jobs), catalog }
}

/** `documents` must have every job that the record refers to. */
export function catalogOf(record: AppRecord, documents: Catalog['documents']): Catalog {
  const versions = new Map(allVersions(record).map((job) => [JSON.stringify(job), job]))
  const places = new Map([...versions.keys()].map((json, place) => [json, place]))
  const contents = new Set([...versions.values()].map(({ content }) => content))
  const lists = listsOf(record).map((jobs) => [digestOf(jobs), jobs.map((job) => places.get(JSON.stringify(job)))])
  return {
    versions: [...versions.values()],
    lists: Object.fromEntries(lists),
    documents: Object.fromEntries(Object.entries(documents).filter(([content]) => contents.has(content))),
    secrets: record.secrets,
  }
}

/** Whether the catalog has all that the record needs. It may have more. */
export function isCovered(record: AppRecord, catalog: Catalog): boolean {
  const hasLists = listsOf(record).every((jobs) => Object.hasOwn(catalog.lists, digestOf(jobs)))
  return hasLists && digestOf(record.secrets) === digestOf(catalog.secrets)
}

function listsOf({ jobs, releases }: AppRecord): AppJob[][] {
  return [jobs, ...releases.flatMap((release) => [release.jobs, ...(release.returnsTo ? [release.returnsTo] : [])])]
}

/** The job as the record keeps it: without tokens, and without what would tie it to one place in Nomad's history. */
export function storable(job: Job): object {
  const dropped = /^((Nomad|Vault|Consul)Token(ID)?|Version(Tag)?|Stable|Status(Description)?|SubmitTime|\w+Index)$/
  return Object.fromEntries(Object.entries(job).filter(([key]) => !dropped.test(key)))
}

/** The folder of a job's documents. Its name shows, to whoever may list variables, which app has had the job. */
export function folderOf({ namespace, id }: JobKey): string {
  return `jobs/${digestOf([namespace, id]).slice(0, 10)}`
}

/** A new document in `folder`, and the text of each of its parts. */
export function pack(folder: string, json: string): { document: Document; texts: string[] } {
  const text = gzipSync(json).toString('base64')
  const parts = Math.ceil(text.length / PART_LENGTH)
  const texts = Array.from({ length: parts }, (_, part) => text.slice(part * PART_LENGTH, (part + 1) * PART_LENGTH))
  return { document: { path: `${folder}/${randomBytes(6).toString('hex')}`, parts }, texts }
}

export function unpack(texts: readonly string[]): string {
  return gunzipSync(Buffer.from(texts.join(''), 'base64'), { maxOutputLength: UNPACKED_LIMIT }).toString()
}

export function partPaths({ path, parts }: Document): string[] {
  return Array.from({ length: parts }, (_, part) => `${path}-${part}`)
}

/** Whether a path below an app's own is one of ours. Any other variable there is left alone. */
export function isPartPath(path: string): boolean {
  return PART_PATH.test(path)
}

function isDocument(document: Document | undefined): boolean {
  const parts = document?.parts ?? 0
  return isPartPath(`${document?.path}-0`) && parts > 0 && parts <= UNPACKED_LIMIT / PART_LENGTH
}
