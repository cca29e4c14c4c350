// The ports that a job asks for, and those that an allocation got. No I/O.
import type { Endpoint } from '../model/address.ts'
import type { Allocation, JobDefinition, Network, Port, TaskGroup } from '../model/nomad.ts'
import { isWithin } from '../nomad/http/proxy.ts'

export interface BoundPort extends Endpoint {
  port: number
}

const PRIVATE = [
  '10.0.0.0/8',
  '172.16.0.0/12',
  '192.168.0.0/16',
  '100.64.0.0/10',
  '169.254.0.0/16',
  'fc00::/7',
  'fe80::/10',
]
const LOOPBACK = ['127.0.0.0/8', '::1/128']

/** The labels of the ports that Nomad adds to a group for Envoy: see `nomad/job_endpoint_hook_{connect,expose_check}.go`. */
const INJECTED = /^connect-(proxy|terminating|mesh)-|^svc_.+_ck_/

export function isEnvoyPort(label: string): boolean {
  return INJECTED.test(label)
}

export function labelsOf(job: JobDefinition): string[] {
  return [...new Set((job.TaskGroups ?? []).flatMap(labelsOfGroup))]
}

/** It includes the ports of Connect sidecars, which a jobspec lacks until Nomad has registered it. */
export function labelsOfGroup(group: TaskGroup): string[] {
  const declared = networksOf(group)
    .flatMap(portsOf)
    .map((port) => port.Label)
  return [...new Set([...declared, ...sidecarLabels(group)])].sort()
}

/** The label for `address`: the one in `port` if the job has it, and the default where `port` is left out. */
export function labelFor(job: JobDefinition, port: string | undefined): string | undefined {
  if (port === undefined) return defaultLabel(job)
  return labelsOf(job).includes(port) ? port : undefined
}

/** It is `http`, else the alphabetically first label of the first group with ports. Envoy's ports never count. */
export function defaultLabel(job: JobDefinition): string | undefined {
  const labels = (job.TaskGroups ?? []).flatMap((group) =>
    labelsOfGroup(group).filter((label) => !isEnvoyPort(label) && !sidecarLabels(group).includes(label)),
  )
  return labels.includes('http') ? 'http' : labels[0]
}

/** A service's `port` may be a number in place of a label. */
export function numericPort(label: string | undefined): number | undefined {
  return /^\d+$/.test(label ?? '') ? Number(label) : undefined
}

/** The port's `to`, where it maps to a fixed port inside the allocation's network. */
export function mappedPort(group: TaskGroup, label: string): number | undefined {
  const to = networksOf(group)
    .flatMap(portsOf)
    .find((port) => port.Label === label)?.To
  return to !== undefined && to > 0 ? to : undefined
}

export function isStatic(group: TaskGroup, label: string): boolean {
  return networksOf(group).some((network) => network.ReservedPorts?.some((port) => port.Label === label))
}

/** The ports are keyed by label. `Shared.Ports` has each port's own host network; a legacy task network has one address for all. */
export function boundPorts({ AllocatedResources: resources }: Allocation): Map<string, BoundPort> {
  const networks = [
    ...(resources?.Shared?.Networks ?? []),
    ...Object.values(resources?.Tasks ?? {}).flatMap((task) => task.Networks ?? []),
  ]
  const legacy = networks.flatMap((network) => portsOf(network).map((port) => ({ ...port, HostIP: network.IP })))
  const bound = new Map<string, BoundPort>()
  for (const { Label, HostIP, Value } of [...(resources?.Shared?.Ports ?? []), ...legacy]) {
    if (HostIP && !bound.has(Label)) bound.set(Label, { host: HostIP, port: Value })
  }
  return bound
}

export function formatEndpoint({ host, port }: Endpoint): string {
  const name = host.includes(':') ? `[${host}]` : host
  return port ? `${name}:${port}` : name
}

export function reachOf(host: string): 'loopback' | 'private' | undefined {
  const isIn = (range: string): boolean => isWithin(host, range.split('/')[0] ?? '', Number(range.split('/')[1]))
  return LOOPBACK.some(isIn) ? 'loopback' : PRIVATE.some(isIn) ? 'private' : undefined
}

function sidecarLabels(group: TaskGroup): string[] {
  return (group.Services ?? []).flatMap(({ Name = '', Connect }) => {
    if (!Connect?.SidecarService) return []
    // The server fills in the variables of a name before it makes the label, so only its label is known then.
    return Connect.SidecarService.Port || (Name === '' || Name.includes('${') ? [] : `connect-proxy-${Name}`)
  })
}

function networksOf(group: TaskGroup): Network[] {
  return [...(group.Networks ?? []), ...(group.Tasks ?? []).flatMap((task) => task.Resources?.Networks ?? [])]
}

function portsOf(network: Network): Port[] {
  return [...(network.ReservedPorts ?? []), ...(network.DynamicPorts ?? [])]
}
