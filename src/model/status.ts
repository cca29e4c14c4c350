// The one list of statuses. The reference and the help of the CLI are made from it.

// biome-ignore format: a table reads best with one row a line
export const STATUSES = {
  successful: { exitCode: 0, help: 'This version is healthy everywhere it should run, or the batch work exited 0, or the command did its work' },
  submitted: { exitCode: 0, help: 'Nomad accepted the change, and the step did not wait because of `detach`. In `status` of an app, a release is under way' },
  scheduled: { exitCode: 0, help: 'A periodic or parameterized job is registered, and nothing runs yet' },
  'awaiting-promotion': { exitCode: 0, help: 'The canaries are healthy and wait for a person or `command: promote`' },
  failed: { exitCode: 1, help: 'The rollout, the work or a gate failed. Or Nomad reverted or refused the job, someone stopped it, a system job has no eligible node, an input is bad, the step refused the change, or Nomad never answered' },
  'timed-out': { exitCode: 3, help: 'The step reached `timeout`, or the rollout stopped making progress. The message says what the step was still waiting for, such as capacity' },
  superseded: { exitCode: 4, help: 'Another version replaced this one before it finished. With `app`, a later step or run has taken over one of the jobs' },
  unknown: { exitCode: 5, help: 'Nomad has kept nothing that shows how the job ended' },
  cancelled: { exitCode: 130, help: 'The step got SIGINT or SIGTERM, or with `fail-fast` another job failed. Nomad carries on, unless `rollback` is set' },
  skipped: { exitCode: 1, help: 'Only in `results`: the job is in a later stage than one that failed, and was never started' },
} as const

export type Status = keyof typeof STATUSES

/** A release whose step has not ended has no status of a step yet. */
export type ReleaseStatus = Status | 'under-way'

export function isGreen(status: Status): boolean {
  return STATUSES[status].exitCode === 0
}
