// A job's services, with the variables in their names and addresses filled in as a client would. No I/O.
import type { Allocation, Job, JobDefinition, Node, Service, Task, TaskGroup } from '../model/nomad.ts'
import { shortId } from '../support/words.ts'
import { nodeValue } from '../verdict/jobs/eligibility.ts'
import { boundPorts, isStatic, mappedPort, numericPort } from './ports.ts'

export interface Declared {
  service: Service
  group: TaskGroup
  task: Task | undefined
  provider: string
}

/** Where a service runs. */
export interface Site {
  job: Job & { Region?: string | null }
  alloc: Allocation
  node: Node | undefined
}

const VARIABLE = /\$\{\s*([^{}]+?)\s*\}/g
const NODE_VARIABLE = /^(attr|meta|node)\.|^NOMAD_DC$/
const ALLOCATION_VARIABLE = /^NOMAD_((SHORT_)?ALLOC_ID|(HOST_)?(IP|PORT|ADDR)_)/

export function servicesOf(job: JobDefinition): Declared[] {
  return (job.TaskGroups ?? []).flatMap((group) =>
    [undefined, ...(group.Tasks ?? [])].flatMap((task) =>
      ((task ?? group).Services ?? []).map((service) => ({
        service,
        group,
        task,
        provider: service.Provider || 'consul',
      })),
    ),
  )
}

/** It gives undefined where a variable has no known value. */
export function interpolate(text: string, declared: Declared, site: Site): string | undefined {
  const values = runtimeValues(declared, site)
  const expanded = expand(text, declared, site.job).replace(VARIABLE, (whole, name: string) => {
    return (
      values.get(name) ?? (site.node && nodeValue(name === 'NOMAD_DC' ? 'node.datacenter' : name, site.node)) ?? whole
    )
  })
  return expanded.includes('${') ? undefined : expanded
}

export function dependsOnNode(text: string, declared: Declared, job: JobDefinition): boolean {
  return variablesIn(expand(text, declared, job)).some((name) => NODE_VARIABLE.test(name))
}

export function survivesReschedule(text: string, declared: Declared, job: JobDefinition): boolean {
  return !variablesIn(expand(text, declared, job)).some(
    (name) => NODE_VARIABLE.test(name) || ALLOCATION_VARIABLE.test(name),
  )
}

/** The service is registered with an address inside the allocation's or the driver's network, not with the host's. */
function isRegisteredInside({ service }: Declared): boolean {
  return ['alloc', 'alloc_ipv6', 'driver'].includes(service.AddressMode ?? '')
}

/**
 * The port that a client registers for the service, as in `client/serviceregistration/address.go`. A fixed port is the
 * same after a reschedule.
 */
export function registeredPort(declared: Declared, alloc: Allocation): { port: number | undefined; isFixed: boolean } {
  const { group, service } = declared
  const label = service.PortLabel ?? ''
  const fixed = numericPort(label) ?? (isRegisteredInside(declared) ? mappedPort(group, label) : undefined)
  if (fixed !== undefined) return { port: fixed, isFixed: true }
  return { port: boundPorts(alloc).get(label)?.port, isFixed: isStatic(group, label) }
}

/** The host that a client registers for the service. Nomad's API does not tell the address of a driver's network. */
export function registeredHost(declared: Declared, site: Site): string | undefined {
  const { Address, AddressMode, PortLabel = '' } = declared.service
  const { alloc } = site
  if (AddressMode === 'alloc') return alloc.NetworkStatus?.Address
  if (AddressMode === 'alloc_ipv6') return alloc.NetworkStatus?.AddressIPv6
  if (AddressMode === 'driver') return undefined
  return (Address && interpolate(Address, declared, site)) || boundPorts(alloc).get(PortLabel)?.host
}

export function consulName(name: string): string {
  return `${name}.service.consul`
}

/** The ID under which Nomad registers a service. */
export function serviceId({ service, group, task }: Declared, alloc: Allocation, name: string): string {
  return `_nomad-task-${alloc.ID}-${task?.Name ?? `group-${group.Name}`}-${name}-${service.PortLabel ?? ''}`
}

/** Fills in what the job itself defines, which may in turn refer to the node: the task's env, and then meta. */
function expand(text: string, { group, task }: Declared, job: JobDefinition): string {
  const meta = Object.entries({ ...job.Meta, ...group.Meta, ...task?.Meta }).flatMap(([key, value]) =>
    [key, key.toUpperCase(), key.replace(/[^\w.]/g, '_')].map((name): [string, string] => [
      `NOMAD_META_${name}`,
      value,
    ]),
  )
  const fill = (each: string, values: Map<string, string>): string =>
    each.replace(VARIABLE, (whole, name: string) => values.get(name) ?? whole)
  return fill(fill(text, new Map(Object.entries(task?.Env ?? {}))), new Map(meta))
}

function runtimeValues({ group, task }: Declared, { job, alloc }: Site): Map<string, string | null | undefined> {
  return new Map(
    Object.entries({
      NOMAD_JOB_ID: job.ID,
      NOMAD_JOB_NAME: job.Name,
      NOMAD_JOB_PARENT_ID: job.ParentID,
      NOMAD_NAMESPACE: job.Namespace,
      NOMAD_REGION: job.Region,
      'node.region': job.Region,
      NOMAD_GROUP_NAME: group.Name,
      NOMAD_TASK_NAME: task?.Name,
      NOMAD_ALLOC_ID: alloc.ID,
      NOMAD_SHORT_ALLOC_ID: shortId(alloc.ID),
      NOMAD_ALLOC_NAME: alloc.Name,
      NOMAD_ALLOC_INDEX: /\[(\d+)\]$/.exec(alloc.Name)?.[1],
    }),
  )
}

function variablesIn(text: string): string[] {
  return [...text.matchAll(VARIABLE)].map(([, name = '']) => name)
}
