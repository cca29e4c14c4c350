// What this version's deployment says: that it has failed, that its canaries are ready, or how far it has come.

import { isLive, isMarkedUnhealthy, mayBeRescheduled } from '../../model/allocation.ts'
import { awaitsPromotion, groupsIn } from '../../model/deployment.ts'
import type { Deployment, DeploymentGroup } from '../../model/nomad.ts'
import { sum } from '../../support/collections.ts'
import { shortId } from '../../support/words.ts'
import { blame, worstAllocation } from '../explain/cause.ts'
import { type Assessed, hasFailed } from '../health/health.ts'
import type { SeenAllocation } from '../seen.ts'
import type { FinalVerdict, Part, Verdict, Waiting } from '../types.ts'
import { activeDeployment } from '../version.ts'
import { canariesOf, liveIn, type View, vacanciesOf } from '../view.ts'
import { afterEvaluations, failure, judgeHealth, NO_RESCHEDULE } from './common.ts'

export function deploymentFailure(view: View): FinalVerdict | undefined {
  const { deployment, isHistory } = view
  if (deployment?.Status !== 'failed' || isHistory) return undefined
  // Nomad fails a deployment at the first unhealthy mark. The check of another allocation may not have passed yet by
  // then, and the marked one may have a replacement already, so only the marked ones can be the reason.
  const isByMark = /unhealthy allocations/.test(deployment.StatusDescription)
  const culprit = (isByMark && culpritOf(view, isMarkedUnhealthy)) || culpritOf(view)
  const source = /rolling back to job version (\d+)/.exec(deployment.StatusDescription)?.[1]
  const isReverted = source !== undefined && !/not rolling back/.test(deployment.StatusDescription)
  const cause = culprit ? [blame(culprit)] : view.obstacles
  const reason = [`deployment ${shortId(deployment.ID)}: ${deployment.StatusDescription}`, ...cause].join('; ')
  return { status: 'failed', reason, culprit, rolledBackTo: isReverted ? Number(source) : undefined }
}

/** The allocation that best explains a failure, even if a revert has since updated it in place. */
export function culpritOf(view: View, isSuspect = (_: SeenAllocation): boolean => true): SeenAllocation | undefined {
  return worstAllocation({ own: [...view.own, ...view.snapshot.updatedAway.values()].filter(isSuspect) })
}

/** The verdict while this version's deployment is under way. It is undefined where none is. */
export function judgeActiveDeployment(view: View): Verdict | undefined {
  const deployment = activeDeployment(view)
  if (!deployment) return undefined
  const dead = judgeDeadCanary(deployment, view) ?? judgeDeadMember(deployment, view)
  if (dead) return afterEvaluations(dead, view)
  return judgePromotion(deployment, view) ?? describeProgress(deployment, view)
}

/**
 * Nomad 1.6 to 1.11 replace an allocation during a deployment only after an unhealthy mark. So a canary that dies
 * after its healthy mark is not replaced, does not fail the deployment, and blocks its promotion for good.
 */
function judgeDeadCanary(deployment: Deployment, view: View): FinalVerdict | undefined {
  for (const group of [...groupsIn(deployment).values()].filter(awaitsPromotion)) {
    const canaries = canariesOf(group, view)
    if (canaries.filter(isLive).length >= group.DesiredCanaries) continue
    const dead = canaries.find(hasDiedHealthy)
    if (dead) return failure(dead, 'and Nomad does not replace a canary that dies after it was healthy')
  }
  return undefined
}

/** The deployment goes on counting an allocation that has died after its healthy mark, and so it can succeed without it. */
function judgeDeadMember(deployment: Deployment, view: View): FinalVerdict | undefined {
  // A system job has no reschedule policy. Another evaluation replaces its dead allocations.
  if (view.job.Type !== 'service') return undefined
  const states = groupsIn(deployment)
  // A return to an earlier release is promoted first, so that it is not left halfway.
  if (view.snapshot.target.isReturn && [...states.values()].some(awaitsPromotion)) return undefined
  const rolling = view.groups.filter(({ Name }) => {
    const state = states.get(Name)
    return state && !awaitsPromotion(state)
  })
  const dead = rolling
    .flatMap((group) => vacanciesOf(group, view))
    .map(({ current }) => current)
    .find((each) => hasDiedHealthy(each) && !mayBeRescheduled(each, view.job))
  return dead && failure(dead, NO_RESCHEDULE)
}

function hasDiedHealthy(alloc: Assessed): boolean {
  return hasFailed(alloc) && alloc.DeploymentStatus?.Healthy === true && !alloc.NextAllocation
}

/** It is undefined until Nomad has marked every canary, and a person has to promote them. */
function judgePromotion(deployment: Deployment, view: View): Verdict | undefined {
  const states = groupsIn(deployment)
  const held = [...states.values()].filter(awaitsPromotion)
  // The description asks for promotion before any canary is healthy, so only the canaries themselves count.
  const markedCanaries = (group: DeploymentGroup): Assessed[] =>
    canariesOf(group, view).filter((each) => isLive(each) && each.DeploymentStatus?.Healthy)
  const isReady = (group: DeploymentGroup): boolean =>
    awaitsPromotion(group)
      ? markedCanaries(group).length >= group.DesiredCanaries
      : group.HealthyAllocs >= group.DesiredTotal
  const needsPerson = deployment.Status === 'running' && held.some((group) => !group.AutoPromote)
  if (!needsPerson || ![...states.values()].every(isReady)) return undefined

  const judged = view.groups.flatMap((group) => {
    const state = states.get(group.Name)
    return state && awaitsPromotion(state) ? markedCanaries(state) : liveIn(group, view)
  })
  const health = judgeHealth([...judged, ...view.besideCanaries.filter(isLive)], view)
  const name = `deployment ${shortId(deployment.ID)}`
  if (health) return { ...health, reason: `${name} is not ready for promotion: ${health.reason}` }
  const canaries = sum(held.map((group) => group.DesiredCanaries))
  const subject = canaries === 1 ? 'the canary is healthy and waits' : `${canaries} canaries are healthy and wait`
  return { status: 'awaiting-promotion', reason: `${subject} for promotion in ${name}` }
}

function describeProgress(deployment: Deployment, view: View): Waiting {
  const groups = [...groupsIn(deployment).values()]
  const wanted = sum(groups.map((group) => (awaitsPromotion(group) ? group.DesiredCanaries : group.DesiredTotal)))
  const placed = sum(groups.map((group) => group.PlacedAllocs))
  const healthy = sum(groups.map((group) => group.HealthyAllocs))
  const unhealthy = sum(groups.map((group) => group.UnhealthyAllocs))
  const goal = groups.some(awaitsPromotion) ? 'healthy before promotion' : 'healthy'
  const counts = `${healthy} of ${wanted} ${goal}, ${placed} placed${unhealthy ? `, ${unhealthy} unhealthy` : ''}`
  const state = deployment.Status === 'running' ? '' : ` is ${deployment.Status}`
  const culprit = worstAllocation(view)
  const reasons = [
    `deployment ${shortId(deployment.ID)}${state}: ${counts}`,
    ...view.obstacles,
    ...(culprit ? [blame(culprit)] : []),
  ]
  // A newer version, a stop and a purge all show in the deployment, so the other parts seldom need a request.
  const on: Part[] = ['deployments']
  if (unhealthy > 0 || (wanted > 0 && healthy >= wanted)) on.push('allocations')
  if (placed === 0 || view.obstacles.length > 0 || view.pending.some(({ ID }) => ID === view.snapshot.target.evalId))
    on.push('evaluations')
  return { status: 'waiting', reason: reasons.join('; '), on }
}
