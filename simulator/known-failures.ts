import type { Rule } from './judge/rules.ts'

/** The rules that the product is known to break. A run counts the histories that break them, and does not fail for it. */
export const KNOWN_FAILURES: Rule[] = []
