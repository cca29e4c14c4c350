// `revert` wants jobs as they were before: from Nomad's own versions, or with `app` from the app's record.

import { change } from '../../apply/change.ts'
import type { AppOptions } from '../../apps/open.ts'
import { locateApp, namesJobs } from '../../apps/open.ts'
import type { CommandOutcome } from '../../model/app.ts'
import { selectRefs } from '../../release/selection.ts'
import type { Step } from '../../release/step.ts'
import { planAppRevert } from './app.ts'
import type { RevertOptions } from './job.ts'
import { planJobReverts } from './job.ts'

export async function revert(
  step: Step,
  options: RevertOptions,
  settings: AppOptions | undefined,
): Promise<CommandOutcome> {
  const { selection } = options
  const named = !settings || namesJobs(selection) ? await selectRefs(step, selection) : undefined
  return change(step, {
    openApp: settings && (() => locateApp(step, settings.name, selection, named ?? [])),
    makePlan: (app) =>
      app && settings ? planAppRevert(step, app, named, options, settings) : planJobReverts(step, named ?? [], options),
  })
}
