// What the token can see of other apps. Where it may not read one, that app is not looked at.

import type { JobRef } from '../model/outcome.ts'
import type { Api } from '../nomad/api.ts'
import type { VariableStub } from '../nomad/variables.ts'
import { listVariables } from '../nomad/variables.ts'
import { UserError } from '../support/errors.ts'
import { unlessDenied } from '../writes/ownership.ts'
import { APPS_PATH, folderOf } from './format.ts'
import { activeJobs, findJob } from './record.ts'
import type { App } from './store.ts'
import { openApp, pathOf } from './store.ts'

/** For each of `refs` that another app holds, that app. A job that has left an app's repository is free. */
export async function findHolders(app: App, refs: readonly JobRef[]): Promise<Map<JobRef, App>> {
  if (refs.length === 0) return new Map()
  const folders = new Set(refs.map(folderOf))
  const others = await openOthers(app, (below) => folders.has(below.split('/', 2).join('/')))
  const holders = refs.flatMap((ref): [JobRef, App][] => {
    const holder = others.find(({ record }) => findJob(record, ref, activeJobs(record)))
    return holder ? [[ref, holder]] : []
  })
  return new Map(holders)
}

export async function refuseHeldJobs(app: App, refs: readonly JobRef[]): Promise<void> {
  const [[ref, holder] = []] = await findHolders(app, refs)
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

/** The other apps that have a variable whose path below their own passes `isWanted`. */
export async function openOthers(app: App, isWanted: (below: string) => boolean): Promise<App[]> {
  const names = new Map<string, { name: string; namespace: string }>()
  for (const { Namespace: namespace, Path } of await listEverywhere(app.api, `${APPS_PATH}/`)) {
    const [name = '', ...below] = Path.slice(APPS_PATH.length + 1).split('/')
    const isOwn = name === app.name && namespace === app.api.scope.namespace
    if (!isOwn && isWanted(below.join('/'))) names.set(`${namespace} ${name}`, { name, namespace })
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

/** Says that the app has no record, and where there is one of that name. */
export async function describeMissingApp({ api, name }: App): Promise<string> {
  const elsewhere = (await listEverywhere(api, pathOf(name)))
    .filter(({ Path, Namespace }) => Path === pathOf(name) && Namespace !== api.scope.namespace)
    .map(({ Namespace }) => `"${Namespace}"`)
  const hint = elsewhere.length > 0 ? `, but there is one in ${elsewhere.join(' and in ')}` : ''
  return `There is no app "${name}" in namespace "${api.scope.namespace}"${hint}`
}

async function listEverywhere(api: Api, prefix: string): Promise<VariableStub[]> {
  return (await listVariables(api.in({ namespace: '*' }), prefix).catch(unlessDenied)) ?? []
}
