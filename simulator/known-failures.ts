import type { Rule } from './judge/rules.ts'

/** The rules that the product is known to break. A run counts the histories that break them, and does not fail for it. */
export const KNOWN_FAILURES: Rule[] = [
  'green-is-true',
  'no-false-red',
  'written-first',
  'one-commit-one-release',
  'batch-runs-once',
  'later-step-wins',
  'older-run',
  'reverted-commit',
  'own-release',
  'return-to-good',
  'revert-target',
  'revert-canaries',
  'revert-claims',
  'revert-after-edit',
  'prune-only-unwanted',
  'stop-stops-all',
  'purge-keeps-used',
  'status-under-way',
  'status-is-true',
]
