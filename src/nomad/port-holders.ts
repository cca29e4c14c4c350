// Nomad says that a static port is taken, but not by whom.

import type { Allocation, PlacementMetrics } from '../model/nomad.ts'
import { collidingPorts, type PortHolder } from '../model/ports.ts'
import type { Api } from './api.ts'
import { listOf } from './bodies.ts'
import { slimAllocation } from './slim.ts'

/** It looks in every namespace that the token may read. It only explains, so it finds nothing where it cannot read. */
export async function findPortHolders(
  api: Api,
  failures: Record<string, PlacementMetrics> | null | undefined,
): Promise<PortHolder[]> {
  const ports = new Set(Object.values(failures ?? {}).flatMap(collidingPorts))
  if (ports.size === 0) return []
  const filter = 'ClientStatus == "running" or ClientStatus == "pending"'
  const query = { namespace: '*', resources: true, task_states: false, filter }
  const request = api.reading('/v1/allocations', 'list allocations', listOf(slimAllocation), query)
  const allocations = await api.briefly((brief) => brief.pages(request)).catch(() => [])
  return allocations.flatMap((alloc) => {
    const namespace = alloc.Namespace === api.scope.namespace ? undefined : alloc.Namespace
    return [...portsOf(alloc)].filter((port) => ports.has(port)).map((port) => ({ port, alloc, namespace }))
  })
}

function portsOf({ AllocatedResources: resources }: Allocation): Set<number> {
  const networks = [resources?.Shared, ...Object.values(resources?.Tasks ?? {})].flatMap((each) => each?.Networks ?? [])
  const ports = networks.flatMap((each) => [...(each.ReservedPorts ?? []), ...(each.DynamicPorts ?? [])])
  return new Set([...(resources?.Shared?.Ports ?? []), ...ports].map(({ Value }) => Value))
}
