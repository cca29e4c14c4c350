export const COMMANDS = {
  deploy: 'Register jobs and wait for their rollout',
  plan: 'Validate jobs and show what a deploy would change',
  wait: 'Wait for a rollout that is already under way',
  promote: 'Promote healthy canaries and wait for the rest of the rollout',
  status: 'Say what runs now: the health of jobs, and with `app` the release, its history and any drift',
  revert: 'Return to the previous release and wait for it',
  dispatch: 'Run a parameterized or periodic job now and wait for it',
  stop: 'Stop jobs and wait until their allocations have ended',
  heal: 'Bring back system jobs that lack allocations, and delete orphaned services',
} as const

export type Command = keyof typeof COMMANDS
