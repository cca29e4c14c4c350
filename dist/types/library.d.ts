import type * as options from './hosts/library/options.js';
import type { StepResult } from './model/result.js';
export type * from './hosts/library/options.js';
export type { StepEvent } from './model/events.js';
export type { VerifyFunction, VerifyTarget } from './model/gates.js';
export type { AllocationOutput, AppOutput, Coverage, JobResult, OrphanOutput, ReleaseOutput, ServiceOutput, StepResult, } from './model/result.js';
export { isGreen, type Status } from './model/status.js';
/** Registers jobs, stage by stage, and waits for their rollout. */
export declare function deploy(given: options.DeployOptions): Promise<StepResult>;
/** Validates jobs, and tells what a deploy would change. It writes nothing. */
export declare function plan(given: options.PlanOptions): Promise<StepResult>;
/** Waits for a rollout that is already under way. */
export declare function wait(given: options.WaitOptions): Promise<StepResult>;
/** Promotes the canaries once they are healthy, and waits for the rest of the rollout. */
export declare function promote(given: options.WaitOptions): Promise<StepResult>;
/** Says what runs now: the health of jobs, and with `app` the release, its history and any drift, or a row for each of many apps. It writes nothing. */
export declare function status(given: options.StatusOptions): Promise<StepResult>;
/** Returns to the previous release, or to `toVersion` or `toCommit`, and waits for it. It is safe to call twice. */
export declare function revert(given: options.RevertOptions): Promise<StepResult>;
/** Runs a parameterized or periodic job now, and waits for it. Its logs come as `task-log` events. */
export declare function dispatch(given: options.DispatchOptions): Promise<StepResult>;
/** Stops jobs, and waits until their allocations have ended. */
export declare function stop(given: options.StopOptions): Promise<StepResult>;
/** Brings back system jobs that lack allocations, and deletes orphaned service registrations. */
export declare function heal(given: options.HealOptions): Promise<StepResult>;
