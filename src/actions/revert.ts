// The action that returns a job to one of the versions that Nomad keeps of it.

import { hasManualCanaries } from '../model/job.ts'
import type { Job } from '../model/nomad.ts'
import type { JobOutcome } from '../model/outcome.ts'
import { versionFacts } from '../model/outcome.ts'
import { checkChange } from '../plan/hazards.ts'
import type { JobAction } from '../plan/plan.ts'
import { inPreview } from '../plan/plan.ts'
import { tryTo } from '../release/attempt.ts'
import { rollOut } from '../release/rollout.ts'
import type { RolloutOptions } from '../release/rollout-options.ts'
import type { JobContext } from '../release/step.ts'
import { targetOf } from '../release/waiting.ts'
import type { PlannedChange } from '../writes/plan.ts'
import { planChange } from '../writes/plan.ts'
import type { RevertSettings } from '../writes/revert.ts'
import { revertedJob, revertJob } from '../writes/revert.ts'
import { readCountRule } from '../writes/scaling.ts'

export async function revertTo(
  context: JobContext,
  current: Job,
  target: Job,
  options: RevertSettings & { rollout: RolloutOptions },
): Promise<JobAction> {
  const { api } = context
  const { rollout, flags } = options
  const facts = versionFacts(current)
  const preserveCounts = await readCountRule(api, target, current, options.preserveCounts)
  const wanted = revertedJob(current, target, preserveCounts)
  const askNomad = (): Promise<PlannedChange> => planChange(api, wanted, current, flags)
  return {
    context,
    refusals: await checkChange(context, { written: target, job: wanted, prior: current, askNomad }),
    async describe() {
      const reason = inPreview(
        context.step,
        `version ${current.Version} would be reverted to version ${target.Version}`,
      )
      return { status: 'successful', reason, facts: { ...facts, changed: true } }
    },
    async apply(inner) {
      const activity = 'reverting the job, which Nomad may have received'
      const reverted = await tryTo(inner.api, activity, () =>
        revertJob(inner, current, target, { preserveCounts, flags, isMarked: true }),
      )
      if (reverted.is === 'ended') return { ...reverted.ending, facts }
      const { job, evalId, changed } = reverted.value
      const what = `version ${target.Version}'s spec is registered as version ${job.Version}`
      if (rollout.detach) {
        const rolledBackTo = hasManualCanaries(job) ? null : target.Version
        return { status: 'submitted', reason: what, facts: { ...versionFacts(job, evalId), changed, rolledBackTo } }
      }
      inner.reporter.progress(what)
      const outcome = await rollOut(inner, { ...targetOf(reverted.value), isReturn: true }, rollout)
      return withReturn(inner, { ...outcome, facts: { ...outcome.facts, changed }, stored: job }, target)
    },
  }
}

/** `rolled-back-to` is set only once the earlier spec really runs. */
export function withReturn({ reporter, ref }: JobContext, outcome: JobOutcome, target: Job): JobOutcome {
  if (outcome.status === 'awaiting-promotion') {
    reporter.warning(
      `The revert is not finished: only its canaries run version ${target.Version}'s spec, and the version that you are taking back still serves. ${reporter.howToRun({ command: 'promote', job: ref })}`,
    )
  }
  const hasReturned = outcome.status === 'successful' || outcome.status === 'scheduled'
  return { ...outcome, facts: { ...outcome.facts, rolledBackTo: hasReturned ? target.Version : null } }
}
