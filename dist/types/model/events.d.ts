interface Stamp {
    /**
     * The job that the event is about: its ID, or `ID@namespace` where the step spans several namespaces, and `app/ID`
     * where it is about many apps.
     */
    job: string | undefined;
    /** The time since the step began. */
    elapsedMs: number;
}
/** The data of an event. All text is free of the secrets that the step knows, and of workflow commands. */
export type EventData = 
/** Something has happened, or the step has begun to wait for something else. */
{
    type: 'progress';
    text: string;
}
/** What the job waits for now, for a live display. It is undefined once the wait is over. */
 | {
    type: 'waiting';
    text: string | undefined;
} | {
    type: 'info' | 'notice' | 'warning';
    text: string;
}
/**
 * Why something fails: a task's events, the end of its log, a check's output, or what stops a placement. With
 * `isRepeat`, the text has come before, as `task-log` events.
 */
 | {
    type: 'diagnosis';
    title: string;
    text: string;
    isRepeat?: boolean;
}
/** Lines that belong together, such as a plan. */
 | {
    type: 'details';
    title: string;
    text: string;
}
/** One line of the log of batch work that is being followed. */
 | {
    type: 'task-log';
    allocationId: string;
    task: string;
    stream: 'stdout' | 'stderr';
    text: string;
}
/** A secret that the caller should mask in its own output. It comes before any text that could hold it. */
 | {
    type: 'secret';
    value: string;
};
/** One event of a step. */
export type StepEvent = EventData & Stamp;
export type Listener = (event: StepEvent) => void;
export {};
