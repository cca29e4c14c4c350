// The words of the `allow` input, each with what is refused without it.

import { sentence } from '../support/words.ts'
import type { Ending } from './outcome.ts'
import type { Reporter } from './reporter.ts'

// biome-ignore format: a table reads best with one row a line
export const ALLOW_WORDS = {
  outage: 'A change that stops, restarts or unroutes what the jobspec or the inputs ask to keep serving',
  'data-loss': 'A canary that would take the place of an allocation whose disk was to be kept',
  'shared-service': "A copy under another `job` that would register as the original's service",
  'other-namespace': 'A jobspec whose namespace or region is not the one that the input names',
  'secret-mismatch': 'A secret that would not reach a task as it was given',
  'older-run': 'A step of a run that is older than the one which deployed last',
  'reverted-commit': 'A deploy of a commit that `revert` took back',
} as const

export type AllowWord = keyof typeof ALLOW_WORDS

/** A reason not to begin, found before the first write. `reason` says what would happen, and how to avoid it. */
export interface Refusal extends Ending {
  /** The word that goes past it, if any does. */
  allow?: AllowWord
}

export function refusal(reason: string, allow?: AllowWord): Refusal {
  return { status: 'failed', cause: 'refused', reason, allow }
}

/** Takes out the refusals that `allow` goes past, and tells the others' readers which word would. */
export function unlessAllowed(
  refusals: readonly Refusal[],
  allowed: ReadonlySet<AllowWord>,
  reporter: Reporter,
): Refusal[] {
  return refusals.flatMap((each) => {
    if (!each.allow) return each
    const reason = sentence(each.reason)
    if (!allowed.has(each.allow))
      return { ...each, reason: `${reason} To go ahead anyway, set \`allow: ${each.allow}\`.` }
    reporter.info(`Allowed by \`allow: ${each.allow}\`: ${reason}`)
    return []
  })
}
