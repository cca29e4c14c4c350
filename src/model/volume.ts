// Volumes as Nomad's API has them, and what a group's `volume` block claims and allows.

import { listed, sentence } from '../support/words.ts'
import type { Constraint, JobDefinition, TaskGroup } from './nomad.ts'
import type { Reporter } from './reporter.ts'

export interface Capability {
  AccessMode: string
  AttachmentMode: string
}

export interface Topology {
  Segments: Record<string, string>
}

interface Volume {
  Namespace?: string
  RequestedCapabilities?: Capability[] | null
  Parameters?: Record<string, string> | null
}

/** A dynamic host volume. A job claims it by its name, which may be used once on each node. */
export interface HostVolume extends Volume {
  ID?: string
  Name: string
  PluginID?: string
  NodePool?: string
  NodeID?: string
  HostPath?: string
  Constraints?: Constraint[] | null
  CapacityBytes?: number
  RequestedCapacityMinBytes?: number
  RequestedCapacityMaxBytes?: number
  State?: 'pending' | 'ready' | 'unavailable'
}

/** A job claims it by its ID. */
export interface CsiVolume extends Volume {
  ID: string
  Name?: string
  PluginID: string
  ExternalID?: string
  SnapshotID?: string
  CloneID?: string
  RequestedCapacityMin?: number
  RequestedCapacityMax?: number
  MountOptions?: { FSType?: string; MountFlags?: string[] | null } | null
  RequestedTopologies?: { Required?: Topology[] | null; Preferred?: Topology[] | null } | null
  Secrets?: Record<string, string> | null
  Context?: Record<string, string> | null
  Schedulable?: boolean
}

/** One file of `volumes`. Storage that exists already outside Nomad is registered, and any other is created. */
export type VolumeSpec = { file: string; method: 'create' | 'register' } & (
  | { type: 'host'; volume: HostVolume }
  | { type: 'csi'; volume: CsiVolume }
)

type Claim = NonNullable<TaskGroup['Volumes']>[string] & { PerAlloc?: boolean | null }

/** What a job's `source` must be to claim the volume. */
export function sourceOf(spec: VolumeSpec): string {
  return spec.type === 'host' ? spec.volume.Name : spec.volume.ID
}

export function nameOfVolume(spec: VolumeSpec): string {
  return `${spec.type === 'host' ? 'host' : 'CSI'} volume "${sourceOf(spec)}"`
}

/** With `per_alloc`, each allocation claims the source with its own index, as in `data[0]`. */
export function groupClaims(group: TaskGroup, spec: VolumeSpec): boolean {
  const source = sourceOf(spec)
  return claimsOf(group).some(
    ({ Type, Source, PerAlloc }) =>
      Type === spec.type && (PerAlloc ? source.replace(/\[\d+\]$/, '[]') === `${Source}[]` : source === Source),
  )
}

export function jobClaims(job: JobDefinition, spec: VolumeSpec): boolean {
  return (job.TaskGroups ?? []).some((group) => groupClaims(group, spec))
}

/** A clause for a job that is stopped or taken back. It is undefined for a job without volumes. */
export function describeKeptVolumes(job: JobDefinition): string | undefined {
  const names = [...new Set((job.TaskGroups ?? []).flatMap(claimsOf).map(({ Source }) => `"${Source}"`))]
  if (names.length === 0) return undefined
  return names.length === 1
    ? `volume ${names[0]} stays, with its data as it is now`
    : `volumes ${listed(names, 10)} stay, with their data as it is now`
}

/** Going back restores a job, and never its data. */
export function reportKeptVolumes(reporter: Reporter, job: JobDefinition): void {
  const volumes = describeKeptVolumes(job)
  if (volumes) reporter.notice(sentence(volumes))
}

export function isSingleWriter({ Type, AccessMode = '' }: { Type: string; AccessMode?: string }): boolean {
  return AccessMode.endsWith('single-writer') || (Type === 'csi' && AccessMode === 'single-node-writer')
}

/** A jobspec in JSON may hold null in the place of a group or a volume. */
function claimsOf(group: TaskGroup | null): Claim[] {
  return Object.values(group?.Volumes ?? {}).filter(Boolean)
}
