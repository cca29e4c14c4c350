// Holds a green verdict back while a crash may still be on its way to the servers. Where no healthy mark shows that an
// allocation stayed up, the verdict rests on the absence of a crash, and that means nothing while a client cannot report.

import { nameOf } from '../model/allocation.ts'
import { isGreen } from '../model/status.ts'
import type { Api } from '../nomad/api.ts'
import { isClientCutOff, readLeader } from '../nomad/reachability.ts'
import { groupBy } from '../support/collections.ts'
import type { SeenAllocation } from '../verdict/snapshot.ts'
import type { FinalVerdict, Verdict, Waiting } from '../verdict/types.ts'

/** A client sends a report that has failed again after 5 to 10 s (`allocSync` in client/client.go). */
const RESEND_MS = 11_000
/** A report that went to the old leader can hang for some seconds before it fails. */
const AFTER_ELECTION_MS = 15_000
/** By then Nomad has usually marked a silent node down. An outage that goes on only earns a warning. */
const LONGEST_HOLD_MS = 45_000
/** The second look and the outputs need this much of the step's time. */
const BEFORE_DEADLINE_MS = 4000
const NODE_SAMPLE = 10

/** Something that may have kept a client from reporting, and when a report would have arrived all the same. */
interface Outage {
  what: string
  reportedBy: number
}

export class ClientReports {
  /** From then on only a client that is cut off holds the verdict back, so that a good deploy does not time out. */
  private readonly hurryAt: number
  private leader: string | undefined
  /** The nodes whose clients the latest look found cut off, and when it did. */
  private cutOff: { nodes: string[]; at: number } | undefined
  private outage: Outage | undefined
  /** When the verdict turned green. It is undefined while the verdict is not. */
  private greenAt: number | undefined
  /** The latest `greenAt` of this wait. It stays while the verdict waits again, such as for a lost node's replacement. */
  private lastGreenAt: number | undefined

  constructor(deadlineAt = Number.POSITIVE_INFINITY) {
    this.hurryAt = deadlineAt - BEFORE_DEADLINE_MS
  }

  /** Compares the leader with the one that was read last. */
  async checkLeader(api: Api): Promise<void> {
    const { address, isSilent } = await readLeader(api)
    if (isSilent) this.note('the servers did not answer', AFTER_ELECTION_MS)
    if (address && this.leader && address !== this.leader) this.note("Nomad's leader has changed", AFTER_ELECTION_MS)
    // A new leader after a silence is the same outage, and is not waited out twice.
    if (address || isSilent) this.leader = address
  }

  /** While the verdict's own `reading` runs, looks for an outage that may hide a crash of these allocations. */
  async check(api: Api, allocations: readonly SeenAllocation[], reading: Promise<unknown>): Promise<void> {
    const nodes = [...groupBy(allocations, (each) => each.NodeID).values()].slice(0, NODE_SAMPLE)
    const sample = nodes.flatMap((onNode) => onNode.slice(0, 1))
    const [silent] = await Promise.all([this.askClients(api, sample), reading, this.checkLeader(api)])
    this.cutOff = silent.length > 0 ? { nodes: silent.map((each) => each.NodeID), at: Date.now() } : undefined
    // The silence may have been that of the servers, which pass the question on. They have answered the reading since.
    if ((await this.askClients(api, silent)).length === 0) this.cutOff = undefined
    // Later failures do not count, because a network that loses a request now and then would hold the step for good.
    if (this.greenAt !== undefined) return
    this.greenAt = Date.now()
    this.lastGreenAt = this.greenAt
    const { retriedAt } = api.client
    if (retriedAt + RESEND_MS > this.greenAt) this.note('a request to Nomad has failed', RESEND_MS, retriedAt)
  }

  /** The verdict, or a wait in its place while an outage may hide a crash of the allocations that it names. */
  hold(verdict: Verdict, now: number): Verdict {
    if (!isGreenVerdict(verdict)) {
      this.greenAt = undefined
      return verdict
    }
    const { outage, greenAt } = this
    if (!verdict.unmarked?.length || !outage || greenAt === undefined || now >= outage.reportedBy) return verdict
    const isStillCutOff = (this.cutOff?.at ?? 0) >= this.hurryAt
    const lastAt = Math.min(greenAt + LONGEST_HOLD_MS, isStillCutOff ? Number.POSITIVE_INFINITY : this.hurryAt)
    // `now` is when the look began. One that has outlasted the hold is the last, because another may not fit in the time.
    return Date.now() < lastAt ? awaitReports(verdict, outage, lastAt) : withWarning(verdict, outage)
  }

  /**
   * The verdict that was held back, for when the time is up and Nomad does not answer a last look. It stands only if a
   * recent look has confirmed it, and `judgeAt` finds nothing against it in what has arrived since.
   */
  stopHolding(judgeAt: (now: number) => Verdict): FinalVerdict | undefined {
    const { outage, lastGreenAt, cutOff } = this
    if (!outage || lastGreenAt === undefined || Date.now() >= lastGreenAt + LONGEST_HOLD_MS) return undefined
    const verdict = judgeAt(lastGreenAt)
    if (!isGreenVerdict(verdict) || verdict.unmarked?.some((each) => cutOff?.nodes.includes(each.NodeID)))
      return undefined
    return verdict.unmarked?.length ? withWarning(verdict, outage) : verdict
  }

  /** Another wait begins, and its green verdict needs a look of its own. */
  forgetGreen(): void {
    this.greenAt = undefined
    this.lastGreenAt = undefined
  }

  /** Gives the allocations whose clients did not answer. */
  private async askClients(api: Api, allocations: readonly SeenAllocation[]): Promise<SeenAllocation[]> {
    const answers = allocations.map(async (alloc) => {
      if (!(await isClientCutOff(api, alloc.ID))) return []
      this.note(`the client of ${nameOf(alloc)} did not answer`)
      return [alloc]
    })
    return (await Promise.all(answers)).flat()
  }

  private note(what: string, lastsMs = RESEND_MS, at = Date.now()): void {
    if (at + lastsMs > (this.outage?.reportedBy ?? 0)) this.outage = { what, reportedBy: at + lastsMs }
  }
}

function isGreenVerdict(verdict: Verdict): verdict is FinalVerdict {
  return verdict.status !== 'waiting' && isGreen(verdict.status)
}

function awaitReports({ unmarked = [] }: FinalVerdict, { what, reportedBy }: Outage, lastAt: number): Waiting {
  return {
    status: 'waiting',
    reason: `waiting in case a client has a crash to report, since ${what}`,
    on: ['allocations', 'job'],
    until: Math.min(reportedBy, lastAt),
    // The checks that the verdict has read must not grow old meanwhile.
    needsChecks: unmarked.filter(({ checks }) => checks?.results).map(({ ID }) => ID),
  }
}

function withWarning(green: FinalVerdict, { what }: Outage): FinalVerdict {
  return { ...green, warnings: [...(green.warnings ?? []), `A crash may not have been reported yet, since ${what}.`] }
}
