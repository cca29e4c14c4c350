// What the state of a deployment means.
import type { Deployment, DeploymentGroup } from './nomad.ts'

export function hasFinished({ Status }: Deployment): boolean {
  return Status === 'successful' || Status === 'failed' || Status === 'cancelled'
}

export function groupsIn(deployment: Deployment | undefined): Map<string, DeploymentGroup> {
  return new Map(
    Object.entries(deployment?.TaskGroups ?? {}).flatMap(([name, group]) => (group ? [[name, group]] : [])),
  )
}

/** The group has canaries that have not been promoted. */
export function awaitsPromotion(group: DeploymentGroup): boolean {
  return group.DesiredCanaries > 0 && !group.Promoted
}
