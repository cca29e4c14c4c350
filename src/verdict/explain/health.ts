// An allocation's health, in words.

import { nameOf } from '../../model/allocation.ts'
import { failingChecks } from '../../model/checks.ts'
import { healthLimitsOf } from '../../model/deployment.ts'
import { formatDuration } from '../../support/time.ts'
import type { Assessed, Fault, Reaction } from '../health/health.ts'
import type { Policy } from '../policy.ts'
import { blame, causeOf } from './cause.ts'

/** What a live allocation that is not healthy yet waits for. */
export function describeWait(alloc: Assessed): string {
  const { health, reaction } = alloc
  const group = `group "${alloc.TaskGroup}"`
  if (health.state === 'reacting' && reaction) return describeReaction(reaction, group)
  if (health.state === 'unmarked') {
    return health.about === 'checks'
      ? `waiting for Nomad to see the checks of ${group} pass`
      : 'waiting for the deployment'
  }
  if (health.state === 'checking' || health.state === 'settling') {
    if (failingChecks(alloc.checks).length > 0) return blame(alloc)
    if (health.state === 'checking') return describeUnread(alloc, group)
    const watching = `watching that ${group} stays up for ${formatDuration(health.until - (alloc.upSince ?? 0))}`
    return causeOf(alloc) ? `${watching}: ${blame(alloc)}` : watching
  }
  return causeOf(alloc) ? blame(alloc) : `${group} is starting`
}

function describeUnread({ checks }: Assessed, group: string): string {
  return `waiting for the checks of ${group}${checks?.obstacle ? `, which cannot be read now: ${checks.obstacle}` : ''}`
}

function describeReaction(reaction: Reaction, group: string): string {
  const variable = nameOfVariables(reaction)
  if (reaction.phase === 'due') return `waiting for the tasks that read ${variable} to restart`
  if (reaction.phase === 'restarting') return `${group} is restarting with the changed ${variable}`
  return `watching that ${group} stays up with the changed ${variable}`
}

export function describeFault(alloc: Assessed, fault: Fault, { bake }: Policy): string {
  const limit = formatDuration(healthLimitsOf(alloc.group).deadlineMs)
  const late = `by the healthy_deadline of ${limit}`
  const pending = alloc.checks?.results?.find(({ status }) => status === 'pending')
  const occasion = bake ? duringBake(bake) : alloc.reaction?.hasReacted && afterChange(alloc.reaction)
  const cause = occasion ? `${blame(alloc)} ${occasion}` : blame(alloc)
  const sentences: Record<Fault, string> = {
    'marked-unhealthy': `${cause}, and Nomad has marked it unhealthy`,
    'not-started': `${cause}, and it has not started after ${limit}`,
    'still-restarts': `${cause}, and it still restarts after ${limit}`,
    'check-fails': `${cause}, and has not passed ${late}`,
    'check-unreadable': `${cause}, and could not be read again ${late}: ${alloc.checks?.outage?.obstacle}`,
    'checks-unread': `the checks of ${nameOf(alloc)} could not be read again ${late}: ${alloc.checks?.obstacle}`,
    'check-not-run': `check "${pending?.name}" has not run ${late}: ${cause}`,
    'not-marked': `${cause}, and Nomad has not seen its checks pass ${late}`,
    'check-fails-in-bake': cause,
  }
  return sentences[fault]
}

export function describeDisconnected(alloc: Assessed): string {
  return `waiting for ${nameOf(alloc)}, whose node is disconnected`
}

export function duringBake({ subject }: { subject: string }): string {
  return `during the bake of ${subject}`
}

export function afterChange(reaction: Pick<Reaction, 'paths'>): string {
  return `after ${nameOfVariables(reaction)} changed`
}

function nameOfVariables({ paths }: Pick<Reaction, 'paths'>): string {
  return `${paths.length > 1 ? 'variables' : 'variable'} ${paths.join(', ')}`
}
