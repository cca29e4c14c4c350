// The jobs outside the step that read a variable which it changes. The step waits for them as for its own, and never
// writes to them.

import type { Job } from '../model/nomad.ts'
import type { JobOutcome } from '../model/outcome.ts'
import { keyOf } from '../model/outcome.ts'
import { isGreen } from '../model/status.ts'
import { reactionTimeMs, readersOf } from '../model/templates.ts'
import type { JobAction } from '../plan/plan.ts'
import { rollOut } from '../release/rollout.ts'
import type { RolloutOptions } from '../release/rollout-options.ts'
import { watchingOnly } from '../release/rollout-options.ts'
import type { JobContext, Step } from '../release/step.ts'
import { contextOf } from '../release/step.ts'
import { judgeNow } from '../release/waiting.ts'
import type { SecretsPlan } from '../secrets/plan.ts'
import type { WrittenSecrets } from '../secrets/write.ts'
import { changesFor } from '../secrets/write.ts'
import { observedTarget } from '../verdict/snapshot.ts'
import { isRedVerdict } from '../verdict/types.ts'
import { keep } from './keep.ts'
import type { SecretsAction } from './secrets.ts'

/** Those that react to the write. It comes before the write, so that a job is not blamed for what was wrong already. */
export async function planOtherReaders(
  step: Step,
  plans: readonly SecretsPlan[],
  { written }: SecretsAction,
  rollout: RolloutOptions,
): Promise<JobAction[]> {
  if (rollout.detach) return []
  const found = plans.flatMap(({ scope, path, keys, otherReaders }) =>
    otherReaders
      .filter((job) => reactionTimeMs(readersOf(job, { path })) !== undefined)
      .map((job) => ({ job, ref: { ...scope, id: job.ID }, isWritten: keys.length === 0 })),
  )
  const distinct = [...new Map(found.map((each) => [keyOf(each.ref), each])).values()]
  const refs = distinct.map(({ ref }) => ref)
  const readers = distinct.map(async ({ job, ref, isWritten }): Promise<JobAction[]> => {
    const context = contextOf(step, ref, refs)
    const { verdict, view } = await judgeNow(context, job)
    const isWell = verdict.status !== 'waiting' && !isRedVerdict(verdict)
    // Where an earlier run has written the value, that may be what makes the tasks crash.
    const isCrashing = view.instances.some(({ current }) => current.health.state !== 'healthy')
    if (isWell || (isWritten && isCrashing)) {
      const apply = (inner: JobContext): Promise<JobOutcome> => waitForOtherReader(inner, job, written, rollout)
      return [
        {
          ...keep(context, { status: 'successful', reason: verdict.reason }),
          isOtherReader: true,
          journalEntry: {},
          apply,
        },
      ]
    }
    context.reporter.warning(
      `This job reads the variable, but is not waited for, since it is not well: ${verdict.reason}.`,
    )
    return []
  })
  return (await Promise.all(readers)).flat()
}

/** It never throws. */
async function waitForOtherReader(
  context: JobContext,
  job: Job,
  written: readonly WrittenSecrets[],
  { logLines }: RolloutOptions,
): Promise<JobOutcome> {
  context.reporter.progress('it is not part of this step, but reads what `secrets` changes')
  const outcome = await rollOut(context, observedTarget(job), {
    ...watchingOnly(logLines),
    changedVariables: changesFor(context.ref, written),
  })
  const isGreenOrGone = isGreen(outcome.status) || (await hasMovedOn(context, job))
  if (isGreenOrGone) return { status: 'successful', reason: outcome.reason }
  const reason = `This job is not part of the step, but reads what \`secrets\` has changed: ${outcome.reason}`
  return { ...outcome, reason, facts: { ...outcome.facts, changed: false } }
}

/** Whoever has deployed or stopped the job since answers for it. */
async function hasMovedOn({ api }: JobContext, job: Job): Promise<boolean> {
  const read = await api.briefly((brief) => brief.job(job.ID)).catch(() => undefined)
  return read !== undefined && read.value?.JobModifyIndex !== job.JobModifyIndex
}
