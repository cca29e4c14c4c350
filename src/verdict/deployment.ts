import { isLive } from '../model/allocation.ts'
import { awaitsPromotion, groupsIn, hasFinished } from '../model/deployment.ts'
import type { DeploymentGroup } from '../model/nomad.ts'
import { sum } from '../support/collections.ts'
import { shortId } from '../support/words.ts'
import { blame, worstAllocation } from './cause.ts'
import { overdueChecks } from './overdue.ts'
import type { FinalVerdict, Part, Verdict } from './types.ts'
import type { View } from './view.ts'

export function deploymentFailure(view: View): FinalVerdict | undefined {
  const { deployment, isHistory } = view
  if (deployment?.Status !== 'failed' || isHistory) return undefined
  const culprit = worstAllocation(view)
  const source = /rolling back to job version (\d+)/.exec(deployment.StatusDescription)?.[1]
  const isReverted = source !== undefined && !/not rolling back/.test(deployment.StatusDescription)
  const cause = culprit ? [blame(culprit)] : view.obstacles
  const reason = [`deployment ${shortId(deployment.ID)}: ${deployment.StatusDescription}`, ...cause].join('; ')
  return { status: 'failed', reason, culprit, rolledBackTo: isReverted ? Number(source) : undefined }
}

/** The verdict while this version's deployment is under way; undefined where none is. */
export function judgeActiveDeployment(view: View): Verdict | undefined {
  const { deployment } = view
  if (!deployment || deployment.isGone || hasFinished(deployment)) return undefined
  const groups = [...groupsIn(deployment).values()]
  const total = (field: (group: DeploymentGroup) => number): number => sum(groups.map(field))
  const held = groups.filter(awaitsPromotion)
  const wanted = total((group) => (awaitsPromotion(group) ? group.DesiredCanaries : group.DesiredTotal))
  const [placed, healthy, unhealthy] = [
    total((g) => g.PlacedAllocs),
    total((g) => g.HealthyAllocs),
    total((g) => g.UnhealthyAllocs),
  ]
  const name = `deployment ${shortId(deployment.ID)}`

  // The description asks for promotion before any canary is healthy, so only the canaries themselves count.
  const fit = new Set(
    view.own
      .filter((each) => each.DeploymentStatus?.Healthy && isLive(each) && each.upSince !== undefined)
      .map((each) => each.ID),
  )
  const isReady = (group: DeploymentGroup): boolean =>
    awaitsPromotion(group)
      ? (group.PlacedCanaries ?? []).filter((id) => fit.has(id)).length >= group.DesiredCanaries
      : group.HealthyAllocs >= group.DesiredTotal
  if (deployment.Status === 'running' && held.some((group) => !group.AutoPromote) && groups.every(isReady)) {
    const canaries = sum(held.map((group) => group.DesiredCanaries))
    const subject = canaries === 1 ? 'the canary is healthy and waits' : `${canaries} canaries are healthy and wait`
    return { status: 'awaiting-promotion', reason: `${subject} for promotion in ${name}` }
  }

  const culprit = worstAllocation(view)
  const counts = `${healthy} of ${wanted} ${held.length > 0 ? 'healthy before promotion' : 'healthy'}, ${placed} placed`
  const state = deployment.Status === 'running' ? '' : ` is ${deployment.Status}`
  const reason = [
    `${name}${state}: ${counts}${unhealthy ? `, ${unhealthy} unhealthy` : ''}`,
    ...view.obstacles,
    ...(culprit ? [blame(culprit)] : []),
  ]
  // A newer version, a stop and a purge all show in the deployment, so the other parts seldom need a request.
  const on: Part[] = ['deployments']
  if (unhealthy > 0 || (wanted > 0 && healthy >= wanted)) on.push('allocations')
  if (
    placed === 0 ||
    view.obstacles.length > 0 ||
    view.evaluations.some(
      (each) => each.ID === view.snapshot.target.evalId && each.Status === 'pending' && !each.isGone,
    )
  ) {
    on.push('evaluations')
  }
  return { status: 'waiting', reason: reason.join('; '), on, ...overdueChecks(view) }
}
