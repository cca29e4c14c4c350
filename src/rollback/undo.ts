// Reverts or stops one job. Every call reads the job's history anew, so a second call joins what the first began.

import { isParent } from '../model/job.ts'
import type { Job } from '../model/nomad.ts'
import type { RollbackResult } from '../model/outcome.ts'
import { isSameJob } from '../model/same-job.ts'
import { isGreen } from '../model/status.ts'
import { endingOf } from '../release/attempt.ts'
import { warnOfLoweredCounts } from '../release/counts.ts'
import type { JournalEntry } from '../release/journal.ts'
import type { JobContext } from '../release/step.ts'
import { targetOf } from '../release/waiting.ts'
import { OutcomeError } from '../support/errors.ts'
import type { ChangedVariable } from '../verdict/policy.ts'
import type { Target } from '../verdict/snapshot.ts'
import { putBackReplaced, revertedJob, revertJob } from '../writes/revert.ts'
import { deregister } from '../writes/stop.ts'
import type { VersionState } from './history.ts'
import { readVersionState, versionToReturnTo } from './history.ts'
import type { RollbackOptions } from './options.ts'
import { waitAndBringBack } from './recovery.ts'

/** A job that the plan takes back. */
export interface Undo {
  context: JobContext
  how: 'revert' | 'stop'
}

/** A revert or a stop that Nomad has accepted. */
interface Accepted {
  kind: 'accepted'
  target: Target
  /** The version whose spec returns. It is undefined for a stop. */
  version: number | undefined
}

type Skipped = Extract<RollbackResult, { kind: 'skipped' }>

/**
 * Sends the revert or the stop. With `wait` it sees that through, and also the restarts that the restored secrets cause.
 * It never throws.
 */
export async function undoJob(
  undo: Undo,
  options: RollbackOptions,
  wait?: { restores: readonly ChangedVariable[] },
): Promise<RollbackResult> {
  const { context } = undo
  try {
    // Where another version came first, a second read tells whether that was Nomad's own revert.
    const start = await startUndo(undo, options).catch((error) =>
      error instanceof OutcomeError ? startUndo(undo, options) : Promise.reject(error),
    )
    if (start.kind === 'skipped') return start
    const { version, target } = start
    if (!wait) return { kind: 'sent', version, current: target.job.Version, isLeftToHost: false }
    const restores = version === undefined ? [] : wait.restores
    const { ending, current } = await waitAndBringBack(context, { ...target, isReturn: true }, restores, options)
    if (!isGreen(ending.status)) return { kind: 'unfinished', version, current, ending }
    return version === undefined
      ? { kind: 'stopped' }
      : { kind: 'restored', version, current, isRunning: !isParent(target.job), image: onlyImageOf(target.job) }
  } catch (error) {
    return { kind: 'failed', reason: endingOf(error, context.api, 'rolling back').reason, isLeftToHost: false }
  }
}

/** An operator knows a release by its image, where it has just one. */
function onlyImageOf({ TaskGroups }: Job): string | undefined {
  const images = new Set(TaskGroups.flatMap(({ Tasks }) => Tasks ?? []).map(({ Config }) => Config?.image))
  const [image] = images
  return images.size === 1 && typeof image === 'string' && !image.includes('${') ? image : undefined
}

export function skipped(reason: string, current: Job | undefined): Skipped {
  return { kind: 'skipped', reason, current: current && { version: current.Version, isStopped: current.Stop } }
}

async function startUndo({ context, how }: Undo, options: RollbackOptions): Promise<Accepted | Skipped> {
  const entry = context.step.journal.entryOf(context.ref) as JournalEntry
  const state = await readVersionState(context.api, entry)
  switch (state.is) {
    case 'missing': {
      const wasRegistered = entry.change && 'index' in entry.change.after
      return skipped(wasRegistered ? 'the job or its version is gone' : 'nothing was registered', state.current)
    }
    case 'replaced': {
      const { current } = state
      return skipped(
        current.Stop ? 'someone stopped the job' : `version ${current.Version} is newer than this step's`,
        current,
      )
    }
    case 'stopped': {
      const target: Target = { job: state.ours, goal: 'stop', since: state.current.JobModifyIndex }
      return { kind: 'accepted', target, version: undefined }
    }
    case 'reverted': {
      if (state.isAutomatic) context.reporter.progress(`Nomad is reverting to version ${state.to} by itself`)
      const target: Target = { job: state.current, goal: 'run', since: state.current.JobModifyIndex }
      return { kind: 'accepted', target, version: state.to }
    }
    case 'current':
      if (state.current.Stop) return skipped('the job is stopped', state.current)
      return how === 'stop' ? sendStop(context, state.current, options) : sendRevert(context, state, options)
  }
}

async function sendStop(context: JobContext, ours: Job, { flags }: RollbackOptions): Promise<Accepted> {
  const { api, ref, reporter, step } = context
  step.journal.note(ref, { isBeingUndone: true })
  reporter.progress('stopping the job, which did not run before this step')
  const { EvalID, EvalCreateIndex, JobModifyIndex } = await deregister(api, ours, false)
  if (JobModifyIndex) await putBackReplaced(context, ours, JobModifyIndex, flags)
  const since = EvalCreateIndex || ours.ModifyIndex
  const target: Target = { job: ours, goal: 'stop', since, evalId: EvalID || undefined }
  return { kind: 'accepted', target, version: undefined }
}

async function sendRevert(
  context: JobContext,
  { versions, ours, current }: Extract<VersionState, { is: 'current' }>,
  options: RollbackOptions,
): Promise<Accepted | Skipped> {
  const { ref, reporter, step } = context
  const earlier = versionToReturnTo(versions, ours, step.journal.entryOf(ref)?.change?.avoids)
  if (!earlier) {
    const isNew = ours.Version === 0 && isParent(ours)
    return skipped(isNew ? 'the job is new' : 'there is no earlier stable version to return to', current)
  }
  const wanted = revertedJob(current, earlier, options.preserveCounts)
  if (isSameJob(wanted, current)) return skipped(`version ${earlier.Version} has the same spec`, current)
  step.journal.note(ref, { isBeingUndone: true })
  reporter.progress(`rolling back to version ${earlier.Version}`)
  const registered = await revertJob(context, current, earlier, options)
  warnOfLoweredCounts(reporter, wanted, current)
  return { kind: 'accepted', target: targetOf(registered), version: earlier.Version }
}
