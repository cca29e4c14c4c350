// The actions that write `secrets` to their variables, and that remove an app's items again.

import type { SecretItems } from '../apps/secret-items.ts'
import type { JobRef } from '../model/outcome.ts'
import { isInScope } from '../model/outcome.ts'
import type { ResourceAction } from '../plan/plan.ts'
import type { Step } from '../release/step.ts'
import { nameOfVariable } from '../secrets/path.ts'
import type { SecretsPlan } from '../secrets/plan.ts'
import { isRolledOut } from '../secrets/plan.ts'
import type { WrittenSecrets } from '../secrets/write.ts'
import { writeSecrets } from '../secrets/write.ts'
import { count, some } from '../support/words.ts'
import type { ItemChanges, StoredItems } from '../writes/variables.ts'
import { changeItems } from '../writes/variables.ts'

/** The write of a step's secrets, and what it means for each job. */
export interface SecretsAction extends ResourceAction {
  /** Clauses about what the write would change for the job. */
  notesFor(ref: JobRef): string[]
  /** Whether the job is rolled out so that its tasks get the new values. */
  rollsOut(ref: JobRef): boolean
  /** It is empty until the action has been applied. */
  written: WrittenSecrets[]
}

export function putSecrets(step: Step, plans: readonly SecretsPlan[]): SecretsAction {
  const written: WrittenSecrets[] = []
  return {
    activity: 'writing the secrets; no job was registered',
    written,
    refusals: plans.flatMap(({ refusals }) => refusals),
    notesFor: (ref) => plans.filter(({ scope, keys }) => isInScope(ref, scope) && keys.length > 0).map(describeWrite),
    rollsOut: (ref) => isRolledOut(plans, ref),
    async apply() {
      written.push(...(await writeSecrets(step, plans)))
    },
  }
}

function describeWrite({ path, keys, otherReaders }: SecretsPlan): string {
  const others = otherReaders.map(({ ID }) => `"${ID}"`)
  const readers =
    others.length > 0 ? `, which is also read by ${count(others.length, 'other job')}: ${some(others, 10, ', ')}` : ''
  return `${keys.join(', ')} would change in variable "${path}"${readers}`
}

/** An item that someone changes between the plan and its removal stays. */
export function removeSecrets(
  { api, reporter, precedence }: Step,
  { scope, path, items }: SecretItems,
): ResourceAction {
  const names = [...items.keys()].join(', ')
  const removals = (stored: StoredItems): ItemChanges =>
    new Map([...items].filter(([key, value]) => stored.items.get(key) === value).map(([key]) => [key, undefined]))
  return {
    activity: "removing the app's secrets; its jobs are purged",
    describe: () => reporter.info(`${names} would be removed from variable "${path}".`),
    async apply() {
      await precedence.require(api)
      await changeItems(api.in(scope), path, reporter.secrets, removals)
      reporter.info(`Removed ${names} from ${nameOfVariable({ scope, path })}.`)
    },
  }
}
