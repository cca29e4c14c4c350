import type { AllowWord } from '../../model/allow.js';
import type { StepEvent } from '../../model/events.js';
import type { VerifyFunction } from '../../model/gates.js';
/** A duration with its unit, such as `90s`, `5m` or `1h30m`. */
export type Duration = string;
/** How to reach Nomad. What is left out comes from the `NOMAD_*` variables of `env`. */
export interface ConnectionOptions {
    /** The address of Nomad's HTTP API, or `unix:///path`. */
    nomadAddr?: string;
    /** The secret ID of an ACL token. */
    nomadToken?: string;
    /** The namespace, where the jobspec names none. */
    namespace?: string;
    /** The region, or several. A list of lists gives waves. */
    region?: string | readonly string[] | readonly (readonly string[])[];
    /** The CA that signed Nomad's certificate, as PEM text or a path. */
    caCert?: string;
    /** The client certificate for mutual TLS, as PEM text or a path. */
    clientCert?: string;
    /** The key of `clientCert`, as PEM text or a path. */
    clientKey?: string;
    /** The name to expect in Nomad's certificate. */
    tlsServerName?: string;
    /** Accept any certificate as Nomad's. */
    tlsSkipVerify?: boolean;
    /** Headers for a proxy in front of Nomad. Their values are treated as secrets. */
    headers?: Record<string, string>;
    /** A JWT auth method to log in to, instead of using `nomadToken`. */
    authMethod?: string;
    /** The JWT for `authMethod`. A function is called for each login, with `audience`. */
    idToken?: string | ((audience: string | undefined) => string | Promise<string>);
    /** It is passed to the `idToken` function. */
    audience?: string;
}
/** What every function takes. */
export interface CommonOptions extends ConnectionOptions {
    /** Paths or globs of jobspecs, or one jobspec's text. A list of lists gives stages. */
    jobspec?: string | readonly string[] | readonly (readonly string[])[];
    /** Job IDs, for the commands that need no jobspec. With one jobspec, the ID and name to give its job. */
    job?: string | readonly string[];
    /** HCL2 variables. */
    vars?: Record<string, unknown>;
    /** Paths or globs of files of HCL2 variables. Later ones win. */
    varFiles?: string | readonly string[];
    /** The base of relative paths. Left out, the current directory. */
    workingDirectory?: string;
    /** The bound on the whole call, counted from the call. Left out, `15m`. */
    timeout?: Duration;
    /** Say what would be done, and write nothing. */
    dryRun?: boolean;
    /** The refusals to go past. */
    allow?: AllowWord | readonly AllowWord[];
    /** Aborting it ends the call with the status `cancelled`, after the rollback where one is asked for. */
    signal?: AbortSignal;
    /** The environment to read `NOMAD_*` and the proxy variables from, in place of `process.env`. */
    env?: Record<string, string | undefined>;
    /** It gets progress, warnings, diagnoses and the secrets to mask. What it throws is ignored. */
    onEvent?: (event: StepEvent) => void;
}
/** What the functions that wait for allocations take. */
export interface WatchOptions extends CommonOptions {
    /** Fail the rollout, in Nomad too, at the first failure of this version. */
    failFast?: boolean;
    /** How many lines of a failed task's logs to report. Left out, 50. */
    logLines?: number;
    /** How often a system job that lacks allocations is evaluated again. Left out, `15s`; `0` is never. */
    reevaluateInterval?: Duration;
    /** Delete orphaned service registrations. Left out, only `heal` does. */
    pruneServices?: boolean;
}
/** What the functions that see a rollout through take. */
export interface RolloutOptions extends WatchOptions {
    /** Return as soon as Nomad has accepted the change. */
    detach?: boolean;
    /** Promote canaries once they are healthy. Left out, only `revert` does. */
    promote?: boolean;
    /** How long the version must stay well after it is healthy. */
    bake?: Duration;
    /** Keep the counts that an autoscaler or an operator set. */
    preserveCounts?: boolean;
    /** Override soft-mandatory Sentinel policies, in a revert or a rollback too. */
    policyOverride?: boolean;
    /** The priority of the evaluation that registering or reverting starts. */
    evalPriority?: number;
    /** The port label that `address` and `addresses` refer to. */
    port?: string;
    /** How `address` is chosen. Left out, `auto`. */
    addressMode?: 'auto' | 'allocation' | 'public' | 'consul';
    /** A stable host or host:port for `address`: one for all jobs, or one for each job ID. */
    advertiseAddress?: string | Record<string, string>;
    /** `tcp`, or an HTTP path, that `address` must answer: one for all jobs, or one for each job ID. */
    probe?: string | Record<string, string>;
    /** Text that the body of an HTTP `probe` must contain. */
    probeExpect?: string;
    /** How long `probe` keeps trying. Left out, `30s`. */
    probeTimeout?: Duration;
    /** Headers for an HTTP `probe`. Their values are treated as secrets, but for `Host`, which is also the TLS name. */
    probeHeaders?: Record<string, string>;
}
/** The gates that ask what a version really answers. A plan says which would run. */
export interface GateOptions {
    /** A shell command that must exit 0, or a function that must not fail. A command may also be given for each job ID. */
    verify?: string | Record<string, string> | VerifyFunction;
    /** The ID of a parameterized job whose run must succeed: one for all jobs, or one for each job ID. */
    verifyJob?: string | Record<string, string>;
    /** The share of each address's requests that must pass `probe`, such as `99%` or 0.99. */
    probeSuccessRate?: string | number;
}
export interface AppOptions {
    /** The name of the app that the jobs make up. Its releases are recorded in Nomad Variables. */
    app?: string;
}
export interface AppListOptions {
    /** One app's name, or several names, patterns such as `shop-pr-*`, and `!pattern` lines that exclude. */
    app?: string | readonly string[];
}
export interface RollbackOptions {
    /** On failure, timeout or abort, take back the job that failed. `all` takes back every job that the call changed. */
    rollback?: boolean | 'all';
    /** The bound on the rollback. Left out, `5m`. */
    rollbackTimeout?: Duration;
}
export interface PlanOptions extends CommonOptions, AppOptions, GateOptions {
    /** Stop the app's jobs that have left the repository, once the release has succeeded. */
    pruneJobs?: boolean;
    /** Replace the allocations, or run batch work again, although the jobspec is unchanged. With `secrets`, only where one changes. */
    redeploy?: boolean | 'secrets';
    /** Keep the counts that an autoscaler or an operator set. */
    preserveCounts?: boolean;
    /** Keep the tasks' current resources, as in `nomad job run`. */
    preserveResources?: boolean;
    /** Override soft-mandatory Sentinel policies, as in `nomad job run`. */
    policyOverride?: boolean;
    /** Show the values of env, meta, templates and driver config in `diff`. */
    showValues?: boolean;
    /** Items to write to a Nomad Variable before the jobs are registered. Bytes must be UTF-8 text. */
    secrets?: Record<string, string | Uint8Array> | ReadonlyMap<string, string | Uint8Array>;
    /** The paths of the variables that get those items. Left out, `nomad/jobs/JOB`. */
    secretsPath?: string | readonly string[];
    /** What the app's release is called. Left out, the commit that is checked out, else the CI run's. */
    commit?: string;
    /** The deploy promotes its canaries. A plan needs it to tell whether the stages can work. */
    promote?: boolean;
    /** Paths or globs of volume specifications. A missing volume is created before the first job that needs it. */
    volumes?: string | readonly string[];
    /** Create a job's namespace if it is missing. */
    createNamespace?: boolean;
}
export interface DeployOptions extends PlanOptions, RolloutOptions, RollbackOptions {
    /** Register only if the job is still at this `jobModifyIndex`; with 0, only if it does not exist. */
    checkIndex?: number;
}
export interface StatusOptions extends CommonOptions, AppListOptions {
    /** Show the values of env, meta, templates and driver config in `diff`. */
    showValues?: boolean;
}
export interface WaitOptions extends RolloutOptions, RollbackOptions, GateOptions, AppOptions {
    /** Stop the app's jobs that have left the repository, once the release has succeeded. */
    pruneJobs?: boolean;
    /** The app's release to follow. Left out, the one that this CI run has made, else the latest. */
    commit?: string;
    /** The version to judge. Left out, the latest. */
    jobVersion?: number;
}
export interface RevertOptions extends RolloutOptions, AppOptions {
    /** The app's release to return to; a unique prefix is enough. Left out, the previous release. */
    toCommit?: string;
    /** Show the values of env, meta, templates and driver config in the `diff` of an app's dry run. */
    showValues?: boolean;
    /** The version to take back. It is an error if the job has moved on to another release. */
    jobVersion?: number;
    /** The version number or tag to return to. Left out, the previous release. */
    toVersion?: number | string;
}
export interface DispatchOptions extends WatchOptions {
    /** Return as soon as Nomad has accepted the work. */
    detach?: boolean;
    /** The metadata for a parameterized job. */
    meta?: Record<string, string | number | boolean>;
    /** The payload, as text. */
    payload?: string;
    /** A file that holds the payload. */
    payloadFile?: string;
}
export interface StopOptions extends CommonOptions, AppListOptions {
    /** Return as soon as Nomad has accepted the stop. */
    detach?: boolean;
    /** Also remove the job from Nomad's state, and an app's secrets and record. */
    purge?: boolean;
    /** Delete the job's orphaned service registrations. */
    pruneServices?: boolean;
}
export type HealOptions = WatchOptions;
