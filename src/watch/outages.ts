// Looks for signs that a client may have been unable to report a crash, and notes them for the verdict.

import { nameOf } from '../model/allocation.ts'
import type { Allocation } from '../model/nomad.ts'
import type { Api } from '../nomad/api.ts'
import { isClientCutOff, readLeader } from '../nomad/reachability.ts'
import { groupBy } from '../support/collections.ts'
import { afterChange } from '../verdict/explain/health.ts'
import type { Assessed } from '../verdict/health/health.ts'
import type { Outages } from '../verdict/snapshot.ts'
import { isGreenVerdict, type Verdict } from '../verdict/types.ts'

/** A client sends a report that has failed again after 5 to 10 s (`allocSync` in client/client.go). */
const RESEND_MS = 11_000
/** A report that went to the old leader can hang for some seconds before it fails. */
const AFTER_ELECTION_MS = 15_000
const NODE_SAMPLE = 10

export class OutageSearch {
  private readonly outages: Outages
  private leader: string | undefined

  constructor(outages: Outages) {
    this.outages = outages
  }

  /** Compares the leader with the one that was read last. */
  async checkLeader(api: Api): Promise<void> {
    const { address, isSilent } = await readLeader(api)
    if (isSilent) this.note('the servers did not answer', AFTER_ELECTION_MS)
    if (address && this.leader && address !== this.leader) this.note("Nomad's leader has changed", AFTER_ELECTION_MS)
    // A new leader after a silence is the same outage, and is not waited out twice.
    if (address || isSilent) this.leader = address
  }

  /** While the second `reading` of a green verdict runs, looks for an outage that may hide a crash of these allocations. */
  async search(api: Api, allocations: readonly Assessed[], reading: Promise<unknown>): Promise<void> {
    const { outages } = this
    this.noteMissingReactions(allocations)
    const nodes = [...groupBy(allocations, (each) => each.NodeID).values()].slice(0, NODE_SAMPLE)
    const sample = nodes.flatMap((onNode) => onNode.slice(0, 1))
    const [silent] = await Promise.all([this.askClients(api, sample), reading, this.checkLeader(api)])
    outages.search = { endedAt: Date.now(), cutOffNodes: silent.map((each) => each.NodeID) }
    // The silence may have been that of the servers, which pass the question on. They have answered the reading since.
    const isStillSilent = (await this.askClients(api, silent)).length > 0
    outages.search = { endedAt: Date.now(), cutOffNodes: isStillSilent ? outages.search.cutOffNodes : [] }
    // Later failures do not count, because a network that loses a request now and then would delay the step for good.
    if (outages.greenAt !== undefined) return
    outages.greenAt = Date.now()
    outages.lastGreenAt = outages.greenAt
    const { retriedAt } = api.client
    if (retriedAt + RESEND_MS > outages.greenAt) this.note('a request to Nomad has failed', RESEND_MS, retriedAt)
  }

  /** A verdict that turns green anew needs a search of its own. */
  notice(verdict: Verdict): void {
    const isGreen = verdict.status === 'waiting' ? verdict.delayed !== undefined : isGreenVerdict(verdict)
    if (!isGreen) this.outages.greenAt = undefined
  }

  /** Another wait begins, for which the earlier green verdicts say nothing. */
  forgetGreen(): void {
    this.outages.greenAt = undefined
    this.outages.lastGreenAt = undefined
  }

  /** Where only the client has lost its server, the reaction that does not come is the one sign of the outage. */
  private noteMissingReactions(allocations: readonly Assessed[]): void {
    for (const alloc of allocations) {
      const { reaction } = alloc
      if (!reaction?.isMissing) continue
      this.note(`${nameOf(alloc)} has reported nothing ${afterChange(reaction)}`, RESEND_MS, reaction.dueAt)
    }
  }

  /** Gives the allocations whose clients did not answer. */
  private async askClients(api: Api, allocations: readonly Allocation[]): Promise<Allocation[]> {
    const answers = allocations.map(async (alloc) => {
      if (!(await isClientCutOff(api, alloc.ID))) return []
      this.note(`the client of ${nameOf(alloc)} did not answer`)
      return [alloc]
    })
    return (await Promise.all(answers)).flat()
  }

  private note(what: string, lastsMs = RESEND_MS, at = Date.now()): void {
    if (at + lastsMs > (this.outages.latest?.reportedBy ?? 0)) this.outages.latest = { what, reportedBy: at + lastsMs }
  }
}
