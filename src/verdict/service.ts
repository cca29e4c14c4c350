import { isLive, mayBeRescheduled } from '../model/allocation.ts'
import { groupsIn } from '../model/deployment.ts'
import { countOf } from '../model/job.ts'
import type { TaskGroup } from '../model/nomad.ts'
import { newest, sum } from '../support/collections.ts'
import { count } from '../support/words.ts'
import { awaitPlacement, CRASH_LIMIT, crashesIn, EVALUATING, failure, worstOf } from './common.ts'
import { judgeActiveDeployment } from './deployment.ts'
import { hasHealthyMark, judgeHealth } from './health.ts'
import type { FinalVerdict, Verdict, Waiting } from './types.ts'
import { byAllocationIndex, type View } from './view.ts'

export function judgeService(view: View): Verdict {
  const { deployment, groups, job } = view
  const active = judgeActiveDeployment(view)
  if (active) {
    const covered = groupsIn(deployment)
    const others = worstOf(groups.filter((group) => !covered.has(group.Name)).map((group) => judgeGroup(group, view)))
    if (others?.status !== 'waiting') return others ?? active
    return active.status === 'waiting' ? { ...(worstOf([active, others]) as Waiting), reason: active.reason } : others
  }

  const pending = worstOf([...groups.map((group) => judgeGroup(group, view)), judgeLeftovers(view)])
  const hasRolledOut = deployment?.Status === 'successful'
  // The deployment's success usually arrives ahead of the allocations that earned it.
  const isAhead = hasRolledOut && (view.snapshot.allocationsIndex ?? 0) < deployment.ModifyIndex
  if (pending?.status === 'waiting' && isAhead) return { ...pending, on: ['allocations'] }
  if (pending) return pending

  const live = view.own.filter(isLive)
  const isProven = live.length > 0 && (hasRolledOut || !view.isNew) && live.every((each) => hasHealthyMark(each, view))
  if (view.isEvaluating && !isProven) return EVALUATING
  const wanted = sum(groups.map(countOf))
  const state =
    wanted === 0
      ? 'has a count of 0, and nothing runs'
      : `is healthy: ${wanted} of ${count(wanted, 'allocation')} running`
  return { status: 'successful', reason: `version ${job.Version} ${state}`, isProven }
}

function judgeGroup(group: TaskGroup, view: View): Verdict | undefined {
  const slots = [...byAllocationIndex(view.own, group, view.job).values()]
  const live = slots.flat().filter(isLive)
  const health = live.map((alloc) => judgeHealth(alloc, group, view))
  if (live.length >= countOf(group)) return worstOf(health)

  const vacant = slots.filter((slot) => !slot.some(isLive))
  const down = vacant.flatMap((slot) => newest(slot) ?? [])
  const culprit = newest(down.filter((each) => each.ClientStatus === 'failed')) ?? newest(down)
  const shortfall = `group "${group.Name}" runs ${live.length} of ${count(countOf(group), 'allocation')}`
  const giveUp = (why: string): FinalVerdict =>
    culprit ? failure(culprit, `and ${why}`) : { status: 'failed', reason: `${shortfall}, and ${why}` }

  if (!view.isEvaluating) {
    if (isFrozen(view)) return giveUp(FROZEN)
    const spent = down.find((each) => each.ClientStatus === 'failed' && !mayBeRescheduled(each, view.job))
    if (spent) return failure(spent, 'and its reschedule policy allows no replacement')
  }
  if (vacant.some((slot) => crashesIn(slot, view) >= CRASH_LIMIT)) return giveUp(`it has crashed ${CRASH_LIMIT} times`)
  return worstOf([awaitPlacement(view, culprit, giveUp('no replacement is coming')), ...health])
}

function judgeLeftovers(view: View): Verdict | undefined {
  const leftovers = view.earlier.filter(isLive).length
  if (leftovers === 0) return undefined
  const reason = `an older version still runs in ${count(leftovers, 'allocation')}`
  if (view.isEvaluating) return EVALUATING
  return isFrozen(view) ? { status: 'failed', reason: `${reason}, and ${FROZEN}` } : { status: 'waiting', reason }
}

const FROZEN = "Nomad does not retry this version's failed deployment; set `redeploy` to roll it out again"

/** The scheduler places nothing for a version while its failed deployment exists. */
function isFrozen({ deployment }: View): boolean {
  return deployment?.Status === 'failed' && !deployment.isGone
}
