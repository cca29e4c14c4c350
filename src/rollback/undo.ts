// Reverts or stops one job. Every call reads the job's history anew, so a second call joins what the first began.

import { isParent } from '../model/job.ts'
import type { Job } from '../model/nomad.ts'
import type { RollbackResult } from '../model/outcome.ts'
import { isGreen } from '../model/status.ts'
import { reportKeptVolumes } from '../model/volume.ts'
import { endingOf } from '../release/attempt.ts'
import { warnOfLoweredCounts } from '../release/counts.ts'
import type { JournalEntry } from '../release/journal.ts'
import type { JobContext } from '../release/step.ts'
import { targetOf } from '../release/waiting.ts'
import { OutcomeError } from '../support/errors.ts'
import type { ChangedVariable } from '../verdict/policy.ts'
import type { Target } from '../verdict/snapshot.ts'
import { putBackReplaced, revertJob } from '../writes/revert.ts'
import { deregister } from '../writes/stop.ts'
import { readVersionState } from './history.ts'
import type { RollbackOptions } from './options.ts'
import type { UndoRequest } from './plan.ts'
import { planUndo } from './plan.ts'
import { waitAndReplaceCrashed } from './recovery.ts'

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
 * Sends the revert or the stop. With `wait` it waits for that, and for the restarts that the restored secrets cause.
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
    const { ending, current } = await waitAndReplaceCrashed(context, { ...target, isReturn: true }, restores, options)
    if (!isGreen(ending.status)) return { kind: 'unfinished', version, current, ending }
    return version === undefined
      ? { kind: 'stopped' }
      : { kind: 'restored', version, current, isRunning: !isParent(target.job), image: onlyImageOf(target.job) }
  } catch (error) {
    return { kind: 'failed', reason: endingOf(error, context.api, 'rolling back').reason, isLeftToHost: false }
  }
}

/** The job's container image, if it has exactly one. A message names the release by it. */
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
  const request = planUndo(how, entry, state, options.preserveCounts)
  switch (request.do) {
    case 'nothing':
      return skipped(request.reason, state.current)
    case 'send-stop':
      return unlessOvertaken(context, request.current, await sendStop(context, request.current, options), options)
    case 'send-revert':
      return unlessOvertaken(context, request.current, await sendRevert(context, request, options), options)
    case 'follow-stop': {
      const target: Target = { job: request.ours, goal: 'stop', since: request.current.JobModifyIndex }
      return { kind: 'accepted', target, version: undefined }
    }
    case 'follow-revert': {
      if (request.isAutomatic) context.reporter.progress(`Nomad is reverting to version ${request.to} by itself`)
      const target: Target = { job: request.current, goal: 'run', since: request.current.JobModifyIndex }
      return { kind: 'accepted', target, version: request.to }
    }
  }
}

/**
 * While the revert or the stop was on its way, a later step may have found this step's version to be what it wants.
 * That step registers nothing, so this one puts the version back.
 */
async function unlessOvertaken(
  context: JobContext,
  ours: Job,
  sent: Accepted,
  { flags }: RollbackOptions,
): Promise<Accepted | Skipped> {
  const { api, ref, step } = context
  const rival = await step.precedence.lookBriefly(api)
  if (!rival?.hasTaken(ref) || rival.wants(ref) !== 'same') return sent
  const { value: live } = await api.job(ref.id)
  const isUndone = sent.version === undefined ? live?.Stop : live?.JobModifyIndex === sent.target.job.JobModifyIndex
  if (!live || !isUndone) return sent
  const { job } = await revertJob(context, live, ours, { preserveCounts: false, flags })
  return { ...skipped(`${rival.reason} with this same job, so it was put back`, job), isTakenOver: true }
}

async function sendStop(context: JobContext, ours: Job, { flags }: RollbackOptions): Promise<Accepted> {
  const { api, ref, reporter, step } = context
  step.journal.note(ref, { isBeingUndone: true })
  reporter.progress('stopping the job, which did not run before this step')
  const { EvalID, EvalCreateIndex, JobModifyIndex } = await deregister(api, ours, false)
  reportKeptVolumes(reporter, ours)
  if (JobModifyIndex) await putBackReplaced(context, ours, JobModifyIndex, flags)
  const since = EvalCreateIndex || ours.ModifyIndex
  const target: Target = { job: ours, goal: 'stop', since, evalId: EvalID || undefined }
  return { kind: 'accepted', target, version: undefined }
}

async function sendRevert(
  context: JobContext,
  { current, earlier }: Extract<UndoRequest, { do: 'send-revert' }>,
  options: RollbackOptions,
): Promise<Accepted> {
  const { ref, reporter, step } = context
  step.journal.note(ref, { isBeingUndone: true })
  reporter.progress(`rolling back to version ${earlier.Version}`)
  const registered = await revertJob(context, current, earlier, options)
  warnOfLoweredCounts(reporter, registered.job, current)
  return { kind: 'accepted', target: targetOf(registered), version: earlier.Version }
}
