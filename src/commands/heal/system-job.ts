// Examines one system job, and waits for it to recover where it lacks allocations or is unhealthy.
import type { LimitFunction } from 'p-limit'
import type { JobStub } from '../../model/nomad.ts'
import type { JobOutcome } from '../../model/outcome.ts'
import { versionFacts } from '../../model/outcome.ts'
import type { RolloutOptions } from '../../release/rollout.ts'
import { rollOut } from '../../release/rollout.ts'
import type { JobContext } from '../../release/step.ts'
import { count, sentence } from '../../support/words.ts'
import { failuresIn } from '../../verdict/snapshot.ts'
import { examine } from '../../watch/checkup.ts'

/** `limit` bounds the examinations only, so that one slow job does not hold up the others. */
export async function healSystemJob(
  context: JobContext,
  stub: JobStub,
  options: RolloutOptions,
  limit: LimitFunction,
): Promise<JobOutcome> {
  const { step, reporter } = context
  const checkup = await limit(() => examine(context.api, stub, step))
  if (!checkup) return { status: 'successful', reason: 'nothing to heal: the job has been stopped meanwhile' }
  const { job, coverage, lacks, doubt, caveat, since } = checkup
  const tally = `running on ${coverage.running} of ${count(coverage.eligible, 'eligible node')}`
  const changed = lacks.length > 0
  const facts = { ...versionFacts(job), coverage, changed }
  if (checkup.isWell)
    return { status: 'successful', reason: `the job is healthy: ${tally}${caveat}`, facts, isQuiet: true }

  const finding = [tally, ...lacks.slice(0, 3), doubt].filter(Boolean).join('; ')
  if (step.isDryRun) {
    const reason = `dry run: ${finding}${changed ? '; the job would be evaluated' : ''}`
    reporter.warning(sentence(reason))
    return { status: 'successful', reason, facts }
  }
  reporter.progress(finding)
  const failuresBefore = step.nodes.trouble ? checkup.visibleFailures : failuresIn(stub.JobSummary)
  const outcome = await rollOut(context, { job, goal: 'run', since, failuresBefore }, options)
  return { ...outcome, facts: { ...facts, ...outcome.facts } }
}
