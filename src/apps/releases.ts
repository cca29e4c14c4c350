// The questions that an app's record answers: which releases are good, which one runs, and what is under way. No I/O.

import type { AppOutcome } from '../model/app.ts'
import { nameOfCommit } from '../model/app.ts'
import type { JobKey, JobOutcome } from '../model/outcome.ts'
import type { ReleaseStatus } from '../model/status.ts'
import { isGreen } from '../model/status.ts'
import type { AppJob, AppRecord, OpenEntry, Release, ReleaseName, Version } from './record.ts'
import { releaseOf, versionOf } from './record.ts'

export function isGoodStatus(status: ReleaseStatus): boolean {
  return status === 'successful' || status === 'scheduled'
}

/** Whether no step has seen the version succeed or fail, so that a later one may judge it from the cluster. */
export function isUnsettled({ status }: Version): boolean {
  return !isGoodStatus(status) && status !== 'failed'
}

/** Whether the version was seen well, and has passed all its gates. */
export function isGoodVersion(version: Version): boolean {
  return isGoodStatus(statusOfVersion(version))
}

export function isDoneWork(version: Version | undefined): version is Version & { isBatchWork: true } {
  return version?.isBatchWork === true && isGoodStatus(version.status)
}

export function isGoodRelease(record: AppRecord, release: Release): boolean {
  return statusOfRelease(record, release) === 'successful'
}

/** The versions that the release has changed its jobs to. */
export function ownVersions(record: AppRecord, { id, jobs }: Release): Version[] {
  return Object.values(jobs).flatMap((each) => (record.versions[each]?.release === id ? record.versions[each] : []))
}

/** A release is good when every job that it has changed is, whichever step has seen that. */
export function statusOfRelease(record: AppRecord, release: Release): ReleaseStatus {
  const own = ownVersions(record, release).map(statusOfVersion)
  if (own.length === 0 && release.gates.length === 0)
    return isGoodStatus(release.status) ? 'successful' : release.status
  own.push(...release.gates.map(({ hasFailed }) => (hasFailed ? 'failed' : 'unknown')))
  if (own.every(isGoodStatus)) return 'successful'
  // A step goes on after one of its jobs has failed: it waits for the others, and may roll them back.
  if (record.entries.some((entry) => entry.release === release.id)) return 'under-way'
  if (own.includes('failed')) return 'failed'
  const isRed = (status: ReleaseStatus): boolean => status !== 'under-way' && !isGreen(status)
  if (own.some(isRed)) return [release.status, ...own].find((each) => isRed(each) && each !== 'skipped') ?? 'unknown'
  return own.includes('awaiting-promotion') ? 'awaiting-promotion' : 'submitted'
}

function statusOfVersion({ status, gates, hasFailedGate }: Version): ReleaseStatus {
  if (gates.length > 0 && hasFailedGate) return 'failed'
  return gates.length > 0 && isGoodStatus(status) ? 'unknown' : status
}

/** The release that runs. One that is not good counts for as long as a job that it changed, batch work aside, stays. */
export function runningRelease(record: AppRecord): Release | undefined {
  const jobs = activeJobs(record)
  if (jobs.length > 0 && jobs.every(({ isStopped }) => isStopped)) return undefined
  const running = new Set(
    Object.values(record.jobs).flatMap((job) => {
      const version = versionOf(record, job.runs)
      return version && !version.isBatchWork ? version.release : []
    }),
  )
  return record.releases.find((release) => {
    const status = statusOfRelease(record, release)
    const isPendingWork = status === 'submitted' && ownVersions(record, release).every((each) => each.isBatchWork)
    return running.has(release.id) || status === 'successful' || isPendingWork
  })
}

/** What the release is called now. */
export function commitOf({ name, otherNames }: Release): string | null {
  return (otherNames[0] ?? name).commit
}

export function namesOf({ name, otherNames }: Release): ReleaseName[] {
  return [...otherNames, name]
}

/** The jobs that run or are about to, in the order of their stages. */
export function activeJobs(record: AppRecord): AppJob[] {
  return Object.values(record.jobs)
    .filter((job) => !job.hasLeft && (job.runs !== null || pendingVersion(record, job)))
    .sort((a, b) => a.stage - b.stage)
}

/** The version that the latest step asked for, where no step has seen it registered and Nomad has not refused it. */
export function pendingVersion(record: AppRecord, job: AppJob): Version | undefined {
  const wanted = versionOf(record, job.wanted)
  return wanted?.index === null && wanted.status !== 'failed' ? wanted : undefined
}

/** Whether the job was last seen at a version that is not good, and a step has set out to register another spec. */
export function isReplacingUnproven(record: AppRecord, job: AppJob | undefined): boolean {
  const runs = versionOf(record, job?.runs)
  const pending = job && job.claim.command !== 'stop' ? pendingVersion(record, job) : undefined
  return Boolean(runs && pending && !isGoodVersion(runs) && pending.written !== runs.written)
}

/** The job's finished work, if nothing was registered after it. The job may have been pruned since. */
export function doneWorkOf(record: AppRecord, key: JobKey): Version | undefined {
  const had = record.releases.flatMap(({ jobs }) => versionOf(record, jobs[key]) ?? [])
  const last = versionOf(record, record.jobs[key]?.runs) ?? had.find(({ index }) => index !== null)
  return isDoneWork(last) ? last : undefined
}

/** The version itself where it is good, and else the good one that it has replaced. */
export function lastGoodVersion(record: AppRecord, version: Version | undefined): Version | undefined {
  return [version, versionOf(record, version?.replaces)].find((each) => each && isGoodVersion(each))
}

/** The step that is releasing each job now. */
export function entriesUnderWay(record: AppRecord): Map<JobKey, OpenEntry> {
  const isUnderWay = (entry: OpenEntry): boolean => {
    const release = releaseOf(record, entry.release)
    return release !== undefined && statusOfRelease(record, release) === 'under-way'
  }
  return new Map(record.entries.filter(isUnderWay).flatMap((entry) => entry.jobs.map((key) => [key, entry])))
}

/** The specs of the job that must not be rolled back to, although Nomad may hold them to be stable. */
export function badSpecsOf(record: AppRecord, key: JobKey): string[] {
  const versions = Object.values(record.versions).filter(({ job }) => job === key)
  const good = versions.filter(isGoodVersion).map(({ stored }) => stored?.spec)
  const bad = versions.filter(({ gates, status }) => gates.length > 0 || status === 'failed')
  return [...new Set(bad.flatMap(({ stored }) => (stored && !good.includes(stored.spec) ? stored.spec : [])))]
}

/** The releases as they are published: a row for each name, newest first. */
export function listReleases(record: AppRecord): Pick<AppOutcome, 'releases' | 'current'> {
  const running = runningRelease(record)
  const rows = record.releases.flatMap((release) => {
    const status = statusOfRelease(record, release)
    const jobs = (Object.keys(release.jobs) as JobKey[])
      .flatMap((key) => record.jobs[key] ?? [])
      .sort((a, b) => a.stage - b.stage)
      .map(({ id }) => id)
    return namesOf(release).map(({ number, commit, actor, runUrl, time }, at) => ({
      number,
      isCurrent: release === running && at === 0,
      output: { commit, actor, runUrl, time, status, jobs },
    }))
  })
  rows.sort((a, b) => b.number - a.number)
  return { releases: rows.map(({ output }) => output), current: rows.find(({ isCurrent }) => isCurrent)?.output }
}

export function doneWorkOutcome({ commit }: Version): JobOutcome {
  const reason = `the work was done in release ${nameOfCommit(commit)}`
  return { status: 'successful', reason, facts: { exitCode: 0, drift: false } }
}
