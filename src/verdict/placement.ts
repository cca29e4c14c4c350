import type { PlacementMetrics } from '../model/nomad.ts'
import { count } from '../support/words.ts'

/** Why the scheduler could not place each group: which constraint or resource, on how many nodes. */
export function describePlacement(failures: Record<string, PlacementMetrics> | null | undefined): string[] {
  return Object.entries(failures ?? {}).map(
    ([group, metrics]) => `group "${group}" cannot be placed: ${causes(metrics).join(', ')}`,
  )
}

function causes(metrics: PlacementMetrics): string[] {
  // A system job's metrics describe the first node that failed, and only count the others.
  const isSample =
    metrics.NodesEvaluated === 1 &&
    metrics.NodesExhausted === 1 &&
    Object.values(metrics.NodesAvailable ?? {}).some((n) => n > 1)
  const more =
    isSample && metrics.CoalescedFailures ? [`and ${count(metrics.CoalescedFailures, 'more placement')} failed`] : []
  const found = [
    ...Object.entries(metrics.DimensionExhausted ?? {}).map(([what, n]) => `${what} exhausted on ${count(n, 'node')}`),
    ...Object.entries(metrics.ConstraintFiltered ?? {}).map(
      ([what, n]) => `constraint "${what}" excludes ${count(n, 'node')}`,
    ),
    ...(metrics.QuotaExhausted ?? []).map((what) => `quota reached (${what})`),
  ]
  if (found.length > 0) return [...found, ...more]
  if (metrics.NodesEvaluated === 0) return ['no node is ready and eligible in its datacenters and node pool']
  return [`none of ${count(metrics.NodesEvaluated, 'node')} fits`]
}
