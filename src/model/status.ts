// The one list of statuses. The reference and the help of the CLI are made from it.

// biome-ignore format: a table reads best with one row a line
export const STATUSES = {
  successful: { exitCode: 0, help: 'This version is healthy everywhere it should run, or the batch work exited 0, or the command did its work' },
  submitted: { exitCode: 0, help: 'Nomad accepted the change, and `detach` asked not to wait' },
  scheduled: { exitCode: 0, help: 'A periodic or parameterized job is registered; nothing runs yet' },
  'awaiting-promotion': { exitCode: 0, help: 'The canaries are healthy and wait for a person or `command: promote`' },
  failed: { exitCode: 1, help: 'The rollout or the work failed; Nomad reverted or refused it; someone stopped it; a system job has no eligible node; an input is bad; Nomad never answered; or a gate failed' },
  'timed-out': { exitCode: 3, help: '`timeout` passed. The message says what was still awaited; lack of capacity is waited out' },
  superseded: { exitCode: 4, help: 'Another version replaced this one before it finished' },
  unknown: { exitCode: 5, help: 'Every trace of the outcome is gone' },
  cancelled: { exitCode: 130, help: 'The step got SIGINT or SIGTERM, or with `fail-fast` another job failed. Nomad carries on, unless `rollback` is set' },
  skipped: { exitCode: 1, help: 'Only in `results`: the job is in a later stage than one that failed, and was never started' },
} as const

export type Status = keyof typeof STATUSES

/** A release whose step has not ended has no status of a step yet. */
export type ReleaseStatus = Status | 'under-way'

export function isGreen(status: Status): boolean {
  return STATUSES[status].exitCode === 0
}
