// A system job is `running` with no allocation at all, and its deployment succeeds without the nodes that it could
// not fit on. So both kinds are judged node by node.
import { newest } from '../support/collections.ts'
import { count, some } from '../support/words.ts'
import { ranBefore } from './batch.ts'
import { blame } from './cause.ts'
import { awaitPlacement, CRASH_LIMIT, crashesIn, EVALUATING, failure, worstOf } from './common.ts'
import { coverageOf, type NodePlacement, type Survey, survey } from './coverage.ts'
import { judgeActiveDeployment } from './deployment.ts'
import { judgeHealth } from './health.ts'
import type { FinalVerdict, Verdict, Waiting } from './types.ts'
import { hasUnlistedAllocations, type View } from './view.ts'

export function judgeSystem(view: View): Verdict {
  const found = survey(view)
  const where = (state: NodePlacement['state']): NodePlacement[] =>
    found.placements.filter((placement) => placement.state === state)
  const { running, eligible } = coverageOf(view, found)
  const tally = `running on ${running} of ${count(eligible, 'eligible node')}`
  const active = judgeActiveDeployment(view)
  if (active && active.status !== 'waiting' && found.queued === 0) return active

  for (const { alloc, history } of where('crashed')) {
    if (!alloc) continue
    if (crashesIn(history, view) >= CRASH_LIMIT) {
      return failure(alloc, `and it has crashed ${CRASH_LIMIT} times there; ${tally}`)
    }
    if (!view.snapshot.reevaluates && !view.isEvaluating && !active) {
      return failure(alloc, `and nothing replaces it; ${tally}`)
    }
  }
  const health = active
    ? undefined
    : worstOf(where('live').map(({ alloc, group }) => alloc && judgeHealth(alloc, group, view)))
  if (health && health.status !== 'waiting') return health

  const outdated = where('outdated').length
  const lacks = lacking(view, found)
  // After a failed deployment, Nomad 1.11 gives the next version none, and takes only the update's first step.
  const stall =
    !active && !health && view.isQuiet ? ', and Nomad plans no further step: `nomad job eval` takes one' : ''
  const reasons = [
    ...lacks,
    ...(outdated > 0 ? [`an older version still runs on ${count(outdated, 'node')}${stall}`] : []),
  ]
  const waiting: Waiting = {
    status: 'waiting',
    reason: [tally, some(reasons), active?.reason ?? health?.reason].filter(Boolean).join('; '),
    until: (active?.status === 'waiting' ? active : health)?.until,
    needsChecks: (active?.status === 'waiting' ? active : health)?.needsChecks,
    isDoubtful: reasons.length > 0,
    // An evaluation would hurry a rolling update past its pace.
    needsEvaluation: lacks.length > 0 && outdated === 0 && !view.isEvaluating,
  }
  if (view.isEvaluating) {
    const reason = where('crashed').length > 0 ? `${EVALUATING.reason}: ${waiting.reason}` : waiting.reason
    return eligible === 0 ? EVALUATING : { ...waiting, reason, isDoubtful: false }
  }
  if (active || health || reasons.length > 0) return waiting
  return (
    withoutTargets(view, found) ?? { status: 'successful', reason: `version ${view.job.Version} is healthy: ${tally}` }
  )
}

export function judgeSysbatch(view: View): Verdict {
  const { snapshot } = view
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
    return { status: 'waiting', reason, isDoubtful: true }
  }
  if (found.hasUnseenFailure) {
    return { status: 'failed', reason: `${tally}; an allocation failed, and Nomad has collected it` }
  }
  if (lacks.length > 0) {
    const down = due.find((placement) => placement.state === 'missing')?.alloc
    return awaitPlacement(view, down, { status: down && !down.isGone ? 'failed' : 'unknown', reason, culprit: down })
  }
  // With the job's summary gone, it takes an unbroken stream or the list of nodes to show that no other node failed.
  const isComplete =
    snapshot.stream === 'whole' || (snapshot.nodes && !found.placements.some((placement) => placement.isPresumed))
  if (snapshot.goneAt !== undefined && (!isComplete || due.length === 0)) return { status: 'waiting', reason }
  return withoutTargets(view, found) ?? { status: 'successful', reason: `the work exited 0: ${tally}`, isEarlierResult }
}

/** Each reason to think that an eligible node has no allocation. */
function lacking(view: View, { placements, queued, refusals, hasUnseenFailure }: Survey): string[] {
  const last = newest(view.evaluations)
  return [
    ...(queued > 0 ? (refusals.length > 0 ? refusals : [`${count(queued, 'placement')} waiting for capacity`]) : []),
    ...placements.flatMap(({ state, alloc, node, why }) => {
      if (state === 'crashed' && alloc) return [blame(alloc)]
      return state === 'missing' && queued === 0 ? [`${node}: ${why}`] : []
    }),
    ...(hasUnseenFailure && !view.snapshot.nodes ? ['an allocation failed, and Nomad has collected it'] : []),
    ...(last?.Status === 'failed' ? [`the scheduler gave up: ${last.StatusDescription}`] : []),
  ]
}

/** The verdict for a job that has no node to run on; undefined where it has one. */
function withoutTargets(view: View, { placements, refusals }: Survey): Verdict | undefined {
  if (placements.some((placement) => placement.state !== 'excluded')) return undefined
  if (view.groups.length === 0) {
    return { status: 'successful', reason: `version ${view.job.Version} has a count of 0, and nothing runs` }
  }
  const excuses = refusals.length > 0 ? refusals : placements.map(({ node, why }) => `${node}: ${why}`)
  const final: FinalVerdict = {
    status: 'failed',
    reason: ['the job has no eligible node', some(excuses)].filter(Boolean).join(': '),
  }
  const isExplained =
    refusals.length > 0 || (view.snapshot.nodes !== undefined && placements.every((placement) => !placement.isPresumed))
  return isExplained && !hasUnlistedAllocations(view) ? final : awaitPlacement(view, undefined, final)
}
