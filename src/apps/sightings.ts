// What a step has seen of its jobs, in the form in which it is written to the app's record. No I/O.

import { digestsOf } from '../model/digests.ts'
import type { Job } from '../model/nomad.ts'
import type { JobKey, JobOutcome } from '../model/outcome.ts'
import { stampOf } from '../model/same-job.ts'
import type { Status } from '../model/status.ts'
import { isGreen } from '../model/status.ts'
import type { Intent, Sighting } from './log.ts'
import { versionIdOf } from './log.ts'
import { isGoodStatus } from './releases.ts'

export class Sightings {
  readonly list: Sighting[] = []
  readonly wholeJobs = new Map<string, Job>()

  registered(job: JobKey, version: string, stored: Job): void {
    const digests = digestsOf(stored)
    this.wholeJobs.set(digests.content, stored)
    const index = stored.JobModifyIndex
    this.list.push({ is: 'registered', job, version, index, stored: { ...digests, stamp: stampOf(stored) ?? null } })
  }

  stopped(job: JobKey, index: number): void {
    this.list.push({ is: 'registered', job, version: null, index })
  }

  judged(version: string, status: Status, { overrides = false } = {}): void {
    this.list.push({ is: 'judged', version, status, overrides })
  }
}

/** Notes what a job's outcome shows of the version that the step wanted. */
export function noteOutcome(
  seen: Sightings,
  job: JobKey,
  intent: Intent,
  outcome: JobOutcome,
  release: string | undefined,
): void {
  const { stored, status, cause, passedGates = [] } = outcome
  const version = versionIdOf(intent)
  if (stored) seen.registered(job, version, stored)
  const judged = judgementOf(outcome, typeof intent.version !== 'string')
  if (judged) seen.judged(version, judged.status, judged)
  const passed = isGreen(status) && status !== 'submitted' ? intent.gates : passedGates
  const failed = cause === 'gate' ? intent.gates.filter((gate) => !passed.includes(gate)) : []
  if (stored && intent.gates.length > 0) seen.list.push({ is: 'gated', version, release, passed, failed })
}

/** `isOwn` says that the step has made the version. Another's that was seen well stays so, whatever is wrong today. */
function judgementOf(outcome: JobOutcome, isOwn: boolean): { status: Status; overrides: boolean } | undefined {
  const { stored, status, cause, isBystander } = outcome
  // A job that was taken back for the sake of another has not gone out, however well it did.
  if (isTakenBack(outcome)) return { status: isGreen(status) ? 'cancelled' : status, overrides: isOwn }
  if (isGoodStatus(status)) return { status, overrides: true }
  // A wait that was cut short says nothing about the version.
  if (!isOwn && !(stored && (status === 'awaiting-promotion' || cause === 'rollout'))) return undefined
  if (status === 'failed' && (cause === 'lost-contact' || isBystander)) return { status: 'unknown', overrides: false }
  return { status, overrides: isOwn && status === 'failed' }
}

export function isTakenBack({ rollback }: JobOutcome): boolean {
  return rollback !== undefined && rollback.kind !== 'skipped' && rollback.kind !== 'recovered'
}
