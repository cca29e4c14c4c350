// The rule for canaries that have passed their gates. Those take time, and Nomad never lifts a healthy mark, so it
// would promote a canary whose check has begun to fail since.

import { isLive } from '../model/allocation.ts'
import { CHECK_SAMPLE } from '../model/checks.ts'
import { groupsIn } from '../model/deployment.ts'
import { hasReadableChecks } from './overdue.ts'
import type { Rule } from './types.ts'
import { canariesOf, viewOf } from './view.ts'

/** Holds `awaiting-promotion` back until the canaries' checks have been read after `since`. `rule` judges the reads. */
export function recheckingCanaries(rule: Rule, since: number): Rule {
  return (snapshot, now) => {
    const current = rule(snapshot, now)
    if (current.status !== 'awaiting-promotion') return current
    const view = viewOf(snapshot, now)
    const states = groupsIn(view.deployment)
    const sample = view.groups
      .filter((group) => hasReadableChecks(group, view))
      .flatMap(({ Name }) => canariesOf(states.get(Name), view))
      .filter(isLive)
      .slice(0, CHECK_SAMPLE)
    const needsChecks = sample.filter(({ checks }) => (checks?.at ?? 0) < since).map(({ ID }) => ID)
    if (needsChecks.length === 0) return current
    return { status: 'waiting', reason: "reading the canaries' checks once more", needsChecks }
  }
}
