// What can be known to be wrong with the order of a step's jobs. No I/O.

import { isVerifyJob } from '../gates/verify-job.ts'
import type { Refusal } from '../model/allow.ts'
import { refusal } from '../model/allow.ts'
import type { GateOptions } from '../model/gates.ts'
import { hasManualCanaries, isParent } from '../model/job.ts'
import type { RolloutOptions } from '../release/rollout-options.ts'
import type { SelectedJob } from '../release/selection.ts'
import type { Step } from '../release/step.ts'

/** Refuses stages that cannot work, and tells of jobs that hold no stage back. */
export function checkStages(
  { reporter }: Step,
  jobs: readonly SelectedJob[],
  { detach, promote }: Pick<RolloutOptions, 'detach' | 'promote'>,
  gates: GateOptions,
): Refusal[] {
  const last = jobs.at(-1)?.stage
  const early = jobs.filter(({ stage }) => stage !== last)
  const hasWaves = jobs.at(-1)?.wave !== jobs[0]?.wave
  if (early.length > 0 && detach) {
    return [
      refusal(
        `\`detach\` returns before the outcome is known, and the next stage needs it. Remove \`detach\`, or the \`---\` lines of \`${hasWaves ? 'region' : 'jobspec'}\`.`,
      ),
    ]
  }
  const held = promote ? undefined : early.find(({ job }) => hasManualCanaries(job))
  if (held) {
    return [
      refusal(
        `Job "${held.ref.id}" has canaries that wait for promotion, so the ${hasWaves ? 'wave' : 'stage'} after it could start before it serves. Set \`promote\`, ${hasWaves ? 'or ' : ''}set \`auto_promote\` in ${held.file}${hasWaves ? '' : ', or move it to the last stage'}.`,
      ),
    ]
  }
  for (const { job, ref, stage } of early.filter(({ job, ref }) => isParent(job) && !isVerifyJob(ref.id, gates))) {
    reporter.notice(
      `Job "${ref.id}" is ${job.Periodic ? 'periodic' : 'parameterized'}, so deploying it runs nothing, and stage ${stage} does not wait for its work. To run it first, use \`dispatch\` in a step before this one.`,
    )
  }
  return []
}
