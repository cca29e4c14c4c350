// The verdict on a sysbatch job: its work has exited 0 on every eligible node.

import { isLive } from '../../model/allocation.ts'
import type { JobSummary } from '../../model/nomad.ts'
import { sum } from '../../support/collections.ts'
import { count, some } from '../../support/words.ts'
import { describeDisconnected } from '../explain/health.ts'
import { isDisconnected } from '../health/health.ts'
import type { Verdict } from '../types.ts'
import type { View } from '../view.ts'
import { ranBefore } from './batch.ts'
import { awaitPlacement, disconnectedNodes, EVALUATING, failure } from './common.ts'
import { coverageOf, lacking, type Survey, survey, UNSEEN_FAILURE, withoutTargets } from './coverage.ts'

export function judgeSysbatch(view: View): Verdict {
  if (isCollected(view)) return judgeBySummary(view)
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

/**
 * Nomad garbage-collects the allocations of finished sysbatch work hours before the job. Only the job's summary is then
 * left of work that this step did not start.
 */
export function isCollected({ job, snapshot }: View): boolean {
  const isOver = job.Type === 'sysbatch' && snapshot.job.Status === 'dead' && !snapshot.target.evalId
  const ended = countIn(snapshot.summary, 'Complete') + countIn(snapshot.summary, 'Failed', 'Lost')
  return isOver && ended > 0 && snapshot.allocations.size === 0 && snapshot.evaluations.size === 0
}

/** The summary counts the allocations of all versions together. */
function judgeBySummary({ job, snapshot: { summary } }: View): Verdict {
  const [complete, undone] = [countIn(summary, 'Complete'), countIn(summary, 'Failed', 'Lost', 'Queued')]
  const reason = `Nomad has garbage-collected the allocations, and its summary counts ${complete} complete and ${undone || 'none'} failed, lost or unplaced`
  const hasRun = (summary?.ModifyIndex ?? 0) > job.JobModifyIndex
  if (undone === 0 && hasRun) return { status: 'successful', reason: `the work has ended: ${reason}` }
  if (undone > 0 && job.Version === 0) return { status: 'failed', reason }
  return { status: 'unknown', reason: `${reason}, which does not tell how version ${job.Version} ended` }
}

function countIn(summary: JobSummary | undefined, ...states: ('Complete' | 'Failed' | 'Lost' | 'Queued')[]): number {
  return sum(Object.values(summary?.Summary ?? {}).flatMap((group) => states.map((state) => group[state] ?? 0)))
}

/** With the job's summary gone, it takes an unbroken stream or the list of nodes to show that no other node failed. */
function isWholeRecord({ snapshot }: View, { placements }: Survey): boolean {
  return snapshot.stream === 'whole' || (snapshot.nodes !== undefined && !placements.some((each) => each.isPresumed))
}
