// Chooses the `address` output. Each rule returns a choice, or nothing where it does not apply. No I/O.

import { isIP } from 'node:net'
import type { Endpoint, JobAddressOptions } from '../model/address.ts'
import { groupOf } from '../model/allocation.ts'
import type { Allocation, Job, Node } from '../model/nomad.ts'
import { some } from '../support/words.ts'
import { consulName, type Declared, interpolate, registeredPort, servicesOf, survivesReschedule } from './catalog.ts'
import { boundPorts, isStatic, labelFor, numericPort } from './ports.ts'

export { checkAddressInputs } from './address-inputs.ts'

/** The address of one allocation. */
export interface OwnAddress extends Endpoint {
  alloc: Allocation
  isPublic: boolean
}

export interface Choice {
  /** The own address of each running allocation that has the port. */
  all: OwnAddress[]
  best: Endpoint | undefined
  /** `best` is one of `all`, so it reaches that allocation and no other. */
  isOwn: boolean
  isStable: boolean
  warnings: string[]
  remarks: string[]
}

type Nodes = ReadonlyMap<string, Node | undefined>
type Chosen = Partial<Omit<Choice, 'all'>>

/** What the rules work from. */
interface Situation {
  job: Job
  options: JobAddressOptions
  label: string | undefined
  all: OwnAddress[]
  /** The own address that stands for the job. */
  first: OwnAddress | undefined
  /** The allocation of `first`, or any running one where none has the port. */
  alloc: Allocation
  node: Node | undefined
  hasStaticPort: boolean
}

const PUBLIC_ATTRIBUTES = [
  /^unique\.platform\.(aws|azure|digitalocean)\.public-ipv4$/,
  /^unique\.platform\.gce\.network\..+\.external-ip\.\d+$/,
  /^unique\.platform\.aws\.public-hostname$/,
  /^unique\.platform\.(aws|azure|digitalocean)\.public-ipv6$/,
]

/** `running` is in the order of the outputs, and its allocations have their ports. */
export function chooseAddress(
  job: Job,
  running: readonly Allocation[],
  nodes: Nodes,
  options: JobAddressOptions,
): Choice {
  const { addressMode = 'auto', advertise } = options
  const label = labelFor(job, options.port)
  const all = ownAddresses(running, label, addressMode === 'public' ? nodes : undefined)
  const none: Choice = { all, best: undefined, isOwn: false, isStable: false, warnings: [], remarks: [] }
  const first = all.find((each) => each.isPublic) ?? all[0]
  const alloc = first?.alloc ?? running[0]
  if (!alloc) return none
  const group = groupOf(alloc, job)
  const hasStaticPort = group !== undefined && label !== undefined && isStatic(group, label)
  const situation = { job, options, label, all, first, alloc, node: nodes.get(alloc.NodeID), hasStaticPort }
  const choice = { ...none, ...chooseByMode(situation) }
  if (!advertise || addressMode === 'auto') return choice
  const ignored = `\`advertise-address\` is ignored, because \`address-mode\` is ${addressMode}.`
  return { ...choice, warnings: [ignored, ...choice.warnings] }
}

/** The node meta `public_address` wins over what Nomad's cloud fingerprinters found. */
export function publicHostOf(node: Node | undefined): string | undefined {
  const attributes = Object.entries(node?.Attributes ?? {}).sort(([a], [b]) => (a < b ? -1 : 1))
  const found = PUBLIC_ATTRIBUTES.flatMap((name) =>
    attributes.filter(([key]) => name.test(key)).map(([, value]) => value),
  )
  return [node?.Meta?.public_address, ...found].map((host) => host?.trim().replace(/^\[|\]$/g, '')).find(Boolean)
}

/** With `nodes`, a node's public address replaces the one that the port is bound to. */
function ownAddresses(running: readonly Allocation[], label: string | undefined, nodes?: Nodes): OwnAddress[] {
  return running.flatMap((alloc) => {
    const own = label === undefined ? undefined : boundPorts(alloc).get(label)
    const publicHost = publicHostOf(nodes?.get(alloc.NodeID))
    return own ? [{ alloc, port: own.port, host: publicHost ?? own.host, isPublic: publicHost !== undefined }] : []
  })
}

function chooseByMode(situation: Situation): Chosen | undefined {
  switch (situation.options.addressMode ?? 'auto') {
    case 'auto':
      return advertised(situation) ?? serviceHostName(situation) ?? allocationAddress(situation)
    case 'allocation':
      return allocationAddress(situation)
    case 'public':
      return publicAddress(situation)
    case 'consul':
      return consulAddress(situation)
  }
}

function advertised({ options: { advertise }, first, label, hasStaticPort }: Situation): Chosen | undefined {
  const port = advertise?.port ?? first?.port
  if (!advertise || !port) return undefined
  const isStable = advertise.port !== undefined || hasStaticPort
  const remark = `Port "${label}" is dynamic, so \`address\` changes at the next reschedule. Give \`advertise-address\` a port, or make the port static.`
  return { best: { host: advertise.host, port }, isStable, remarks: isStable ? [] : [remark] }
}

function serviceHostName(situation: Situation): Chosen | undefined {
  return servicesOnPort(situation)
    .map((declared) => nameOf(situation, declared, declared.service.Address))
    .find(Boolean)
}

function allocationAddress({ first, options }: Situation): Chosen | undefined {
  if (!first) return undefined
  // Most steps never use the address. `address-stable` and the summary tell those that do.
  if (!hasAddressInput(options)) return { best: first, isOwn: true }
  const note = ['`address` is short-lived: it ends with its allocation. `advertise-address` gives a stable one.']
  // Whoever sets `port` means to use the address, and whoever sets `address-mode` has chosen its kind.
  const isUnexpected = options.port !== undefined && options.addressMode === undefined
  return { best: first, isOwn: true, ...(isUnexpected ? { warnings: note } : { remarks: note }) }
}

function hasAddressInput({ port, addressMode, advertise }: JobAddressOptions): boolean {
  return [port, addressMode, advertise].some((input) => input !== undefined)
}

function publicAddress(situation: Situation): Chosen | undefined {
  const hidden = [...new Set(situation.all.filter((each) => !each.isPublic).map((each) => each.alloc.NodeName))]
  const warning = `No public address is known for node ${some(hidden, 5, ', ')}, so its own is used. Set the node meta \`public_address\`, or \`advertise-address\`.`
  return { ...allocationAddress(situation), warnings: hidden.length > 0 ? [warning] : [] }
}

function consulAddress(situation: Situation): Chosen | undefined {
  const { alloc, label, first } = situation
  const declared = [...servicesOnPort(situation), ...servicesOfGroup(situation)].find(
    ({ provider }) => provider === 'consul',
  )
  const found = declared && nameOf(situation, declared, declared.service.Name)
  if (!found) {
    const whose = declared ? `service "${declared.service.Name}"` : `group "${alloc.TaskGroup}"`
    const warning = `The Consul name of ${whose} cannot be worked out, so \`address\` is the allocation's own.`
    return first && { ...allocationAddress(situation), warnings: [warning] }
  }
  const best = { host: consulName(found.best.host), port: found.best.port }
  const warning = `Port "${label}" is dynamic: only the SRV record of ${best.host} knows it after a reschedule. Make the port static for a stable \`address\`.`
  return { best, isStable: found.isStable, warnings: best.port && !found.hasFixedPort ? [warning] : [] }
}

/** The host name that `template` gives for a service, with the service's port. An IP address is not a name. */
function nameOf(
  { job, alloc, node, label, first, hasStaticPort }: Situation,
  declared: Declared,
  template = '',
): { best: Endpoint; isStable: boolean; hasFixedPort: boolean } | undefined {
  const host = interpolate(template, declared, { job, alloc, node })
  if (!host || isIP(host)) return undefined
  const { PortLabel } = declared.service
  const registered = PortLabel === label || numericPort(PortLabel) ? registeredPort(declared, alloc) : undefined
  const { port, isFixed } = registered ?? { port: first?.port, isFixed: hasStaticPort }
  const isStable = isFixed && survivesReschedule(template, declared, job)
  return { best: { host, port }, isStable, hasFixedPort: isFixed }
}

function servicesOfGroup({ job, alloc }: Situation): Declared[] {
  return servicesOf(job).filter(({ group }) => group.Name === alloc.TaskGroup)
}

/** The services on the chosen port come first. Those with a port number follow, unless `port` has found some. */
function servicesOnPort(situation: Situation): Declared[] {
  const services = servicesOfGroup(situation)
  const onPort = services.filter(({ service }) => service.PortLabel === situation.label)
  if (situation.options.port !== undefined && onPort.length > 0) return onPort
  return [...onPort, ...services.filter(({ service }) => numericPort(service.PortLabel))]
}
