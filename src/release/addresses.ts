// Fills in the outputs that say where a job runs, and probes the address.

import type { Endpoint } from '../model/address.ts'
import { isUp } from '../model/allocation.ts'
import type { Allocation, Job, Node, Registration } from '../model/nomad.ts'
import { isGreen } from '../model/status.ts'
import type { Api } from '../nomad/api.ts'
import { chooseAddress, labelFor } from '../services/address.ts'
import { dependsOnNode, servicesOf } from '../services/catalog.ts'
import {
  addPorts,
  currentAllocations,
  describeAllocation,
  describeServices,
  registrationsUnder,
} from '../services/inventory.ts'
import { findOrphans, settleOrphans } from '../services/orphans.ts'
import { formatEndpoint, labelsOf, reachOf } from '../services/ports.ts'
import { probe } from '../services/probe.ts'
import { messageOf } from '../support/errors.ts'
import { formatDuration } from '../support/time.ts'
import type { View } from '../verdict/view.ts'
import type { JobRun } from './job-run.ts'

const ORPHAN_CHECK_MS = 15_000

export async function handOutAddresses(run: JobRun, view: View, isBrief: boolean): Promise<void> {
  const { step, result, log } = run
  const { job } = view
  const isWell = isGreen(result.status)
  const api = run.api.until(step.deadline.grace)
  const known = currentAllocations(view)
  result.allocations = known.map((alloc) => describeAllocation(alloc, job, isWell))
  if (isBrief || result.status === 'submitted') return

  const registrations = await bestEffort(run, 'the service registrations', () =>
    api.briefly((brief) => registrationsUnder(brief, [job])),
  )
  const needsPorts = labelsOf(job).length > 0 && known.length > 0
  // A later step needs a green rollout's addresses, so they are worth all the time that is left.
  const found = needsPorts
    ? await bestEffort(run, 'the addresses', () =>
        isWell ? addPorts(api, job, known) : api.briefly((brief) => addPorts(brief, job, known)),
      )
    : undefined
  const allocations = found?.allocations ?? known
  const running = allocations.filter((alloc) => isUp(alloc, job))
  const nodes = await readNodes(run, api, job, running)
  const choice = chooseAddress(job, running, nodes, step.settings)

  result.allocations = allocations.map((alloc) => describeAllocation(alloc, job, isWell))
  result.addresses = choice.all.map(formatEndpoint)
  result.address = choice.best ? formatEndpoint(choice.best) : null
  result['address-stable'] = choice.isStable
  result.services = describeServices(job, running, registrations ?? [], nodes)
  if (isWell) {
    for (const text of choice.warnings) log.warning(text)
    for (const text of choice.remarks) log.info(text)
  }
  await Promise.all([
    result.status !== 'cancelled' && reportOrphans(run, api, registrations ?? [], found?.listed),
    isWell && probeAddress(run, job, choice.best),
  ])
}

/** `listed`, where given, was read after `registrations`. */
export async function reportOrphans(
  run: JobRun,
  api: Api,
  registrations: readonly Registration[],
  listed?: readonly Allocation[],
): Promise<void> {
  const { pruneServices, dryRun } = run.step.settings
  const id = run.result['job-id']
  if (registrations.length === 0 || id === null) return
  const check = async (brief: Api): Promise<void> => {
    const orphans = await findOrphans(brief, registrations, listed ?? (await brief.allocations(id)).value, run.log)
    run.result['orphaned-services'] = await settleOrphans(brief, orphans, pruneServices && !dryRun, run.log)
  }
  await bestEffort(run, 'the allocations behind the service registrations', () => api.briefly(check, ORPHAN_CHECK_MS))
}

/** What cannot be had costs a warning, and never the verdict. */
export async function bestEffort<T>(
  { log, result }: JobRun,
  what: string,
  read: () => Promise<T>,
): Promise<T | undefined> {
  try {
    return await read()
  } catch (error) {
    if (result.status !== 'cancelled') log.warning(`Cannot read ${what}: ${messageOf(error)}`)
    return undefined
  }
}

async function readNodes(
  { step, log }: JobRun,
  api: Api,
  job: Job,
  running: readonly Allocation[],
): Promise<Map<string, Node | undefined>> {
  const isNeeded =
    step.settings.addressMode === 'public' ||
    servicesOf(job).some((each) =>
      dependsOnNode(`${each.provider === 'consul' ? each.service.Name : ''}${each.service.Address}`, each, job),
    )
  const ids = isNeeded ? [...new Set(running.map((alloc) => alloc.NodeID))] : []
  const nodes = await Promise.all(ids.map((id) => step.nodes.detail(api, id)))
  if (nodes.includes(undefined) && step.nodes.trouble) {
    log.warning(`Cannot read the nodes' attributes: ${step.nodes.trouble}`)
  }
  return new Map(ids.map((id, at) => [id, nodes[at]]))
}

async function probeAddress(run: JobRun, job: Job, endpoint: Endpoint | undefined): Promise<void> {
  const { settings, deadline } = run.step
  const { probe: kind, probeTimeoutMs: limitMs, advertise } = settings
  if (!kind) return
  const lead = 'The deployment itself succeeded, but'
  if (!endpoint?.port) {
    // Another job of the step has the port.
    if (labelFor(job, settings) === undefined && run.isOneOfMany) return
    return run.end('failed', `${lead} there is no running address to probe`)
  }
  const address = formatEndpoint(endpoint)
  const began = Date.now()
  run.progress.note(`probing ${address}${kind === 'tcp' ? '' : kind}`)
  const isTls = advertise?.host === endpoint.host && advertise.port ? advertise.isTls : endpoint.port === 443
  const trouble = await probe({ endpoint, isTls, kind, limitMs }, deadline.signal)
  if (trouble === undefined) return run.progress.note(`${address} answers`)
  if (run.step.host.cancellation.aborted)
    return run.end(
      'cancelled',
      `Cancelled while probing ${address}. The deployment itself succeeded, and Nomad carries on`,
    )
  run.end(
    'failed',
    `${lead} ${address} did not pass the probe in ${formatDuration(Date.now() - began)}: ${trouble}. ${adviceFor(endpoint, trouble)}`,
  )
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
