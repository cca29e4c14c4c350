// `status` says how jobs are now. It writes nothing, and waits for nothing.

import type { AppOptions } from '../apps/open.ts'
import { locateApp, namesJobs } from '../apps/open.ts'
import type { CommandOutcome } from '../model/app.ts'
import { eachJob } from '../release/attempt.ts'
import { selectRefs } from '../release/selection.ts'
import type { Step } from '../release/step.ts'
import { requireJob } from '../release/step.ts'
import type { StatusOptions } from './health.ts'
import { healthOf } from './health.ts'
import { statusOfApp } from './status-of-app.ts'

export async function status(
  step: Step,
  options: StatusOptions,
  settings: AppOptions | undefined,
): Promise<CommandOutcome> {
  const { selection } = options
  const named = !settings || namesJobs(selection) ? await selectRefs(step, selection) : undefined
  if (settings) return statusOfApp(step, await locateApp(step, settings.name, selection, named ?? []), named, options)
  return { jobs: await eachJob(step, named ?? [], async (context) => healthOf(context, await requireJob(context))) }
}
