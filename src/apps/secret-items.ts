// The items of `secrets` that an app's steps have written. The record has their keys, so that a purge can remove them.

import type { Api } from '../nomad/api.ts'
import { readVariable, requireRight } from '../nomad/variables.ts'
import type { Preflight } from '../release/preflight.ts'
import type { Step } from '../release/step.ts'
import { changeItems, type StoredItems } from '../writes/variables.ts'
import { openOthers } from './other-apps.ts'
import type { AppSecrets } from './record.ts'
import type { App } from './store.ts'

/** The items of one variable that a purge removes. */
export interface SecretItems {
  api: Api
  path: string
  keys: string[]
}

/** After a failure, the write may not have happened, or a rollback may have put someone else's values back. */
export function secretsOfStep(api: Api, plans: Preflight['secrets'], hasFailed: boolean): Promise<AppSecrets[]> {
  return Promise.all(
    plans.map(async ({ scope, path, items, keys }) => {
      const stored = hasFailed && keys.length > 0 ? await readVariable(api.in(scope), path) : undefined
      const written = stored === undefined ? keys : keys.filter((key) => stored?.Items[key] === items.get(key))
      return { namespace: scope.namespace, region: scope.region ?? null, path, given: [...items.keys()], written }
    }),
  )
}

/** Leaves out the items that another app is given too, and fails unless the token may remove the others. */
export async function findSecretItems({ reporter, isDryRun }: Step, app: App): Promise<SecretItems[]> {
  const own = app.record.secrets.filter(({ written }) => written.length > 0)
  const others = own.length > 0 ? await openOthers(app, (below) => below === '') : []
  const found = own.map(async ({ namespace, region, path, written }): Promise<SecretItems[]> => {
    const api = app.api.in({ namespace, region: region ?? app.api.scope.region })
    const stored = Object.keys((await readVariable(api, path))?.Items ?? {})
    const userOf = (key: string): App | undefined =>
      others.find(({ record }) =>
        record.secrets.some((each) => each.namespace === namespace && each.path === path && each.given.includes(key)),
      )
    const present = written.filter((key) => stored.includes(key))
    for (const key of present.filter(userOf)) {
      reporter.notice(
        `${key} stays in variable "${path}", because app "${userOf(key)?.name}" has it in \`secrets\` too.`,
      )
    }
    const keys = present.filter((key) => !userOf(key))
    if (keys.length === 0) return []
    if (!isDryRun) await requireRight(api, path, keys.length === stored.length ? 'destroy' : 'write')
    return [{ api, path, keys }]
  })
  return (await Promise.all(found)).flat()
}

export async function removeSecretItems({ reporter }: Step, { api, path, keys }: SecretItems): Promise<void> {
  const removals = ({ items }: StoredItems): Map<string, undefined> =>
    new Map(keys.filter((key) => items.has(key)).map((key) => [key, undefined]))
  await changeItems(api, path, reporter.secrets, removals)
  reporter.info(`Removed ${keys.join(', ')} from variable "${path}" of namespace "${api.scope.namespace}".`)
}
