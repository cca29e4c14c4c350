// The allocations and the addresses that a gate is about: the canaries before a promotion, and else all of the version.

import type { JobAddressOptions } from '../model/address.ts'
import { isLive } from '../model/allocation.ts'
import { awaitsPromotion, groupsIn } from '../model/deployment.ts'
import type { VerifyTarget } from '../model/gates.ts'
import type { Allocation } from '../model/nomad.ts'
import { readNodeDetails } from '../release/inventory.ts'
import type { JobContext } from '../release/step.ts'
import type { Choice } from '../services/address.ts'
import { chooseAddress } from '../services/address.ts'
import { addPorts, currentAllocations } from '../services/inventory.ts'
import { formatEndpoint, labelsOf } from '../services/ports.ts'
import type { Assessed } from '../verdict/health/health.ts'
import { activeDeployment } from '../verdict/version.ts'
import { canariesOf, type View } from '../verdict/view.ts'

export interface GateTarget {
  allocations: Assessed[]
  choice: Choice
  /** The addresses of `choice.all` are those of canaries, and every other address still reaches the old version. */
  isOfCanaries: boolean
}

export async function readTarget(context: JobContext, view: View, options: JobAddressOptions): Promise<GateTarget> {
  const { job } = view
  const known = currentAllocations(view).filter(isLive)
  const hasPorts = labelsOf(job).length > 0 && known.length > 0
  const live = hasPorts ? (await addPorts(context.api, job, known)).allocations : known
  const nodes = await readNodeDetails(context, job, live, options)
  const waiting = [...groupsIn(activeDeployment(view)).values()].filter(awaitsPromotion)
  const ids = new Set(waiting.flatMap((group) => canariesOf(group, view)).map(({ ID }) => ID))
  const canaries = live.filter(({ ID }) => ids.has(ID))
  const ofCanaries = chooseAddress(job, canaries, nodes, options)
  // The canaries may all be in groups that lack the port.
  const isOfCanaries = ofCanaries.all.length > 0
  const choice = isOfCanaries ? ofCanaries : chooseAddress(job, live, nodes, options)
  return { allocations: canaries.length > 0 ? canaries : live, choice, isOfCanaries }
}

/** The allocation that stands for those under test. */
export function firstAllocationOf({ allocations, choice }: GateTarget): Allocation | undefined {
  const own = choice.all.find((each) => each === choice.best) ?? choice.all[0]
  return allocations.find(({ ID }) => ID === own?.alloc.ID) ?? allocations[0]
}

export function verifyTargetOf({ job }: View, { allocations, choice, isOfCanaries }: GateTarget): VerifyTarget {
  const address = isOfCanaries && !choice.isOwn ? choice.all[0] : choice.best
  return {
    jobId: job.ID,
    namespace: job.Namespace,
    jobVersion: job.Version,
    address: address ? formatEndpoint(address) : '',
    addresses: choice.all.map(formatEndpoint),
    allocationIds: allocations.map(({ ID }) => ID),
  }
}
