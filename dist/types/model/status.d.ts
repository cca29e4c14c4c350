export declare const STATUSES: {
    readonly successful: {
        readonly exitCode: 0;
        readonly help: 'This version is healthy everywhere it should run, or the batch work exited 0, or the command did its work';
    };
    readonly submitted: {
        readonly exitCode: 0;
        readonly help: 'Nomad accepted the change, and the step did not wait because of `detach`. In `status` of an app, a release is under way';
    };
    readonly scheduled: {
        readonly exitCode: 0;
        readonly help: 'A periodic or parameterized job is registered, and nothing runs yet';
    };
    readonly 'awaiting-promotion': {
        readonly exitCode: 0;
        readonly help: 'The canaries are healthy and wait for a person or `command: promote`';
    };
    readonly failed: {
        readonly exitCode: 1;
        readonly help: 'The rollout, the work or a gate failed. Or Nomad reverted or refused the job, someone stopped it, a system job has no eligible node, an input is bad, the step refused the change, or Nomad never answered';
    };
    readonly 'timed-out': {
        readonly exitCode: 3;
        readonly help: 'The step reached `timeout`, or the rollout stopped making progress. The message says what the step was still waiting for, such as capacity';
    };
    readonly superseded: {
        readonly exitCode: 4;
        readonly help: 'Another version replaced this one before it finished. With `app`, a later step or run has taken over one of the jobs';
    };
    readonly unknown: {
        readonly exitCode: 5;
        readonly help: 'Nomad has kept nothing that shows how the job ended';
    };
    readonly cancelled: {
        readonly exitCode: 130;
        readonly help: 'The step got SIGINT or SIGTERM, or with `fail-fast` another job failed. Nomad carries on, unless `rollback` is set';
    };
    readonly skipped: {
        readonly exitCode: 1;
        readonly help: 'Only in `results`: the job is in a later stage than one that failed, and was never started';
    };
};
export type Status = keyof typeof STATUSES;
/** A release whose step has not ended has no status of a step yet. */
export type ReleaseStatus = Status | 'under-way';
export declare function isGreen(status: Status): boolean;
