// Takes back what `secrets` has written. It may be called again, and then does what is still left.

import type { Job } from '../model/nomad.ts'
import { isInScope } from '../model/outcome.ts'
import { readersOf } from '../model/templates.ts'
import type { Api } from '../nomad/api.ts'
import type { JournalEntry, VariableEntry } from '../release/journal.ts'
import type { Step } from '../release/step.ts'
import { nameOfVariable } from '../secrets/path.ts'
import { messageOf } from '../support/errors.ts'
import type { ItemChanges, StoredItems } from '../writes/variables.ts'
import { changeItems, digestOfItems } from '../writes/variables.ts'
import { readVersionState } from './history.ts'

/**
 * Puts the earlier values back, and with `removesNew` also removes the items that the step added. It gives a sentence
 * for each variable that still holds what should have been taken back. It never throws.
 */
export async function restoreSecrets(step: Step, api: Api, removesNew: boolean): Promise<string[]> {
  const faults = step.journal.variables.map((entry) =>
    restoreVariable(step, api.in(entry.scope), entry, removesNew).catch((error) => {
      const keys = entry.written.map(({ key }) => key)
      return [`Cannot restore ${keys.join(', ')} in ${nameOfVariable(entry)}: ${messageOf(error)}`]
    }),
  )
  return (await Promise.all(faults)).flat()
}

/** What a restore changes in the stored items, and the keys whose earlier value is not known. No I/O. */
export function planRestore(
  { written, left, restores }: VariableEntry,
  stored: Pick<StoredItems, 'items' | 'index'>,
  earlier: ReadonlyMap<string, string> | undefined,
  removesNew: boolean,
): { changes: ItemChanges; unknown: string[] } {
  const held = written.filter(({ key, digest }) => digestOfItems([[key, stored.items.get(key) ?? '']]) === digest)
  // Someone has written the very same items again, before or after a restore, so they are no longer this step's.
  const isRewritten =
    (left && stored.index !== left.index && digestOfItems(stored.items) === left.digest) ||
    held.some(({ key }) => restores.some(({ keys }) => keys?.includes(key)))
  const ours = isRewritten ? [] : held
  const possible = ours.filter(({ isNew }) => (isNew ? removesNew : earlier))
  return {
    changes: new Map(possible.map(({ key }) => [key, earlier?.get(key)])),
    unknown: earlier ? [] : ours.filter(({ isNew }) => !isNew).map(({ key }) => key),
  }
}

async function restoreVariable(step: Step, api: Api, entry: VariableEntry, removesNew: boolean): Promise<string[]> {
  const { journal, reporter } = step
  if (entry.written.length === 0) return []
  const newer = entry.restores.length === 0 ? await findNewerReader(step, api, entry) : undefined
  if (newer) {
    journal.noteVariable(entry, { written: [] })
    reporter.warning(
      `The new items stay in ${nameOfVariable(entry)}: someone has deployed version ${newer.Version} of job "${newer.ID}" with them since.`,
    )
    return []
  }

  const earlier = journal.earlierItems(entry)
  let plan: ReturnType<typeof planRestore> = { changes: new Map(), unknown: [] }
  const after = await changeItems(api, entry.path, reporter.secrets, (stored) => {
    plan = planRestore(entry, stored, earlier, removesNew)
    return plan.changes
  })
  const keys = plan.changes.size > 0 ? [...plan.changes.keys()] : findRestoredUnseen(entry, after, earlier)
  if (keys.length > 0) {
    const restore = { path: entry.path, keys, index: after.index, writtenAt: Date.now(), modifiedAt: after.modifiedAt }
    const left = { index: after.index, digest: digestOfItems(after.items) }
    journal.noteVariable(entry, { left, restores: [...entry.restores, restore] })
    const said = keys.map((key) => `${after.items.has(key) ? 'restored' : 'removed'} ${key}`)
    reporter.notice(`In ${nameOfVariable(entry)}, ${said.join(', ')}.`)
  }
  if (plan.unknown.length === 0) return []
  return [
    `${plan.unknown.join(', ')} in ${nameOfVariable(entry)} cannot be restored, because the earlier values are never saved. Deploy again with the right values.`,
  ]
}

/** A cancellation may have cut off the reply to the first restore. */
function findRestoredUnseen(
  { write, written, restores }: VariableEntry,
  { items }: Pick<StoredItems, 'items'>,
  earlier: ReadonlyMap<string, string> | undefined,
): string[] {
  if (!write || !earlier || restores.length > 0) return []
  return written.flatMap(({ key, isNew }) => (!isNew && items.get(key) === earlier.get(key) ? key : []))
}

/** A later step that found the values in place has written nothing, but its version relies on them. */
async function findNewerReader({ journal }: Step, api: Api, variable: VariableEntry): Promise<Job | undefined> {
  const newerOf = async (entry: JournalEntry): Promise<Job | undefined> => {
    const { is, current } = await readVersionState(api, entry)
    const isNewer = entry.change ? is === 'replaced' : (current?.JobModifyIndex ?? 0) > (entry.intended?.follows ?? 0)
    return isNewer && !current?.Stop ? current : undefined
  }
  const own = journal.entries.filter(({ job, intended }) => intended && isInScope(job, variable.scope))
  const items = { path: variable.path, keys: variable.written.map(({ key }) => key) }
  return (await Promise.all(own.map(newerOf))).find((job) => job && readersOf(job, items).length > 0)
}
