import type { DeployOptions } from './deploy.ts'
import type { DispatchOptions } from './dispatch.ts'
import type { HealOptions } from './heal/heal.ts'
import type { PreviewOptions } from './preview.ts'
import type { RevertOptions } from './revert/revert.ts'
import type { StatusOptions } from './status.ts'
import type { StopOptions } from './stop/stop.ts'
import type { WaitOptions } from './wait.ts'

/** A command that can act on an app, with the options that it takes. */
export type AppRequest =
  | { command: 'deploy'; options: DeployOptions }
  | { command: 'plan'; options: PreviewOptions }
  | { command: 'wait' | 'promote'; options: WaitOptions }
  | { command: 'status'; options: StatusOptions }
  | { command: 'revert'; options: RevertOptions }
  | { command: 'stop'; options: StopOptions }

/** A command with the options that it takes. */
export type CommandRequest =
  AppRequest | { command: 'dispatch'; options: DispatchOptions } | { command: 'heal'; options: HealOptions }
