// What the state of a deployment means.
import { NANOS_PER_MS } from '../support/time.ts'
import type { Deployment, DeploymentGroup, TaskGroup } from './nomad.ts'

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

/** A group's `min_healthy_time` and `healthy_deadline`. Without an `update` block they are Nomad's defaults. */
export function healthLimitsOf({ Update }: TaskGroup): { minHealthyMs: number; deadlineMs: number } {
  return {
    minHealthyMs: Update ? Update.MinHealthyTime / NANOS_PER_MS : 10_000,
    deadlineMs: Update?.HealthyDeadline ? Update.HealthyDeadline / NANOS_PER_MS : 300_000,
  }
}
