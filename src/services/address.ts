// Which address to hand out. No I/O.

import { isIP } from 'node:net'
import type { AddressOptions, Endpoint } from '../model/address.ts'
import { groupOf } from '../model/allocation.ts'
import type { Allocation, Job, JobDefinition, Node } from '../model/nomad.ts'
import type { Reporter } from '../model/reporter.ts'
import { UserError } from '../support/errors.ts'
import { consulName, type Declared, interpolate, servicesOf, survivesReschedule } from './catalog.ts'
import { boundPorts, defaultLabel, formatEndpoint, isStatic, labelsOf, reachOf } from './ports.ts'

export interface Choice {
  /** Each running allocation's own. */
  all: Endpoint[]
  best: Endpoint | undefined
  isStable: boolean
  warnings: string[]
  remarks: string[]
}

const PUBLIC_ATTRIBUTES = [
  /^unique\.platform\.(aws|azure|digitalocean)\.public-ipv4$/,
  /^unique\.platform\.gce\.network\..+\.external-ip\.\d+$/,
  /^unique\.platform\.aws\.public-hostname$/,
  /^unique\.platform\.(aws|azure|digitalocean)\.public-ipv6$/,
]

/** Refuses inputs that none of the jobs can satisfy. In a step of several jobs, each input may suit only some. */
export function checkAddressInputs(
  jobs: readonly JobDefinition[],
  { port, probe, addressMode, advertise }: AddressOptions,
  _reporter?: Reporter,
): void {
  const labels = [...new Set(jobs.flatMap(labelsOf))]
  const subject = jobs.length === 1 ? `job "${jobs[0]?.ID}" has` : 'the jobs have'
  if (port !== undefined && !labels.includes(port)) {
    const fix =
      labels.length > 0 ? `Use one of: ${labels.join(', ')}.` : 'Declare it in a `network` block, or leave `port` out.'
    throw new UserError(
      `\`port\` is "${port}", but ${subject} ${labels.length > 0 ? 'no such port label' : 'no ports'}. ${fix}`,
    )
  }
  if (addressMode === 'consul' && !jobs.flatMap(servicesOf).some(({ provider }) => provider === 'consul')) {
    throw new UserError(`\`address-mode\` is consul, but ${subject} no Consul service. Add one, or use another mode.`)
  }
  if (probe && labels.length === 0 && !advertise?.port && addressMode !== 'consul') {
    throw new UserError(
      `\`probe\` needs an address, but ${subject} no ports. Declare one, or set \`advertise-address\` to a host:port.`,
    )
  }
}

export function labelFor(job: JobDefinition, { port }: AddressOptions): string | undefined {
  if (port === undefined) return defaultLabel(job)
  return labelsOf(job).includes(port) ? port : undefined
}

/** An operator's own word for it beats the cloud's. */
export function publicHostOf(node: Node | undefined): string | undefined {
  const attributes = Object.entries(node?.Attributes ?? {}).sort(([a], [b]) => (a < b ? -1 : 1))
  const found = PUBLIC_ATTRIBUTES.flatMap((name) =>
    attributes.filter(([key]) => name.test(key)).map(([, value]) => value),
  )
  return [node?.Meta?.public_address, ...found].map((host) => host?.trim().replace(/^\[|\]$/g, '')).find(Boolean)
}

/** `running` is in the order of the outputs, and carries its ports. */
export function chooseAddress(
  job: Job,
  running: readonly Allocation[],
  nodes: ReadonlyMap<string, Node | undefined>,
  inputs: AddressOptions,
): Choice {
  const { addressMode, advertise } = inputs
  const label = labelFor(job, inputs)
  const bound = running.flatMap((alloc) => {
    const own = label === undefined ? undefined : boundPorts(alloc).get(label)
    const publicHost = addressMode === 'public' ? publicHostOf(nodes.get(alloc.NodeID)) : undefined
    return own ? [{ alloc, port: own.port, host: publicHost ?? own.host, isPublic: publicHost !== undefined }] : []
  })
  const choice: Choice = { all: bound, best: undefined, isStable: false, warnings: [], remarks: [] }
  const first = bound.find((each) => each.isPublic) ?? bound[0]
  const alloc = first?.alloc ?? running[0]
  if (!alloc) return choice
  const group = groupOf(alloc, job)
  const hasStaticPort = group !== undefined && label !== undefined && isStatic(group, label)

  if (advertise && addressMode !== 'auto') {
    choice.warnings.push(`\`advertise-address\` is ignored, because \`address-mode\` is ${addressMode}.`)
  }
  if (advertise && addressMode === 'auto' && (advertise.port || first)) {
    const isStable = advertise.port !== undefined || hasStaticPort
    if (!isStable)
      choice.remarks.push(
        `Port "${label}" is dynamic, so \`address\` changes at the next reschedule. Give \`advertise-address\` a port, or make the port static.`,
      )
    return { ...choice, best: { host: advertise.host, port: advertise.port ?? first?.port }, isStable }
  }

  const services = servicesOf(job).filter((each) => each.group === group)
  const onPort = services.filter(({ service }) => service.PortLabel === label)
  const candidates = [
    ...onPort,
    ...services.filter(
      ({ service }) => isNumeric(service.PortLabel) && (inputs.port === undefined || onPort.length === 0),
    ),
  ]
  const named = (declared: Declared, template: string, format: (text: string) => string): Choice | undefined => {
    const text = interpolate(template, declared, { job, alloc, node: nodes.get(alloc.NodeID) })
    const { PortLabel } = declared.service
    const port = isNumeric(PortLabel) ? Number(PortLabel) : first?.port
    if (!text || isIP(text)) return undefined
    const isStable = (isNumeric(PortLabel) || hasStaticPort) && survivesReschedule(template, declared, job)
    return { ...choice, best: { host: format(text), port }, isStable }
  }
  if (addressMode === 'consul') {
    const declared = [...candidates, ...services].find(({ provider }) => provider === 'consul')
    const found = declared && named(declared, declared.service.Name ?? '', consulName)
    if (found?.best?.port && !hasStaticPort && !isNumeric(declared?.service.PortLabel)) {
      choice.warnings.push(
        `Port "${label}" is dynamic: only the SRV record of ${found.best.host} knows it after a reschedule. Make the port static for a stable \`address\`.`,
      )
    }
    if (found) return found
    if (first)
      choice.warnings.push(
        `The Consul name of ${declared ? `service "${declared.service.Name}"` : `group "${group?.Name}"`} cannot be worked out, so \`address\` is the allocation's own.`,
      )
  }
  if (addressMode === 'auto') {
    const found = candidates.map((declared) => named(declared, declared.service.Address ?? '', String)).find(Boolean)
    if (found) return found
  }
  if (!first) return choice

  const hidden = [...new Set(bound.filter((each) => !each.isPublic).map((each) => each.alloc.NodeName))]
  if (addressMode === 'public' && hidden.length > 0) {
    choice.warnings.push(
      `No public address is known for node ${hidden.slice(0, 5).join(', ')}, so its own is used. Set the node meta \`public_address\`, or \`advertise-address\`.`,
    )
  }
  const reach = reachOf(first.host)
  const isAskedFor = inputs.port !== undefined || inputs.probe !== undefined
  ;(isAskedFor ? choice.warnings : choice.remarks).push(
    `\`address\` (${formatEndpoint(first)}) is one allocation's own${reach ? ` ${reach} address` : ''}, and short-lived: it ends with the next reschedule or deploy. Set \`advertise-address\` for a stable one.`,
  )
  return { ...choice, best: first }
}

function isNumeric(label: string | undefined): boolean {
  return /^\d+$/.test(label ?? '')
}
