import type { Place } from '../support/errors.js';
import type { GateRecord } from './gates.js';
import type { Allocation, Job, Plan } from './nomad.js';
import type { JobResult } from './result.js';
import type { Status } from './status.js';
export interface Scope {
    namespace: string;
    region: string | undefined;
}
export interface JobRef extends Scope {
    id: string;
}
/** A job's ID, namespace and region as one value, by which jobs are compared and looked up. */
export type JobKey = string & {
    readonly brand: 'JobKey';
};
export declare function keyOf({ id, namespace, region }: JobRef): JobKey;
/** What made a job red. It decides what follows, such as a rollback. */
export type FailureCause = 
/** Nomad's state shows that the version does not work, or that something else became of the job. */
'rollout'
/** The version rolled out, and then failed a check of ours, such as `probe`. */
 | 'gate'
/** An input was bad, or Nomad refused the change. */
 | 'refused'
/** Someone else changed the job first, and `check-index` kept the step from registering. */
 | 'conflict'
/** The step could not go on asking Nomad, which says nothing about the version. */
 | 'lost-contact' | 'deadline' | 'cancelled';
/** How the work on a job ended. */
export interface Ending {
    status: Status;
    /** Every red status has one. */
    cause?: FailureCause;
    /** A clause for the message, which `report/` completes. */
    reason: string;
    /** The step has stopped waiting, but Nomad has not stopped working. */
    isUnderWay?: boolean;
    /** The jobspec that is at fault. */
    place?: Place;
}
/** What is known of a job besides its status. A phase returns those that it has learned. */
export type Facts = Partial<Omit<JobResult, 'status' | 'message' | 'namespace' | 'region' | 'uiUrl' | 'diff'>>;
/** `version` is the one whose spec returns, or undefined for a stop. `current` is the version that the job is at. */
export type RollbackResult = {
    kind: 'restored';
    version: number;
    current: number;
    isRunning: boolean;
    image?: string;
} | {
    kind: 'stopped';
} | {
    kind: 'skipped';
    reason: string;
    current?: {
        version: number;
        isStopped: boolean;
    };
    isBatchWork?: boolean;
    isTakenOver?: boolean;
}
/** The job keeps its spec, and the secrets that it reads are restored. `obstacle` is why it is not well yet. */
 | {
    kind: 'recovered';
    current: number | undefined;
    obstacle: string | undefined;
}
/** Nomad has accepted the revert, and the step has not waited for it. */
 | {
    kind: 'sent';
    version: number | undefined;
    current: number;
    isLeftToHost: boolean;
}
/** Nomad has accepted the revert, and its rollout did not succeed. */
 | {
    kind: 'unfinished';
    version: number | undefined;
    current: number;
    ending: Ending;
} | {
    kind: 'failed';
    reason: string;
    isLeftToHost: boolean;
};
export interface JobOutcome extends Ending {
    /** It is undefined where the step failed before it knew its jobs. */
    job?: JobName;
    /** Its stage, counted from 1. It is set only in a step with stages. */
    stage?: number;
    facts?: Facts;
    /** The plan of a job that would change, with the allocations that would be replaced. */
    plan?: {
        planned: Plan;
        replaced: Allocation[];
        showValues: boolean;
    };
    /** The version that the step registered, or found unchanged. */
    stored?: Job;
    gates?: readonly GateRecord[];
    /** The names of the gates that the version has passed in this step. */
    passedGates?: readonly string[];
    rollback?: RollbackResult;
    /** The images of the job's tasks. Only `status` tells. */
    images?: readonly string[];
    /** When the work on the job ended, on the clock of `performance.now()`. */
    endedAt?: number;
    /** `rollback: all` has acted, so the step ends with a table of what each job runs. */
    isInRunningTable?: boolean;
    /** The scalar outputs describe this job, although another red one may come before it. */
    isLeading?: boolean;
    /** The step's other jobs, where this one leads and its message speaks for them too. */
    others?: readonly JobOutcome[];
    /** The job is red only because another job of the step is, so it gets no error of its own. */
    isBystander?: boolean;
    /** The outcome is that of stopping the job, which a deploy does too where the job has left its app. */
    isStop?: boolean;
}
export interface JobName {
    ref: JobRef;
    /** What events call the job. */
    label: string;
}
export declare function versionFacts(job: Job, evalId?: string): Facts;
/** The namespaces and regions that the jobs are in. */
export declare function scopesOf(refs: readonly JobRef[]): Scope[];
export declare function isInScope(ref: JobRef, { namespace, region }: Scope): boolean;
