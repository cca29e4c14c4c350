import type { Outcome } from '../model/result.ts'
import { isSameSpec, lastStableBefore } from '../model/versions.ts'
import { conclude, targetOf } from '../release/conclude.ts'
import { eachJob, type JobRun } from '../release/job-run.ts'
import { readRefs } from '../release/jobs.ts'
import type { Step } from '../release/step.ts'
import { checkAddressInputs } from '../services/address.ts'
import { UserError } from '../support/errors.ts'
import { revert as registerAgain } from '../writes/revert.ts'

export async function revert(step: Step): Promise<Outcome[]> {
  return eachJob(step, await readRefs(step), revertJob)
}

async function revertJob(run: JobRun): Promise<void> {
  const { api, result } = run
  const { settings } = run.step
  const versions = await api.versions(run.ref.id)
  const current = versions[0] ?? run.missing()
  const stable = lastStableBefore(versions, current.Version)
  run.record(current)
  if (!stable)
    throw new UserError(
      `There is no stable version before version ${current.Version} to return to. Only a successful deployment makes a version stable.`,
    )
  if (!run.isOneOfMany) checkAddressInputs([stable], settings)
  if (settings.dryRun) {
    result.changed = !isSameSpec(current, stable)
    return run.end('successful', `dry run: version ${current.Version} would be reverted to version ${stable.Version}`)
  }

  run.activity = 'reverting the job, which Nomad may have received'
  const registered = await registerAgain(api, current, stable)
  run.record(registered.job, registered.evalId)
  result.changed = registered.changed
  result['rolled-back-to'] = stable.Version
  const what = `version ${stable.Version}'s spec is registered as version ${registered.job.Version}`
  if (settings.detach) return run.end('submitted', what)
  run.progress.note(what)
  await conclude(run, targetOf(registered))
}
