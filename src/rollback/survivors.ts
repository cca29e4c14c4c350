// A job's allocations and addresses are read before its rollback, which ends most of them. This keeps what is left.

import { isLive } from '../model/allocation.ts'
import type { Allocation } from '../model/nomad.ts'
import type { Facts, JobOutcome } from '../model/outcome.ts'
import type { AllocationOutput } from '../model/result.ts'
import type { JobContext } from '../release/step.ts'
import { bounded } from '../support/time.ts'

const READING_MS = 1500

/** Where there is no time to read the allocations, or Nomad does not answer, none is published as alive. */
export async function withSurvivorsOnly({ api, ref, step }: JobContext, outcome: JobOutcome): Promise<JobOutcome> {
  const { rollback, facts } = outcome
  if (!rollback || rollback.kind === 'skipped' || !facts?.allocations?.length) return outcome
  let now: Allocation[] = []
  // A revert that was only sent is about to stop these allocations, so they are not read.
  if (rollback.kind !== 'sent' && !step.cancellation.aborted) {
    await bounded(READING_MS, step.cancellation, async ({ signal }) => {
      now = (await api.until(signal).allocations(ref.id)).value
    }).catch(() => {})
  }
  const isServed = rollback.kind === 'restored' || (rollback.kind === 'recovered' && !rollback.obstacle)
  return { ...outcome, facts: { ...facts, ...survivorsOf(facts, now, isServed) } }
}

/** `isServed` says that the job is healthy again, so that a stable address answers whichever allocation is behind it. */
export function survivorsOf(facts: Facts, now: readonly Allocation[], isServed: boolean): Facts {
  const { allocations = [], addresses = [], services = [], address, addressStable } = facts
  const byId = new Map(now.map((alloc) => [alloc.ID, alloc]))
  const live = new Set(now.filter(isLive).map(({ ID }) => ID))
  const left = allocations.flatMap((output): AllocationOutput | [] => {
    const status = byId.get(output.id)?.ClientStatus ?? output.status
    if (live.has(output.id)) return { ...output, status }
    // One that has failed stays, as it does without a rollback, because it is the evidence.
    return status === 'failed' ? { ...output, status, healthy: false, ports: {} } : []
  })
  const ports = new Set(left.flatMap((output) => Object.values(output.ports)))
  const answering = addresses.filter((each) => ports.has(each))
  const isWhole = answering.length > 0 && answering.length === addresses.length
  const keepsAddress = isWhole || (addressStable ? isServed : answering.includes(address ?? ''))
  return {
    allocations: left,
    addresses: answering,
    services: services.filter(({ allocId }) => live.has(allocId)),
    ...(keepsAddress ? {} : { address: null, addressStable: false }),
  }
}
