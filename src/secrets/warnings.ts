// The warnings about running tasks: which get a new value before a canary has tried it, and which keep the old one.
// No warning quotes a value. No I/O.

import type { Job, JobDefinition } from '../model/nomad.ts'
import type { Reader, Staleness, VariableItems } from '../model/templates.ts'
import { readersOf } from '../model/templates.ts'
import { some } from '../support/words.ts'
import { runsTheSame } from '../writes/ownership.ts'
import { mayRead } from './path.ts'

type ChangedItems = Required<VariableItems>

const WHY_STALE: Record<Staleness, string> = {
  'secret-block': 'is read only when the task starts',
  'ran-at-start': 'was read when the allocation started',
  once: 'is rendered only once',
  environment: 'sets the environment, which only a restart changes',
  'not-told': 'is rendered again, but the task is not told',
}

/** For `redeploy: secrets`. These tasks get a signal or run a script, or their restart is not certain enough to refuse. */
export function reactionWarnings(jobs: readonly Job[], change: ChangedItems): string[] {
  return jobs.flatMap((job) => {
    const readers = changeReaders(job, change).filter((each) => each.reactionMs !== undefined && !each.isSureToRestart)
    if (readers.length === 0) return []
    const names = readers.map(nameOfReader)
    return `In job "${job.ID}", ${some(names, 3, ', ')} ${verbFor(readers, 'reads')} variable "${change.path}", and the running allocations take up a change at once, before any canary. Set \`change_mode = "noop"\` there, and deploy that before you change the secret.`
  })
}

/** `running` are the versions that run now, and `written` the step's jobspecs, whose changed groups start anew anyway. */
export function staleWarnings(
  running: readonly Job[],
  written: readonly JobDefinition[],
  change: ChangedItems,
): string[] {
  return running.flatMap((job) => {
    const next = written.find(({ ID }) => ID === job.ID)
    const readers = changeReaders(job, change).filter(
      ({ group, staleness }) =>
        staleness && (!next || runsTheSame(onlyGroup(next, group, job), onlyGroup(job, group, job))),
    )
    if (readers.length === 0) return []
    const fix = next ? 'Deploy again without `redeploy: false`' : 'Deploy that job with `redeploy`'
    const keys = some(change.keys, 5, ', ')
    return `Job "${job.ID}" ${verbFor(readers, 'keeps')} the old value of ${keys} from variable "${change.path}": ${describeStale(readers)}. ${fix} before you revoke that value.`
  })
}

export function describeStale(readers: readonly Reader[]): string {
  return some(
    readers.flatMap((each) =>
      each.staleness ? `in ${nameOfTask(each)}, ${each.source} ${WHY_STALE[each.staleness]}` : [],
    ),
  )
}

export function nameOfReader(reader: Reader): string {
  return `${reader.source} of ${nameOfTask(reader)}`
}

function changeReaders(job: Job, change: ChangedItems): Reader[] {
  return change.keys.length > 0 ? readersOf(job, change).filter((reader) => mayRead(reader, job.ID, change.path)) : []
}

/** The stamp of an earlier `redeploy` is carried over, so the job's meta counts as the running version has it. */
function onlyGroup(job: JobDefinition, name: string, running: Job): JobDefinition {
  const TaskGroups = job.TaskGroups?.filter(({ Name }) => Name === name)
  return { ...job, Meta: { ...running.Meta, ...job.Meta }, TaskGroups }
}

function nameOfTask({ task, group }: Reader): string {
  return `task "${task}" of group "${group}"`
}

function verbFor(readers: readonly Reader[], verb: 'reads' | 'keeps'): string {
  return readers.some(({ isCertain }) => isCertain) ? verb : `may ${verb.slice(0, -1)}`
}
