export interface Endpoint {
    /** An IPv6 address has no brackets here. */
    host: string;
    port: number | undefined;
}
export interface AdvertisedAddress extends Endpoint {
    isTls: boolean;
}
export declare const ADDRESS_MODES: readonly ['auto', 'allocation', 'public', 'consul'];
/** An input that takes `JOB=value` lines. A job's own line wins over the bare value, and may turn the input off. */
export interface PerJob<T> {
    bare: T | undefined;
    named: ReadonlyMap<string, T | undefined>;
}
/** The address inputs as they hold for one job. */
export interface JobAddressOptions {
    port: string | undefined;
    /** It is undefined where the input was left out, which chooses as `auto` does. */
    addressMode: (typeof ADDRESS_MODES)[number] | undefined;
    advertise: AdvertisedAddress | undefined;
    /** It is `tcp`, or a path that starts with a slash. */
    probe: string | undefined;
    /** The text that the body of an HTTP probe must contain. */
    probeExpect: string | undefined;
    /** Their names are in lower case. */
    probeHeaders?: Record<string, string>;
    probeTimeoutMs: number;
}
/** The address inputs of a step. `advertise` and `probe` are undefined where they are set for no job. */
export interface AddressOptions extends Omit<JobAddressOptions, 'advertise' | 'probe'> {
    advertise: PerJob<AdvertisedAddress> | undefined;
    probe: PerJob<string> | undefined;
}
export declare function addressOptionsFor(jobId: string, options?: AddressOptions): JobAddressOptions;
