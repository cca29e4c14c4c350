// The restarts that a write of `secrets` would cause, and that the inputs or the kind of job rule out. No I/O.

import type { Refusal } from '../model/allow.ts'
import { refusal } from '../model/allow.ts'
import { isBatchWork } from '../model/job.ts'
import type { Reader, VariableItems } from '../model/templates.ts'
import { readersOfTask } from '../model/templates.ts'
import { some } from '../support/words.ts'
import type { RunningJob } from './running.ts'
import { nameOfReader } from './warnings.ts'

/** `wantsRollout` says that `redeploy: secrets` asks for the value to reach the services through their rollouts. */
export function refuseRestarts(
  jobs: readonly RunningJob[],
  change: Required<VariableItems>,
  wantsRollout: boolean,
): Refusal[] {
  const keys = some(change.keys, 5, ', ')
  return jobs.flatMap((running) => {
    const { job } = running
    const readers = restartingReaders(running, change)
    if (readers.length === 0 || !(wantsRollout || isBatchWork(job))) return []
    const names = some(readers.map(nameOfReader), 3, ', ')
    const reason = isBatchWork(job)
      ? `Writing ${keys} to variable "${change.path}" would restart the running work of job "${job.ID}", which would begin again: ${names} reads it. Wait until that work has ended, or set \`change_mode = "noop"\` there.`
      : `Writing ${keys} to variable "${change.path}" would restart every allocation of job "${job.ID}" at once, before any canary has tried the value: ${names} reads it. Set \`change_mode = "noop"\` there, and deploy that before you change the secret.`
    return refusal(reason, 'outage')
  })
}

function restartingReaders({ job, live }: RunningJob, change: VariableItems): Reader[] {
  // An allocation of an older version may have other templates.
  const own = live.filter(({ JobVersion }) => JobVersion === job.Version)
  return job.TaskGroups.flatMap(({ Name: group, Tasks }) =>
    (Tasks ?? [])
      .filter(({ Name }) =>
        own.some((each) => each.TaskGroup === group && each.TaskStates?.[Name]?.State === 'running'),
      )
      .flatMap((task) => readersOfTask(task, change))
      .filter(({ isSureToRestart }) => isSureToRestart)
      .map((reader) => ({ ...reader, group })),
  )
}
