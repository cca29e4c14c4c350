// The verdict on a system job. Such a job is `running` with no allocation at all, and its deployment succeeds without
// the nodes that it could not fit on. So it is judged node by node.

import { count, some } from '../../support/words.ts'
import type { FinalVerdict, Verdict, Waiting } from '../types.ts'
import type { View } from '../view.ts'
import { CRASH_LIMIT, EVALUATING, failure, hasCrashedTooOften, judgeHealth } from './common.ts'
import { coverageOf, lacking, type Survey, survey, withoutTargets } from './coverage.ts'
import { judgeActiveDeployment } from './deployment.ts'

export function judgeSystem(view: View): Verdict {
  const found = survey(view)
  const { running, eligible } = coverageOf(view, found)
  const tally = `running on ${running} of ${count(eligible, 'eligible node')}`
  const active = judgeActiveDeployment(view)
  // Healthy canaries are not ready for promotion while other placements wait for capacity.
  if (active?.status === 'failed' || (active?.status === 'awaiting-promotion' && found.queued === 0)) return active
  const crash = judgeCrashes(view, found, active !== undefined)
  if (crash) return { ...crash, reason: `${crash.reason}; ${tally}` }
  const progress = active ?? judgeLiveAllocations(view, found)
  if (progress?.status === 'failed') return progress

  if (view.isEvaluating && eligible === 0) return EVALUATING
  const healthy: FinalVerdict = { status: 'successful', reason: `version ${view.job.Version} is healthy: ${tally}` }
  return awaitCoverage(view, found, tally, progress) ?? withoutTargets(view, found) ?? healthy
}

export function judgeLiveAllocations(view: View, { placements }: Survey): Verdict | undefined {
  const live = placements.flatMap(({ state, alloc }) => (state === 'live' && alloc) || [])
  return judgeHealth(live, view)
}

/** Nomad replaces a system job's failed allocation only at the next evaluation. */
function judgeCrashes(view: View, { placements }: Survey, hasDeployment: boolean): FinalVerdict | undefined {
  const mayBeReplaced = view.snapshot.reevaluates || view.isEvaluating || hasDeployment
  for (const { state, alloc, history } of placements) {
    if (state !== 'crashed' || !alloc) continue
    if (hasCrashedTooOften(history, view)) return failure(alloc, `and it has crashed ${CRASH_LIMIT} times there`)
    if (!mayBeReplaced) return failure(alloc, 'and nothing replaces it')
  }
  return undefined
}

/** It is undefined where there is nothing left to wait for. `progress` is about the allocations that exist. */
function awaitCoverage(view: View, found: Survey, tally: string, progress: Verdict | undefined): Waiting | undefined {
  const outdated = found.placements.filter(({ state }) => state === 'outdated').length
  const lacks = lacking(view, found)
  // After a failed deployment, Nomad 1.11 gives the next version none, and takes only the update's first step.
  const isStalled = outdated > 0 && !progress && view.isQuiet
  const stall = isStalled ? ', and Nomad plans no further step: `nomad job eval` takes one' : ''
  const gaps = outdated > 0 ? [...lacks, `an older version still runs on ${count(outdated, 'node')}${stall}`] : lacks
  if (gaps.length === 0 && !progress && !view.isEvaluating) return undefined

  const reason = [tally, some(gaps), progress?.reason].filter(Boolean).join('; ')
  const isReplacing = view.isEvaluating && found.placements.some(({ state }) => state === 'crashed')
  const { until, awaited }: Partial<Waiting> = progress?.status === 'waiting' ? progress : {}
  return {
    status: 'waiting',
    reason: isReplacing ? `${EVALUATING.reason}: ${reason}` : reason,
    until,
    awaited,
    isDoubtful: gaps.length > 0 && !view.isEvaluating,
    // An evaluation would hurry a rolling update past its pace. A return that has stalled takes its next step, since
    // the allocations of its earlier steps are healthy by then.
    needsEvaluation: isStalled
      ? view.snapshot.target.isReturn === true
      : lacks.length > 0 && outdated === 0 && !view.isEvaluating,
  }
}
