// Reads what a step has left in Nomad Variables, past the faults.
import { until } from '../../harness/support.ts'
import type { Balancer } from './balancer.ts'

export function itemsAt(balancer: Balancer, path: string): Promise<Record<string, string>> {
  return until(`the variable ${path}`, async () => (await balancer.next().get(`/v1/var/${path}`))?.Items ?? {})
}
