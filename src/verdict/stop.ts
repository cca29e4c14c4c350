import { hasEnded, nameOf } from '../model/allocation.ts'
import { count, some } from '../support/words.ts'
import { EVALUATING } from './common.ts'
import type { Verdict } from './types.ts'
import type { View } from './view.ts'

export function judgeStop({ snapshot, job, isEvaluating }: View): Verdict {
  const current = snapshot.job
  if (!current.Stop && current.JobModifyIndex > job.JobModifyIndex) {
    return { status: 'superseded', reason: `someone registered version ${current.Version} before the job had stopped` }
  }
  const left = [...snapshot.allocations.values()].filter((each) => !each.isGone && !hasEnded(each))
  if (left.length > 0)
    return {
      status: 'waiting',
      reason: `waiting for ${count(left.length, 'allocation')} to end: ${some(left.map(nameOf), 3, ', ')}`,
    }
  return isEvaluating
    ? EVALUATING
    : { status: 'successful', reason: 'the job is stopped, and its allocations have ended' }
}
