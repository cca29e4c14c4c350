// What the state of a deployment means.
import { NANOS_PER_MS } from '../support/time.ts'
import type { Deployment, DeploymentGroup, Job, TaskGroup } from './nomad.ts'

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
export function healthLimitsOf(group: TaskGroup | undefined): { minHealthyMs: number; deadlineMs: number } {
  const Update = group?.Update
  return {
    minHealthyMs: Update ? Update.MinHealthyTime / NANOS_PER_MS : 10_000,
    deadlineMs: Update?.HealthyDeadline ? Update.HealthyDeadline / NANOS_PER_MS : 300_000,
  }
}

/** How long an allocation outside a deployment must stay up until its client marks it healthy. */
export function migrateWindowMs({ Migrate }: TaskGroup): number {
  return Migrate ? Migrate.MinHealthyTime / NANOS_PER_MS : 10_000
}

/** Such a group of a service always gets a deployment, even if we never see it. */
export function isRolling({ Update }: TaskGroup, { Type }: Job): boolean {
  return Type === 'service' && (Update?.MaxParallel ?? 0) > 0
}
