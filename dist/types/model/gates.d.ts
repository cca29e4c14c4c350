import type { PerJob } from './address.js';
/** What `verify` and `verify-job` are told about the version. Before a promotion, the allocations are its canaries. */
export interface VerifyTarget {
    jobId: string;
    namespace: string;
    jobVersion: number;
    /** Before a promotion it is a canary's own, since any other reaches the old version. It is empty without a port. */
    address: string;
    addresses: string[];
    allocationIds: string[];
}
/** The version fails if the function rejects, or resolves to false. `signal` aborts when its answer is no longer needed. */
export type VerifyFunction = (target: VerifyTarget & {
    signal: AbortSignal;
}) => unknown;
/** The gates of a step. */
export interface GateOptions {
    /** What each gate has read from its input, by the gate's name. */
    values: ReadonlyMap<string, PerJob<unknown>>;
    /** From 0 to 1. */
    successRate: number | undefined;
    workingDirectory: string;
    /** The `port` input, which tells the jobs that serve from those that do not. */
    port: string | undefined;
}
/** The gates as they hold for one job. */
export interface JobGates extends Omit<GateOptions, 'values'> {
    values: ReadonlyMap<string, unknown>;
}
/** One gate that has run, for the summary. */
export interface GateRecord {
    gate: string;
    measured: string;
    ms: number;
}
/** The target as text, under the names of `verify-job`'s meta. `verify` gets them in upper case, with a prefix. */
export declare function valuesOf(target: VerifyTarget): Record<(typeof VERIFY_KEYS)[number], string>;
export declare const VERIFY_KEYS: readonly ['job_id', 'namespace', 'job_version', 'address', 'addresses', 'allocation_ids'];
