// The source that is stored with a job. No I/O.

import type { Submission } from '../model/nomad.ts'
import { parseExact, stringifyExact } from '../support/json.ts'
import { isPart, member } from './diff/compare.ts'

/**
 * A stop switches a job's scaling policies off, and `nomad job start` takes their state from the stored source. It
 * reads JSON as a bare job (command/job_start.go), so the `Job` around one is taken away.
 */
export function startable(submission: Submission): Submission {
  if (submission.Format !== 'json') return submission
  const job = wrappedJobIn(submission.Source)
  return isPart(job) ? { ...submission, Source: stringifyExact(job, 2) } : submission
}

/** Nomad does not check a source, so one that another program has stored can be any text. */
function wrappedJobIn(source: string): unknown {
  try {
    return member(parseExact(source), 'Job')
  } catch {
    return undefined
  }
}
