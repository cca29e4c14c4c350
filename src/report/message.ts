// The `message` output: why a job ended as it did, and what became of its rollback.
import type { JobOutcome, RollbackResult } from '../model/outcome.ts'
import { sentence } from '../support/words.ts'

export function messageFor({ reason, isUnderWay, rollback }: JobOutcome): string {
  const sequel = rollback ? describeRollback(rollback) : isUnderWay ? 'Nomad carries on' : ''
  return [reason, sequel].filter(Boolean).map(sentence).join(' ')
}

function describeRollback(rollback: RollbackResult): string {
  switch (rollback.kind) {
    case 'restored':
      return `rolled back to version ${rollback.version}, which is healthy`
    case 'skipped':
      return `no rollback: ${rollback.reason}`
    case 'deferred':
      return 'the post step will roll it back'
    case 'unfinished':
      return `the rollback to version ${rollback.version} ended ${rollback.ending.status}: ${messageFor(rollback.ending)}`
    case 'failed':
      return `the rollback failed: ${rollback.reason}`
  }
}
