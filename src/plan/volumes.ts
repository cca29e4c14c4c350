// Where each file of `volumes` belongs, which volume of the cluster it means, and how that differs from the file.

import { isDeepStrictEqual } from 'node:util'
import { loadVolumes } from '../jobspec/volume-file.ts'
import type { Scope } from '../model/outcome.ts'
import { isInScope, scopesOf } from '../model/outcome.ts'
import type { CsiVolume, HostVolume, VolumeSpec } from '../model/volume.ts'
import { jobClaims, nameOfVolume, sourceOf } from '../model/volume.ts'
import type { Api } from '../nomad/api.ts'
import { readCsiVolume, readHostVolumes } from '../nomad/volumes.ts'
import type { JobSelection, SelectedJob } from '../release/selection.ts'
import type { Step } from '../release/step.ts'
import { groupBy } from '../support/collections.ts'
import { UserError } from '../support/errors.ts'

export type StoredVolume = HostVolume | CsiVolume

export interface SelectedVolume {
  spec: VolumeSpec
  scope: Scope
  /** The step's files of this name and scope, with this one. Several ask for host volumes on several nodes. */
  namesakes: readonly VolumeSpec[]
}

/** Reads the files, and gives each once for every region that is to have it. `jobs` are all the jobs of the step. */
export async function selectVolumes(
  step: Step,
  jobs: readonly SelectedJob[],
  { volumes, selection }: { volumes: readonly string[]; selection: JobSelection },
): Promise<SelectedVolume[]> {
  const { workspace, isUntrusted, reporter } = step
  const specs = await loadVolumes(
    volumes,
    { workingDirectory: selection.workingDirectory, workspace, isUntrusted },
    { warn: (message) => reporter.warning(message), mask: (secret) => reporter.secrets.add(secret) },
  )
  const placed = specs.flatMap((spec) => scopesFor(spec, jobs, selection).map((scope) => ({ spec, scope })))
  const byName = groupBy(placed, ({ spec, scope }) => JSON.stringify([spec.type, sourceOf(spec), scope]))
  return [...byName.values()].flatMap((group) => {
    const namesakes = group.map(({ spec }) => spec)
    requireDistinct(namesakes)
    return group.map((each) => ({ ...each, namesakes }))
  })
}

/** A job can claim only a volume of its own namespace and region. A volume that no job claims goes where the jobs go. */
function scopesFor(spec: VolumeSpec, jobs: readonly SelectedJob[], { given }: JobSelection): Scope[] {
  const own = spec.volume.Namespace
  const claimers = jobs.filter(({ job, ref }) => jobClaims(job, spec) && (!own || ref.namespace === own))
  const refs = (claimers.length > 0 ? claimers : jobs).map(({ ref }) => ref)
  const namespace = own ?? (claimers.length > 0 ? undefined : given.namespace.value)
  const scopes = scopesOf(refs.map((ref) => ({ ...ref, namespace: namespace ?? ref.namespace })))
  const namespaces = [...new Set(scopes.map((scope) => `"${scope.namespace}"`))]
  if (namespaces.length <= 1) return scopes
  throw new UserError(
    `${spec.file} names no namespace, and the jobs are in ${namespaces.join(' and ')}. Set "namespace" in the file.`,
    { file: spec.file },
  )
}

function requireDistinct(namesakes: readonly VolumeSpec[]): void {
  const placeOf = ({ type, volume }: VolumeSpec): string =>
    type === 'host' ? (volume.NodeID ?? JSON.stringify([volume.NodePool, volume.Constraints])) : ''
  for (const [first, second] of groupBy(namesakes, placeOf).values()) {
    if (!first || !second) continue
    const fix = first.type === 'host' ? ', or give each a "node_id" or a constraint of its own' : ''
    throw new UserError(
      `${first.file} and ${second.file} both define ${nameOfVolume(first)}. Leave one out of \`volumes\`${fix}.`,
      { file: second.file },
    )
  }
}

export function isClaimedBy({ spec, scope }: SelectedVolume, { job, ref }: SelectedJob): boolean {
  return isInScope(ref, scope) && jobClaims(job, spec)
}

export async function findVolume(api: Api, { spec, namesakes }: SelectedVolume): Promise<StoredVolume | undefined> {
  if (spec.type === 'csi') return (await readCsiVolume(api, spec.volume.ID)) ?? undefined
  const wanted = namesakes.map(({ volume }) => volume as HostVolume)
  return pairHostVolumes(wanted, await readHostVolumes(api, spec.volume.Name)).get(spec.volume)
}

/**
 * Pairs the files of one name with the volumes of that name, first where the place fits. A volume that is left over goes
 * to a file that is, so that editing a file's place never gives a job a second, empty volume.
 */
export function pairHostVolumes(
  wanted: readonly HostVolume[],
  stored: readonly HostVolume[],
): Map<HostVolume, HostVolume> {
  const pairs = new Map<HostVolume, HostVolume>()
  const rules: ((file: HostVolume, volume: HostVolume) => boolean)[] = [
    (file, volume) => file.ID === volume.ID || file.NodeID === volume.NodeID,
    (file, volume) =>
      !file.NodeID &&
      (!file.NodePool || file.NodePool === volume.NodePool) &&
      isDeepStrictEqual(file.Constraints ?? [], volume.Constraints ?? []),
    () => true,
  ]
  for (const fits of rules) {
    for (const file of wanted.filter((each) => !pairs.has(each))) {
      const volume = stored.find((each) => fits(file, each) && ![...pairs.values()].includes(each))
      if (volume) pairs.set(file, volume)
    }
  }
  return pairs
}

/** Nomad hides a volume's secrets and mount flags, and its plugin replaces the context, so those are not compared. */
const COMPARED: Record<string, (volume: Partial<HostVolume & CsiVolume>) => string | number | undefined> = {
  id: ({ ID }) => ID,
  name: ({ Name }) => Name,
  plugin_id: ({ PluginID }) => PluginID,
  external_id: ({ ExternalID }) => ExternalID,
  node_id: ({ NodeID }) => NodeID,
  node_pool: ({ NodePool }) => NodePool,
  host_path: ({ HostPath }) => HostPath,
  capacity_min: (volume) => sizeOf(volume.RequestedCapacityMinBytes ?? volume.RequestedCapacityMin),
  capacity_max: (volume) => sizeOf(volume.RequestedCapacityMaxBytes ?? volume.RequestedCapacityMax),
  fs_type: ({ MountOptions }) => MountOptions?.FSType,
  capability: ({ RequestedCapabilities }) =>
    setOf(RequestedCapabilities?.map(({ AccessMode, AttachmentMode }) => `${AccessMode} ${AttachmentMode}`)),
  constraint: ({ Constraints }) =>
    setOf(Constraints?.map(({ LTarget, Operand, RTarget }) => `${LTarget} ${Operand} ${RTarget}`.trim())),
  topology_request: ({ RequestedTopologies: request }) =>
    setOf(
      (['Required', 'Preferred'] as const).flatMap((kind) =>
        (request?.[kind] ?? []).map(
          ({ Segments }) => `${kind.toLowerCase()} ${setOf(Object.entries(Segments).map((pair) => pair.join('=')))}`,
        ),
      ),
    ),
}

/** A clause for each field that the file sets, and the volume has otherwise. A parameter's value may be secret. */
export function differencesOf(spec: VolumeSpec, stored: StoredVolume): string[] {
  // The plugin chooses the external ID of a volume that it creates.
  const wanted = spec.method === 'create' ? { ...spec.volume, ExternalID: undefined } : spec.volume
  const fields = Object.entries(COMPARED).flatMap(([name, read]) => {
    const [ours, theirs] = [read(wanted), read(stored)]
    return ours && ours !== theirs ? `${name} is ${theirs ? `"${theirs}"` : 'not set'}, and "${ours}" in the file` : []
  })
  const keys = new Set([wanted, stored].flatMap(({ Parameters }) => Object.keys(Parameters ?? {})))
  const parameters = [...keys].filter((key) => wanted.Parameters?.[key] !== stored.Parameters?.[key])
  return [...fields, ...parameters.map((key) => `parameter "${key}" differs`)]
}

function setOf(items: readonly string[] | undefined): string | undefined {
  return items?.toSorted().join(', ')
}

/** In the largest unit that gives a whole number. */
function sizeOf(bytes: number | undefined): string | undefined {
  if (!bytes) return undefined
  const forms = ['K', 'M', 'G', 'T'].flatMap((prefix, at) => [
    { amount: bytes / 1000 ** (at + 1), unit: `${prefix}B` },
    { amount: bytes / 1024 ** (at + 1), unit: `${prefix}iB` },
  ])
  const { amount, unit } = forms.findLast((form) => Number.isInteger(form.amount)) ?? { amount: bytes, unit: 'B' }
  return `${amount}${unit}`
}
