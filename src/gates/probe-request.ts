// What a probe sends to one address.

import type { Endpoint, JobAddressOptions } from '../model/address.ts'
import type { Allocation } from '../model/nomad.ts'
import type { JobContext } from '../release/step.ts'
import { formatEndpoint } from '../services/ports.ts'
import type { Probe } from '../services/probe.ts'

/** With `alloc`, it is that allocation's own. */
export type Address = Endpoint & { alloc?: Allocation }

export function requestFor({ step }: JobContext, own: JobAddressOptions, endpoint: Address): Probe {
  const { probe: kind = 'tcp', probeExpect: expect, probeHeaders: headers, probeTimeoutMs: limitMs, advertise } = own
  const isTls = advertise?.host === endpoint.host && advertise.port ? advertise.isTls : endpoint.port === 443
  return { endpoint, isTls, kind, expect, headers, limitMs, env: step.env }
}

export function urlOf(address: Endpoint, { probe }: JobAddressOptions): string {
  return `${formatEndpoint(address)}${probe === 'tcp' ? '' : probe}`
}
