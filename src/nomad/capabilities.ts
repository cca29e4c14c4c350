// The ACL rights that calls take, in the words of a policy. They complete "… a policy that grants".
import type { JobDefinition, TaskGroup } from '../model/nomad.ts'

/** The parts of a group that Nomad checks a token's rights for (nomad/job_endpoint.go). */
interface VolumeUse {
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

/** What registering the job takes for its volumes and CSI plugins. A plan does not check these. */
export function volumeRights(job: JobDefinition): string[] {
  return [...new Set((job.TaskGroups ?? []).flatMap(rightsOfGroup))]
}

function rightsOfGroup(group: TaskGroup): string[] {
  const { Volumes, Tasks } = group as VolumeUse
  const mounts = (Tasks ?? []).flatMap((task) => task.VolumeMounts ?? [])
  const volumes = Object.entries(Volumes ?? {}).map(([name, { Type, Source, ReadOnly }]) => {
    if (Type === 'csi') return 'csi-mount-volume with plugin:read'
    const isBidirectional = mounts.some((mount) => mount.Volume === name && mount.PropagationMode === 'bidirectional')
    return `${ReadOnly && !isBidirectional ? 'mount-readonly' : 'mount-readwrite'} on host_volume "${Source}"`
  })
  return Tasks?.some((task) => task.CSIPluginConfig) ? [...volumes, 'csi-register-plugin'] : volumes
}
