export declare const COMMANDS: {
    readonly deploy: 'Register jobs and wait for their rollout';
    readonly plan: 'Validate jobs and show what a deploy would change';
    readonly wait: 'Wait for a rollout that is already under way';
    readonly promote: 'Promote healthy canaries and wait for the rest of the rollout';
    readonly status: 'Say what runs now: the health of jobs, and with `app` the release, its history and any drift';
    readonly revert: 'Return to the previous release and wait for it';
    readonly dispatch: 'Run a parameterized or periodic job now and wait for it';
    readonly stop: 'Stop jobs and wait until their allocations have ended';
    readonly heal: 'Bring back system jobs that lack allocations, and delete orphaned services';
};
export type Command = keyof typeof COMMANDS;
