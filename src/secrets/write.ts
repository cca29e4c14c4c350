// Writes `secrets` to the variables, before any job is registered.

import type { JobRef } from '../model/outcome.ts'
import { isInScope } from '../model/outcome.ts'
import type { Step } from '../release/step.ts'
import type { ChangedVariable } from '../verdict/policy.ts'
import { changeItems, differences, digestOfItems } from '../writes/variables.ts'
import { nameOfVariable } from './path.ts'
import type { SecretsPlan } from './plan.ts'
import { stampFor } from './redeploy.ts'

/** Its `index` is the variable's after the write. */
export interface WrittenSecrets extends SecretsPlan {
  /** The write whose effect on the running tasks the step waits for. */
  change: ChangedVariable | undefined
}

/** The tasks react to a write within seconds. After this long, their state shows what came of it. */
const REACTING_MS = 60_000

export async function writeSecrets(step: Step, plans: readonly SecretsPlan[]): Promise<WrittenSecrets[]> {
  const written: WrittenSecrets[] = []
  for (const plan of plans) {
    const { recentWrite } = plan
    const change = recentWrite && Date.now() - recentWrite.writtenAt < REACTING_MS ? recentWrite : undefined
    written.push(plan.keys.length > 0 ? await writeVariable(step, plan) : { ...plan, change })
  }
  return written
}

export function changesFor(ref: JobRef, written: readonly WrittenSecrets[]): ChangedVariable[] {
  return written.flatMap(({ scope, change }) => (change && isInScope(ref, scope) ? change : []))
}

/**
 * It gives undefined for a job that is not rolled out for the secrets. It names every key that an allocation of the
 * step's jobs may lack, so that a later step knows that the readers of the other keys are up to date.
 */
export function secretsStampFor(ref: JobRef, written: readonly WrittenSecrets[]): string | undefined {
  const writes = written
    .filter(({ scope, rollouts }) => isInScope(ref, scope) && rollouts.has(ref.id))
    .map(({ index, keys, rollouts }) => ({ index, keys: [...new Set([...keys, ...[...rollouts.values()].flat()])] }))
  return writes.length > 0 ? stampFor(writes) : undefined
}

/** The journal learns of each attempt before it is sent, so that a write whose reply never comes is taken back too. */
async function writeVariable({ api, reporter, journal }: Step, plan: SecretsPlan): Promise<WrittenSecrets> {
  const { scope, path, items, keys } = plan
  const after = await changeItems(api.in(scope), path, reporter.secrets, (stored) => {
    const changes = differences(stored.items, items)
    const written = [...changes].map(([key, value]) => ({
      key,
      digest: digestOfItems([[key, value]]),
      isNew: !stored.items.has(key),
    }))
    journal.enterVariable({ scope, path, written, writtenAt: Date.now(), restores: [] }, stored.items)
    return changes
  })
  const { index, modifiedAt } = after
  journal.noteVariable(plan, { write: { index, modifiedAt }, left: { index, digest: digestOfItems(after.items) } })
  reporter.info(`Wrote ${keys.join(', ')} to ${nameOfVariable(plan)}.`)
  return { ...plan, index, change: { path, keys, index, writtenAt: Date.now(), modifiedAt } }
}
