// The ports that a job asks for, and those that an allocation got. No I/O.
import type { Endpoint } from '../model/address.ts'
import type { Allocation, JobDefinition, Network, Port, TaskGroup } from '../model/nomad.ts'
import { isWithin } from '../nomad/proxy.ts'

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

export function labelsOf(job: JobDefinition): string[] {
  return [...new Set((job.TaskGroups ?? []).flatMap(labelsOfGroup))]
}

function labelsOfGroup(group: TaskGroup): string[] {
  return networksOf(group)
    .flatMap(portsOf)
    .map((port) => port.Label)
    .sort()
}

/** `http`, else the alphabetically first label of the first group with ports. */
export function defaultLabel(job: JobDefinition): string | undefined {
  const labels = labelsOf(job)
  return labels.includes('http') ? 'http' : labels[0]
}

export function isStatic(group: TaskGroup, label: string): boolean {
  return networksOf(group).some((network) => network.ReservedPorts?.some((port) => port.Label === label))
}

/** By label. `Shared.Ports` has each port's own host network; a legacy task network has one address for all. */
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

function networksOf(group: TaskGroup): Network[] {
  return [...(group.Networks ?? []), ...(group.Tasks ?? []).flatMap((task) => task.Resources?.Networks ?? [])]
}

function portsOf(network: Network): Port[] {
  return [...(network.ReservedPorts ?? []), ...(network.DynamicPorts ?? [])]
}
