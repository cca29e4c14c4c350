import type { JobOutcome } from '../model/outcome.ts'
import type { Step } from '../release/step.ts'
import type { DeployOptions } from './deploy.ts'
import { deploy } from './deploy.ts'
import type { DispatchOptions } from './dispatch.ts'
import type { HealOptions } from './heal.ts'
import type { PreviewOptions } from './preview.ts'
import type { RevertOptions } from './revert.ts'
import type { StopOptions } from './stop.ts'
import type { WaitOptions } from './wait.ts'

/** A command with the options that it takes. */
export type CommandRequest =
  | { command: 'deploy'; options: DeployOptions }
  | { command: 'plan'; options: PreviewOptions }
  | { command: 'wait' | 'promote'; options: WaitOptions }
  | { command: 'revert'; options: RevertOptions }
  | { command: 'dispatch'; options: DispatchOptions }
  | { command: 'stop'; options: StopOptions }
  | { command: 'heal'; options: HealOptions }

/** The commands other than `deploy` are loaded on demand, since compiling code is most of the time to start. */
export async function runCommand(step: Step, { command, options }: CommandRequest): Promise<JobOutcome[]> {
  switch (command) {
    case 'deploy':
      return deploy(step, options)
    case 'plan':
      return (await import('./preview.ts')).preview(step, options)
    case 'wait':
    case 'promote':
      return (await import('./wait.ts')).wait(step, options)
    case 'revert':
      return (await import('./revert.ts')).revert(step, options)
    case 'dispatch':
      return (await import('./dispatch.ts')).dispatch(step, options)
    case 'stop':
      return (await import('./stop.ts')).stop(step, options)
    case 'heal':
      return (await import('./heal.ts')).heal(step, options)
  }
}
