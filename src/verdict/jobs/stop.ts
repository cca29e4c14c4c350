// The verdict on a job that has been told to stop.

import { hasEnded, nameOf } from '../../model/allocation.ts'
import { count, some } from '../../support/words.ts'
import { holdersOf } from '../explain/cause.ts'
import { describeStopping, slowToStop } from '../explain/remarks.ts'
import type { SeenAllocation } from '../seen.ts'
import type { Verdict } from '../types.ts'
import type { View } from '../view.ts'
import { disconnectedNodes, EVALUATING, isStranded } from './common.ts'

export function judgeStop(view: View): Verdict {
  const { snapshot, job } = view
  const current = snapshot.job
  if (!current.Stop && current.JobModifyIndex > job.JobModifyIndex) {
    return { status: 'superseded', reason: `someone registered version ${current.Version} before the job had stopped` }
  }
  const left = [...snapshot.allocations.values()].filter((each) => !each.isGone && !hasEnded(each))
  // A disconnected node reports nothing until it is back, which may take as long as the group's `lost_after`.
  const cutOff = disconnectedNodes(view)
  const isCutOff = (alloc: SeenAllocation): boolean =>
    alloc.ClientStatus === 'unknown' || cutOff.has(alloc.NodeID) || isStranded(alloc, view)
  const unreachable = left.filter(isCutOff)
  const ending = left.filter((each) => !isCutOff(each))
  if (ending.length > 0) {
    const slow = new Set(slowToStop(view))
    const names = ending.map((each) =>
      slow.has(each) || holdersOf(each).length > 0 ? describeStopping(each) : nameOf(each),
    )
    return {
      status: 'waiting',
      reason: `waiting for ${count(ending.length, 'allocation')} to end: ${some(names, 3, ', ')}`,
      isDoubtful: job.Type === 'sysbatch',
    }
  }
  if (view.isEvaluating) return EVALUATING
  if (unreachable.length === 0)
    return { status: 'successful', reason: 'the job is stopped, and its allocations have ended' }
  const names = some(unreachable.map(nameOf), 3, ', ')
  return {
    status: 'successful',
    reason: `the job is stopped, but ${count(unreachable.length, 'allocation')} on a disconnected node may still run`,
    warnings: [`A disconnected node may go on running ${names}. Nomad stops the tasks when the node reconnects.`],
  }
}
