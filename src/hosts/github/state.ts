// The runner's saved state, which carries a step's journal to its `post` phase. `post` loads this file alone to
// learn whether there is anything to do, so it imports nothing but types.

import type { Resumption } from '../../engine.ts'
import type { Receipt } from '../../release/journal.ts'

export const RESUMPTION = 'resumption'
export const RECEIPT_PREFIX = 'receipt_'

export interface SavedJournal {
  resumption: Resumption
  receipts: Receipt[]
}

/** It gives undefined where the step has left nothing to undo. */
export function readSavedJournal(env: NodeJS.ProcessEnv): SavedJournal | undefined {
  const receipts = Object.entries(env).flatMap(([name, value]) =>
    name.startsWith(`STATE_${RECEIPT_PREFIX}`) && value ? [JSON.parse(value)] : [],
  )
  return receipts.length > 0 ? { resumption: JSON.parse(env[`STATE_${RESUMPTION}`] ?? ''), receipts } : undefined
}
