import type { RevertSettings } from '../writes/revert.ts'

/**
 * `job` takes back each job that fails, and `all` every job that the step changed. `secrets` is for a step that leaves
 * `rollback` out: it restores only a wrong secret, and leaves the jobspecs as they are.
 */
export type RollbackScope = 'secrets' | 'job' | 'all'

export interface RollbackOptions extends RevertSettings {
  scope: RollbackScope
  timeoutMs: number
  reevaluateMs: number
}
