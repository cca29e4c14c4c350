// What a step says of a secret that it should restore and cannot. The earlier values are never saved, so only the step
// that wrote a value can take it back. Each allocation that starts later gets the value that is still stored.

import type { JobOutcome, RollbackResult } from '../model/outcome.ts'
import { bestEffort } from '../release/attempt.ts'
import type { JobContext } from '../release/step.ts'
import { writesInStamp } from '../secrets/redeploy.ts'
import { listed, sentence } from '../support/words.ts'

/** Turns a result that would call the job healthy, or say nothing, into one that gives `reason`. */
export function withUnrestored(result: RollbackResult | undefined, reason: string): RollbackResult {
  switch (result?.kind) {
    case 'restored':
    case 'sent': {
      if (result.kind === 'sent' && result.isLeftToHost) return result
      const { version, current } = result
      return { kind: 'unfinished', version, current, ending: { status: 'failed', cause: 'rollout', reason } }
    }
    case 'unfinished':
      return { ...result, ending: { ...result.ending, reason: `${reason} ${sentence(result.ending.reason)}` } }
    case 'failed':
      return { ...result, reason: `${reason} ${sentence(result.reason)}` }
    default:
      return { kind: 'failed', reason, isLeftToHost: false }
  }
}

/** For `wait` and `promote`, where the version that fails was made to roll out an earlier step's secrets. It never throws. */
export async function withEarlierStepsSecrets(context: JobContext, outcome: JobOutcome): Promise<JobOutcome> {
  const { api, step } = context
  const { stored, status, cause, rollback } = outcome
  const hasFailed = ['failed', 'timed-out'].includes(status) && cause !== 'lost-contact'
  if (!['wait', 'promote'].includes(step.command) || !hasFailed || !stored || stored.Stable) return outcome
  const writes = writesInStamp(stored)
  if (writes.length === 0) return outcome

  // Later versions keep the meta, so only the version before shows whether these writes are news.
  const versions = await bestEffort(context, 'the earlier version', () =>
    api.until(step.cancellation).briefly((brief) => brief.versions(stored.ID)),
  )
  const before = versions?.find(({ Version }) => Version === stored.Version - 1)
  const known = before ? writesInStamp(before).map(({ index }) => index) : []
  const keys = new Set(writes.filter(({ index }) => !known.includes(index)).flatMap((write) => write.keys))
  if (keys.size === 0) return outcome
  const reason = `The new value of ${listed([...keys])} is still stored, and only the step that wrote it could restore it. Deploy again with the right value.`
  return rollback?.kind === 'restored'
    ? { ...outcome, rollback: withUnrestored(rollback, reason) }
    : { ...outcome, reason: `${sentence(outcome.reason)} ${reason}` }
}
