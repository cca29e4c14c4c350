// Keeps a step's journal in the runner's saved state, since a nested composite action hands `post` the wrong inputs.

import { createHash } from 'node:crypto'
import * as core from '@actions/core'
import type { Resumption } from '../../engine.ts'
import type { InputName } from '../../inputs/table.ts'
import type { JobRef } from '../../model/outcome.ts'
import type { JournalStore } from '../../release/journal.ts'
import { RECEIPT_PREFIX, RESUMPTION } from './state.ts'

const SAVED_INPUTS: readonly InputName[] = [
  'nomad-addr',
  'nomad-token',
  'ca-cert',
  'client-cert',
  'client-key',
  'tls-server-name',
  'tls-skip-verify',
  'headers',
  'auth-method',
  'audience',
  'id-token',
  'promote',
  'rollback-timeout',
  'reevaluate-interval',
  'working-directory',
]

/** Nothing is saved until there is a receipt. */
export function journalStore({ inputs }: Resumption): JournalStore {
  let hasSaved = false
  const nameOf = (job: JobRef): string =>
    RECEIPT_PREFIX + createHash('sha256').update(JSON.stringify(job)).digest('hex').slice(0, 16)
  return {
    save(receipt) {
      if (!hasSaved)
        core.saveState(RESUMPTION, { inputs: Object.fromEntries(SAVED_INPUTS.map((name) => [name, inputs[name]])) })
      hasSaved = true
      core.saveState(nameOf(receipt.job), receipt)
    },
    forget: (job) => core.saveState(nameOf(job), ''),
  }
}
