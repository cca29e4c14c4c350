// Reads and writes an app's record. There is no lock. Documents are written first and under new names, and one
// check-and-set of the index then makes them count, so a step that is killed leaves only documents that nothing names.

import type { Job } from '../model/nomad.ts'
import type { JobRef } from '../model/outcome.ts'
import type { Api } from '../nomad/api.ts'
import { listVariables, putVariable, readVariable, requireRight, setVariable } from '../nomad/variables.ts'
import { messageOf, UserError } from '../support/errors.ts'
import { parseExact, stringifyExact } from '../support/json.ts'
import { sleep } from '../support/time.ts'
import type { Catalog, Document, Index } from './format.ts'
import * as format from './format.ts'
import type { AppJob, AppRecord, JobKey } from './record.ts'
import { allVersions, EMPTY_RECORD } from './record.ts'

/** An app, with its record as it was at one moment. */
export interface App {
  name: string
  /** It speaks to the namespace and the region that the record lies in. */
  api: Api
  record: AppRecord
  /** The `ModifyIndex` of the app's own variable. It is 0 where there is no record. */
  modifyIndex: number
  catalog: Catalog
  catalogAt: Document | null
}

/** Gives a whole job that the record does not hold yet. */
export type JobSource = (job: AppJob) => Promise<Job>

/** Steps that have collided wait up to this long, each for a time of its own. */
const COLLISION_MS = 200

export function pathOf(name: string): string {
  return `${format.APPS_PATH}/${name}`
}

/** The job's name for a request. A job that named no region is in the record's, whichever agent is asked now. */
export function refOf({ api }: App, { id, namespace, region }: JobKey): JobRef {
  return { id, namespace, region: region ?? api.scope.region }
}

export async function openApp(api: Api, name: string): Promise<App> {
  const empty = { name, api, record: EMPTY_RECORD, modifyIndex: 0, catalog: format.EMPTY_CATALOG, catalogAt: null }
  for (let seen = 0; ; ) {
    const variable = await readVariable(api, pathOf(name))
    if (!variable) return { ...empty, record: { ...EMPTY_RECORD, region: api.scope.region ?? null } }
    const modifyIndex = variable.ModifyIndex
    const index = intact(empty, () => format.parseIndex(name, variable.Items))
    const texts = index.catalog && (await readParts(empty, index.catalog))
    // Another step may have replaced the catalog since the index was read.
    if (texts === undefined && modifyIndex !== seen) seen = modifyIndex
    else return { ...empty, modifyIndex, ...intact(empty, () => contentsOf(index, texts)) }
  }
}

function contentsOf(index: Index, texts: string[] | null | undefined): Pick<App, 'record' | 'catalog' | 'catalogAt'> {
  if (texts === undefined) throw new SyntaxError('its catalog is missing')
  const catalog: Catalog = texts ? JSON.parse(format.unpack(texts)) : format.EMPTY_CATALOG
  return { record: format.recordOf(index, catalog), catalog, catalogAt: index.catalog }
}

/** The whole job. With `exact`, integers beyond 2^53 keep every digit, so that it can be registered again. */
export async function readJob(app: App, job: AppJob, { exact = false } = {}): Promise<Job> {
  const texts = await readParts(app, app.catalog.documents[job.content] as Document)
  if (!texts) {
    throw new UserError(`The record of app "${app.name}" no longer holds this version of job "${job.id}". Try again.`)
  }
  return intact(app, () => (exact ? parseExact : JSON.parse)(format.unpack(texts)))
}

/** Fails unless the token may write the record. It changes nothing. */
export async function requireWriteRights({ api, name, modifyIndex }: App): Promise<void> {
  const below = `${pathOf(name)}/catalog`
  await Promise.all([
    requireRight(api, pathOf(name), 'write'),
    requireRight(api, below, 'destroy'),
    // A record that has been written and read has shown that a policy covers the paths below the app's own.
    ...(modifyIndex === 0 ? [requireRight(api, below, 'write'), readVariable(api, below)] : []),
  ])
}

/**
 * Replaces the record with what `change` makes of it. Where another step has come first, or a reply was lost, `change`
 * is called again with the record as it is then. It returns its argument where there is nothing to change.
 */
export async function updateApp(
  opened: App,
  change: (record: AppRecord) => AppRecord,
  source: JobSource,
): Promise<App> {
  for (let app = opened; ; ) {
    const record = change(app.record)
    if (record === app.record) return app
    const next = format.isCovered(record, app.catalog) ? { ...app, record } : await writeCatalog(app, record, source)
    const items = format.indexItems(format.indexOf(record, next.catalogAt))
    const modifyIndex = await putVariable(app.api, pathOf(app.name), items, app.modifyIndex)
    if (modifyIndex !== undefined) return { ...next, modifyIndex }
    await sleep(Math.random() * COLLISION_MS, app.api.signal)
    const latest = await openApp(app.api, app.name)
    if (latest.modifyIndex === app.modifyIndex && latest.modifyIndex > 0) {
      throw new UserError(`Variable "${pathOf(app.name)}" is locked. Release its lock.`)
    }
    app = latest
  }
}

/**
 * Deletes the documents that `app` does not name. One that is newer than its index may belong to a step that is about to
 * write the next index, and stays. An older one cannot: that step's check-and-set fails, and it writes its documents anew.
 */
export async function deleteUnused({ api, name, modifyIndex, catalog, catalogAt }: App): Promise<void> {
  const prefix = `${pathOf(name)}/`
  const used = new Set(
    [...Object.values(catalog.documents), ...(catalogAt ? [catalogAt] : [])].flatMap(format.partPaths),
  )
  const unused = (await listVariables(api, prefix)).filter(({ Path, ModifyIndex }) => {
    const path = Path.slice(prefix.length)
    return format.isPartPath(path) && !used.has(path) && ModifyIndex < modifyIndex
  })
  await Promise.all(unused.map(({ Path, ModifyIndex }) => setVariable(api, Path, {}, ModifyIndex)))
}

/**
 * Deletes the record, unless another step has written it since it was opened, and tells whether it has. The index is
 * emptied first and deleted last, so that a step that is killed leaves a record that opens.
 */
export async function deleteApp(app: App): Promise<boolean> {
  const { api, name } = app
  if (app.modifyIndex === 0 && (await listVariables(api, `${pathOf(name)}/`)).length === 0) return true
  await putVariable(api, pathOf(name), format.indexItems(format.indexOf(EMPTY_RECORD, null)), app.modifyIndex)
  // A write whose reply was lost looks like a conflict, so only a read shows what has happened.
  const emptied = await openApp(api, name)
  if (emptied.catalogAt) return false
  await deleteUnused(emptied)
  await setVariable(api, pathOf(name), {}, emptied.modifyIndex)
  return (await readVariable(api, pathOf(name))) === null
}

async function writeCatalog(app: App, record: AppRecord, source: JobSource): Promise<App> {
  const documents = { ...app.catalog.documents }
  const missing = new Map(allVersions(record).flatMap((job) => (documents[job.content] ? [] : [[job.content, job]])))
  const writes = [...missing].map(async ([content, job]) => {
    const json = stringifyExact(format.storable(await source(job)))
    documents[content] = await writeDocument(app, format.folderOf(job), json)
  })
  await Promise.all(writes)
  const catalog = format.catalogOf(record, documents)
  return { ...app, record, catalog, catalogAt: await writeDocument(app, 'catalog', JSON.stringify(catalog)) }
}

/** The name is new, so a conflict can only mean that an attempt whose reply was lost has arrived. */
async function writeDocument({ api, name }: App, folder: string, json: string): Promise<Document> {
  const { document, texts } = format.pack(folder, json)
  const paths = format.partPaths(document)
  await Promise.all(texts.map((data, part) => putVariable(api, `${pathOf(name)}/${paths[part]}`, { data }, 0)))
  return document
}

/** It gives undefined where a part is missing. */
async function readParts({ api, name }: App, document: Document): Promise<string[] | undefined> {
  const parts = await Promise.all(
    format.partPaths(document).map((path) => readVariable(api, `${pathOf(name)}/${path}`)),
  )
  const texts = parts.flatMap((part) => part?.Items.data ?? [])
  return texts.length === parts.length ? texts : undefined
}

/** Explains what `read` finds wrong with the record. */
function intact<T>({ api, name }: App, read: () => T): T {
  try {
    return read()
  } catch (error) {
    if (error instanceof UserError) throw error
    const { namespace } = api.scope
    throw new UserError(
      `Variable "${pathOf(name)}" is damaged, or is no record of an app: ${messageOf(error)}. Choose another \`app\`, or start its history anew with: nomad var purge -namespace ${namespace} ${pathOf(name)}`,
    )
  }
}
