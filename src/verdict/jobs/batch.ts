// The verdict on a batch job: for each allocation index, one allocation has exited 0.

import { hasEnded, isLive, mayBeRescheduled } from '../../model/allocation.ts'
import { countOf } from '../../model/job.ts'
import { newest, sum } from '../../support/collections.ts'
import { count } from '../../support/words.ts'
import { blame, causeOf } from '../explain/cause.ts'
import { type Assessed, hasFailed, isDisconnected } from '../health/health.ts'
import type { SeenAllocation } from '../seen.ts'
import type { Verdict } from '../types.ts'
import { failedEvaluation } from '../version.ts'
import { instancesOf, type View } from '../view.ts'
import { awaitPlacement, EVALUATING, failure } from './common.ts'
import { survey } from './coverage.ts'

interface Tally {
  wanted: number
  done: number
  /** The latest attempt at each allocation index that is not done. */
  open: Assessed[]
}

export function judgeBatch(view: View): Verdict {
  const { job } = view
  const tally = tallyOf(view)
  const { wanted, done, open } = tally
  const isEarlierResult = ranBefore(view.own, view)
  if (wanted === 0) {
    const reason = `version ${job.Version} has a count of 0, and nothing runs`
    return view.isEvaluating ? EVALUATING : { status: 'successful', reason, isEarlierResult }
  }
  if (done === wanted) {
    return { status: 'successful', reason: `${done} of ${count(wanted, 'allocation')} exited 0`, isEarlierResult }
  }

  const spent = open.find((each) => hasFailed(each) && !mayBeRescheduled(each, job))
  const live = open.filter(isLive)
  if (spent) {
    return { ...failure(spent, live.length > 0 ? `while ${live.length} more carry on` : undefined), isEarlierResult }
  }
  if (done + live.length < wanted) return judgeShortfall(tally, view)
  const progress = `${done} of ${wanted} done, ${live.filter((each) => each.ClientStatus === 'running').length} running`
  const slow = live.find(causeOf)
  return { status: 'waiting', reason: slow ? `${progress}; ${blame(slow)}` : progress }
}

/** Some of the work of a batch or sysbatch job has ended without being done, and none is under way. */
export function hasEndedUndone(view: View): boolean {
  const open =
    view.job.Type === 'batch'
      ? tallyOf(view).open
      : survey(view).placements.flatMap(({ state, alloc }) => (state !== 'done' && alloc) || [])
  return open.some(hasEnded) && !view.own.some(isLive) && !view.earlier.some(isLive)
}

export function ranBefore(allocations: readonly SeenAllocation[], { since }: View): boolean {
  return allocations.length > 0 && allocations.every((each) => each.ModifyIndex < since && !isLive(each))
}

function tallyOf(view: View): Tally {
  const { groups } = view
  const tallies = groups.map((group) => {
    const instances = instancesOf(group, view)
    const open = instances
      .filter(({ current }) => current.health.state !== 'done')
      .map(({ current, history }) => (isLive(current) ? current : (history.find(isDisconnected) ?? current)))
    return { done: Math.min(countOf(group), instances.length - open.length), open }
  })
  return {
    wanted: sum(groups.map(countOf)),
    done: sum(tallies.map(({ done }) => done)),
    open: tallies.flatMap(({ open }) => open),
  }
}

/** Some of the work is neither done nor under way. */
function judgeShortfall({ wanted, done, open }: Tally, view: View): Verdict {
  const down = open.find(isDisconnected) ?? newest(open.filter((each) => !isLive(each)))
  if (!down || (down.isGone && !hasFailed(down))) {
    const lacking = `${wanted - done - open.filter(isLive).length} of ${count(wanted, 'allocation')}`
    return awaitPlacement(
      view,
      undefined,
      failedEvaluation(view)
        ? { status: 'failed', reason: `${lacking} could not be placed` }
        : { status: 'unknown', reason: `${lacking} left no trace of an outcome` },
    )
  }
  if (down.isGone) return { status: 'waiting', reason: `waiting for a replacement: ${blame(down)}`, isDoubtful: true }
  const final = { ...failure(down, 'and no replacement is coming'), isEarlierResult: ranBefore(view.own, view) }
  return awaitPlacement(view, down, final)
}
