// Changes some items of a Nomad Variable, and leaves its other items as they are, whoever writes them meanwhile.

import { createHash } from 'node:crypto'
import type { Api } from '../nomad/api.ts'
import { NomadError } from '../nomad/faults.ts'
import { readVariable, variableWrite } from '../nomad/variables.ts'
import { sum } from '../support/collections.ts'
import { UserError } from '../support/errors.ts'
import type { Secrets } from '../support/secrets.ts'
import { NANOS_PER_MS, sleep } from '../support/time.ts'
import { writeOnce } from './write.ts'

type Items = ReadonlyMap<string, string>

/** Each key's new value. Undefined removes the item. */
export type ItemChanges = ReadonlyMap<string, string | undefined>

/** A variable that does not exist has no items, and its index and its time are 0. */
export interface StoredItems {
  items: Items
  index: number
  /** When it was last written, by the cluster's clock. */
  modifiedAt: number
  /** Nomad shows a lock to a management token only. */
  isLocked: boolean
}

/** Nomad's limit on the keys and values of one variable together. */
export const VARIABLE_BYTES = 65_536

/** Reads the variable, and keeps its values out of all that the step prints. */
export async function readItems(api: Api, path: string, secrets: Secrets): Promise<StoredItems> {
  const variable = await readVariable(api, path)
  const items = new Map(Object.entries(variable?.Items ?? {}))
  secrets.addFound(items.values())
  const modifiedAt = (variable?.ModifyTime ?? 0) / NANOS_PER_MS
  return { items, index: variable?.ModifyIndex ?? 0, modifiedAt, isLocked: Boolean(variable?.Lock?.ID) }
}

/**
 * Writes what `changesFor` asks for with check-and-set, and asks again where someone else has written first. It gives
 * the items, the index and the time that the variable has right after that.
 */
export async function changeItems(
  api: Api,
  path: string,
  secrets: Secrets,
  changesFor: (stored: StoredItems) => ItemChanges,
): Promise<Omit<StoredItems, 'isLocked'>> {
  for (let refusedAt: number | undefined; ; ) {
    const stored = await readItems(api, path, secrets)
    const changes = changesFor(stored)
    if (changes.size === 0) return stored
    // Nomad refuses a write to a locked variable in the words of a conflict, but the index has not moved.
    if (stored.index === refusedAt && refusedAt !== 0) throw lockedError(path)
    const items = new Map(
      [...new Map([...stored.items, ...changes])].filter((item): item is [string, string] => item[1] !== undefined),
    )
    const write = async (): Promise<Omit<StoredItems, 'isLocked'>> => {
      const reply = await api.once(variableWrite(api, path, Object.fromEntries(items), stored.index))
      return { items, index: reply.ModifyIndex, modifiedAt: reply.ModifyTime / NANOS_PER_MS }
    }
    const readBack = async (): Promise<StoredItems | undefined> => {
      const now = await readItems(api, path, secrets)
      return [...changes].every(([key, value]) => now.items.get(key) === value) ? now : undefined
    }
    try {
      return await writeOnce(api, write, readBack)
    } catch (error) {
      if (!(error instanceof NomadError && error.status === 409)) throw error
    }
    refusedAt = stored.index
    await sleep(100, api.signal)
  }
}

export function lockedError(path: string): UserError {
  return new UserError(
    `Variable "${path}" is locked, and Nomad lets only the holder of the lock write it. Release the lock, or use another \`secrets-path\`.`,
  )
}

/** The items whose stored value is another. */
export function differences(stored: Items, items: Items): Map<string, string> {
  return new Map([...items].filter(([key, value]) => stored.get(key) !== value))
}

/** It tells items apart where their values must not be kept. */
export function digestOfItems(items: Iterable<readonly [string, string]>): string {
  const sorted = [...items].sort(([a], [b]) => (a < b ? -1 : 1))
  return createHash('sha256').update(JSON.stringify(sorted)).digest('hex')
}

export function sizeOf(items: Iterable<[string, string]>): number {
  return sum([...items].map(([key, value]) => Buffer.byteLength(key) + Buffer.byteLength(value)))
}
