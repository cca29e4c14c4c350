// The items of `secrets` that an app's steps have written. The record has their keys, so that a purge can remove them.

import { isLive } from '../model/allocation.ts'
import type { Job } from '../model/nomad.ts'
import type { JobRef, Scope } from '../model/outcome.ts'
import { readersOfTask } from '../model/templates.ts'
import type { Api } from '../nomad/api.ts'
import type { Step } from '../release/step.ts'
import { belongsToAnotherJob } from '../secrets/path.ts'
import type { SecretsPlan } from '../secrets/plan.ts'
import { unlessDenied } from '../writes/ownership.ts'
import { readItems } from '../writes/variables.ts'
import { openOthers } from './other-apps.ts'
import type { AppRecord, AppSecrets } from './record.ts'
import { findSecrets } from './record.ts'
import { findMark, markOf } from './secret-marks.ts'
import type { App } from './store.ts'

/** The items of one variable that a purge removes, with the values that it has found in them. */
export interface SecretItems {
  scope: Scope
  path: string
  items: Map<string, string>
  /** No item stays, so the variable is deleted. */
  isWhole: boolean
}

/**
 * What a step is about to write, as the record keeps it. The record holds only the latest few marks of an item, so the
 * mark of the value that is replaced is entered again: a rollback may put that value back.
 */
export function secretsOfStep(record: AppRecord, plans: readonly SecretsPlan[]): Promise<AppSecrets[]> {
  return Promise.all(
    plans.map(async ({ scope, path, items, keys, stored, index }) => {
      const variable = { namespace: scope.namespace, region: scope.region ?? null, path }
      const written = keys.map(async (key) => {
        const known = findSecrets(record, variable)?.written.find((each) => each.key === key)?.marks ?? []
        const [mark, replaced] = await Promise.all([
          markOf(items.get(key) ?? ''),
          findMark(known, stored.get(key) ?? '', index),
        ])
        return { key, marks: replaced ? [mark, replaced] : [mark] }
      })
      return { ...variable, given: [...items.keys()], written: await Promise.all(written) }
    }),
  )
}

/** Leaves out each item that someone has changed, or that something else needs once the jobs `going` are purged. */
export async function findSecretItems({ reporter }: Step, app: App, going: readonly JobRef[]): Promise<SecretItems[]> {
  const own = app.record.secrets.filter(({ written }) => written.length > 0)
  const others = own.length > 0 ? await openOthers(app, (below) => below === '') : []
  const found = own.map(async ({ namespace, region, path, written }): Promise<SecretItems[]> => {
    const scope = { namespace, region: region ?? app.api.scope.region }
    const api = app.api.in(scope)
    const stored = await readItems(api, path, reporter.secrets)
    const staying = stored.index > 0 ? await readStayingJobs(api, going) : []
    const reasonToKeep = async (key: string, value: string, marks: readonly string[]): Promise<string | undefined> => {
      const user = others.find(({ record }) =>
        record.secrets.some((each) => each.namespace === namespace && each.path === path && each.given.includes(key)),
      )
      if (user) return `app "${user.name}" has it in \`secrets\` too`
      const reader = staying.find((job) => mayRead(job, path, key))
      if (reader) return `job "${reader.ID}" reads it`
      return (await findMark(marks, value, stored.index)) ? undefined : 'it no longer holds what the app wrote'
    }
    const items = new Map<string, string>()
    for (const { key, marks } of written) {
      const value = stored.items.get(key)
      if (value === undefined) continue
      const why = await reasonToKeep(key, value, marks)
      if (why) reporter.notice(`${key} stays in variable "${path}", because ${why}.`)
      else items.set(key, value)
    }
    return items.size > 0 ? [{ scope, path, items, isWhole: items.size === stored.items.size }] : []
  })
  return (await Promise.all(found)).flat()
}

/** Batch work counts too, since it reads the item whenever it next runs. */
function mayRead(job: Job, path: string, key: string): boolean {
  const readers = job.TaskGroups.flatMap(({ Tasks }) => Tasks ?? []).flatMap((task) =>
    readersOfTask({ ...task, Lifecycle: undefined }, { path, keys: [key] }),
  )
  return readers.some(({ isCertain }) => isCertain || !belongsToAnotherJob(path, job.ID))
}

/** A token that may not list jobs can still list allocations, and so find the jobs that run. */
async function readStayingJobs(api: Api, going: readonly JobRef[]): Promise<Job[]> {
  const listed = await api.jobs().catch(unlessDenied)
  const ids = listed
    ? listed.filter(({ Stop, ParentID }) => !Stop && !ParentID).map(({ ID }) => ID)
    : (await api.namespaceAllocations()).filter(isLive).map(({ JobID }) => JobID)
  const own = going.filter(({ namespace }) => namespace === api.scope.namespace).map(({ id }) => id)
  const others = [...new Set(ids)].filter((id) => !own.some((each) => id === each || id.startsWith(`${each}/`)))
  const replies = await Promise.all(others.map((id) => api.job(id)))
  return replies.flatMap(({ value }) => (value && !value.Stop ? value : []))
}
