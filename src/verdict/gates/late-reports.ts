// Where no healthy mark shows that an allocation stayed up, a green verdict rests on the absence of a crash. That means
// nothing while a client cannot report, so after an outage the verdict is delayed.

import { hurryAt, type Outages } from '../snapshot.ts'
import { type FinalVerdict, isGreenVerdict, type Verdict } from '../types.ts'

/** By then Nomad has usually marked a silent node down. An outage that goes on only earns a warning. */
const LONGEST_DELAY_MS = 45_000

export function awaitLateReports(green: FinalVerdict, outages: Outages, now: number): Verdict {
  const { latest, search, greenAt } = outages
  if (!green.unmarked?.length || !latest || !search || greenAt === undefined || now >= latest.reportedBy) return green
  // A good deploy must not time out, so shortly before the deadline only a client that is still cut off delays it.
  const isStillCutOff = search.cutOffNodes.length > 0 && search.endedAt >= hurryAt(outages)
  const lastAt = Math.min(greenAt + LONGEST_DELAY_MS, isStillCutOff ? Number.POSITIVE_INFINITY : hurryAt(outages))
  // A search can take seconds. Once one has ended after the last moment, there may be no time for another.
  if (Math.max(now, search.endedAt) >= lastAt) return withWarning(green, latest.what)
  return {
    status: 'waiting',
    reason: `waiting in case a client has a crash to report, since ${latest.what}`,
    on: ['allocations', 'job'],
    until: Math.min(latest.reportedBy, lastAt),
    delayed: green,
  }
}

/**
 * The green verdict that was delayed, for when the time is up and Nomad does not answer. It stands only if a recent
 * search has confirmed it. `then` is the verdict on all that has arrived since, as of the time of that search.
 */
export function greenDespiteSilence(then: Verdict, outages: Outages, now: number): FinalVerdict | undefined {
  const { latest, search, lastGreenAt } = outages
  if (!latest || lastGreenAt === undefined || now >= lastGreenAt + LONGEST_DELAY_MS) return undefined
  const green = then.status === 'waiting' ? then.delayed : then
  if (!green || !isGreenVerdict(green)) return undefined
  if (green.unmarked?.some(({ NodeID }) => search?.cutOffNodes.includes(NodeID))) return undefined
  return green.unmarked?.length ? withWarning(green, latest.what) : green
}

function withWarning(green: FinalVerdict, outage: string): FinalVerdict {
  return { ...green, warnings: [...(green.warnings ?? []), `A crash may not have been reported yet, since ${outage}.`] }
}
