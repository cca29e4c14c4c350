// Reads and writes an app's record. There is no lock. Documents are written first and under new names, and one
// check-and-set of the app's own variable then makes them count, so a step that is killed leaves a record that opens.

import { isDeepStrictEqual } from 'node:util'
import { digestOf } from '../model/digests.ts'
import type { Job } from '../model/nomad.ts'
import type { JobRef } from '../model/outcome.ts'
import type { Api } from '../nomad/api.ts'
import type { VariableStub } from '../nomad/variables.ts'
import { listVariables, putVariable, readVariable, requireRight, setVariable } from '../nomad/variables.ts'
import { messageOf, UserError } from '../support/errors.ts'
import { parseExact, stringifyExact } from '../support/json.ts'
import { sleep } from '../support/time.ts'
import * as format from './format.ts'
import { hasContentOfFormat1, parseHeadOfFormat1 } from './format-1.ts'
import { withoutOverdue } from './log.ts'
import type { AppJob, AppRecord, StoredDocument, Version } from './record.ts'
import { emptyRecord } from './record.ts'
import { trimmed } from './trim.ts'

/** An app, with its record as it was at one moment. */
export interface App {
  name: string
  /** It speaks to the namespace and the region that the record lies in. */
  api: Api
  record: AppRecord
  /** The `ModifyIndex` of the app's own variable. It is 0 where there is no record. */
  modifyIndex: number
}

/** The whole jobs that a step has seen, by their `content`. */
export type WholeJobs = ReadonlyMap<string, Job>

/** The record holds something that no step can have written. */
export class DamageError extends UserError {
  override readonly name: string = 'DamageError'
}

/** Steps that have collided wait up to this long, each for a time of its own. */
const COLLISION_MS = 200

export function pathOf(name: string): string {
  return `${format.APPS_PATH}/${name}`
}

/** The job's name for a request. A job that named no region is in the record's, whichever agent is asked now. */
export function refOf({ api }: App, { id, namespace, region }: AppJob): JobRef {
  return { id, namespace, region: region ?? api.scope.region }
}

export async function openApp(api: Api, name: string): Promise<App> {
  const empty = { name, api, record: emptyRecord(api.scope.region), modifyIndex: 0 }
  for (let seen = 0; ; ) {
    const variable = await readVariable(api, pathOf(name))
    if (!variable) return empty
    const { Items, ModifyIndex: modifyIndex } = variable
    const head = intact(empty, () =>
      format.formatOf(name, Items ?? {}) === 1 ? parseHeadOfFormat1(Items, modifyIndex) : format.parseHead(Items),
    )
    const texts = head.document && (await readParts(empty, head.document))
    // Another step may have replaced the document since the variable was read.
    if (texts === undefined && modifyIndex !== seen) {
      seen = modifyIndex
      continue
    }
    const record = intact(empty, () => {
      if (texts === undefined) throw new SyntaxError(`a part of "${pathOf(name)}/${head.document?.path}" is missing`)
      return head.recordOf(texts && format.unpack(texts))
    })
    return { ...empty, modifyIndex, record: withoutOverdue(atIndex(record, modifyIndex), api.client.clusterTime()) }
  }
}

/**
 * A release has no index until the write that entered it has been read back. An index beyond the record's own comes from
 * another cluster, from which the variables were copied.
 */
function atIndex(record: AppRecord, modifyIndex: number): AppRecord {
  for (const release of record.releases) release.index = Math.min(release.index ?? modifyIndex, modifyIndex)
  for (const job of Object.values(record.jobs)) {
    if (job.index > modifyIndex && (job.region ?? record.region) === record.region) job.index = 0
  }
  return record
}

/** The whole job. With `exact`, integers beyond 2^53 keep every digit, so that it can be registered again. */
export async function readJob(app: App, { job, stored }: Version, { exact = false } = {}): Promise<Job> {
  const document = stored ? app.record.documents[stored.content] : undefined
  const texts = document && (await readParts(app, document))
  const json = texts && tryUnpack(texts)
  const isIntact = (text: string): boolean =>
    document?.digest ? document.digest === digestOf(text) : hasContentOfFormat1(JSON.parse(text), stored?.content ?? '')
  if (json && isIntact(json)) return (exact ? parseExact : JSON.parse)(json) as Job
  const variable = document ? `"${pathOf(app.name)}/${document.path}-0"` : `below "${pathOf(app.name)}"`
  throw new DamageError(
    `The record of app "${app.name}" has lost a version of job "${app.record.jobs[job]?.id}": its variable ${variable} is ${texts ? 'damaged or was edited' : 'missing'}. Deploy the commit that you want, or name another release in \`to-commit\`.`,
  )
}

function tryUnpack(texts: readonly string[]): string | undefined {
  try {
    const json = format.unpack(texts)
    return Array.isArray(JSON.parse(json).TaskGroups) ? json : undefined
  } catch {
    return undefined
  }
}

/** Fails unless the token may write all of the record. It changes nothing. */
export async function requireWriteRights({ api, name, modifyIndex }: App): Promise<void> {
  const below = `${pathOf(name)}/log`
  // A record that has been written and read has shown that a policy covers the paths below the app's own.
  const ofNewApp = (): Promise<unknown>[] => [
    requireRight(api, pathOf(name), 'write'),
    requireRight(api, below, 'write'),
    readVariable(api, below),
  ]
  const checks = await Promise.allSettled([
    ...(modifyIndex === 0 ? ofNewApp() : []),
    requireRight(api, below, 'destroy'),
  ])
  for (const check of checks) if (check.status === 'rejected') throw check.reason
}

/**
 * Replaces the record with what `change` makes of it, which may be undefined to leave it alone. Where another step has
 * come first, or a reply was lost, `change` is called again with the record as it is then. With `tidies`, it also writes
 * again the documents that are missing, and deletes those that the record no longer names.
 */
export async function updateApp(
  opened: App,
  change: (record: AppRecord) => AppRecord | undefined,
  wholeJobs: WholeJobs,
  { tidies = false } = {},
): Promise<App> {
  for (let app = opened; ; ) {
    const changed = change(app.record)
    if (!changed) return app
    const listed = tidies ? await listParts(app) : undefined
    const record = await withDocuments(app, trimmed(changed), wholeJobs, listed)
    // After a lost reply the record has the change already, and may itself lie in one of the listed documents.
    if (isDeepStrictEqual(record, app.record)) {
      const old = listed?.filter(({ Path, ModifyIndex }) => Path.startsWith('jobs/') && ModifyIndex < app.modifyIndex)
      await deleteUnused(app, old, record)
      return app
    }
    const { items, packed } = format.packRecord(record)
    if (packed) await writeDocument(app, packed)
    const modifyIndex = await putVariable(app.api, pathOf(app.name), items, app.modifyIndex)
    if (modifyIndex !== undefined) {
      await deleteUnused(app, listed, record)
      return { ...app, modifyIndex, record: atIndex(structuredClone(record), modifyIndex) }
    }
    await sleep(Math.random() * COLLISION_MS, app.api.signal)
    const latest = await openApp(app.api, app.name)
    if (latest.modifyIndex === app.modifyIndex && latest.modifyIndex > 0) {
      throw new UserError(`Variable "${pathOf(app.name)}" is locked. Release its lock.`)
    }
    app = latest
  }
}

/**
 * Deletes the record, unless `mayGo` finds that another step has come since, and tells whether it has. The record is
 * emptied first and deleted last, so that a step that is killed leaves one that opens.
 */
export async function deleteApp(app: App, mayGo: (record: AppRecord) => boolean): Promise<boolean> {
  const { api, name } = app
  const empty = emptyRecord(api.scope.region)
  const change = (record: AppRecord): AppRecord | undefined => (record.id !== '' && mayGo(record) ? empty : undefined)
  const emptied = await updateApp(app, change, new Map())
  if (emptied.record.id !== '') return false
  const parts = (await listParts(app)).filter(({ ModifyIndex }) => ModifyIndex < (emptied.modifyIndex || Infinity))
  await deleteUnused(app, parts, empty)
  if (emptied.modifyIndex > 0) await setVariable(api, pathOf(name), {}, emptied.modifyIndex)
  return (await readVariable(api, pathOf(name))) === null
}

/** The parts of documents, with their paths from below the app's own. */
async function listParts({ api, name }: App): Promise<VariableStub[]> {
  const prefix = `${pathOf(name)}/`
  const all = (await listVariables(api, prefix)).map((stub) => ({ ...stub, Path: stub.Path.slice(prefix.length) }))
  return all.filter(({ Path }) => format.isPartPath(Path))
}

/**
 * `listed` were there before the write that gave `record`. Any step that was about to name one of them has lost its
 * check-and-set to that write, and writes its documents anew.
 */
async function deleteUnused(
  { api, name }: App,
  listed: readonly VariableStub[] | undefined,
  record: AppRecord,
): Promise<void> {
  const used = new Set(Object.values(record.documents).flatMap(format.partPaths))
  const unused = (listed ?? []).filter(({ Path }) => !used.has(Path))
  await Promise.all(unused.map(({ Path, ModifyIndex }) => setVariable(api, `${pathOf(name)}/${Path}`, {}, ModifyIndex)))
}

async function withDocuments(
  app: App,
  record: AppRecord,
  wholeJobs: WholeJobs,
  listed: readonly VariableStub[] | undefined,
): Promise<AppRecord> {
  const present = listed && new Set(listed.map(({ Path }) => Path))
  const isThere = (document: StoredDocument | undefined): boolean =>
    document !== undefined && format.partPaths(document).every((path) => present?.has(path) ?? true)
  const documents = { ...record.documents }
  const owners = new Map(Object.values(record.versions).map(({ stored, job }) => [stored?.content, record.jobs[job]]))
  const writes = [...wholeJobs].map(async ([content, whole]) => {
    const job = owners.get(content)
    if (!job || isThere(documents[content])) return
    const json = stringifyExact(format.storable(await exactJob(app, job, whole)))
    documents[content] = await writeDocument(app, format.pack(format.folderOf(job), json))
  })
  await Promise.all(writes)
  return { ...record, documents }
}

/** An ordinary read rounds integers beyond 2^53, and Nomad would refuse a rounded `max` of a scaling block. */
async function exactJob(app: App, job: AppJob, stored: Job): Promise<Job> {
  if (!/":-?\d{16,}[,}]/.test(JSON.stringify(stored.TaskGroups))) return stored
  const { id, ...scope } = refOf(app, job)
  const versions = await app.api.in(scope).versions(id, { exact: true })
  return versions.find(({ JobModifyIndex }) => JobModifyIndex === stored.JobModifyIndex) ?? stored
}

/** The name is new, so a conflict can only mean that an attempt whose reply was lost has arrived. */
async function writeDocument({ api, name }: App, { document, texts }: format.Packed): Promise<StoredDocument> {
  const paths = format.partPaths(document)
  await Promise.all(texts.map((data, part) => putVariable(api, `${pathOf(name)}/${paths[part]}`, { data }, 0)))
  return document
}

/** It gives undefined where a part is missing. */
async function readParts({ api, name }: App, document: StoredDocument): Promise<string[] | undefined> {
  const parts = await Promise.all(
    format.partPaths(document).map((path) => readVariable(api, `${pathOf(name)}/${path}`)),
  )
  const texts = parts.flatMap((part) => part?.Items?.data ?? [])
  return texts.length === parts.length ? texts : undefined
}

/** Explains what `read` finds wrong with the record. */
function intact<T>({ api, name }: App, read: () => T): T {
  try {
    return read()
  } catch (error) {
    if (error instanceof UserError) throw error
    const { namespace } = api.scope
    throw new DamageError(
      `Variable "${pathOf(name)}" is damaged, or is no record of an app: ${messageOf(error)}. Choose another \`app\`, or start its history anew with: nomad var purge -namespace ${namespace} ${pathOf(name)}`,
    )
  }
}
