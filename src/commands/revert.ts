import type { AddressOptions } from '../model/address.ts'
import type { JobOutcome } from '../model/outcome.ts'
import { versionFacts } from '../model/outcome.ts'
import { isSameSpec, lastStableBefore } from '../model/versions.ts'
import { attempt, eachJob, isEnding } from '../release/attempt.ts'
import type { RolloutOptions } from '../release/rollout.ts'
import { rollOut } from '../release/rollout.ts'
import type { JobSelection } from '../release/selection.ts'
import { selectRefs } from '../release/selection.ts'
import type { JobContext, Step } from '../release/step.ts'
import { missingJobError } from '../release/step.ts'
import { targetOf } from '../release/waiting.ts'
import { checkAddressInputs } from '../services/address.ts'
import { revertJob } from '../writes/revert.ts'

export interface RevertOptions {
  selection: JobSelection
  rollout: RolloutOptions & { addresses: AddressOptions }
}

export async function revert(step: Step, options: RevertOptions): Promise<JobOutcome[]> {
  return eachJob(step, await selectRefs(step, options.selection), (context) => revertOne(context, options))
}

async function revertOne(context: JobContext, { rollout }: RevertOptions): Promise<JobOutcome> {
  const { api, ref, step } = context
  const versions = await api.versions(ref.id)
  const [current] = versions
  if (!current) throw missingJobError(ref)
  const stable = lastStableBefore(versions, current.Version)
  if (!stable) {
    const reason = `There is no stable version before version ${current.Version} to return to. Only a successful deployment makes a version stable.`
    return { status: 'failed', cause: 'refused', reason, facts: versionFacts(current) }
  }
  if (!context.isOneOfMany) checkAddressInputs([stable], rollout.addresses)
  if (step.isDryRun) {
    const reason = `dry run: version ${current.Version} would be reverted to version ${stable.Version}`
    return { status: 'successful', reason, facts: { ...versionFacts(current), changed: !isSameSpec(current, stable) } }
  }

  const registered = await attempt(api, 'reverting the job, which Nomad may have received', () =>
    revertJob(api, current, stable),
  )
  if (isEnding(registered)) return { ...registered, facts: versionFacts(current) }
  const facts = {
    ...versionFacts(registered.job, registered.evalId),
    changed: registered.changed,
    rolledBackTo: stable.Version,
  }
  const what = `version ${stable.Version}'s spec is registered as version ${registered.job.Version}`
  if (rollout.detach) return { status: 'submitted', reason: what, facts }
  context.reporter.progress(what)
  const outcome = await rollOut(context, targetOf(registered), rollout)
  return { ...outcome, facts: { ...outcome.facts, ...facts } }
}
