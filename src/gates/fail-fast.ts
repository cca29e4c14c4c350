// What `fail-fast`, or a probe that fails during the rollout, does in Nomad once the step has given up.

import { bestEffort } from '../release/attempt.ts'
import { graceApi, type JobContext } from '../release/step.ts'
import type { WaitResult } from '../release/waiting.ts'
import { messageOf } from '../support/errors.ts'
import { shortId } from '../support/words.ts'
import { deploymentFailure } from '../verdict/jobs/deployment.ts'
import { activeDeployment } from '../verdict/version.ts'
import type { Watch } from '../watch/watch.ts'
import { failDeployment } from '../writes/deployment.ts'

/**
 * Fails the deployment of a version that the step has found bad, so that Nomad stops it and `auto_revert` acts.
 * Every other ending passes through, such as one that says nothing about the version. `who` is named in the reason.
 */
export async function failInNomad(
  context: JobContext,
  watch: Watch,
  ending: WaitResult,
  who = '`fail-fast`',
): Promise<WaitResult> {
  const { job } = watch.snapshot
  const deployment = activeDeployment(watch.view)
  const isBad = ending.status === 'failed' && (ending.cause === 'rollout' || ending.cause === 'gate')
  // After a failed gate, a rollout is still under way only where the step has already tried to fail it.
  const hasTried = ending.cause === 'gate' && ending.isUnderWay
  if (!isBad || hasTried || ending.isOfOldVersion || !deployment || job.Stop) return ending
  const name = `deployment ${shortId(deployment.ID)}`
  if (context.step.isDryRun) {
    return { ...ending, reason: `${ending.reason}; dry run: ${name} would be failed`, isUnderWay: true }
  }
  const api = graceApi(context)
  try {
    context.reporter.progress(`failing ${name}`)
    await failDeployment(api, job.ID, deployment)
  } catch (error) {
    context.reporter.warning(`Cannot fail ${name}, so it goes on: ${messageOf(error)}`)
    return { ...ending, isUnderWay: true }
  }
  await bestEffort(context, `${name} after failing it`, () => api.briefly((brief) => watch.refresh(brief)))
  const failure = deploymentFailure(watch.view)
  if (!failure) return ending
  const { rolledBackTo } = failure
  const revert = rolledBackTo === undefined ? '' : `, and Nomad is reverting to version ${rolledBackTo}`
  const reason = `${ending.reason.replace(/\.$/, '')}; ${who} has failed ${name}${revert}`
  return { ...ending, reason, rolledBackTo, isUnderWay: false }
}
