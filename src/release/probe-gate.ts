// The `probe` input as a gate: it says whether an address answers, and the caller decides what follows.
import type { AddressOptions, Endpoint } from '../model/address.ts'
import type { Job } from '../model/nomad.ts'
import type { Ending } from '../model/outcome.ts'
import { labelFor } from '../services/address.ts'
import { formatEndpoint, reachOf } from '../services/ports.ts'
import { probe } from '../services/probe.ts'
import { formatDuration } from '../support/time.ts'
import type { Inventory } from './inventory.ts'
import type { JobContext } from './step.ts'

/** Gives the ending of a job whose address does not pass the probe, and undefined where it does or none is asked for. */
export async function probeAddress(
  { reporter, deadline, isOneOfMany }: JobContext,
  job: Job,
  inventory: Inventory | undefined,
  options: AddressOptions | undefined,
): Promise<Ending | undefined> {
  const endpoint = inventory?.best
  if (!options?.probe || endpoint === undefined) return undefined
  const { probe: kind, probeTimeoutMs: limitMs, advertise } = options
  const lead = 'The deployment itself succeeded, but'
  if (!endpoint?.port) {
    // Another job of the step has the port.
    if (labelFor(job, options) === undefined && isOneOfMany) return undefined
    return { status: 'failed', cause: 'gate', reason: `${lead} there is no running address to probe` }
  }
  const address = formatEndpoint(endpoint)
  const began = Date.now()
  reporter.progress(`probing ${address}${kind === 'tcp' ? '' : kind}`)
  const isTls = advertise?.host === endpoint.host && advertise.port ? advertise.isTls : endpoint.port === 443
  const trouble = await probe({ endpoint, isTls, kind, limitMs }, deadline.signal)
  if (trouble === undefined) return void reporter.progress(`${address} answers`)
  if (deadline.signal.reason?.status === 'cancelled') {
    const reason = `Cancelled while probing ${address}. The deployment itself succeeded`
    return { status: 'cancelled', cause: 'cancelled', reason, isUnderWay: true }
  }
  const reason = `${lead} ${address} did not pass the probe in ${formatDuration(Date.now() - began)}: ${trouble}. ${adviceFor(endpoint, trouble)}`
  return { status: 'failed', cause: 'gate', reason }
}

function adviceFor({ host }: Endpoint, trouble: string): string {
  if (trouble.startsWith('HTTP ')) return 'The address is in reach; check the path in `probe`'
  const reach = reachOf(host)
  if (reach === 'loopback') {
    return "It is a loopback address, which only the allocation's own node can reach; check too that the task listens on it"
  }
  if (reach === 'private') {
    return 'It is a private address, which a runner outside that network cannot reach; use `advertise-address` or `address-mode: public`'
  }
  return 'A firewall may keep the runner out, the runner may not resolve the name, or the task may listen on another interface'
}
