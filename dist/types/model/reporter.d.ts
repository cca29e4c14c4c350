import { Secrets } from '../support/secrets.js';
import type { Command } from './command.js';
import type { Listener } from './events.js';
/** A command that a message advises. In a step with `app`, it is about the app. */
export interface NextStep {
    command: Command;
    job: {
        id: string;
        namespace: string;
        region?: string;
    };
    inputs?: Record<string, string | true>;
}
/** Where the events go. */
export interface Audience {
    listener: Listener;
    /** When the step began, on the clock of `performance.now()`. */
    startedAt: number;
    /** Resolves once the listener can take more. Whoever emits much, such as a task's log, waits for it. */
    drained?: () => Promise<void>;
    /** A terminal spells a command out, so that it can be pasted. */
    commandLineOf?: (next: NextStep) => string;
}
export declare class Reporter {
    readonly secrets: Secrets;
    readonly job: string | undefined;
    private readonly audience;
    private readonly app;
    constructor(audience: Audience, secrets?: Secrets, job?: string, app?: string);
    /** A reporter whose every event names the job. */
    about(job: string): Reporter;
    /** A reporter for one of a step's many apps, whose jobs may have the same IDs as another's. */
    aboutApp(app: string): Reporter;
    get elapsedMs(): number;
    progress(text: string): void;
    waiting(text: string | undefined): void;
    info(text: string): void;
    notice(text: string): void;
    warning(text: string): void;
    diagnosis(title: string, text: string): void;
    /** The end of a log that has been streamed already. The summary shows it, and the log does not repeat it. */
    logTail(title: string, text: string): void;
    details(title: string, text: string): void;
    taskLog(allocationId: string, task: string, stream: 'stdout' | 'stderr', line: string): void;
    drained(): Promise<void>;
    /** "Run …", in the host's own terms. It must end its message, since a command line takes no full stop. */
    howToRun(next: NextStep): string;
    clean(text: string): string;
    private emit;
}
