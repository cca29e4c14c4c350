// A stage is a gate that does work of its own, such as a probe. The version is still judged while it runs.

import type { Ending } from '../../model/outcome.ts'
import { DONE, nestedDeadline } from '../../support/time.ts'
import type { Policy } from '../../verdict/policy.ts'
import type { View } from '../../verdict/view.ts'
import type { Watch } from '../../watch/watch.ts'
import { type JobContext, withDeadline } from '../step.ts'
import { resultOf, type WaitResult } from '../waiting.ts'

export interface Stage {
  /** What the job waits for meanwhile, such as "probing the canaries". */
  activity: string
  /** Gives undefined where the version passes. It never throws, and ends when the context's deadline aborts. */
  run(context: JobContext, view: View): Promise<Ending | undefined>
}

/** Gives the red verdict that has aborted the stage, else the stage's own ending, else undefined. */
export async function runStage(
  context: JobContext,
  watch: Watch,
  policy: Policy,
  stage: Stage,
): Promise<WaitResult | undefined> {
  const deadline = nestedDeadline(context.deadline)
  const inner = withDeadline(context, deadline)
  const running = stage.run(inner, watch.view).finally(deadline.end)
  const notBefore = { at: Number.POSITIVE_INFINITY, reason: stage.activity }
  // The wait is cut short by the stage's end. An error of its own comes again in the wait that follows the stage.
  const red = await watch.wait(inner.api, { ...policy, notBefore }).catch(() => undefined)
  if (red) deadline.interrupt(DONE)
  const ending = await running
  return red ? resultOf(red) : ending
}
