import { hasSucceeded, isLive, mayBeRescheduled } from '../model/allocation.ts'
import { countOf } from '../model/job.ts'
import { newest, sum } from '../support/collections.ts'
import { count } from '../support/words.ts'
import { blame, causeOf } from './cause.ts'
import { awaitPlacement, EVALUATING, failure } from './common.ts'
import type { SeenAllocation } from './snapshot.ts'
import type { Verdict } from './types.ts'
import { byAllocationIndex, type View } from './view.ts'

export function judgeBatch(view: View): Verdict {
  const { job, groups, own } = view
  const isDone = (slot: SeenAllocation[]): boolean => slot.some((each) => hasSucceeded(each, job))
  const slots = groups.map((group) => ({
    wanted: countOf(group),
    all: [...byAllocationIndex(own, group, job).values()],
  }))
  const wanted = sum(slots.map((each) => each.wanted))
  const done = sum(slots.map((each) => Math.min(each.wanted, each.all.filter(isDone).length)))
  const isEarlierResult = ranBefore(own, view)
  if (wanted === 0 && view.isEvaluating) return EVALUATING
  if (done === wanted) {
    const reason =
      wanted === 0
        ? `version ${job.Version} has a count of 0, and nothing runs`
        : `${done} of ${count(wanted, 'allocation')} exited 0`
    return { status: 'successful', reason, isEarlierResult }
  }

  const open = slots
    .flatMap((each) => each.all)
    .filter((slot) => !isDone(slot))
    .flatMap((slot) => slot.find(isLive) ?? newest(slot) ?? [])
  const spent = open.find((each) => each.ClientStatus === 'failed' && !mayBeRescheduled(each, job))
  const live = open.filter(isLive)
  if (spent) {
    return { ...failure(spent, live.length > 0 ? `while ${live.length} more carry on` : undefined), isEarlierResult }
  }

  const tally = `${done} of ${wanted} done, ${live.filter((each) => each.ClientStatus === 'running').length} running`
  if (done + live.length >= wanted) {
    const slow = live.find(causeOf)
    return { status: 'waiting', reason: slow ? `${tally}; ${blame(slow)}` : tally }
  }
  const down = newest(open.filter((each) => !isLive(each)))
  if (!down || (down.isGone && down.ClientStatus !== 'failed')) {
    const reason = `${wanted - done - live.length} of ${count(wanted, 'allocation')} left no trace of an outcome`
    const refused = newest(view.evaluations)
    const isRefused = refused?.Status === 'failed'
    return awaitPlacement(
      view,
      undefined,
      isRefused
        ? { status: 'failed', reason: `the scheduler gave up: ${refused.StatusDescription}` }
        : { status: 'unknown', reason },
    )
  }
  if (down.isGone) return { status: 'waiting', reason: `waiting for a replacement: ${blame(down)}`, isDoubtful: true }
  return awaitPlacement(view, down, { ...failure(down, 'and no replacement is coming'), isEarlierResult })
}

export function ranBefore(allocations: readonly SeenAllocation[], { since }: View): boolean {
  return allocations.length > 0 && allocations.every((each) => each.ModifyIndex < since && !isLive(each))
}
