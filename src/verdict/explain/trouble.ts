// Sorts what is wrong with a version into kinds, so that allocations which fail alike are explained once. No I/O.

import { isLive } from '../../model/allocation.ts'
import { isBatchWork } from '../../model/job.ts'
import { KEEPS_FAILING_MS } from '../health/checks.ts'
import type { Assessed } from '../health/health.ts'
import type { SeenAllocation } from '../seen.ts'
import type { View } from '../view.ts'
import { type Cause, causeOf, causesOf, isTaskFailure } from './cause.ts'

export interface AllocationTrouble {
  type: 'allocation'
  /** It is the same for the same kind of trouble, in whichever allocation and at whatever time. */
  key: string
  /** The allocation that stands for all of them. */
  alloc: SeenAllocation
  /** It is undefined for an allocation that is merely not done yet. */
  cause: Cause | undefined
  /** The tasks whose events and logs explain it. */
  tasks: string[]
  /** How many allocations have it. */
  alike: number
}

export type Trouble = AllocationTrouble | { type: 'placement'; key: string; text: string }

type AllocationAndCause = [SeenAllocation, Cause | undefined]

/** The troubles that are worth showing while the wait goes on. `startedAt` is when it began, by the cluster's clock. */
export function currentTroubles(view: View, startedAt: number): Trouble[] {
  const findings = newestFirst(view.own.filter(causeOf)).flatMap((alloc) =>
    causesOf(alloc)
      .filter((cause) => isCurrent(alloc, cause, view, startedAt))
      .map((cause): AllocationAndCause => [alloc, cause]),
  )
  return [...placementTroubles(view), ...sortIntoKinds(findings)]
}

function isCurrent(alloc: SeenAllocation, cause: Cause, view: View, startedAt: number): boolean {
  if (isTaskFailure(cause)) {
    // An allocation that has run for weeks may remember a crash that has nothing to do with this wait.
    return alloc.CreateIndex >= view.since || (cause.at ?? 0) >= startedAt || (isLive(alloc) && !cause.isOver)
  }
  if (!isLive(alloc)) return false
  if (cause.kind !== 'check') return cause.kind === 'blocked' || cause.kind === 'unhealthy'
  // Only a read shows that the check still fails, so the time counts up to the latest one.
  return (alloc.checks?.at ?? 0) - (cause.check?.failingSince ?? view.now) >= KEEPS_FAILING_MS
}

/** The troubles that explain a red ending, with the culprit's first. */
export function finalTroubles(view: View, culprit: SeenAllocation | undefined): Trouble[] {
  const unwell = newestFirst(view.own).filter(isUnwell)
  const explained = unwell.filter((alloc) => causesOf(alloc).length > 0)
  // An allocation that is up is a suspect only while its work or a deployment is awaited.
  const isAwaited = isBatchWork(view.job) || (view.deployment !== undefined && view.deployment.Status !== 'successful')
  const slow = unwell.filter((alloc) => isAwaited || alloc.upSince === undefined)
  const latest = culprit ? [latestOf(culprit, view)] : []
  const others = (explained.length > 0 ? explained : slow).filter(({ ID }) => ID !== culprit?.ID)
  const findings = [...latest, ...others].flatMap((alloc) => {
    const causes = causesOf(alloc)
    return (causes.length > 0 ? causes : [undefined]).map((cause): AllocationAndCause => [alloc, cause])
  })
  return [...placementTroubles(view), ...sortIntoKinds(findings)]
}

/** A culprit that was stopped only because the step has failed its deployment is shown as it was before. */
function latestOf(culprit: SeenAllocation, { snapshot }: View): SeenAllocation {
  const latest = snapshot.allocations.get(culprit.ID) ?? culprit
  return isLive(culprit) && causeOf(latest)?.kind === 'ended' ? culprit : latest
}

function isUnwell(alloc: Assessed): boolean {
  const { state } = alloc.health
  if (state === 'done' || (alloc.DesiredStatus !== 'run' && state !== 'failed')) return false
  const isHealthy = alloc.DeploymentStatus?.Healthy === true && alloc.upSince !== undefined
  return !isHealthy || causesOf(alloc).some(({ kind }) => kind === 'check')
}

function placementTroubles({ obstacles }: View): Trouble[] {
  const text = obstacles.join('\n')
  return text ? [{ type: 'placement', key: withoutNumbers(text), text }] : []
}

function sortIntoKinds(findings: readonly AllocationAndCause[]): AllocationTrouble[] {
  const kinds = new Map<string, AllocationTrouble>()
  for (const [alloc, cause] of findings) {
    const key = JSON.stringify([alloc.TaskGroup, ...identityOf(cause)])
    const known = kinds.get(key)
    if (known) known.alike++
    else kinds.set(key, { type: 'allocation', key, alloc, cause, tasks: tasksOf(alloc, cause), alike: 1 })
  }
  return [...kinds.values()]
}

function identityOf(cause: Cause | undefined): unknown[] {
  if (cause?.check) return [cause.check.service, cause.check.name, cause.check.statusCode]
  return cause ? [cause.task, cause.exitCode, withoutNumbers(cause.text)] : []
}

/** IDs, ports and counts differ between two sightings of the same trouble. */
function withoutNumbers(text: string): string {
  return text.replace(/[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{8,}|\d+( nodes?)?/g, '#')
}

/** Where no task is named, as for a check, the main tasks have most to say. */
function tasksOf(alloc: SeenAllocation, cause: Cause | undefined): string[] {
  if (cause?.task) return [cause.task]
  const declared = alloc.group?.Tasks ?? []
  return Object.keys(alloc.TaskStates ?? {}).filter((task) => !declared.find(({ Name }) => Name === task)?.Lifecycle)
}

function newestFirst(allocations: readonly Assessed[]): Assessed[] {
  return allocations.toSorted((a, b) => b.CreateIndex - a.CreateIndex)
}
