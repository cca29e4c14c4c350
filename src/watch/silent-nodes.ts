// Nomad 1.11 does not evaluate a sysbatch job when a node goes down, so its allocation there stays `running`. Where the
// token may not read the nodes, only the client's silence shows that the work will not end.

import { hasEnded } from '../model/allocation.ts'
import type { Allocation } from '../model/nomad.ts'
import type { Api } from '../nomad/api.ts'
import { isClientCutOff, readLeader } from '../nomad/reachability.ts'
import { groupBy } from '../support/collections.ts'
import { sleep } from '../support/time.ts'
import type { Snapshot } from '../verdict/snapshot.ts'

const ROUND_MS = 2500
/** A round asks this many of the silent clients, and this many of the others. */
const ROUND_SIZE = { silent: 10, others: 3 }

/** Asks the clients with unfinished work in turn, until the signal aborts. It calls `onChange` while any is silent. */
export async function followSilentNodes(api: Api, snapshot: Snapshot, onChange: () => void): Promise<never> {
  const askedAt = new Map<string, number>()
  let leader: string | undefined
  for (;;) {
    await sleep(ROUND_MS, api.signal)
    const { silences } = snapshot
    const asked = snapshot.nodes ? [] : nextToAsk(snapshot, askedAt)
    const at = Date.now()
    const isSilent = await Promise.all(asked.map(({ ID }) => isClientCutOff(api, ID)))
    for (const { NodeID } of asked) askedAt.set(NodeID, at)
    if (!isSilent.includes(true) && !asked.some(({ NodeID }) => silences.has(NodeID))) continue

    // While the servers have an outage of their own, a client's silence says nothing about its node.
    const { address = leader, isSilent: isOutage } = await readLeader(api)
    for (const [index, { NodeID }] of asked.entries()) snapshot.takeSilence(NodeID, isSilent[index] === true, at)
    if (isOutage || address !== (leader ?? address)) silences.clear()
    leader = address
    onChange()
  }
}

/** One allocation for each node whose turn it is. */
function nextToAsk({ allocations, silences }: Snapshot, askedAt: ReadonlyMap<string, number>): Allocation[] {
  const open = [...allocations.values()].filter((each) => !each.isGone && !hasEnded(each))
  const queue = [...groupBy(open, (each) => each.NodeID).values()]
    .flatMap((onNode) => onNode.slice(0, 1))
    .sort((a, b) => (askedAt.get(a.NodeID) ?? 0) - (askedAt.get(b.NodeID) ?? 0))
  return [
    ...queue.filter(({ NodeID }) => silences.has(NodeID)).slice(0, ROUND_SIZE.silent),
    ...queue.filter(({ NodeID }) => !silences.has(NodeID)).slice(0, ROUND_SIZE.others),
  ]
}
