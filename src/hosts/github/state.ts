// The runner's saved state, which carries a step's journal to its `post` phase. `post` loads this file alone to
// learn whether there is anything to do, so it must stay small.

import type { Resumption } from '../../inputs/resumption.ts'
import type { Receipt } from '../../release/journal.ts'
import { UserError } from '../../support/errors.ts'

export const RESUMPTION_PREFIX = 'resumption_'
export const RECEIPT_PREFIX = 'receipt_'

export interface SavedJournal {
  resumption: Resumption
  receipts: Receipt[]
}

/** The receipts that the step has left open, as JSON. */
export function savedReceipts(env: NodeJS.ProcessEnv): string[] {
  return Object.entries(env).flatMap(([name, value]) =>
    name.startsWith(`STATE_${RECEIPT_PREFIX}`) && value ? value : [],
  )
}

export function readSavedJournal(env: NodeJS.ProcessEnv): SavedJournal {
  try {
    const receipts = savedReceipts(env).map((text) => JSON.parse(text))
    const parts = Object.keys(env).filter((name) => name.startsWith(`STATE_${RESUMPTION_PREFIX}`))
    const text = parts.map((_, part) => env[`STATE_${RESUMPTION_PREFIX}${part}`]).join('')
    return { resumption: JSON.parse(text), receipts }
  } catch {
    // The parser's own error would quote the state, which holds the token.
    throw new UserError(
      "The step's saved state cannot be read, so its rollback was not finished. Run `command: revert`.",
    )
  }
}
