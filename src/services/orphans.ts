// Finds service registrations that have outlived their allocations. A live one that is deleted does not come back, so
// a registration counts as orphaned only when Nomad has said twice that its allocation has ended or is gone.

import { hasEnded } from '../model/allocation.ts'
import type { Allocation, Registration } from '../model/nomad.ts'
import type { Reporter } from '../model/reporter.ts'
import type { OrphanOutput } from '../model/result.ts'
import type { Api } from '../nomad/api.ts'
import { messageOf } from '../support/errors.ts'
import { sleep } from '../support/time.ts'
import { count, some } from '../support/words.ts'
import { formatEndpoint } from './ports.ts'

/** This leaves a client the time to deregister an allocation that has only just ended. */
const RECHECK_MS = 2000
/** Beyond this many allocations, one list of the namespace costs less than a request each. */
const LIST_THRESHOLD = 5

export async function readRegistrations(api: Api, names: Iterable<string>): Promise<Registration[]> {
  return (await Promise.all([...new Set(names)].map((name) => api.registrations(name)))).flat()
}

/**
 * `listed` must have been read after `registrations`: an allocation is committed before its registrations, so in
 * that order none can look orphaned for being new. A list can show that an allocation is live, but never that it is gone.
 */
export async function findOrphans(
  api: Api,
  registrations: readonly Registration[],
  listed: readonly Allocation[],
  reporter: Reporter,
): Promise<Registration[]> {
  let suspects = withoutLive(registrations, listed)
  if (new Set(suspects.map((each) => each.AllocID)).size > LIST_THRESHOLD) {
    suspects = withoutLive(suspects, await api.namespaceAllocations())
  }
  const found = await withDeadAllocation(api, suspects, reporter)
  if (found.length === 0) return []

  await sleep(RECHECK_MS, api.signal)
  const ids = new Set(found.map((each) => each.ID))
  const again = await readRegistrations(
    api,
    found.map((each) => each.ServiceName),
  )
  return withDeadAllocation(
    api,
    again.filter((each) => ids.has(each.ID)),
    reporter,
  )
}

/** Deletes them where `prune` says so, and tells the user either way. */
export async function settleOrphans(
  api: Api,
  orphans: readonly Registration[],
  prune: boolean,
  reporter: Reporter,
): Promise<OrphanOutput[]> {
  const troubles = new Set<string>()
  const remove = (orphan: Registration): Promise<boolean> =>
    api.deleteRegistration(orphan).then(
      () => true,
      (error) => {
        troubles.add(messageOf(error))
        return false
      },
    )
  const outputs = await Promise.all(
    orphans.map(async (orphan): Promise<OrphanOutput> => {
      const address = formatEndpoint({ host: orphan.Address, port: orphan.Port })
      return {
        name: orphan.ServiceName,
        id: orphan.ID,
        allocId: orphan.AllocID,
        jobId: orphan.JobID,
        address,
        pruned: prune && (await remove(orphan)),
      }
    }),
  )
  const deleted = outputs.filter((each) => each.pruned)
  const kept = outputs.filter((each) => !each.pruned)
  const advice = prune ? some([...troubles], 1) : 'Traffic may still be sent there; `prune-services` deletes them.'
  warnOf(deleted, 'Deleted', '', reporter)
  warnOf(kept, 'Found', ` ${advice}`, reporter)
  return outputs
}

function warnOf(orphans: readonly OrphanOutput[], verb: string, advice: string, reporter: Reporter): void {
  if (orphans.length === 0) return
  const lines = orphans.map(({ name, address, id }) => `${name} at ${address}: ${id}`)
  reporter.warning(
    `${verb} ${count(lines.length, 'orphaned service registration')}.${advice}\n${some(lines, 20, '\n')}`,
  )
  if (lines.length > 20) reporter.details('All of those registrations', lines.join('\n'))
}

function withoutLive(registrations: readonly Registration[], allocations: readonly Allocation[]): Registration[] {
  const live = new Set(allocations.filter((each) => !hasEnded(each)).map((each) => each.ID))
  return registrations.filter((each) => !live.has(each.AllocID))
}

/**
 * Only Nomad's own "alloc not found", or a client status that has ended, counts. A pending, disconnected or stopping
 * allocation may still serve, and a 403, a 500 or a proxy's 404 says nothing about it.
 */
async function withDeadAllocation(
  api: Api,
  registrations: readonly Registration[],
  reporter: Reporter,
): Promise<Registration[]> {
  const ids = [...new Set(registrations.map((each) => each.AllocID))]
  const dead = new Set<string>()
  const troubles: string[] = []
  // Only a few are read at once, so that an allocation's time limit is not spent in the queue for a connection.
  const queue = ids.values()
  const work = async (): Promise<void> => {
    for (const id of queue) {
      try {
        const { value, absence } = await api.briefly((brief) => brief.allocation(id), 3000)
        if (value ? value.ID === id && hasEnded(value) : absence === 'alloc not found') dead.add(id)
      } catch (error) {
        api.signal.throwIfAborted()
        troubles.push(messageOf(error))
      }
    }
  }
  await Promise.all(Array.from({ length: 6 }, work))
  if (troubles.length > 0)
    reporter.warning(
      `Keeping the registrations of ${count(troubles.length, 'allocation')} that could not be read: ${troubles[0]}`,
    )
  return registrations.filter((each) => dead.has(each.AllocID))
}
