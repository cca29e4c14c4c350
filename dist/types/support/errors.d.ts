/** A place in one of the user's files. */
export interface Place {
    file: string;
    line?: number;
    column?: number;
}
/** A fault that its message explains in full, and that no retry mends. */
export declare class UserError extends Error {
    readonly name: string;
    readonly place: Place | undefined;
    constructor(message: string, place?: Place);
}
export declare function messageOf(error: unknown): string;
/** Ends the work on a job early, with a red status other than `failed`. */
export declare class OutcomeError extends Error {
    readonly name: string;
    readonly status: 'superseded' | 'unknown';
    constructor(status: OutcomeError['status'], message: string);
}
/** The job is not at the index that the user expects, because someone else has changed it. */
export declare class ConflictError extends UserError {
    readonly name: string;
}
