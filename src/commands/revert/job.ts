// `revert` without `app` wants each job back at its previous release, or at the version that `to-version` names.

import { followReturn } from '../../actions/follow.ts'
import { keep } from '../../actions/keep.ts'
import { revertTo, withReturn } from '../../actions/revert.ts'
import type { AddressOptions } from '../../model/address.ts'
import type { Job } from '../../model/nomad.ts'
import type { Facts, JobRef } from '../../model/outcome.ts'
import { versionFacts } from '../../model/outcome.ts'
import type { JobAction, StepPlan } from '../../plan/plan.ts'
import { READING, tryTo } from '../../release/attempt.ts'
import type { RolloutOptions } from '../../release/rollout-options.ts'
import type { JobSelection } from '../../release/selection.ts'
import type { JobContext, Step } from '../../release/step.ts'
import { contextOf, missingJobError } from '../../release/step.ts'
import { checkAddressInputs, checkNamedJobs } from '../../services/address-inputs.ts'
import { UserError } from '../../support/errors.ts'
import type { RevertSettings } from '../../writes/revert.ts'
import { chooseRevert } from './version.ts'

export interface RevertOptions extends RevertSettings {
  selection: JobSelection
  /** The version that the user means to take back. */
  jobVersion: number | undefined
  /** A version number or a tag. */
  toVersion: string | undefined
  /** It holds for the diff of an app's dry run. */
  showValues: boolean
  rollout: RolloutOptions & { addresses: AddressOptions }
}

export async function planJobReverts(step: Step, refs: readonly JobRef[], options: RevertOptions): Promise<StepPlan> {
  if (refs.length > 1 && options.jobVersion !== undefined) {
    throw new UserError('`job-version` is about one job. Name one, or leave it out.')
  }
  if (refs.length > 1 && /^\d+$/.test(options.toVersion ?? '')) {
    throw new UserError('A number in `to-version` is about one job. Name one, or give a tag that all of them have.')
  }
  const { rollout } = options
  checkNamedJobs(
    refs.map(({ id }) => id),
    rollout.addresses,
  )
  const jobs = await Promise.all(refs.map((ref) => planRevert(contextOf(step, ref, refs), options)))
  return { jobs, rollout, failFast: rollout.failFast }
}

/** A job that has no version to return to does not keep the others from going back. */
async function planRevert(context: JobContext, options: RevertOptions): Promise<JobAction> {
  let facts: Facts | undefined
  const planned = await tryTo(context.api, READING, async () => {
    const versions = await context.api.versions(context.ref.id)
    if (!versions[0]) throw missingJobError(context.ref)
    facts = versionFacts(versions[0])
    const { current, target, hasReturned } = await chooseRevert(context, versions, options)
    if (!context.isOneOfMany) checkAddressInputs([target], options.rollout.addresses)
    return hasReturned
      ? followEarlierRevert(context, current, target, options)
      : revertTo(context, current, target, options)
  })
  return planned.is === 'done' ? planned.value : keep(context, { ...planned.ending, facts })
}

function followEarlierRevert(context: JobContext, current: Job, target: Job, options: RevertOptions): JobAction {
  const further = options.toVersion === undefined ? '; `to-version` goes further back' : ''
  const what = `nothing was changed, because version ${current.Version} has the spec of version ${target.Version} already${further}`
  const follow = followReturn(context, current, options.rollout, what)
  return {
    ...follow,
    apply(inner, stream) {
      if (options.rollout.detach) return follow.apply(inner, stream)
      inner.reporter.progress(what)
      return follow.apply(inner, stream).then((outcome) => withReturn(inner, outcome, target))
    },
  }
}
