// What the journal has to know of a change to tell, later and in another process, whether it was finished.

import { namesOfGates } from '../gates/list.ts'
import { isBatchWork, isParent } from '../model/job.ts'
import type { JobDefinition } from '../model/nomad.ts'
import type { Change } from '../release/journal.ts'
import type { RolloutOptions } from '../release/rollout-options.ts'

export function kindOfChange(job: JobDefinition, options: RolloutOptions): Omit<Change, 'before' | 'after'> {
  const hasGates = namesOfGates(job.ID, options).length > 0
  return { isBatchWork: isBatchWork(job) && !isParent(job), willPromote: options.promote, hasGates }
}
