import type { ReleaseStatus, Status } from './status.js';
export interface AllocationOutput {
    id: string;
    name: string;
    group: string;
    node: string;
    status: string;
    healthy: boolean | null;
    ports: Record<string, string>;
}
export interface ServiceOutput {
    name: string;
    provider: string;
    id: string;
    address: string;
    dnsName: string | null;
    allocId: string;
}
export interface OrphanOutput {
    name: string;
    id: string;
    allocId: string;
    jobId: string;
    address: string;
    pruned: boolean;
}
export interface Coverage {
    running: number;
    eligible: number;
    /** Each known node that does not run the job, and why. */
    nodes: {
        node: string;
        eligible: boolean;
        reason: string;
    }[];
}
/** One job's outputs. A value that does not apply, or is not known, is null. */
export interface JobResult {
    status: Status;
    /** One line that says why. */
    message: string;
    /** After `dispatch`, this is the child's ID. */
    jobId: string | null;
    namespace: string | null;
    /** It is null where neither the inputs nor the jobspec name one. */
    region: string | null;
    /** The version that was registered or judged. */
    jobVersion: number | null;
    /** The stored job's `JobModifyIndex`, for `checkIndex`. */
    jobModifyIndex: number | null;
    /** The evaluation that the change started. */
    evalId: string | null;
    /** The job's page in Nomad's UI. */
    uiUrl: string | null;
    /** It is 0 for successful batch work, and the failing task's code where that has one. */
    exitCode: number | null;
    /** Whether the step made a new version, or in a plan or a dry run, would make one. */
    changed: boolean;
    deploymentId: string | null;
    /** Nomad's own status of that deployment. */
    deploymentStatus: string | null;
    /** This version's allocations, without superseded and rescheduled ones. */
    allocations: AllocationOutput[];
    /** Each running allocation's own `host:port`. */
    addresses: string[];
    /** The best single address. */
    address: string | null;
    /** Whether both the host and the port of `address` survive a reschedule. */
    addressStable: boolean;
    services: ServiceOutput[];
    orphanedServices: OrphanOutput[];
    /** The earlier version whose spec runs again. */
    rolledBackTo: number | null;
    /** The plan, as text. */
    diff: string | null;
    /** The nodes that a system or sysbatch job runs on. */
    coverage?: Coverage;
    /** The requests that `probeSuccessRate` has judged, over all addresses. */
    probe?: {
        requests: number;
        failures: number;
    };
    /** Whether the job is not what the app's current release registered. Only a step with `app` tells. */
    drift?: boolean;
}
/** One recorded deploy of an app. */
export interface ReleaseOutput {
    commit: string | null;
    actor: string | null;
    runUrl: string | null;
    /** When its step ended, or began while it is under way, in ISO 8601. */
    time: string;
    status: ReleaseStatus;
    /** The IDs of its jobs. */
    jobs: string[];
}
/** One app of a step that is about many. */
export interface AppOutput {
    name: string;
    namespace: string;
    /** The commit of the release that runs. */
    commit: string | null;
    /** It is `submitted` while a release is under way. */
    status: Status;
    /** When that release was made, in ISO 8601. */
    time: string | null;
    message: string;
}
/** One part of a diagnosis. */
export interface Section {
    title: string;
    text: string;
}
/** The outputs of a step. With several jobs, the scalar ones describe the job that decides the step's colour. */
export interface StepResult extends Omit<JobResult, 'coverage' | 'drift' | 'probe' | 'region'> {
    /** The IDs of the jobs whose `changed` is true, in input order. */
    changedJobs: string[];
    /** The commit of the app's release that runs when the step ends. */
    commit: string | null;
    /** The app's releases, newest first. */
    releases: ReleaseOutput[];
    /** The IDs of the app's jobs that have left the repository, whether or not they were stopped. */
    removedJobs: string[];
    /** The apps that a pattern has matched, red ones first. */
    apps: AppOutput[];
    /** One result for each job, in input order. */
    results: JobResult[];
}
