// What the judge can find. Each name is a promise of docs/apps.md.

export const RULES = {
  'step-ends': 'Every step ends, without a crash, and asks only what the model knows',
  'green-is-true': 'What a green step asked for runs when it ends, and stays until something later changes it',
  'no-false-red': 'A step that nothing stands in the way of is green',
  'written-first': 'A step writes to the record before it changes anything',
  'looking-writes-nothing': '`status` and `plan` write nothing',
  'one-commit-one-release': 'A commit is listed as one release',
  'batch-runs-once': 'Batch work that was seen to succeed does not run again, and a revert runs none',
  'later-step-wins': 'A step changes nothing more once a later step has entered its jobs',
  'older-run': 'A run that is older than the last to deploy its jobs is `superseded` before any change',
  'reverted-commit': 'A commit that was taken back is not deployed again without `allow`',
  'own-release': '`promote` and `wait` are about their own release, and no other',
  'return-to-good': 'No rollback or revert returns to a release that is not good',
  'waves-in-order': 'A wave begins only when the one before it is green',
  'revert-target': 'A revert returns to the newest good release before the latest, with every job',
  'revert-canaries': 'A revert discards the canaries of what it takes back, and promotes its own',
  'revert-claims': 'A revert is red where only `redeploy` or a secret made the release',
  'revert-after-edit': 'After an edit by hand, a plain revert is red and changes nothing',
  'prune-only-unwanted': 'A job is pruned only when no file and no later commit wants it',
  'stop-stops-all': 'After a green `stop` nothing of the app runs, and after `purge` nothing stays',
  'purge-keeps-used': '`purge` keeps an item that someone else has written, or that another job reads',
  'status-under-way': '`status` names a release that is under way, and calls no change by a step drift',
  'status-is-true': '`status` is red when a job is unwell or edited, a gate has failed, or a step ended halfway',
} as const

export type Rule = keyof typeof RULES

export interface Finding {
  rule: Rule
  /** The number of the step. */
  step: number
  text: string
}

/** A rule that a step has broken, and how. */
export type Breaches = Generator<[Rule, string]>
