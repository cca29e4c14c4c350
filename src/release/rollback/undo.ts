// Takes back one job's receipt. Every call reads the job's history anew, so a second call joins what the first began.

import { isBatchWork, isParent } from '../../model/job.ts'
import type { Job } from '../../model/nomad.ts'
import type { RollbackResult } from '../../model/outcome.ts'
import { isInScope } from '../../model/outcome.ts'
import { rollbackTarget } from '../../model/releases.ts'
import { isSameJob, isSameRelease } from '../../model/same-job.ts'
import { isGreen } from '../../model/status.ts'
import { autoRevertSource } from '../../model/versions.ts'
import type { Api } from '../../nomad/api.ts'
import { OutcomeError } from '../../support/errors.ts'
import type { Target } from '../../verdict/snapshot.ts'
import { findOurVersion } from '../../writes/ownership.ts'
import { putBackReplaced, revertedJob, revertJob } from '../../writes/revert.ts'
import { deregister } from '../../writes/stop.ts'
import { endingOf } from '../attempt.ts'
import { warnOfLoweredCounts } from '../counts.ts'
import { waitAndPromote } from '../rollout.ts'
import type { ChangedVariable } from '../secrets/secrets.ts'
import type { JobContext } from '../step.ts'
import { openWatch, targetOf } from '../waiting.ts'
import type { Receipt } from './journal.ts'

export interface RollbackOptions {
  /** `job` takes back each job that fails, and `all` every job that the step changed. */
  scope: 'job' | 'all'
  timeoutMs: number
  preserveCounts: boolean
  reevaluateMs: number
}

/** A revert or a stop that Nomad has accepted. */
interface Undoing {
  kind: 'undoing'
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
  context: JobContext,
  options: RollbackOptions,
  wait?: { restored: readonly ChangedVariable[] },
): Promise<RollbackResult> {
  try {
    // Where another version came first, a second read tells whether that was Nomad's own revert.
    const start = await startUndo(context, options).catch((error) =>
      error instanceof OutcomeError ? startUndo(context, options) : Promise.reject(error),
    )
    if (start.kind === 'skipped') return start
    const { version, target } = start
    const current = target.job.Version
    if (!wait) return { kind: 'sent', version, current, isLeftToHost: false }
    const watch = openWatch(context, { ...target, isReturn: true }, { reevaluateMs: options.reevaluateMs })
    const changedVariable =
      version === undefined ? undefined : wait.restored.find(({ scope }) => isInScope(context.ref, scope))
    const ending = await waitAndPromote(context, watch, { promote: true, detach: false, changedVariable })
    if (!isGreen(ending.status)) return { kind: 'unfinished', version, current, ending }
    return version === undefined
      ? { kind: 'stopped' }
      : { kind: 'restored', version, current, isRunning: !isParent(target.job) }
  } catch (error) {
    return { kind: 'failed', reason: endingOf(error, context.api, 'rolling back').reason, isLeftToHost: false }
  }
}

/** The version that the receipt is about, among the job's versions. */
export async function findOwnVersion(api: Api, versions: readonly Job[], { after }: Receipt): Promise<Job | undefined> {
  if ('index' in after) return versions.find((each) => each.JobModifyIndex === after.index)
  return findOurVersion(
    api,
    versions.filter((each) => each.JobModifyIndex > after.follows),
    after,
  )
}

async function startUndo(context: JobContext, options: RollbackOptions): Promise<Undoing | Skipped> {
  const { api, ref, step } = context
  const receipt = step.journal.receiptOf(ref)
  const versions = await api.versions(ref.id)
  const [current] = versions
  const ours = receipt && (await findOwnVersion(api, versions, receipt))
  if (!receipt || !current || !ours) {
    return skipped(
      receipt && 'index' in receipt.after ? 'the job or its version is gone' : 'nothing was registered',
      current,
    )
  }
  if (isBatchWork(ours) && !isParent(ours)) {
    return {
      kind: 'skipped',
      reason: 'batch work stays as it ended, since a revert would run the earlier work again',
      isBatchWork: true,
    }
  }
  if (current !== ours) return joinUndo(context, versions, ours, receipt)
  if (current.Stop) return skipped('the job is stopped', current)
  if (receipt.before === 'stopped' || (receipt.before === 'absent' && options.scope === 'all'))
    return sendStop(context, ours)
  return sendRevert(context, versions, ours, options)
}

async function sendStop(context: JobContext, ours: Job): Promise<Undoing> {
  const { api, ref, reporter, step } = context
  step.journal.amend(ref, { isBeingUndone: true })
  reporter.progress('stopping the job, which did not run before this step')
  const { EvalID, EvalCreateIndex, JobModifyIndex } = await deregister(api, ours, false)
  if (JobModifyIndex) await putBackReplaced(context, ours, JobModifyIndex)
  const target: Target = {
    job: ours,
    goal: 'stop',
    since: EvalCreateIndex || ours.ModifyIndex,
    evalId: EvalID || undefined,
  }
  return { kind: 'undoing', target, version: undefined }
}

async function sendRevert(
  context: JobContext,
  versions: readonly Job[],
  ours: Job,
  { preserveCounts }: RollbackOptions,
): Promise<Undoing | Skipped> {
  const { ref, reporter, step } = context
  const earlier = rollbackTarget(versions, ours)
  if (!earlier) {
    return skipped(
      ours.Version === 0 && isParent(ours) ? 'the job is new' : 'there is no earlier stable version to return to',
      ours,
    )
  }
  const wanted = revertedJob(ours, earlier, preserveCounts)
  if (isSameJob(wanted, ours)) return skipped(`version ${earlier.Version} has the same spec`, ours)
  step.journal.amend(ref, { isBeingUndone: true })
  reporter.progress(`rolling back to version ${earlier.Version}`)
  const registered = await revertJob(context, ours, earlier, preserveCounts)
  warnOfLoweredCounts(reporter, wanted, ours)
  return { kind: 'undoing', target: targetOf(registered), version: earlier.Version }
}

/** A newer version is waited for if it is Nomad's automatic revert or this step's own, and else left alone. */
function joinUndo({ reporter }: JobContext, versions: readonly Job[], ours: Job, receipt: Receipt): Undoing | Skipped {
  const [current = ours] = versions
  const leftAlone = skipped(`version ${current.Version} is newer than this step's`, current)
  if (current.Version !== ours.Version + 1) return leftAlone
  const since = current.JobModifyIndex
  if (current.Stop) {
    const target: Target = { job: ours, goal: 'stop', since }
    return receipt.isBeingUndone
      ? { kind: 'undoing', target, version: undefined }
      : skipped('someone stopped the job', current)
  }
  const automatic = autoRevertSource(versions, current.Version)
  if (automatic !== undefined) reporter.progress(`Nomad is reverting to version ${automatic} by itself`)
  const earlier = receipt.isBeingUndone ? rollbackTarget(versions, ours) : undefined
  const version = automatic ?? (earlier && isSameRelease(earlier, current) ? earlier.Version : undefined)
  return version === undefined ? leftAlone : { kind: 'undoing', target: { job: current, goal: 'run', since }, version }
}

export function skipped(reason: string, current: Job | undefined): Skipped {
  return { kind: 'skipped', reason, current: current && { version: current.Version, isStopped: current.Stop } }
}
