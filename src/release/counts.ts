// Warnings about counts that are probably not what the user wants.
import type { Job, JobDefinition } from '../model/nomad.ts'
import type { Reporter } from '../model/reporter.ts'
import { groupsKeptAtZero, isAutoscaled, loweredCounts } from '../writes/amend.ts'

/** `job` is what is registered, and `written` is the jobspec's job before `preserve-counts` changed it. */
export function warnOfLoweredCounts(
  reporter: Reporter,
  job: JobDefinition,
  prior: Job | null,
  written: JobDefinition = job,
): void {
  for (const { group, from, to } of loweredCounts(job, prior)) {
    const fall = `The count of group "${group.Name}" goes down from ${from} to ${to}`
    if (to === group.Scaling?.Max)
      reporter.warning(`${fall}, which is the \`max\` of its \`scaling\` block. To keep more, raise \`max\`.`)
    // What scaling has set in an autoscaled group is kept, unless the user has asked for the jobspec's count.
    else if (!isAutoscaled(group))
      reporter.warning(`${fall}. If it was scaled on purpose, \`preserve-counts\` keeps it.`)
  }
  for (const { Name, Count } of (job.TaskGroups ?? []).filter(isAutoscaled)) {
    const own = written.TaskGroups?.find((group) => group.Name === Name)?.Count ?? Count
    if (own === Count) continue
    reporter.info(`Group "${Name}" keeps a count of ${Count}. With \`preserve-counts: false\` it would get ${own}.`)
  }
  if (!prior?.Stop) return
  for (const group of groupsKeptAtZero(job, written)) {
    if (prior.TaskGroups.find(({ Name }) => Name === group)?.Count !== 0) continue
    reporter.warning(
      `Group "${group}" was scaled to 0 before the job was stopped, and \`preserve-counts\` keeps that, so it runs nothing. Deploy once without \`preserve-counts\`, or scale the group up.`,
    )
  }
}
