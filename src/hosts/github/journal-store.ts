// Keeps a step's journal in the runner's saved state, since a nested composite action hands `post` the wrong inputs.

import { createHash } from 'node:crypto'
import * as core from '@actions/core'
import type { Resumption } from '../../inputs/resumption.ts'
import type { JournalStore, SavedJournal } from '../../release/journal.ts'
import { UserError } from '../../support/errors.ts'
import { RECEIPT_PREFIX, RESUMPTION_PREFIX, savedReceipts } from './state.ts'

/** Windows allows 32,767 characters in one environment variable. */
const PART_LENGTH = 30_000

/** Nothing is saved until there is an entry. */
export function journalStore(resumption: Resumption): JournalStore {
  let hasSaved = false
  return {
    save(name, entry) {
      if (!hasSaved) saveInParts(resumption)
      hasSaved = true
      core.saveState(RECEIPT_PREFIX + createHash('sha256').update(name).digest('hex').slice(0, 16), entry ?? '')
    },
  }
}

/** The runner passes each piece of state as an environment variable, and a bundle of CAs can be too large for one. */
function saveInParts(resumption: Resumption): void {
  const text = JSON.stringify(resumption)
  for (let part = 0; part * PART_LENGTH < text.length; part++) {
    core.saveState(`${RESUMPTION_PREFIX}${part}`, text.slice(part * PART_LENGTH, (part + 1) * PART_LENGTH))
  }
}

export function readSavedJournal(env: NodeJS.ProcessEnv): { resumption: Resumption; journal: SavedJournal } {
  try {
    const saved = savedReceipts(env).map((text) => JSON.parse(text))
    const parts = Object.keys(env).filter((name) => name.startsWith(`STATE_${RESUMPTION_PREFIX}`))
    const text = parts.map((_, part) => env[`STATE_${RESUMPTION_PREFIX}${part}`]).join('')
    const journal = { entries: saved.filter((each) => each.job), variables: saved.filter((each) => each.path) }
    return { resumption: JSON.parse(text), journal }
  } catch {
    // The parser's own error would quote the state, which holds the token.
    throw new UserError(
      "The step's saved state cannot be read, so its rollback was not finished. Run `command: revert`.",
    )
  }
}
