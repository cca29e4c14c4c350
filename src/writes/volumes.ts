// Creates a volume exactly once, and waits until a job can claim it.

import type { RegisterFlags } from '../model/nomad.ts'
import type { CsiVolume, HostVolume, VolumeSpec } from '../model/volume.ts'
import { nameOfVolume } from '../model/volume.ts'
import type { Api } from '../nomad/api.ts'
import { isNomadError, TransientError } from '../nomad/faults.ts'
import { sendVolume } from '../nomad/volumes.ts'
import { UserError } from '../support/errors.ts'
import { sleep } from '../support/time.ts'
import { writeOnce } from './write.ts'

type Find = () => Promise<HostVolume | CsiVolume | undefined>

const POLL_MS = 200
/** A client gives a host volume's plugin one minute (client/host_volume_endpoint.go). Making a folder takes no time. */
const PLUGIN_MS = 65_000
const MKDIR_MS = 3000
/** The node is creating a volume of the name for another request, such as that of a step that was cancelled. */
const NAME_IN_USE = /name already exists/

/** Gives Nomad's warnings. */
export function createVolume(api: Api, spec: VolumeSpec, flags: RegisterFlags, find: Find): Promise<string> {
  let mayLandUntil = 0
  const send = (): Promise<string> =>
    sendVolume(api, spec, flags).catch((error) => {
      const isUnanswered = error instanceof TransientError && error.mayHaveLanded && !error.refusal
      const isRivalled = error instanceof TransientError && isNomadError(error.refusal, NAME_IN_USE)
      if (isUnanswered || isRivalled) mayLandUntil = Date.now() + timeToLand(spec)
      throw error
    })
  return writeOnce(api, send, async () => {
    while (!(await find())) {
      if (Date.now() >= mayLandUntil) return undefined
      await sleep(POLL_MS, api.signal)
    }
    return ''
  })
}

/**
 * Nomad puts a second request for a host volume on the next node, so none is sent while the first may be at work. A CSI
 * plugin gives the same volume for the same name.
 */
function timeToLand({ type, volume }: VolumeSpec): number {
  if (type === 'csi') return 0
  return volume.PluginID === 'mkdir' ? MKDIR_MS : PLUGIN_MS
}

/** A host volume is ready once its node has reported it, and a CSI volume while its plugin is healthy. */
export async function untilReady(api: Api, spec: VolumeSpec, find: Find): Promise<void> {
  for (;;) {
    const volume: Partial<HostVolume & CsiVolume> | undefined = await find()
    if (volume?.State === 'ready' || volume?.Schedulable) return
    if (!volume) throw new UserError(`Someone has deleted ${nameOfVolume(spec)} while the step waited for it.`)
    if (volume.State === 'unavailable') {
      throw new UserError(`Nomad reports ${nameOfVolume(spec)} as unavailable. Check node ${volume.NodeID}.`)
    }
    await sleep(POLL_MS, api.signal)
  }
}
