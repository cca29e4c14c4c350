// The ACL rights that calls take, in the words of a policy. They complete "… a policy that grants".
import type { JobDefinition, TaskGroup } from '../../model/nomad.ts'

/** The parts of a group that Nomad checks a token's rights for (nomad/job_endpoint.go). */
interface GroupVolumes {
  Volumes?: Record<string, { Type: string; Source: string; ReadOnly?: boolean | null }> | null
  Tasks?:
    | { CSIPluginConfig?: unknown; VolumeMounts?: { Volume: string; PropagationMode?: string | null }[] | null }[]
    | null
}

/** Every write takes `submit-job`. From Nomad 1.11.2 on, a finer capability will do instead (acl/policy.go). */
export function submitJobOr(finer: string): string {
  return `submit-job (or ${finer}, from Nomad 1.11.2 on)`
}

export function withOverride(needs: string, isOverriding: boolean | undefined): string {
  return isOverriding ? `${needs}, and sentinel-override for \`policy-override\`` : needs
}

/** A volume or a CSI plugin of a job, with the capability that it takes. A CSI volume takes plugin:read too. */
type VolumeUse = { kind: 'host' | 'csi'; source: string; capability: string } | { kind: 'plugin'; capability: string }

/** Nomad checks the rights to these when the job is registered, but not when it is planned. */
export function volumeUses(job: JobDefinition): VolumeUse[] {
  return (job.TaskGroups ?? []).flatMap(usesOfGroup)
}

/** What registering the job takes for its volumes and CSI plugins. */
export function volumeRights(job: JobDefinition): string[] {
  const rights = volumeUses(job).map((use) => {
    if (use.kind === 'host') return `${use.capability} on host_volume "${use.source}"`
    return use.kind === 'csi' ? `${use.capability} with plugin:read` : use.capability
  })
  return [...new Set(rights)]
}

function usesOfGroup(group: TaskGroup): VolumeUse[] {
  const { Volumes, Tasks } = group as GroupVolumes
  const mounts = (Tasks ?? []).flatMap((task) => task?.VolumeMounts ?? [])
  const volumes = Object.entries(Volumes ?? {}).flatMap(([name, volume]): VolumeUse[] => {
    if (volume?.Type === 'csi') return [{ kind: 'csi', source: volume.Source, capability: 'csi-mount-volume' }]
    if (volume?.Type !== 'host') return []
    const isBidirectional = mounts.some((mount) => mount?.Volume === name && mount.PropagationMode === 'bidirectional')
    const capability = volume.ReadOnly && !isBidirectional ? 'mount-readonly' : 'mount-readwrite'
    return [{ kind: 'host', source: volume.Source, capability }]
  })
  const hasPlugin = Tasks?.some((task) => task?.CSIPluginConfig)
  return hasPlugin ? [...volumes, { kind: 'plugin', capability: 'csi-register-plugin' }] : volumes
}
