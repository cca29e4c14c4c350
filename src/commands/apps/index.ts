// The commands that act on an app.

import type { AppOptions } from '../../apps/open.ts'
import type { CommandOutcome } from '../../model/app.ts'
import type { Step } from '../../release/step.ts'
import type { AppRequest } from '../request.ts'
import { deployApp, planApp } from './deploy.ts'
import { revertApp } from './revert.ts'
import { statusOfApp } from './status.ts'
import { stopApp } from './stop.ts'
import { waitForApp } from './wait.ts'

export function runAppCommand(step: Step, { command, options }: AppRequest, app: AppOptions): Promise<CommandOutcome> {
  switch (command) {
    case 'deploy':
      return deployApp(step, options, app)
    case 'plan':
      return planApp(step, options, app)
    case 'wait':
    case 'promote':
      return waitForApp(step, options, app)
    case 'status':
      return statusOfApp(step, options, app)
    case 'revert':
      return revertApp(step, options, app)
    case 'stop':
      return stopApp(step, options, app)
  }
}
