import type { RevertSettings } from '../writes/revert.ts'

/** `job` takes back each job that fails, and `all` every job that the step changed. */
export type RollbackScope = 'job' | 'all'

export interface RollbackOptions extends RevertSettings {
  scope: RollbackScope
  timeoutMs: number
  reevaluateMs: number
}
