// Changes some items of a Nomad Variable, and leaves its other items as they are, whoever writes them meanwhile.
import type { Api } from '../nomad/api.ts'
import { readVariable, setVariable } from '../nomad/variables.ts'
import { sum } from '../support/collections.ts'
import type { Secrets } from '../support/secrets.ts'
import { sleep } from '../support/time.ts'

/** Each key's new value. Undefined removes the item. */
export type ItemChanges = ReadonlyMap<string, string | undefined>

/** Nomad's limit on the keys and values of one variable together. */
export const VARIABLE_BYTES = 65_536

/** Reads the variable, and keeps its values out of all that the step prints. */
export async function readItems(
  api: Api,
  path: string,
  secrets: Secrets,
): Promise<{ items: Map<string, string>; index: number }> {
  const variable = await readVariable(api, path)
  const items = new Map(Object.entries(variable?.Items ?? {}))
  // Other people's items may be plain settings, and hiding "true" or "8080" everywhere would garble the log.
  for (const value of items.values()) {
    if (!/^(true|false|null|\d{1,5})$/.test(value)) secrets.add(value, { isAnnounced: false })
  }
  return { items, index: variable?.ModifyIndex ?? 0 }
}

/**
 * Writes with check-and-set until `changesFor` finds nothing left to change in the stored items, and gives the
 * variable's index. A conflict and a lost reply both lead to another read.
 */
export async function changeItems(
  api: Api,
  path: string,
  secrets: Secrets,
  changesFor: (stored: ReadonlyMap<string, string>) => ItemChanges,
): Promise<number> {
  for (;;) {
    const { items, index } = await readItems(api, path, secrets)
    const changes = changesFor(items)
    if (changes.size === 0) return index
    const next = [...new Map([...items, ...changes])].filter((item): item is [string, string] => item[1] !== undefined)
    // After a write, the next read gives the new index. Whatever someone else writes after that is theirs.
    if (await setVariable(api, path, Object.fromEntries(next), index))
      return (await readItems(api, path, secrets)).index
    await sleep(100, api.signal)
  }
}

export function sizeOf(items: Iterable<[string, string]>): number {
  return sum([...items].map(([key, value]) => Buffer.byteLength(key) + Buffer.byteLength(value)))
}
