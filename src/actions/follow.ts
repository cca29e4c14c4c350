// The action that sees the rollout of a version through which is registered already.

import { healthLimitsOf } from '../model/deployment.ts'
import { isParent } from '../model/job.ts'
import type { Job } from '../model/nomad.ts'
import { versionFacts } from '../model/outcome.ts'
import { isGreen } from '../model/status.ts'
import type { JobAction } from '../plan/plan.ts'
import { inPreview } from '../plan/plan.ts'
import type { Change } from '../release/journal.ts'
import { rollOut } from '../release/rollout.ts'
import type { RolloutOptions } from '../release/rollout-options.ts'
import type { JobContext } from '../release/step.ts'
import { judgeNow } from '../release/waiting.ts'
import { kindOfChange } from '../rollback/kind-of-change.ts'
import { requirePortLabels } from '../services/port-labels.ts'
import { NANOS_PER_MS } from '../support/time.ts'
import { sentence } from '../support/words.ts'
import type { Target } from '../verdict/snapshot.ts'

/** For `wait` and `promote`. With `rollback`, a rollout that is still under way counts as the step's own change. */
export async function takeOver(
  context: JobContext,
  job: Job,
  rollout: RolloutOptions,
  rollback: Pick<Change, 'avoids'> | undefined,
): Promise<JobAction> {
  const since = job.JobModifyIndex
  requirePortLabels(job)
  const change: Change = { before: 'registered', after: { index: since }, ...kindOfChange(job, rollout), ...rollback }
  const target: Target = { job, goal: 'run', since, failuresBefore: job.Version === 0 ? 0 : undefined }
  const apply: JobAction['apply'] = async (inner, stream) => ({
    ...(await rollOut(inner, target, rollout, { stream })),
    stored: job,
  })
  return {
    context,
    // The server may still hold the events of work that it is about to garbage-collect.
    stream: { job, index: since },
    journalEntry: { change: rollback && (await isUnderWay(context, job)) ? change : undefined },
    // A dry run waits too, and leaves out only the writes.
    describe: () => apply(context, undefined),
    apply,
  }
}

/** For a job that a revert finds as it wants it. An earlier revert may have left canaries that have to be promoted. */
export function followReturn(context: JobContext, job: Job, rollout: RolloutOptions, what: string): JobAction {
  const facts = versionFacts(job)
  return {
    context,
    describe: async () => ({ status: 'successful', reason: inPreview(context.step, what), facts }),
    async apply(inner) {
      if (rollout.detach) return { status: 'submitted', reason: what, facts, stored: job }
      const outcome = await rollOut(inner, { job, goal: 'run', since: job.JobModifyIndex, isReturn: true }, rollout)
      const reason = `${sentence(outcome.reason)} ${sentence(what)}`
      return { ...outcome, reason, facts: { ...outcome.facts, changed: false }, stored: job }
    },
  }
}

/**
 * Only a version that was still rolling out when the step began may be taken back. One that has rolled out is what the
 * cluster is meant to run, whatever is wrong with it today.
 */
async function isUnderWay(context: JobContext, job: Job): Promise<boolean> {
  if (job.Stable || isParent(job)) return false
  const { verdict, view } = await judgeNow(context, job)
  // A deployment that has failed has left its rollout unfinished. That can happen in the moment after `detach`.
  if (view.deployment) return view.deployment.Status !== 'successful'
  if (verdict.status !== 'waiting' && isGreen(verdict.status)) return false
  // Without a deployment Nomad keeps no record of a rollout, so it is over once `healthy_deadline` has passed.
  const ageMs = context.api.client.clusterTime() - job.SubmitTime / NANOS_PER_MS
  return job.TaskGroups.some((group) => ageMs < healthLimitsOf(group).deadlineMs)
}
