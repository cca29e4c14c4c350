// What the token can see of other apps. Where it may not read one, that app is not looked at.

import type { JobKey, JobRef } from '../model/outcome.ts'
import { keyOf } from '../model/outcome.ts'
import type { Api } from '../nomad/api.ts'
import type { VariableStub } from '../nomad/variables.ts'
import { listVariables } from '../nomad/variables.ts'
import { UserError } from '../support/errors.ts'
import { unlessDenied } from '../writes/ownership.ts'
import { APPS_PATH, folderOf } from './format.ts'
import type { AppRecord } from './record.ts'
import { findJob } from './record.ts'
import type { App } from './store.ts'
import { openApp, pathOf } from './store.ts'

/** For each of `refs` that another app holds, that app. A job that has left an app's repository is free. */
export async function findHolders(app: App, refs: readonly JobRef[]): Promise<Map<JobKey, App>> {
  if (refs.length === 0) return new Map()
  const folders = new Set(refs.map(folderOf))
  const others = await openOthers(app, (below) => folders.has(below.split('/', 2).join('/')))
  const holders = refs.flatMap((ref): [JobKey, App][] => {
    const holder = others.find(({ record }) => hasJob(record, ref))
    return holder ? [[keyOf(ref), holder]] : []
  })
  return new Map(holders)
}

/** Fails where one of the jobs that would join the app is another app's. */
export async function refuseHeldJobs(app: App, refs: readonly JobRef[]): Promise<void> {
  const joining = refs.filter((ref) => !hasJob(app.record, ref))
  const holders = await findHolders(app, joining)
  const ref = joining.find((each) => holders.has(keyOf(each)))
  const holder = ref && holders.get(keyOf(ref))
  if (!ref || !holder) return
  const { namespace } = holder.api.scope
  const fix =
    holder.name === app.name
      ? `Set \`namespace: ${namespace}\` to use that record`
      : `Give the job another ID, or first remove its file from app "${holder.name}" and deploy that app`
  throw new UserError(
    `Job "${ref.id}" belongs to app "${holder.name}" of namespace "${namespace}", so app "${app.name}" cannot have it. ${fix}. Nothing was changed.`,
  )
}

function hasJob(record: AppRecord, ref: JobRef): boolean {
  const job = findJob(record, ref)
  return job !== undefined && job.runs !== null && !job.hasLeft
}

/** The other apps that have a variable whose path below their own passes `isWanted`. */
export async function openOthers(app: App, isWanted: (below: string, name: string) => boolean): Promise<App[]> {
  const names = new Map<string, { name: string; namespace: string }>()
  for (const { Namespace: namespace, Path } of await listEverywhere(app.api, `${APPS_PATH}/`)) {
    const [name = '', ...below] = Path.slice(APPS_PATH.length + 1).split('/')
    const isOwn = name === app.name && namespace === app.api.scope.namespace
    if (!isOwn && isWanted(below.join('/'), name)) names.set(`${namespace} ${name}`, { name, namespace })
  }
  const opened = [...names.values()].map(({ name, namespace }) =>
    openApp(app.api.in({ namespace }), name).catch((error) => {
      // A record that is forbidden, damaged or of a newer format is no fault of this step's.
      if (!(error instanceof UserError)) throw error
      return []
    }),
  )
  return (await Promise.all(opened)).flat()
}

/** The other namespaces that have an app of this name. */
export async function findNamesakes({ api, name }: App): Promise<string[]> {
  const listed = await listEverywhere(api, pathOf(name))
  return listed.flatMap(({ Path, Namespace }) =>
    Path === pathOf(name) && Namespace !== api.scope.namespace ? Namespace : [],
  )
}

/** Says that the app has no record, and where there is one of that name. */
export function describeMissingApp({ api, name }: App, namesakes: readonly string[]): string {
  const hint =
    namesakes.length > 0 ? `, but there is one in ${namesakes.map((each) => `"${each}"`).join(' and in ')}` : ''
  return `There is no app "${name}" in namespace "${api.scope.namespace}"${hint}`
}

/** Without `namespace`, a jobspec that has moved to another namespace would start a second record of its app. */
export async function refuseSecondRecord(app: App): Promise<void> {
  const others = await openOthers(app, (below, name) => below === '' && name === app.name)
  const first = others.find(({ record }) => !record.isPlacedByInput && record.releases.length > 0)
  if (!first) return
  const [there, here] = [first, app].map(({ api }) => api.scope.namespace)
  throw new UserError(
    `App "${app.name}" has its record in namespace "${there}", and these jobs are in "${here}". If they are another environment, set \`namespace: ${here}\`. If the app has moved, set that too, and then stop the app in "${there}" with \`purge\`. Nothing was changed.`,
  )
}

async function listEverywhere(api: Api, prefix: string): Promise<VariableStub[]> {
  return (await listVariables(api.in({ namespace: '*' }), prefix).catch(unlessDenied)) ?? []
}
