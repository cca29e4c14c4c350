// Warnings about counts that a write would change.
import type { Job, JobDefinition } from '../model/nomad.ts'
import type { Reporter } from '../model/reporter.ts'
import { loweredCounts } from '../writes/amend.ts'

export function warnOfLoweredCounts(reporter: Reporter, job: JobDefinition, prior: Job | null): void {
  for (const { group, from, to } of loweredCounts(job, prior)) {
    reporter.warning(
      `The count of group "${group}" goes down from ${from} to ${to}. If it was scaled on purpose, \`preserve-counts\` keeps it.`,
    )
  }
}
