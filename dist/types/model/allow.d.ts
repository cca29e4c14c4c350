import type { Ending } from './outcome.js';
import type { Reporter } from './reporter.js';
export declare const ALLOW_WORDS: {
    readonly outage: 'A change that stops, restarts or unroutes what the jobspec or the inputs ask to keep serving';
    readonly 'data-loss': 'A canary that would take the place of an allocation whose disk was to be kept';
    readonly 'shared-service': "A copy under another `job` that would register as the original's service";
    readonly 'other-namespace': 'A jobspec whose namespace or region is not the one that the input names';
    readonly 'secret-mismatch': 'A secret that would not reach a task as it was given';
    readonly 'older-run': 'A step of a run that is older than the one which deployed last';
    readonly 'reverted-commit': 'A deploy of a commit that `revert` took back';
};
export type AllowWord = keyof typeof ALLOW_WORDS;
/** A reason not to begin, found before the first write. `reason` says what would happen, and how to avoid it. */
export interface Refusal extends Ending {
    /** The word that goes past it, if any does. */
    allow?: AllowWord;
}
export declare function refusal(reason: string, allow?: AllowWord): Refusal;
/** Takes out the refusals that `allow` goes past, and tells the others' readers which word would. */
export declare function unlessAllowed(refusals: readonly Refusal[], allowed: ReadonlySet<AllowWord>, reporter: Reporter): Refusal[];
