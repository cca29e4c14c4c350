import { isLive } from '../model/allocation.ts'
import { isParent, runsOnEveryNode } from '../model/job.ts'
import { describeEffects, replacedGroups } from '../model/plan.ts'
import type { Outcome } from '../model/result.ts'
import { tidyError } from '../nomad/faults.ts'
import { bestEffort } from '../release/addresses.ts'
import { JobRun } from '../release/job-run.ts'
import { readSpecs, type Spec } from '../release/jobs.ts'
import type { Step } from '../release/step.ts'
import { renderPlan } from '../report/diff.ts'
import { checkAddressInputs } from '../services/address.ts'
import { describePlacement } from '../verdict/placement.ts'
import { amend, loweredCounts } from '../writes/amend.ts'
import { requireIndex } from '../writes/register.ts'

/** Also the dry run of `deploy`. */
export async function plan(step: Step): Promise<Outcome[]> {
  const specs = await readSpecs(step)
  if (step.settings.command === 'deploy')
    checkAddressInputs(
      specs.map(({ job }) => job),
      step.settings,
    )
  const refs = specs.map(({ ref }) => ref)
  return Promise.all(
    specs.map(async (spec) => {
      const run = new JobRun(step, spec.ref, refs)
      await run.attempt(() => planJob(run, spec))
      return run.outcome
    }),
  )
}

async function planJob(run: JobRun, spec: Spec): Promise<void> {
  const { api, log, result, ref } = run
  const { command, redeploy, preserveCounts, checkIndex, showValues } = run.step.settings
  const prior = (await api.job(ref.id)).value
  if (command === 'deploy') requireIndex(ref.id, prior, checkIndex)
  const job = amend(spec.job, prior, { stamp: redeploy ? 'a new value' : undefined, preserveCounts })
  run.activity = 'planning the job'
  run.blame(spec.file)
  const planned = await api.plan(job, true)
  const replacing = replacedGroups(planned)
  const running =
    replacing.length > 0
      ? await bestEffort(run, 'the allocations', () => api.briefly((brief) => brief.allocations(ref.id)))
      : undefined

  const changed = planned.Diff?.Type !== 'None'
  result.changed = changed
  result['job-version'] = prior?.Version ?? null
  result['job-modify-index'] = planned.JobModifyIndex
  if (changed) {
    const replaced = running?.value.filter((alloc) => isLive(alloc) && replacing.includes(alloc.TaskGroup)) ?? []
    result.diff = log.clean(renderPlan(planned, replaced, { showValues, redact: (text) => log.secrets.redact(text) }))
    log.group('plan', result.diff)
  }

  // A system job is meant to be filtered off some nodes, and Nomad may report that as a failure.
  const failures = Object.entries(planned.FailedTGAllocs ?? {}).filter(
    ([, metrics]) => !(runsOnEveryNode(job) && !changed && !metrics.NodesExhausted),
  )
  const obstacles = describePlacement(Object.fromEntries(failures))
  for (const obstacle of obstacles) log.warning(`As the cluster is now, ${obstacle}.`)
  if (planned.Warnings) log.warning(`Nomad warns: ${tidyError(planned.Warnings)}`)
  warnOfLoweredCounts(run, loweredCounts(job, prior))
  const effects = isParent(job) ? [] : describeEffects(planned)
  const verdict = !changed ? 'nothing would change' : `the job would be ${prior ? 'updated' : 'created'}`
  run.end('successful', `${command === 'deploy' ? 'dry run: ' : ''}${[verdict, ...effects, ...obstacles].join('; ')}`)
}

export function warnOfLoweredCounts({ log }: JobRun, lowered: ReturnType<typeof loweredCounts>): void {
  for (const { group, from, to } of lowered) {
    log.warning(
      `The count of group "${group}" goes down from ${from} to ${to}. If it was scaled on purpose, \`preserve-counts\` keeps it.`,
    )
  }
}
