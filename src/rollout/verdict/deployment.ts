import { newest, sum } from '../../collections.ts'
import type { Deployment, DeploymentGroup } from '../../nomad/types.ts'
import { shortId } from '../../words.ts'
import { causeOf, isLive } from '../allocation.ts'
import { hasFinished, type SeenAllocation } from '../snapshot.ts'
import type { View } from '../view.ts'
import { blame } from './common.ts'
import type { Final, Part, Verdict } from './types.ts'

export function deploymentFailure(view: View): Final | undefined {
  const { deployment, isHistory } = view
  if (deployment?.Status !== 'failed' || isHistory) return undefined
  const culprit = troubled(view)
  const source = /rolling back to job version (\d+)/.exec(deployment.StatusDescription)?.[1]
  const isReverted = source !== undefined && !/not rolling back/.test(deployment.StatusDescription)
  const cause = culprit ? [blame(culprit)] : view.obstacles
  const reason = [`deployment ${shortId(deployment.ID)}: ${deployment.StatusDescription}`, ...cause].join('; ')
  return { status: 'failed', reason, culprit, rolledBackTo: isReverted ? Number(source) : undefined }
}

export function groupsIn(deployment: Deployment | undefined): Map<string, DeploymentGroup> {
  return new Map(
    Object.entries(deployment?.TaskGroups ?? {}).flatMap(([name, group]) => (group ? [[name, group]] : [])),
  )
}

/** The verdict while this version's deployment is under way; undefined where none is. */
export function judgeActiveDeployment(view: View): Verdict | undefined {
  const { deployment } = view
  if (!deployment || deployment.isGone || hasFinished(deployment)) return undefined
  const groups = [...groupsIn(deployment).values()]
  const total = (field: (group: DeploymentGroup) => number): number => sum(groups.map(field))
  const held = groups.filter(isHeld)
  const wanted = total((group) => (isHeld(group) ? group.DesiredCanaries : group.DesiredTotal))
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
    isHeld(group)
      ? (group.PlacedCanaries ?? []).filter((id) => fit.has(id)).length >= group.DesiredCanaries
      : group.HealthyAllocs >= group.DesiredTotal
  if (deployment.Status === 'running' && held.some((group) => !group.AutoPromote) && groups.every(isReady)) {
    const canaries = sum(held.map((group) => group.DesiredCanaries))
    const subject = canaries === 1 ? 'the canary is healthy and waits' : `${canaries} canaries are healthy and wait`
    return { status: 'awaiting-promotion', reason: `${subject} for promotion in ${name}` }
  }

  const culprit = troubled(view)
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
  return { status: 'waiting', reason: reason.join('; '), on }
}

/** The allocation of this version that best explains trouble. */
export function troubled({ own }: View): SeenAllocation | undefined {
  const unwell = own.filter((each) => each.DeploymentStatus?.Healthy !== true || each.ClientStatus === 'failed')
  return (
    newest(unwell.filter((each) => each.ClientStatus === 'failed')) ??
    newest(unwell.filter((each) => causeOf(each)?.task))
  )
}

function isHeld(group: DeploymentGroup): boolean {
  return group.DesiredCanaries > 0 && !group.Promoted
}
