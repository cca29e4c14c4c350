// Warnings about counts that are probably not what the user wants.
import type { Job, JobDefinition } from '../model/nomad.ts'
import type { Reporter } from '../model/reporter.ts'
import { groupsKeptAtZero, loweredCounts } from '../writes/amend.ts'

/** `job` is what is registered, and `written` is the jobspec's job before `preserve-counts` changed it. */
export function warnOfLoweredCounts(
  reporter: Reporter,
  job: JobDefinition,
  prior: Job | null,
  written: JobDefinition = job,
): void {
  for (const { group, from, to } of loweredCounts(job, prior)) {
    reporter.warning(
      `The count of group "${group}" goes down from ${from} to ${to}. If it was scaled on purpose, \`preserve-counts\` keeps it.`,
    )
  }
  if (!prior?.Stop) return
  for (const group of groupsKeptAtZero(job, written)) {
    if (prior.TaskGroups.find(({ Name }) => Name === group)?.Count !== 0) continue
    reporter.warning(
      `Group "${group}" was scaled to 0 before the job was stopped, and \`preserve-counts\` keeps that, so it runs nothing. Deploy once without \`preserve-counts\`, or scale the group up.`,
    )
  }
}
