// Waits until a job runs with the secrets that a rollback has restored. A task that crashed with the wrong value may be
// waiting out a restart delay, or have used up its restarts, so the step's own allocations are replaced at once.

import { randomUUID } from 'node:crypto'
import { isLive, nameOf, restartDelayMs } from '../model/allocation.ts'
import { hasManualCanaries } from '../model/job.ts'
import type { Job } from '../model/nomad.ts'
import type { RollbackResult } from '../model/outcome.ts'
import { isGreen } from '../model/status.ts'
import { reactionTimeMs, readersOf } from '../model/templates.ts'
import { endingOf } from '../release/attempt.ts'
import { waitAndPromote } from '../release/rollout.ts'
import type { JobContext } from '../release/step.ts'
import { withDeadline } from '../release/step.ts'
import type { WaitResult } from '../release/waiting.ts'
import { judgeNow, openWatch, targetOf, waitForVerdict } from '../release/waiting.ts'
import { describeStale } from '../secrets/warnings.ts'
import { DONE, formatDuration, nestedDeadline } from '../support/time.ts'
import { OFFSET_ERROR_MS, REPORTING_MS } from '../verdict/health/reaction.ts'
import { hasOnlyDroppedCanaries } from '../verdict/jobs/service.ts'
import type { ChangedVariable, Policy } from '../verdict/policy.ts'
import type { Target } from '../verdict/snapshot.ts'
import { observedTarget } from '../verdict/snapshot.ts'
import type { View } from '../verdict/view.ts'
import { redeployJob } from '../writes/revert.ts'
import type { RollbackOptions } from './options.ts'

/** A replacement takes about this long to start, so a shorter restart delay is waited out. */
const SHORT_DELAY_MS = 3000

const STILL_SERVING: WaitResult = { status: 'successful', reason: 'the old allocations have kept running' }

/** For a job that the rollback leaves at its version. It gives undefined where the job does not react. It never throws. */
export async function recoverJob(
  context: JobContext,
  restores: readonly ChangedVariable[],
  options: RollbackOptions,
): Promise<Extract<RollbackResult, { kind: 'recovered' }> | undefined> {
  const { api, ref, step } = context
  if (restores.length === 0) return undefined
  try {
    const job = (await api.job(ref.id)).value
    if (!job || job.Stop) return undefined
    await warnOfWrongValues(context, job, restores)
    const entry = step.journal.entryOf(ref)
    // Without `rollback`, the step must not go on rolling out a jobspec that has failed.
    if (options.scope === 'secrets' && entry?.change && entry.finding === 'failed' && !job.Stable) {
      const obstacle = `version ${job.Version} stays, because \`rollback\` is not set`
      return { kind: 'recovered', current: job.Version, obstacle }
    }
    const policy = policyAfter(job, restores)
    const hasFailedWithThem = entry?.finding === 'failed' && readsAny(job, restores)
    if (!policy.notBefore && !hasFailedWithThem) return undefined
    // A new version of a job whose canaries wait for a person would have to be promoted in that person's place.
    const isOwn = entry?.intended && entry.finding !== 'inconclusive' && (job.Stable || !hasManualCanaries(job))
    const target = observedTarget(job)
    const { ending, current } = isOwn
      ? await waitAndReplaceCrashed(context, target, restores, options)
      : { ending: await onlyWait(context, target, policy), current: job.Version }
    return { kind: 'recovered', current, obstacle: isGreen(ending.status) ? undefined : ending.reason }
  } catch (error) {
    return { kind: 'recovered', current: undefined, obstacle: endingOf(error, api, 'waiting for the job').reason }
  }
}

/** For a job that the step may not write to. The ending says how long Nomad still lets its tasks wait. */
async function onlyWait(context: JobContext, target: Target, policy: Policy): Promise<WaitResult> {
  const watch = openWatch(context, target, { reevaluateMs: 0 })
  const ending = await waitForVerdict(context, watch, policy)
  const delayMs = Math.max(0, ...watch.view.own.filter(isLive).map(restartDelayMs))
  const delay = delayMs > 0 ? `, and waits out a restart delay of ${formatDuration(delayMs)}` : ''
  return { ...ending, reason: `${ending.reason}${delay}` }
}

/**
 * Waits for a version of the step's own job, and replaces the allocations that have crashed with a wrong secret. The
 * version may be a revert. `current` is the version that the job ends at.
 */
export async function waitAndReplaceCrashed(
  context: JobContext,
  target: Target,
  restores: readonly ChangedVariable[],
  { reevaluateMs, flags }: RollbackOptions,
): Promise<{ ending: WaitResult; current: number }> {
  const policy = policyAfter(target.job, restores)
  const restoredAt = readsAny(target.job, restores) ? Math.max(...restores.map(({ index }) => index)) : 0
  const deadline = nestedDeadline(context.deadline)
  const inner = withDeadline(context, deadline)
  const stopped = new Set<string>()
  let needsVersion = false
  const giveUp = (): void => {
    needsVersion = true
    deadline.interrupt(DONE)
  }
  // Stopping an allocation takes `alloc-lifecycle`, and does nothing for one that has failed. A new version replaces both
  // kinds, but only as fast as the job's `update` block lets it.
  const replaceCrashed = ({ instances }: View): void => {
    for (const { current: alloc } of instances) {
      if (alloc.CreateIndex > restoredAt || stopped.has(alloc.ID)) continue
      if (alloc.health.state === 'failed') giveUp()
      if (!isLive(alloc) || restartDelayMs(alloc) <= SHORT_DELAY_MS) continue
      stopped.add(alloc.ID)
      context.reporter.progress(`replacing ${nameOf(alloc)}, which waits to restart`)
      context.api.stopAllocation(alloc.ID).catch(giveUp)
    }
  }
  let areOldAllocationsWell = false
  let latest: View | undefined
  let looking = Promise.resolve()
  // Where the revert starts nothing, one look at the old allocations decides, without Nomad's `min_healthy_time`.
  const lookAtOldAllocations = async (view: View): Promise<void> => {
    if (view !== latest || deadline.signal.aborted || !hasOnlyDroppedCanaries(view)) return
    areOldAllocationsWell = (await judgeNow(inner, target.job)).verdict.status === 'successful'
    if (areOldAllocationsWell) deadline.interrupt(DONE)
  }
  const onChange = (view: View): void => {
    replaceCrashed(view)
    latest = view
    // Tasks that react to the restore do not keep running, so they are waited for.
    if (target.isReturn && !policy.notBefore) looking = looking.then(() => lookAtOldAllocations(view)).catch(() => {})
  }
  const watch = openWatch(inner, target, { reevaluateMs, onChange })
  const wait = target.isReturn ? waitAndPromote : waitForVerdict
  const ending = await wait(inner, watch, policy).finally(deadline.end)
  if (areOldAllocationsWell) return { ending: STILL_SERVING, current: target.job.Version }
  if (!needsVersion || isGreen(ending.status) || context.deadline.signal.aborted)
    return { ending, current: target.job.Version }

  context.reporter.progress('redeploying, to replace the allocations that crashed with the wrong secret')
  const registered = await redeployJob(context.api, target.job, randomUUID(), flags)
  const again = openWatch(context, { ...targetOf(registered), isReturn: true }, { reevaluateMs })
  return { ending: await waitAndPromote(context, again, {}), current: registered.job.Version }
}

/**
 * A task that had rendered the wrong value can still restart with it, and crash, some seconds after the restore. So no
 * crash counts against the job. It only has to be well once every task has had the time to react.
 */
function policyAfter(job: Job, restores: readonly ChangedVariable[]): Policy {
  const times = restores.flatMap((restore) => {
    const ms = reactionTimeMs(readersOf(job, restore))
    return ms === undefined ? [] : restore.writtenAt + ms + REPORTING_MS
  })
  if (times.length === 0) return {}
  const at = Math.max(...times)
  return { notBefore: { at, reason: 'waiting for the tasks to take up the restored secrets' }, checksAfter: at }
}

function readsAny(job: Job, restores: readonly ChangedVariable[]): boolean {
  return restores.some((restore) => readersOf(job, restore).length > 0)
}

/** A task that does not follow a change, and that started while the wrong value was stored, goes on with that value. */
async function warnOfWrongValues(
  { api, reporter, step }: JobContext,
  job: Job,
  restores: readonly ChangedVariable[],
): Promise<void> {
  const stale = restores.flatMap((restore) => readersOf(job, restore)).filter(({ staleness }) => staleness)
  if (stale.length === 0) return
  const from = api.client.clusterTime(Math.min(...step.journal.variables.map(({ writtenAt }) => writtenAt)))
  const restoredAt = Math.max(...restores.map(({ index }) => index))
  const live = (await api.allocations(job.ID)).value.filter((alloc) => isLive(alloc) && alloc.CreateIndex < restoredAt)
  const holders = stale.filter(({ group, task }) =>
    live.some(
      (alloc) =>
        alloc.TaskGroup === group && Date.parse(alloc.TaskStates?.[task]?.StartedAt ?? '') > from + OFFSET_ERROR_MS,
    ),
  )
  if (holders.length === 0) return
  reporter.warning(
    `This job started with the values that were taken back, and keeps them: ${describeStale(holders)}. Deploy it with \`redeploy\`.`,
  )
}
