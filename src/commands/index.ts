import type { JobOutcome } from '../model/outcome.ts'
import type { Step } from '../release/step.ts'
import type { DeployOptions } from './deploy.ts'
import { deploy } from './deploy.ts'
import type { DispatchOptions } from './dispatch.ts'
import { dispatch } from './dispatch.ts'
import type { HealOptions } from './heal/heal.ts'
import { heal } from './heal/heal.ts'
import type { PreviewOptions } from './preview.ts'
import { preview } from './preview.ts'
import type { RevertOptions } from './revert/revert.ts'
import { revert } from './revert/revert.ts'
import type { StopOptions } from './stop/stop.ts'
import { stop } from './stop/stop.ts'
import type { WaitOptions } from './wait.ts'
import { wait } from './wait.ts'

/** A command with the options that it takes. */
export type CommandRequest =
  | { command: 'deploy'; options: DeployOptions }
  | { command: 'plan'; options: PreviewOptions }
  | { command: 'wait' | 'promote'; options: WaitOptions }
  | { command: 'revert'; options: RevertOptions }
  | { command: 'dispatch'; options: DispatchOptions }
  | { command: 'stop'; options: StopOptions }
  | { command: 'heal'; options: HealOptions }

export function runCommand(step: Step, { command, options }: CommandRequest): Promise<JobOutcome[]> {
  switch (command) {
    case 'deploy':
      return deploy(step, options)
    case 'plan':
      return preview(step, options)
    case 'wait':
    case 'promote':
      return wait(step, options)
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
