import type { Allocation, PlacementMetrics } from './nomad.ts'

/** An allocation that has a port which a placement asks for. */
export interface PortHolder {
  port: number
  alloc: Allocation
  /** It is undefined for the namespace of the job that asks. */
  namespace: string | undefined
}

/** The static ports that the scheduler found taken (nomad/structs/network.go). */
export function collidingPorts({ DimensionExhausted }: PlacementMetrics): number[] {
  const ports = Object.keys(DimensionExhausted ?? {}).map((what) => /port collision .*=(\d+)$/.exec(what)?.[1])
  return ports.filter((port) => port !== undefined).map(Number)
}
