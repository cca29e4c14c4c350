import type { AppOptions } from '../apps/open.ts'
import type { CommandOutcome } from '../model/app.ts'
import type { JobOutcome } from '../model/outcome.ts'
import type { Step } from '../release/step.ts'
import { runAppCommand } from './apps/index.ts'
import { deploy } from './deploy.ts'
import { dispatch } from './dispatch.ts'
import { heal } from './heal/heal.ts'
import { preview } from './preview.ts'
import type { CommandRequest } from './request.ts'
import { revert } from './revert/revert.ts'
import { status } from './status.ts'
import { stop } from './stop/stop.ts'
import { wait } from './wait.ts'

export async function runCommand(
  step: Step,
  request: CommandRequest,
  app: AppOptions | undefined,
): Promise<CommandOutcome> {
  if (!app || request.command === 'dispatch' || request.command === 'heal') {
    return { jobs: await runOnJobs(step, request) }
  }
  return runAppCommand(step, request, app)
}

function runOnJobs(step: Step, { command, options }: CommandRequest): Promise<JobOutcome[]> {
  switch (command) {
    case 'deploy':
      return deploy(step, options)
    case 'plan':
      return preview(step, options)
    case 'wait':
    case 'promote':
      return wait(step, options)
    case 'status':
      return status(step, options)
    case 'revert':
      return revert(step, options)
    case 'dispatch':
      return dispatch(step, options)
    case 'stop':
      return stop(step, options)
    case 'heal':
      return heal(step, options)
  }
}
