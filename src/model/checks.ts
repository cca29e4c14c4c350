// Which health checks count towards an allocation's health, and their results, whether Nomad or Consul runs them.
// The rules follow client/allochealth/tracker.go in Nomad 1.6 to 1.11.

import { NANOS_PER_MS } from '../support/time.ts'
import type { Service, Task, TaskGroup } from './nomad.ts'

export interface CheckResult {
  provider: 'nomad' | 'consul'
  service: string
  name: string
  status: 'passing' | 'failing' | 'pending'
  /** An HTTP check's status code, where the provider gives one. */
  statusCode?: number
  output: string
  /**
   * Since when, by our clock, every read has found the check failing. If the first read of an allocation that has
   * never been healthy finds it failing, this is the time of the check's first run.
   */
  failingSince?: number
}

/** One read of the checks that count towards an allocation's health. */
export interface CheckReading {
  /** When the read began. */
  at: number
  /** It is undefined where the checks cannot be read. */
  results: CheckResult[] | undefined
  /** Why the checks cannot be read. */
  obstacle?: string
  /** Since when no read has succeeded. It is undefined where the obstacle will not pass, as for a denied read. */
  unreadableSince?: number
  /** When a read first found that no check fails any more. */
  recoveredAt?: number
  /** Since when, and why, no later read has succeeded. Only a reading with a failing check outlasts such reads. */
  outage?: { since: number; obstacle: string | undefined }
}

/** A check as the jobspec declares it. */
export interface DeclaredCheck {
  provider: CheckResult['provider']
  service: string
  name: string
  type?: string
  /** The path of an HTTP check. */
  path?: string
  onUpdate: string
  intervalMs: number
  /** It belongs to a lifecycle task that ends, and Consul drops the check when the task does. */
  isTemporary: boolean
}

/** No more allocations than this have their checks read at a time. */
export const CHECK_SAMPLE = 10
/** The time that is allowed for one run of a check. */
const CHECK_RUN_MS = 1000

export function declaredChecks(group: TaskGroup): DeclaredCheck[] {
  return [
    ...(group.Services ?? []).flatMap((service) => checksOf(service)),
    ...(group.Tasks ?? []).flatMap((task) => (task.Services ?? []).flatMap((service) => checksOf(service, task))),
  ]
}

/** The checks that must pass before Nomad calls an allocation of a service or system job healthy. */
export function countedChecks(group: TaskGroup): DeclaredCheck[] {
  const mode = group.Update?.HealthCheck || group.Migrate?.HealthCheck || 'checks'
  if (mode !== 'checks') return []
  const declared = declaredChecks(group)
  // Nomad watches one provider for each group, and prefers Consul.
  const provider = declared.some((check) => check.provider === 'consul') ? 'consul' : 'nomad'
  return declared.filter((check) => check.provider === provider && check.onUpdate !== 'ignore')
}

export function hasCountedChecks(group: TaskGroup): boolean {
  return countedChecks(group).length > 0
}

/** How long after the start every check has run once. Nomad waits half an interval, and Consul up to a whole one. */
export function firstRunMs(checks: readonly DeclaredCheck[]): number {
  return Math.max(0, ...checks.map(({ provider, intervalMs }) => (provider === 'nomad' ? intervalMs / 2 : intervalMs)))
}

/** The time in which each of the group's checks gives a new result. Until then it shows its last one. */
export function checkCycleMs(group: TaskGroup): number {
  const intervals = countedChecks(group).map((check) => check.intervalMs)
  return intervals.length > 0 ? Math.max(...intervals) + CHECK_RUN_MS : 0
}

export function failingChecks(reading: CheckReading | undefined): CheckResult[] {
  return reading?.results?.filter((result) => result.status === 'failing') ?? []
}

export function nameOfCheck({ name, service }: Pick<CheckResult, 'name' | 'service'>): string {
  // A check without a name of its own is called `service: "NAME" check`.
  return name.startsWith('service: ') ? `the check of service "${service}"` : `check "${name}" of service "${service}"`
}

export function allPass(reading: CheckReading | undefined): boolean {
  return reading?.results?.every((result) => result.status === 'passing') ?? false
}

/** Adds to a new reading what only the earlier ones can tell. `firstFailureAt` dates the failures of a first one. */
export function continueReading(
  previous: CheckReading | undefined,
  next: CheckReading,
  firstFailureAt = next.at,
): CheckReading {
  const failedBefore = failingChecks(previous)
  // A check that was seen to fail has not been seen to pass just because it can no longer be read.
  if (!next.results) {
    const outage = { since: previous?.outage?.since ?? next.at, obstacle: next.obstacle }
    if (previous && failedBefore.length > 0) return { ...previous, outage }
    return next.unreadableSince === undefined
      ? next
      : { ...next, unreadableSince: previous?.unreadableSince ?? next.unreadableSince }
  }
  const results = next.results.map((result) => {
    if (result.status !== 'failing') return result
    const earlier = failedBefore.find(({ service, name }) => service === result.service && name === result.name)
    return { ...result, failingSince: earlier?.failingSince ?? (previous?.results ? next.at : firstFailureAt) }
  })
  if (failingChecks(next).length > 0) return { ...next, results }
  return { ...next, results, recoveredAt: failedBefore.length > 0 ? next.at : previous?.recoveredAt }
}

function checksOf(service: Service, task?: Task): DeclaredCheck[] {
  return (service.Checks ?? []).map((check) => ({
    provider: service.Provider === 'nomad' ? 'nomad' : 'consul',
    service: service.Name ?? '',
    name: check.Name || `service: "${service.Name}" check`,
    type: check.Type,
    path: check.Path,
    onUpdate: check.OnUpdate || service.OnUpdate || 'require_healthy',
    intervalMs: (check.Interval ?? 0) / NANOS_PER_MS,
    isTemporary: Boolean(task?.Lifecycle && !task.Lifecycle.Sidecar),
  }))
}
