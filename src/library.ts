// The library: one function for each command. Each resolves to the outputs, for a red verdict and a bad input too,
// and rejects only for an option that does not exist or a duration without a unit. None prints anything.
import type * as options from './hosts/library/options.ts'
import { run } from './hosts/library/run.ts'
import type { StepResult } from './model/result.ts'

export type * from './hosts/library/options.ts'
export type { StepEvent } from './model/events.ts'
export type { VerifyFunction, VerifyTarget } from './model/gates.ts'
export type {
  AllocationOutput,
  AppOutput,
  Coverage,
  JobResult,
  OrphanOutput,
  ReleaseOutput,
  ServiceOutput,
  StepResult,
} from './model/result.ts'
export { isGreen, type Status } from './model/status.ts'

/** Registers jobs, stage by stage, and waits for their rollout. */
export function deploy(given: options.DeployOptions): Promise<StepResult> {
  return run('deploy', given)
}

/** Validates jobs, and tells what a deploy would change. It writes nothing. */
export function plan(given: options.PlanOptions): Promise<StepResult> {
  return run('plan', given)
}

/** Waits for a rollout that is already under way. */
export function wait(given: options.WaitOptions): Promise<StepResult> {
  return run('wait', given)
}

/** Promotes the canaries once they are healthy, and waits for the rest of the rollout. */
export function promote(given: options.WaitOptions): Promise<StepResult> {
  return run('promote', given)
}

/** Says what runs now: the health of jobs, and with `app` the release, its history and any drift, or a row for each of many apps. It writes nothing. */
export function status(given: options.StatusOptions): Promise<StepResult> {
  return run('status', given)
}

/** Returns to the previous release, or to `toVersion` or `toCommit`, and waits for it. It is safe to call twice. */
export function revert(given: options.RevertOptions): Promise<StepResult> {
  return run('revert', given)
}

/** Runs a parameterized or periodic job now, and waits for it. Its logs come as `task-log` events. */
export function dispatch(given: options.DispatchOptions): Promise<StepResult> {
  return run('dispatch', given)
}

/** Stops jobs, and waits until their allocations have ended. */
export function stop(given: options.StopOptions): Promise<StepResult> {
  return run('stop', given)
}

/** Brings back system jobs that lack allocations, and deletes orphaned service registrations. */
export function heal(given: options.HealOptions): Promise<StepResult> {
  return run('heal', given)
}
