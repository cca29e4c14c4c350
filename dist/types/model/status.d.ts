export declare const STATUSES: {
    readonly successful: {
        readonly exitCode: 0;
        readonly help: 'This version is healthy everywhere it should run, or the batch work exited 0, or the command did its work';
    };
    readonly submitted: {
        readonly exitCode: 0;
        readonly help: 'Nomad accepted the change, and `detach` asked not to wait';
    };
    readonly scheduled: {
        readonly exitCode: 0;
        readonly help: 'A periodic or parameterized job is registered; nothing runs yet';
    };
    readonly 'awaiting-promotion': {
        readonly exitCode: 0;
        readonly help: 'The canaries are healthy and wait for a person or `command: promote`';
    };
    readonly failed: {
        readonly exitCode: 1;
        readonly help: 'The rollout or the work failed; Nomad reverted or refused it; someone stopped it; a system job has no eligible node; an input is bad; Nomad never answered; or a gate failed';
    };
    readonly 'timed-out': {
        readonly exitCode: 3;
        readonly help: '`timeout` passed. The message says what was still awaited; lack of capacity is waited out';
    };
    readonly superseded: {
        readonly exitCode: 4;
        readonly help: 'Another version replaced this one before it finished';
    };
    readonly unknown: {
        readonly exitCode: 5;
        readonly help: 'Every trace of the outcome is gone';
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
