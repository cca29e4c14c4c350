// Reads the outputs that say where a job runs. Nothing here can change the job's status.

import type { JobAddressOptions } from '../model/address.ts'
import { addressOptionsFor } from '../model/address.ts'
import { isUp } from '../model/allocation.ts'
import { isParent } from '../model/job.ts'
import type { Allocation, Job, Node, Registration } from '../model/nomad.ts'
import type { Facts } from '../model/outcome.ts'
import type { OrphanOutput } from '../model/result.ts'
import type { Status } from '../model/status.ts'
import { isGreen } from '../model/status.ts'
import type { Api } from '../nomad/api.ts'
import { chooseAddress } from '../services/address.ts'
import { dependsOnNode, servicesOf } from '../services/catalog.ts'
import {
  addNetworkStatus,
  addPorts,
  currentAllocations,
  describeAllocation,
  describeServices,
  registrationsUnder,
} from '../services/inventory.ts'
import { findOrphans, settleOrphans } from '../services/orphans.ts'
import { formatEndpoint, labelsOf } from '../services/ports.ts'
import type { Assessed } from '../verdict/health/health.ts'
import type { View } from '../verdict/view.ts'
import { bestEffort } from './attempt.ts'
import type { RolloutOptions } from './rollout-options.ts'
import type { JobContext } from './step.ts'
import { graceApi } from './step.ts'

const ORPHAN_CHECK_MS = 15_000

/** It gives undefined for a job that runs nothing itself. */
export async function readInventory(
  context: JobContext,
  view: View,
  status: Status,
  { addresses, pruneServices }: Pick<RolloutOptions, 'addresses' | 'pruneServices'>,
): Promise<Facts | undefined> {
  const { reporter } = context
  const { job } = view
  if (isParent(job)) return undefined
  const isHealthy = isGreen(status)
  const known = currentAllocations(view)
  if (!addresses || status === 'submitted') {
    return { allocations: known.map(describeAllocation) }
  }

  const options = addressOptionsFor(job.ID, addresses)
  const api = graceApi(context)
  const registrations = await bestEffort(context, 'the service registrations', () =>
    api.briefly((brief) => registrationsUnder(brief, [job], { expectsNone: known.length === 0 })),
  )
  const found = await readPorts(context, job, known, isHealthy)
  const allocations = found?.allocations ?? known
  const running = allocations.filter((alloc) => isUp(alloc, job))
  const nodes = await readNodeDetails(context, job, running, options)
  const choice = chooseAddress(job, running, nodes, options)
  if (isHealthy) {
    for (const text of choice.warnings) reporter.warning(text)
    for (const text of choice.remarks) reporter.info(text)
  }
  const networked = await bestEffort(context, "the allocations' network addresses", () =>
    addNetworkStatus(api, job, running),
  )
  const toCheck = status === 'cancelled' ? [] : (registrations ?? [])
  return {
    allocations: allocations.map(describeAllocation),
    addresses: choice.all.map(formatEndpoint),
    address: choice.best ? formatEndpoint(choice.best) : null,
    addressStable: choice.isStable,
    services: describeServices(job, networked ?? running, registrations ?? [], nodes),
    orphanedServices: await checkForOrphans(context, toCheck, pruneServices, found?.listed),
  }
}

/** `listed`, where it is given, must have been read after `registrations`. */
export async function checkForOrphans(
  context: JobContext,
  registrations: readonly Registration[],
  prune: boolean,
  listed?: readonly Allocation[],
): Promise<OrphanOutput[]> {
  const { ref, reporter } = context
  if (registrations.length === 0) return []
  const check = async (brief: Api): Promise<OrphanOutput[]> => {
    const orphans = await findOrphans(brief, registrations, listed ?? (await brief.allocations(ref.id)).value, reporter)
    return settleOrphans(brief, orphans, prune, reporter)
  }
  const what = 'the allocations behind the service registrations'
  return (await bestEffort(context, what, () => graceApi(context).briefly(check, ORPHAN_CHECK_MS))) ?? []
}

/** It gives undefined only where the read fails. */
async function readPorts(
  context: JobContext,
  job: Job,
  known: readonly Assessed[],
  isHealthy: boolean,
): Promise<{ allocations: readonly Assessed[]; listed?: Allocation[] } | undefined> {
  if (labelsOf(job).length === 0 || known.length === 0) return { allocations: known }
  const api = graceApi(context)
  // A later step needs a green rollout's addresses, so they are worth all the time that is left.
  return bestEffort(context, 'the addresses', () =>
    isHealthy ? addPorts(api, job, known) : api.briefly((brief) => addPorts(brief, job, known)),
  )
}

/** Reads the nodes of `running`, but only where an address depends on their attributes or meta. */
export async function readNodeDetails(
  context: JobContext,
  job: Job,
  running: readonly Allocation[],
  { addressMode }: JobAddressOptions,
): Promise<Map<string, Node | undefined>> {
  const directory = context.step.nodes
  const isNeeded =
    addressMode === 'public' ||
    servicesOf(job).some((each) =>
      dependsOnNode(`${each.provider === 'consul' ? each.service.Name : ''}${each.service.Address}`, each, job),
    )
  const ids = isNeeded ? [...new Set(running.map((alloc) => alloc.NodeID))] : []
  const nodes = await Promise.all(ids.map((id) => directory.detail(graceApi(context), id)))
  if (nodes.includes(undefined) && directory.trouble) {
    context.reporter.warning(`Cannot read the nodes' attributes: ${directory.trouble}`)
  }
  return new Map(ids.map((id, at) => [id, nodes[at]]))
}
