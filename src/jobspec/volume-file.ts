// Reads the files of `nomad volume create` and `nomad volume register`. Nomad has no endpoint that parses them.

import { realpathSync } from 'node:fs'
import type { Constraint } from '../model/nomad.ts'
import type { Capability, CsiVolume, HostVolume, Topology, VolumeSpec } from '../model/volume.ts'
import { requireValidArrays } from '../support/text.ts'
import { expandCheckingExclusions } from './exclusions.ts'
import { readNamed } from './selection.ts'
import type { Source } from './source.ts'
import { parseHcl1 } from './syntax/hcl1.ts'
import { membersOf, parseJson } from './syntax/json.ts'
import { SyntaxFault } from './syntax/scanner.ts'
import type { JobspecContext, JobspecInputs } from './types.ts'
import { Fields } from './volume-fields.ts'

type Inputs = Pick<JobspecInputs, 'workingDirectory' | 'workspace' | 'isUntrusted'>
type Context = Pick<JobspecContext, 'warn' | 'mask'>

const ATTACHMENT_MODES = ['file-system', 'block-device']
const ONE_NODE = ['single-node-reader-only', 'single-node-writer']
const HOST_ACCESS_MODES = [...ONE_NODE, 'single-node-single-writer', 'single-node-multi-writer']
const CSI_ACCESS_MODES = [...ONE_NODE, 'multi-node-reader-only', 'multi-node-single-writer', 'multi-node-multi-writer']
/** In a constraint, each of these stands for its operator and the value. */
const SHORT_OPERATORS = ['version', 'semver', 'regexp', 'set_contains']

/** The volumes that the lines of `volumes` name. A file counts once, under whichever name. */
export async function loadVolumes(lines: readonly string[], inputs: Inputs, context: Context): Promise<VolumeSpec[]> {
  requireValidArrays(lines, 'volumes')
  const paths = await expandCheckingExclusions(lines, 'volumes', inputs.workingDirectory)
  const sources = paths.map((path) => [readNamed(path, 'volumes', inputs), realpathSync(path)] as const)
  return [...new Map(sources.map(([source, path]) => [path, source])).values()].map((each) => readVolume(each, context))
}

export function readVolume(source: Source, { warn, mask }: Context): VolumeSpec {
  if (/^\s*\{?\s*"?job"?\s*[":]/im.test(source.text) && !isVolumeFile(source)) {
    throw source.failure('This is a jobspec. Name it in `jobspec`, and leave it out of `volumes` with a ! line.')
  }
  const fields = new Fields(source, source.parse(source.isJson ? parseJson : parseHcl1))
  const type = fields.text('type')?.toLowerCase()
  if (type !== 'host' && type !== 'csi') {
    const found = type ? `, and this one has "${type}"` : ''
    return fields.fail(`A volume specification needs type = "host" or type = "csi"${found}.`, 'type')
  }
  const spec = { file: source.name, ...(type === 'host' ? hostSpec(fields) : csiSpec(fields)) }
  if (spec.type === 'csi') for (const secret of Object.values(spec.volume.Secrets ?? {})) mask?.(secret)
  for (const { message, offset } of fields.unknown()) {
    warn(`${source.label(offset)}: ${message} It is ignored, as Nomad's CLI ignores it.`)
  }
  return spec
}

/** Whether a text that was given as a jobspec is a volume specification. */
export function isVolumeFile({ text, isJson }: Source): boolean {
  try {
    const members = membersOf(isJson ? parseJson(text) : parseHcl1(text))
    return members.some(
      ({ name, value }) => /^type$/i.test(name) && value.kind === 'string' && /^(host|csi)$/i.test(value.value),
    )
  } catch (error) {
    if (error instanceof SyntaxFault) return false
    throw error
  }
}

function hostSpec(fields: Fields): Omit<Extract<VolumeSpec, { type: 'host' }>, 'file'> {
  const [RequestedCapacityMinBytes, RequestedCapacityMaxBytes] = capacityRange(fields)
  const volume: HostVolume = {
    ID: fields.text('id'),
    Name: fields.required('name'),
    Namespace: fields.text('namespace'),
    PluginID: fields.text('plugin_id'),
    NodePool: fields.text('node_pool'),
    NodeID: fields.text('node_id'),
    HostPath: fields.text('host_path'),
    Constraints: fields.blocks('constraint').map(constraintOf),
    CapacityBytes: fields.bytes('capacity'),
    RequestedCapacityMinBytes,
    RequestedCapacityMaxBytes,
    RequestedCapabilities: capabilities(fields, HOST_ACCESS_MODES),
    Parameters: fields.map('parameters'),
  }
  if (volume.HostPath && !volume.NodeID) {
    fields.fail('A volume with "host_path" is registered, which needs the "node_id" of its node.', 'host_path')
  }
  if (!volume.HostPath && !volume.PluginID) {
    fields.fail(
      'A host volume needs a "plugin_id". The plugin "mkdir" is built into Nomad, and makes a folder.',
      'plugin_id',
    )
  }
  return { type: 'host', method: volume.HostPath ? 'register' : 'create', volume }
}

function csiSpec(fields: Fields): Omit<Extract<VolumeSpec, { type: 'csi' }>, 'file'> {
  const [RequestedCapacityMin, RequestedCapacityMax] = capacityRange(fields)
  const [mount] = fields.blocks('mount_options')
  const [topology] = fields.blocks('topology_request')
  const volume: CsiVolume = {
    ID: fields.required('id'),
    Name: fields.text('name'),
    Namespace: fields.text('namespace'),
    PluginID: fields.required('plugin_id'),
    ExternalID: fields.text('external_id'),
    SnapshotID: fields.text('snapshot_id'),
    CloneID: fields.text('clone_id'),
    RequestedCapacityMin,
    RequestedCapacityMax,
    RequestedCapabilities: capabilities(fields, CSI_ACCESS_MODES),
    MountOptions: mount?.whole({ FSType: mount.text('fs_type'), MountFlags: mount.list('mount_flags') }),
    RequestedTopologies: topology?.whole({
      Required: topologies(topology, 'required'),
      Preferred: topologies(topology, 'preferred'),
    }),
    Secrets: fields.map('secrets'),
    Parameters: fields.map('parameters'),
    Context: fields.map('context'),
  }
  if (volume.ID.includes('/')) fields.fail('Nomad\'s API cannot address a volume whose "id" has a slash.', 'id')
  if (volume.SnapshotID && volume.CloneID) fields.fail('Give "snapshot_id" or "clone_id", and not both.', 'clone_id')
  if (!volume.RequestedCapabilities?.length) {
    fields.fail('A CSI volume needs a capability block, with "access_mode" and "attachment_mode" in it.', 'capability')
  }
  // A plugin that is asked to create a name which it has already gives that volume, so no data is passed over.
  const isSizedByName = volume.ExternalID === volume.Name && Boolean(RequestedCapacityMin || RequestedCapacityMax)
  return { type: 'csi', method: !volume.ExternalID || isSizedByName ? 'create' : 'register', volume }
}

function capacityRange(fields: Fields): [min: number | undefined, max: number | undefined] {
  const [min, max] = [fields.bytes('capacity_min'), fields.bytes('capacity_max')]
  if (min && max && max < min) fields.fail('"capacity_max" is less than "capacity_min".', 'capacity_max')
  return [min, max]
}

function capabilities(fields: Fields, accessModes: readonly string[]): Capability[] {
  return fields.blocks('capability').map((block) =>
    block.whole({
      AccessMode: block.oneOf('access_mode', accessModes),
      AttachmentMode: block.oneOf('attachment_mode', ATTACHMENT_MODES),
    }),
  )
}

function constraintOf(block: Fields): Constraint {
  const short = SHORT_OPERATORS.filter((operator) => block.text(operator) !== undefined).at(-1)
  const [operator = '=', value = ''] = [block.text('operator'), block.text('value')]
  return block.whole({
    LTarget: block.text('attribute') ?? '',
    RTarget: short ? block.required(short) : value,
    Operand: short ?? operator,
  })
}

function topologies(request: Fields, kind: 'required' | 'preferred'): Topology[] {
  return request
    .blocks(kind)
    .flatMap((block) => block.whole(block.blocks('topology')))
    .flatMap((topology) => topology.whole(topology.blocks('segments')))
    .map((segments) => ({ Segments: segments.items() }))
    .filter(({ Segments }) => Object.keys(Segments).length > 0)
}
