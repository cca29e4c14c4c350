// The verdict on a sysbatch job: its work has exited 0 on every eligible node.

import { isLive } from '../../model/allocation.ts'
import { count, some } from '../../support/words.ts'
import { describeDisconnected } from '../explain/health.ts'
import { isDisconnected } from '../health/health.ts'
import type { Verdict } from '../types.ts'
import type { View } from '../view.ts'
import { ranBefore } from './batch.ts'
import { awaitPlacement, disconnectedNodes, EVALUATING, failure } from './common.ts'
import { coverageOf, lacking, type Survey, survey, UNSEEN_FAILURE, withoutTargets } from './coverage.ts'

export function judgeSysbatch(view: View): Verdict {
  const found = survey(view)
  const due = found.placements.filter((placement) => placement.state !== 'excluded')
  const allocations = due.flatMap((placement) => placement.alloc ?? [])
  const isEarlierResult = ranBefore(allocations, view)
  const crashed = due.find((placement) => placement.state === 'crashed')?.alloc
  if (crashed) return { ...failure(crashed), isEarlierResult }
  if (view.isEvaluating) return EVALUATING

  const { running, eligible } = coverageOf(view, found)
  const tally = `done on ${running} of ${count(eligible, 'eligible node')}`
  const lacks = lacking(view, found)
  const reason = [tally, some(lacks)].filter(Boolean).join('; ')
  if (found.queued > 0 || due.some((placement) => placement.state === 'live' || placement.state === 'outdated')) {
    const cutOff = disconnectedNodes(view)
    const silent = allocations.filter((each) => isLive(each) && cutOff.has(each.NodeID)).slice(0, 1)
    return { status: 'waiting', reason: [reason, ...silent.map(describeDisconnected)].join('; '), isDoubtful: true }
  }
  if (found.hasUnseenFailure) return { status: 'failed', reason: `${tally}; ${UNSEEN_FAILURE}` }
  if (lacks.length > 0) {
    const down = due.flatMap(({ state, alloc }) => (state === 'missing' && alloc) || [])
    const culprit = down.find((each) => !isDisconnected(each)) ?? down[0]
    return awaitPlacement(view, culprit, { status: culprit && !culprit.isGone ? 'failed' : 'unknown', reason, culprit })
  }
  if (view.snapshot.goneAt !== undefined && (due.length === 0 || !isWholeRecord(view, found))) {
    return { status: 'waiting', reason }
  }
  return withoutTargets(view, found) ?? { status: 'successful', reason: `the work exited 0: ${tally}`, isEarlierResult }
}

/** With the job's summary gone, it takes an unbroken stream or the list of nodes to show that no other node failed. */
function isWholeRecord({ snapshot }: View, { placements }: Survey): boolean {
  return snapshot.stream === 'whole' || (snapshot.nodes !== undefined && !placements.some((each) => each.isPresumed))
}
