// What runs after a rollout, and where: the allocations with their ports, and the services that they register.

import { hasEnded, isLive } from '../model/allocation.ts'
import { isBatchWork } from '../model/job.ts'
import type { Allocation, Job, Node, Registration } from '../model/nomad.ts'
import type { AllocationOutput, ServiceOutput } from '../model/result.ts'
import type { Api } from '../nomad/api.ts'
import { mayBeRegistered, readAllocationsWithPorts } from '../nomad/job-reads.ts'
import { groupBy } from '../support/collections.ts'
import { sleep } from '../support/time.ts'
import { type Assessed, hasFailed, isHealthy } from '../verdict/health/health.ts'
import { instancesOf, type View } from '../verdict/view.ts'
import type { Declared, Site } from './catalog.ts'
import { consulName, interpolate, registeredHost, registeredPort, serviceId, servicesOf } from './catalog.ts'
import { readRegistrations } from './orphans.ts'
import { boundPorts, formatEndpoint } from './ports.ts'

/** Lists this version's allocations, without superseded and rescheduled ones, by group, then index, then node. */
export function currentAllocations(view: View): Assessed[] {
  const { job } = view
  const index = (alloc: Allocation): number => Number(/\[(\d+)\]$/.exec(alloc.Name)?.[1] ?? 0)
  const key = (alloc: Allocation): string => `${alloc.NodeName} ${alloc.NodeID} ${alloc.ID}`
  return job.TaskGroups.flatMap((group) =>
    instancesOf(group, view)
      .flatMap(({ current, history }) => (history.some(isLive) ? history.filter(isLive) : current))
      .filter((alloc) => isLive(alloc) || hasFailed(alloc) || (isBatchWork(job) && hasEnded(alloc)))
      .map((alloc) => ({ alloc, index: index(alloc), key: key(alloc) }))
      .sort((a, b) => a.index - b.index || (a.key < b.key ? -1 : 1))
      .map(({ alloc }) => alloc),
  )
}

export function describeAllocation(alloc: Assessed): AllocationOutput {
  return {
    id: alloc.ID,
    name: alloc.Name,
    group: alloc.TaskGroup,
    node: alloc.NodeName,
    status: alloc.ClientStatus,
    healthy: isHealthy(alloc),
    ports: Object.fromEntries(
      [...(isLive(alloc) ? boundPorts(alloc) : [])].map(([label, port]) => [label, formatEndpoint(port)]),
    ),
  }
}

/** The live ones among `allocations` get their ports and their latest state; `listed` is the whole reply. */
export async function addPorts(
  api: Api,
  job: Job,
  allocations: readonly Assessed[],
): Promise<{ allocations: Assessed[]; listed: Allocation[] }> {
  let awaited = allocations.filter(isLive)
  for (;;) {
    const listed = await readAllocationsWithPorts(api, job)
    const byId = new Map(listed.map((each) => [each.ID, each]))
    awaited = awaited.filter((each) => !byId.has(each.ID))
    if (awaited.length > 0) {
      // One that the list lacks has been stopped since, or is not visible yet.
      const stubs = (await api.allocations(job.ID)).value
      const live = new Set(stubs.filter(isLive).map((each) => each.ID))
      if (stubs.length > 0 || (await api.job(job.ID)).value === null) {
        awaited = awaited.filter((each) => live.has(each.ID))
      }
    }
    if (awaited.length === 0) {
      const refresh = (alloc: Assessed): Assessed[] => {
        const fresh = byId.get(alloc.ID)
        if (!isLive(alloc)) return [alloc]
        return fresh
          ? [{ ...alloc, ClientStatus: fresh.ClientStatus, AllocatedResources: fresh.AllocatedResources }]
          : []
      }
      return { allocations: allocations.flatMap(refresh), listed }
    }
    await sleep(500, api.signal)
  }
}

/** Everything registered under the names of the jobs' Nomad services, whichever job it belongs to. */
export async function registrationsUnder(
  api: Api,
  jobs: readonly Job[],
  { expectsNone = false } = {},
): Promise<Registration[]> {
  const names = jobs
    .flatMap(servicesOf)
    .flatMap(({ service, provider }) => (provider === 'nomad' ? (service.Name ?? []) : []))
  // Only clients fill in some variables, so those names are learned from what they registered.
  const id = names.some((name) => name.includes('${')) ? jobs[0]?.ID : undefined
  const learned = id === undefined ? [] : (await api.jobRegistrations(id)).map((each) => each.ServiceName)
  const written = names.filter((name) => !name.includes('${'))
  const isWorthReading = await Promise.all(written.map((name) => !expectsNone || mayBeRegistered(api, name)))
  return readRegistrations(api, [...written.filter((_, at) => isWorthReading[at]), ...learned])
}

/** Describes Nomad's services as they are registered. Nomad does not list Consul's, so those come from the job. */
export function describeServices(
  job: Job,
  running: readonly Allocation[],
  registrations: readonly Registration[],
  nodes: ReadonlyMap<string, Node | undefined>,
): ServiceOutput[] {
  const registered = groupBy(registrations, (each) => each.AllocID)
  const inConsul = servicesOf(job).filter(({ provider }) => provider === 'consul')
  return running.flatMap((alloc) => {
    const site = { job, alloc, node: nodes.get(alloc.NodeID) }
    const own = (registered.get(alloc.ID) ?? []).map(({ ServiceName, ID, Address, Port }): ServiceOutput => {
      return {
        name: ServiceName,
        provider: 'nomad',
        id: ID,
        address: formatEndpoint({ host: Address, port: Port }),
        dnsName: null,
        allocId: alloc.ID,
      }
    })
    const declared = inConsul
      .filter(
        ({ group, task }) =>
          group.Name === alloc.TaskGroup && (!task || alloc.TaskStates?.[task.Name]?.State !== 'dead'),
      )
      .map((each) => describeConsulService(each, site))
    return [...own, ...declared].sort((a, b) => (a.id < b.id ? -1 : 1))
  })
}

function describeConsulService(declared: Declared, site: Site): ServiceOutput {
  const { Name = '' } = declared.service
  const name = interpolate(Name, declared, site)
  const host = registeredHost(declared, site)
  return {
    name: name ?? Name,
    provider: 'consul',
    id: serviceId(declared, site.alloc, name ?? Name),
    address: host ? formatEndpoint({ host, port: registeredPort(declared, site.alloc).port }) : '',
    dnsName: name ? consulName(name) : null,
    allocId: site.alloc.ID,
  }
}

/** Adds the address inside the allocation's network where a Consul service is registered with it. No list has it. */
export async function addNetworkStatus(
  api: Api,
  job: Job,
  running: readonly Allocation[],
): Promise<readonly Allocation[]> {
  const groups = servicesOf(job)
    .filter(({ provider, service }) => provider === 'consul' && service.AddressMode?.startsWith('alloc'))
    .map(({ group }) => group.Name)
  const complete = async (brief: Api, alloc: Allocation): Promise<Allocation> =>
    groups.includes(alloc.TaskGroup)
      ? { ...alloc, NetworkStatus: (await brief.allocation(alloc.ID)).value?.NetworkStatus }
      : alloc
  return groups.length === 0
    ? running
    : api.briefly((brief) => Promise.all(running.map((alloc) => complete(brief, alloc))))
}
