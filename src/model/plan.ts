// What a plan says would happen to a job and its allocations.

import { count } from '../support/words.ts'
import type { Diff, Plan } from './nomad.ts'

export type DiffField = NonNullable<Diff['Fields']>[number] & {
  /** We set this, not Nomad: the field is new and differs from its default, so it matters even where it is zero. */
  overridesDefault?: boolean
}

/** Whether a field of a diff holds Go's zero value. */
export function isZero(text: string): boolean {
  return text === '' || text === '0' || text === 'false'
}

const EFFECTS = {
  Place: 'placed',
  DestructiveUpdate: 'replaced',
  InPlaceUpdate: 'updated in place',
  Canary: 'placed as canaries',
  Migrate: 'migrated',
  Stop: 'stopped',
  Preemptions: 'of other jobs evicted',
}

/** Nomad counts what it would try, so in a group that it cannot place in full, these are only wanted. */
const WANTED: Record<string, string> = {
  Place: 'to place',
  DestructiveUpdate: 'to replace',
  Canary: 'to place as canaries',
  Migrate: 'to migrate',
}

/** What would happen to each group's allocations. */
export function describeEffects(plan: Plan): string[] {
  return Object.entries(plan.Annotations?.DesiredTGUpdates ?? {}).flatMap(([group, updates]) => {
    const wordings = plan.FailedTGAllocs?.[group] ? { ...EFFECTS, ...WANTED } : EFFECTS
    // For a system job, Nomad may count every node as a placement.
    const effects = Object.entries(wordings).flatMap(([key, effect]) => {
      const n = updates[key] ?? 0
      return n > 0 && (key !== 'Place' || plan.Diff?.Type !== 'None') ? [`${count(n, 'allocation')} ${effect}`] : []
    })
    // A plan covers only the first step of a rolling update, and calls the rest ignored.
    if (updates.Ignore && replacedGroups(plan).includes(group))
      effects.push(`${updates.Ignore} replaced in later steps`)
    return effects.length > 0 ? [`group "${group}": ${effects.join(', ')}`] : []
  })
}

/** The groups whose running allocations would be replaced: at once, or after the canaries' promotion. */
export function replacedGroups(plan: Plan): string[] {
  const groups = Object.entries(plan.Annotations?.DesiredTGUpdates ?? {})
  return groups.filter(([, updates]) => updates.DestructiveUpdate || updates.Canary).map(([name]) => name)
}
