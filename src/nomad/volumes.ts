// The endpoints of dynamic host volumes, CSI volumes and CSI plugins. None of them deletes or changes a volume.

import type { RegisterFlags } from '../model/nomad.ts'
import type { CsiVolume, HostVolume, VolumeSpec } from '../model/volume.ts'
import { nameOfVolume } from '../model/volume.ts'
import { UserError } from '../support/errors.ts'
import type { Api } from './api.ts'
import { objectWith } from './bodies.ts'
import { type HttpReply, textOf } from './http/transport.ts'

export interface CsiPlugin {
  ID: string
  ControllerRequired: boolean
  ControllersHealthy: number
  NodesHealthy: number
}

export const READ_PLUGINS = 'plugin { policy = "read" }'
const READ_HOST_VOLUMES = 'host-volume-read'
const NO_SUCH_ID = '00000000-0000-0000-0000-000000000000'

/** The capability in the volume's namespace that creating or registering it takes. */
export function capabilityFor({ type, method }: VolumeSpec): string {
  return type === 'host' ? `host-volume-${method}` : 'csi-write-volume'
}

/** The dynamic host volumes of that name, on all nodes. */
export async function readHostVolumes(api: Api, name: string): Promise<HostVolume[]> {
  const list = api.reading('/v1/volumes', 'list host volumes', readHostVolumeList, { type: 'host', prefix: name })
  const { value } = await api.send({ ...list, needs: READ_HOST_VOLUMES })
  const ids = (value ?? []).filter(({ Name }) => Name === name).map(({ ID }) => ID)
  // A token without the right gets an empty list and no refusal. Only the read of a single volume is refused.
  const read = (ids.length > 0 ? ids : [NO_SUCH_ID]).map(async (id) => {
    const request = api.reading(`/v1/volume/host/${id}`, `read host volume "${name}"`, objectWith<HostVolume>('State'))
    return (await api.send({ ...request, needs: READ_HOST_VOLUMES })).value ?? []
  })
  return (await Promise.all(read)).flat()
}

/** Before 1.10, Nomad answers with an empty body for any type but CSI. */
async function readHostVolumeList(reply: HttpReply): Promise<HostVolume[]> {
  const text = await textOf(reply)
  if (text.trim() === '') {
    throw new UserError(
      "Dynamic host volumes need Nomad 1.10, and this cluster's is older. Upgrade it, or declare the volume in the clients' configuration and leave its file out of `volumes`.",
    )
  }
  const list = JSON.parse(text) ?? []
  if (!Array.isArray(list)) throw new SyntaxError('Not a list')
  return list
}

export async function readCsiVolume(api: Api, id: string): Promise<CsiVolume | null> {
  const path = `/v1/volume/csi/${encodeURIComponent(id)}`
  const request = api.reading(path, `read CSI volume "${id}"`, objectWith<CsiVolume>('PluginID'))
  return (await api.send({ ...request, needs: 'csi-read-volume', isSensitive: true })).value
}

export async function readCsiPlugin(api: Api, id: string): Promise<CsiPlugin | null> {
  const path = `/v1/plugin/csi/${encodeURIComponent(id)}`
  const request = api.reading(path, `read CSI plugin "${id}"`, objectWith<CsiPlugin>('NodesHealthy'))
  return (await api.send({ ...request, needs: READ_PLUGINS })).value
}

/** Makes one try, and gives Nomad's warnings. Nomad before 1.10 answers the registration of a CSI volume with nothing. */
export async function sendVolume(api: Api, spec: VolumeSpec, { PolicyOverride }: RegisterFlags): Promise<string> {
  const { type, method, volume } = spec
  const [path, body] =
    type === 'host'
      ? [`host/${method}`, { Volume: volume }]
      : [`csi/${encodeURIComponent(volume.ID)}${method === 'create' ? '/create' : ''}`, { Volumes: [volume] }]
  const read = async (reply: HttpReply): Promise<string> => JSON.parse((await textOf(reply)) || '{}')?.Warnings ?? ''
  const request = api.writing(
    `/v1/volume/${path}`,
    `${method} ${nameOfVolume(spec)}`,
    { ...body, PolicyOverride },
    read,
  )
  const needs = type === 'csi' ? `${capabilityFor(spec)}, and ${READ_PLUGINS}` : capabilityFor(spec)
  // Nomad creates a CSI volume only on a PUT.
  return api.once({ ...request, method: 'PUT', needs, isWrite: true, isSensitive: true, mayBeSlow: true })
}
