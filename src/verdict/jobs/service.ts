// The verdict on a service: every group runs its count of healthy allocations, and no older version runs.

import { isLive, mayBeRescheduled } from '../../model/allocation.ts'
import { groupsIn, hasFinished } from '../../model/deployment.ts'
import { countOf } from '../../model/job.ts'
import type { TaskGroup } from '../../model/nomad.ts'
import { newest, sum } from '../../support/collections.ts'
import { count } from '../../support/words.ts'
import { type Assessed, hasFailed, isDisconnected } from '../health/health.ts'
import { hasLostFailure } from '../snapshot.ts'
import type { FinalVerdict, Verdict } from '../types.ts'
import { type Instance, liveIn, type View, vacanciesOf } from '../view.ts'
import {
  afterEvaluations,
  awaitPlacement,
  CRASH_LIMIT,
  EVALUATING,
  failure,
  hasCrashedTooOften,
  hasUnlistedAllocations,
  judgeHealth,
  NO_RESCHEDULE,
  worstOf,
} from './common.ts'
import { judgeActiveDeployment } from './deployment.ts'

const FROZEN = "Nomad does not retry this version's failed deployment; set `redeploy` to roll it out again"

export function judgeService(view: View): Verdict {
  const { deployment, groups } = view
  const active =
    view.snapshot.target.isObserved && hasOnlyDroppedCanaries(view) ? undefined : judgeActiveDeployment(view)
  if (active) return withUncoveredGroups(active, view)

  const pending = worstOf([...groups.map((group) => judgeGroup(group, view)), judgeLeftovers(view)])
  if (!pending) return judgeSuccess(view)
  // The deployment's success usually arrives ahead of the allocations that earned it.
  const isAhead = deployment?.Status === 'successful' && (view.snapshot.allocationsIndex ?? 0) < deployment.ModifyIndex
  return pending.status === 'waiting' && isAhead ? { ...pending, on: ['allocations'] } : pending
}

/**
 * Whether this version has only stopped the canaries of the one before, and has kept the allocations that ran beside
 * them. Its deployment then waits `min_healthy_time` for allocations that never stopped, and says nothing new of them.
 */
export function hasOnlyDroppedCanaries(view: View): boolean {
  const { job, groups, own, earlier } = view
  const youngest = newest(own)?.CreateIndex ?? Number.POSITIVE_INFINITY
  return (
    job.Type === 'service' &&
    earlier.some(({ JobVersion, CreateIndex }) => JobVersion === job.Version - 1 && CreateIndex > youngest) &&
    !earlier.some(isLive) &&
    groups.every((group) => liveIn(group, view).length >= countOf(group))
  )
}

/** A deployment leaves out the groups that have `max_parallel = 0` or have not changed. */
function withUncoveredGroups(active: Verdict, view: View): Verdict {
  if (active.status === 'failed') return active
  const covered = groupsIn(view.deployment)
  const others = worstOf(view.groups.filter(({ Name }) => !covered.has(Name)).map((group) => judgeGroup(group, view)))
  if (others?.status !== 'waiting' || active.status !== 'waiting') return others ?? active
  return { ...(worstOf([active, others]) ?? active), reason: active.reason }
}

function judgeSuccess(view: View): Verdict {
  const live = view.own.filter(isLive)
  const isOver = view.deployment?.Status === 'successful' || !view.isNew
  const isProven = live.length > 0 && isOver && live.every(({ health }) => health.state === 'healthy' && health.hasMark)
  if (view.isEvaluating && !isProven) return EVALUATING
  const wanted = sum(view.groups.map(countOf))
  const state =
    wanted === 0
      ? 'has a count of 0, and nothing runs'
      : `is healthy: ${wanted} of ${count(wanted, 'allocation')} running`
  return { status: 'successful', reason: `version ${view.job.Version} ${state}`, isProven }
}

function judgeGroup(group: TaskGroup, view: View): Verdict | undefined {
  const live = liveIn(group, view)
  const health = judgeHealth(live, view)
  if (live.length >= countOf(group)) return health
  const shortfall = `group "${group.Name}" runs ${live.length} of ${count(countOf(group), 'allocation')}`
  return worstOf([judgeVacancies(vacanciesOf(group, view), shortfall, view), health])
}

function judgeVacancies(vacant: readonly Instance[], shortfall: string, view: View): Verdict {
  const down = vacant.map(({ current }) => current)
  const culprit = newest(down.filter(hasFailed)) ?? down.find(isDisconnected) ?? newest(down)
  const giveUp = (why: string): FinalVerdict =>
    culprit ? failure(culprit, `and ${why}`) : { status: 'failed', reason: `${shortfall}, and ${why}` }

  if (isFrozen(view)) return afterEvaluations(giveUp(FROZEN), view)
  const spent = down.find((each) => hasFailed(each) && !mayBeRescheduled(each, view.job))
  if (spent) return afterEvaluations(failure(spent, NO_RESCHEDULE), view)
  if (!view.isEvaluating && hasFailedUnseen(view)) return giveUp('its deployment has failed and been garbage-collected')
  if (vacant.some(({ history }) => hasCrashedTooOften(history, view))) {
    return giveUp(`it has crashed ${CRASH_LIMIT} times`)
  }
  if (hasCrashedUnseen(culprit, view)) {
    const why = 'Nomad has garbage-collected a failed allocation, and no replacement is coming'
    return awaitPlacement(view, culprit, giveUp(why), true)
  }
  const placement = awaitPlacement(view, culprit, giveUp('no replacement is coming'))
  if (culprit || !deservesAnotherEvaluation(view)) return placement
  return { status: 'waiting', reason: 'waiting for the allocations to appear', isDoubtful: true, needsEvaluation: true }
}

/**
 * The summary goes on counting a failed allocation after it is garbage-collected. It counts those of every version, so
 * the failure is this version's only if one of its allocations has vanished, or there has been no other version.
 */
function hasCrashedUnseen(culprit: Assessed | undefined, { snapshot }: View): boolean {
  return (culprit ? culprit.isGone === true : snapshot.job.Version === 0) && hasLostFailure(snapshot)
}

/**
 * An evaluation can complete without placing anything, when Nomad garbage-collects an allocation that its plan was about
 * to replace. This was seen on 1.11.3. The step that started the evaluation then tries one more.
 */
function deservesAnotherEvaluation(view: View): boolean {
  const { snapshot, evaluations, since, isNew, isQuiet, deployment } = view
  const started = evaluations.filter((each) => each.CreateIndex >= since && each.TriggeredBy === 'job-register')
  const isOurs = isNew && snapshot.reevaluates && snapshot.target.evalId !== undefined
  return isOurs && isQuiet && !deployment && started.length === 1 && !hasUnlistedAllocations(view)
}

function judgeLeftovers(view: View): Verdict | undefined {
  const leftovers = view.earlier.filter(isLive).length
  if (leftovers === 0) return undefined
  const reason = `an older version still runs in ${count(leftovers, 'allocation')}`
  if (isFrozen(view)) return afterEvaluations({ status: 'failed', reason: `${reason}, and ${FROZEN}` }, view)
  return view.isEvaluating ? EVALUATING : { status: 'waiting', reason }
}

/** The scheduler places nothing for a version while its failed deployment exists. */
function isFrozen({ deployment }: View): boolean {
  return deployment?.Status === 'failed' && !deployment.isGone
}

/** Nomad garbage-collects only a finished deployment, and a successful one would have made the version stable. */
function hasFailedUnseen({ deployment, snapshot, own }: View): boolean {
  return deployment?.isGone === true && !hasFinished(deployment) && !snapshot.job.Stable && !own.some(isLive)
}
