// Examines one system job, and waits for it to recover where it lacks allocations or is unhealthy.
import type { JobStub } from '../../model/nomad.ts'
import type { JobOutcome } from '../../model/outcome.ts'
import { versionFacts } from '../../model/outcome.ts'
import { rollOut } from '../../release/rollout.ts'
import type { RolloutOptions } from '../../release/rollout-options.ts'
import type { JobContext } from '../../release/step.ts'
import { count, sentence } from '../../support/words.ts'
import { coverageOf, type Survey, survey, UNSEEN_FAILURE } from '../../verdict/jobs/coverage.ts'
import { unverifiedChecks } from '../../verdict/jobs/job.ts'
import { failuresIn, hasLostFailure, type Snapshot } from '../../verdict/snapshot.ts'
import { lookAtSystemJob } from '../../watch/checkup.ts'

export type Examination =
  { is: 'well'; outcome: JobOutcome } | { is: 'unwell'; describe(): JobOutcome; heal(): Promise<JobOutcome> }

/** It reads, and writes nothing. */
export async function examineSystemJob(
  context: JobContext,
  stub: JobStub,
  options: RolloutOptions,
): Promise<Examination> {
  const { step, reporter } = context
  const look = await lookAtSystemJob(context.api, stub, step)
  if (!look) {
    return {
      is: 'well',
      outcome: { status: 'successful', reason: 'nothing to heal: the job has been stopped meanwhile' },
    }
  }
  const { view, verdict: doubt } = look
  const { job, snapshot } = view
  const found = survey(view)
  const coverage = coverageOf(view, found)
  const gaps = gapsIn(found, snapshot)
  const tally = `running on ${coverage.running} of ${count(coverage.eligible, 'eligible node')}`
  const changed = gaps.length > 0
  const facts = { ...versionFacts(job), coverage, changed }
  const isCovered = coverage.running === coverage.eligible && (coverage.eligible > 0 || view.groups.length === 0)
  if (isCovered && !changed && !doubt) {
    const reason = `the job is healthy: ${tally}${unverifiedChecks(view).clause}`
    return { is: 'well', outcome: { status: 'successful', reason, facts } }
  }

  const finding = [tally, ...(changed ? gaps.slice(0, 3) : [doubt?.reason])].filter(Boolean).join('; ')
  const describe = (): JobOutcome => {
    const reason = `dry run: ${finding}${changed ? '; the job would be evaluated' : ''}`
    reporter.warning(sentence(reason))
    return { status: 'successful', reason, facts }
  }
  const heal = async (): Promise<JobOutcome> => {
    reporter.progress(finding)
    // Without the nodes, only the summary shows a failed allocation that is gone, so that one is left to be mended.
    const listed = [...snapshot.allocations.values()].filter((each) => each.ClientStatus === 'failed')
    const failuresBefore = step.nodes.trouble ? listed.length : failuresIn(stub.JobSummary)
    const since = Math.max(job.ModifyIndex, snapshot.allocationsIndex ?? 0) + 1
    const outcome = await rollOut(context, { job, goal: 'run', since, failuresBefore }, options)
    return { ...outcome, facts: { ...facts, ...outcome.facts } }
  }
  return { is: 'unwell', describe, heal }
}

/** Each reason to evaluate the job again. */
function gapsIn({ placements, queued }: Survey, snapshot: Snapshot): string[] {
  const bare = placements.filter(({ state }) => state === 'crashed' || state === 'missing')
  return [
    ...bare.map(({ node, why }) => `${node}: ${why}`),
    ...(queued > 0 && !snapshot.nodes ? [`${count(queued, 'placement')} waiting for capacity`] : []),
    ...(hasLostFailure(snapshot) && !snapshot.nodes ? [UNSEEN_FAILURE] : []),
  ]
}
