// What a step has seen of its jobs, and how that changes its app's record. Raft indexes put the sightings in order, so it
// does not matter which step writes first. No I/O.

import { digestsOf } from '../model/digests.ts'
import type { Job } from '../model/nomad.ts'
import type { JobKey, JobOutcome } from '../model/outcome.ts'
import { stampOf } from '../model/same-job.ts'
import type { Status } from '../model/status.ts'
import { isGreen } from '../model/status.ts'
import type { Intent } from './draft.ts'
import { versionIdOf } from './draft.ts'
import type { AppRecord, Version } from './record.ts'
import { releaseOf, versionOf } from './record.ts'
import { isGoodStatus, isUnsettled } from './releases.ts'

/** Something that a step has seen in the cluster. */
export type Sighting =
  /** At this Raft index the job was at this version. Null says that it was stopped or gone. */
  | { is: 'registered'; job: JobKey; version: string | null; index: number; stored?: Version['stored'] }
  /** Unless it `overrides`, it counts only for a version that no step has seen succeed or fail. */
  | { is: 'judged'; version: string; status: Status; overrides: boolean }
  | { is: 'gated'; version: string; release: string | undefined; passed: readonly string[]; failed: readonly string[] }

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

export function withSightings(before: AppRecord, sightings: readonly Sighting[]): AppRecord {
  if (sightings.length === 0) return before
  const record = structuredClone(before)
  for (const sighting of sightings) {
    const version = versionOf(record, sighting.version)
    if (sighting.is === 'registered') noteRegistered(record, sighting, version)
    else if (version && sighting.is === 'gated') noteGates(record, version, sighting)
    else if (version && sighting.is === 'judged') noteJudged(record, version, sighting)
  }
  return record
}

/** A step that was still watching a job when a later one stopped it has seen nothing against a version that was well. */
function noteJudged(record: AppRecord, version: Version, { status, overrides }: Sighting & { is: 'judged' }): void {
  const job = record.jobs[version.job]
  const isStoppedByApp = status === 'failed' && (job?.wanted === null || job?.claim.command === 'stop')
  if ((overrides && !isStoppedByApp) || isUnsettled(version)) version.status = status
}

function noteRegistered(record: AppRecord, seen: Sighting & { is: 'registered' }, version: Version | undefined): void {
  const job = record.jobs[seen.job]
  if (!job || (seen.version !== null && !version)) return
  if (version?.index === null) {
    Object.assign(version, { index: seen.index, stored: seen.stored ?? version.stored, sent: null })
    passOn(record, version)
  }
  if (seen.index < job.index || (seen.index === job.index && seen.version !== job.wanted && job.runs !== null)) return
  Object.assign(job, { runs: seen.version, index: seen.index })
  // A rollback within one release, as after a failed `redeploy` of the same commit, leaves that release as it was.
  const release = releaseOf(record, version?.release)
  const replaced = versionOf(record, release?.jobs[seen.job])
  if (version && release && replaced && replaced.index !== null) release.jobs[seen.job] = version.id
}

/** The later releases that were about other jobs have this version too, although they began before it was registered. */
function passOn(record: AppRecord, version: Version): void {
  const at = record.releases.findIndex(({ id }) => id === version.release)
  for (const later of record.releases.slice(0, Math.max(at, 0)).reverse()) {
    if (later.kind === 'return' || later.deployed.includes(version.job)) return
    later.jobs[version.job] = version.id
  }
}

/** A smoke test of an unchanged job may fail because of another job. That counts against the step's release alone. */
function noteGates(record: AppRecord, version: Version, seen: Sighting & { is: 'gated' }): void {
  const release = releaseOf(record, seen.release)
  const failed = version.release === seen.release ? seen.failed : []
  version.gates = [...new Set([...version.gates.filter((gate) => !seen.passed.includes(gate)), ...failed])]
  version.hasFailedGate = version.gates.length > 0 && (version.hasFailedGate || failed.length > 0)
  if (!release) return
  const judged = [...seen.passed, ...seen.failed]
  release.gates = release.gates.filter(({ job, gate }) => job !== version.job || !judged.includes(gate))
  if (version.release !== release.id)
    release.gates.push(...seen.failed.map((gate) => ({ job: version.job, gate, hasFailed: true })))
}
