/**
 * Every secret in a named value. Under a secret name that is every string within the value, and under any other it is
 * what the secret-named keys of its objects hold. Text that is an HCL or JSON list, object or quoted string counts by
 * its strings too.
 */
export declare function secretsWithin(name: string, value: unknown): string[];
/** Every string within a value that is known to be secret, whatever its name. */
export declare function stringsWithin(value: unknown): string[];
/** The secrets that the step knows of. Hosts mask only their own log, so everything is redacted here as well. */
export declare class Secrets {
    private readonly announced;
    private readonly forms;
    private readonly pieces;
    /**
     * For each hash of a piece's first characters, a bit for each length that such a piece has. A regular expression
     * would be simpler, but V8 refuses a large one with an error that quotes it.
     */
    private readonly lengths;
    private readonly onNew;
    constructor(onNew?: (secret: string) => void);
    /** Without `isAnnounced`, the secret is only redacted here, and the host never sees it. */
    add(secret: string, { isAnnounced }?: {
        isAnnounced?: boolean | undefined;
    }): void;
    /**
     * Adds values that the step has read from Nomad, and was not given. They may be plain settings, and hiding "true" or
     * "8080" everywhere would garble the log.
     */
    addFound(values: Iterable<string>): void;
    /** Secrets that overlap or touch become one `***`. */
    redact(text: string): string;
    /** Finds the secrets that stand in the text as they are, or under up to `depth` layers of escapes. */
    private find;
    /** Every character of every log passes through this loop, so its cost does not depend on the number of secrets. */
    private piecesIn;
    /** Finds what is left of the secrets whose end `oneLine` has cut off. */
    private cutShortIn;
    private index;
    private longestPieceAt;
}
