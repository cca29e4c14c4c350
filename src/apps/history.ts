// How a step changes an app's record. Another step may have changed it meanwhile, so each function takes the record as it
// is now, and does no harm when it is applied twice. No I/O.

import type { Status } from '../model/status.ts'
import { isGreen } from '../model/status.ts'
import { digestOf } from './digests.ts'
import type { AppJob, AppRecord, AppSecrets, JobKey, Release } from './record.ts'
import { activeJobs, currentRelease, findJob, isGood, isSameName, isUnsettled, lastGoodVersion } from './record.ts'

export const GOOD_RELEASES = 10
/** How many releases are kept that failed or were never settled. */
export const OTHER_RELEASES = 20

/** What a job is after a failure. It is null for a job that is stopped or gone. */
export type Aftermath = Pick<AppJob, 'index' | 'spec'> | null

/** A job that the step has registered, or found unchanged. */
export interface Deployed {
  job: Omit<AppJob, 'release' | 'stage' | 'hasLeft'>
  /** It is undefined in a step without stages. */
  stage: number | undefined
  /** The step has made a new version. */
  isChanged: boolean
  /** The job's counts are an autoscaler's, and are no news. */
  keepsCounts: boolean
  /** It is set where the version may have been taken back or replaced. */
  aftermath?: Aftermath
}

export interface NewRelease extends Omit<Release, 'jobs'> {
  deployed: Deployed[]
  /** The app's jobs when the step began. */
  before: AppJob[]
  /** The jobs that have left the repository. */
  left: JobKey[]
  /** The jobs that are not the app's any more. */
  forgotten: JobKey[]
  secrets: AppSecrets[]
}

/** How a rollout that an earlier step left unfinished has gone on. */
export interface Settlement {
  job: AppJob
  status: Status
  aftermath?: Aftermath
}

export function addRelease(record: AppRecord, made: NewRelease): AppRecord {
  if (record.releases.some(({ id }) => id === made.id)) return record
  const { deployed, before, left, forgotten, secrets, ...details } = made
  const rivals = record.jobs.filter((job) => hasOvertaken(record, job, made))
  const continued = rivals.length === 0 ? releaseToContinue(record, made) : undefined
  const id = continued?.id ?? made.id

  const isAmong = (names: readonly JobKey[], job: AppJob): boolean =>
    names.some((name) => isSameName(record, name, job))
  const names = deployed.map(({ job }) => job)
  const isPartial = activeJobs(record).some((job) => !isAmong([...names, ...left, ...forgotten], job))
  const own = deployed.map((each) => versionOf(record, each, id, isPartial))
  const known = record.jobs.flatMap((job) => {
    // A job that another step has deployed meanwhile is wanted after all.
    if (job.index !== findJob(record, job, before)?.index) return job
    if (isAmong(forgotten, job)) return []
    return isAmong(left, job) ? { ...job, hasLeft: true } : job
  })
  const staying = own.flatMap((job, at) =>
    isAmong(rivals, job) ? [] : (whatStays(record, job, deployed[at]?.aftermath, findJob(record, job)) ?? []),
  )

  const jobs = merged(record, known, own).filter(({ hasLeft }) => !hasLeft)
  // The versions decide whether a green release is settled, since a later `wait` can settle nothing but those.
  const status = isGreen(made.status)
    ? leastSettled([...own, ...jobs.filter((job) => job.release === id)])
    : made.status
  const release = { ...(continued ?? details), status, jobs }
  const releases = continued ? record.releases.with(0, release) : inserted(record, release, rivals, staying)
  const next = { ...record, releases, jobs: merged(record, known, staying), secrets: withSecrets(record, secrets) }
  return unlessSame(record, trimmed(next))
}

/**
 * A step that others have overtaken goes behind them, although it is recorded later. Their releases then have its jobs,
 * like those of any earlier step, unless they changed the job themselves.
 */
function inserted(
  record: AppRecord,
  release: Release,
  rivals: readonly AppJob[],
  staying: readonly AppJob[],
): Release[] {
  const place = record.releases.findLastIndex(({ id }) => rivals.some((job) => job.release === id)) + 1
  const later = record.releases.slice(0, place).map((each) => {
    const earlier = staying.filter((job) => findJob(record, job, each.jobs)?.release !== each.id)
    return { ...each, jobs: merged(record, each.jobs, earlier) }
  })
  return [...later, release, ...record.releases.slice(place)]
}

export function settle(record: AppRecord, settlements: readonly Settlement[]): AppRecord {
  const settlementOf = (job: AppJob): Settlement | undefined =>
    isUnsettled(job)
      ? settlements.find((each) => each.job.index === job.index && isSameName(record, each.job, job))
      : undefined
  const releases = record.releases.map((release): Release => {
    if (!release.jobs.some(settlementOf)) return release
    const jobs = release.jobs.map((job) => ({ ...job, status: settlementOf(job)?.status ?? job.status }))
    const failure = release.jobs.flatMap((job) => settlementOf(job) ?? []).find(({ status }) => !isGreen(status))
    return { ...release, jobs, status: isUnsettled(release) ? (failure?.status ?? leastSettled(jobs)) : release.status }
  })
  // A job that was left out of a release which has now failed may still be needed.
  const hasFailed = settlements.some(({ status }) => !isGreen(status))
  const needed = hasFailed ? (releases.find(isGood)?.jobs ?? []) : []
  const jobs = record.jobs.flatMap((job) => {
    const settlement = settlementOf(job)
    if (!settlement) return findJob(record, job, needed) ? { ...job, hasLeft: false } : job
    return whatStays(record, { ...job, status: settlement.status }, settlement.aftermath, undefined) ?? []
  })
  return unlessSame(record, trimmed({ ...record, releases, jobs }))
}

/** Keeps the last good releases, the others that came between and after them, and the one that runs. */
export function trimmed(record: AppRecord): AppRecord {
  const current = currentRelease(record)
  let [good, others] = [0, 0]
  const releases = record.releases.filter((release) => {
    const isInReach = good < GOOD_RELEASES
    const hasRoom = isGood(release) ? ++good <= GOOD_RELEASES : ++others <= OTHER_RELEASES
    return (isInReach && hasRoom) || release === current
  })
  return { ...record, releases }
}

/** Whether another step has registered and recorded a later version of the job while this step ran. */
function hasOvertaken(record: AppRecord, job: AppJob, { deployed, before }: NewRelease): boolean {
  const own = deployed.find((each) => isSameName(record, each.job, job))
  return own !== undefined && job.index > own.job.index && job.index !== findJob(record, job, before)?.index
}

/**
 * A step that is run again, and steps that each deploy other jobs of one commit, make one release. Otherwise a matrix of
 * ten steps would push all earlier commits out of the history, and `revert` would take back only its last step.
 */
function releaseToContinue(record: AppRecord, made: NewRelease): Release | undefined {
  const [last] = record.releases
  if (!last || last.commit !== made.commit || !isGreen(last.status) || !isGreen(made.status)) return undefined
  const changed = made.deployed.filter((each) => each.isChanged || !isRecorded(each, findJob(record, each.job)))
  if (changed.length === 0) return last
  if (made.commit === null || made.returnsTo || last.returnsTo) return undefined
  return changed.some(({ job }) => findJob(record, job)?.release === last.id) ? undefined : last
}

function isRecorded({ job, isChanged, keepsCounts }: Deployed, old: AppJob | undefined): old is AppJob {
  return old?.content === job.content || (!isChanged && keepsCounts && old?.spec === job.spec)
}

/** A job that has not changed keeps the release that last changed it, and what that release has shown of it. */
function versionOf(record: AppRecord, deployed: Deployed, release: string, isPartial: boolean): AppJob {
  const { job, isChanged } = deployed
  const old = findJob(record, job)
  const stage = deployed.stage ?? (isPartial ? old?.stage : undefined) ?? 1
  const version = { ...job, stage, release, isAdopted: old?.isAdopted ?? job.isAdopted, hasLeft: false }
  if (isChanged || !isRecorded(deployed, old)) return version
  const { content, spec, commit } = old
  const status = isGood(old) ? old.status : job.status
  // Each scaling moves the index, and to follow it would make every deploy write a new catalog.
  return { ...version, content, spec, commit, status, release: old.release, index: old.index }
}

/** The version that the job is left at. It is undefined where the app had none before, and has none now. */
function whatStays(
  record: AppRecord,
  own: AppJob,
  aftermath: Aftermath | undefined,
  before: AppJob | undefined,
): AppJob | undefined {
  // Batch work is never taken back, and Nomad may have collected it already.
  if (aftermath === undefined || own.work || aftermath?.index === own.index) return own
  const lastGood = lastGoodVersion(record, own)
  const found = [before, lastGood, own].find((job) => aftermath && job?.spec === aftermath.spec)
  return found && aftermath ? { ...found, index: aftermath.index, hasLeft: false } : (before ?? lastGood)
}

/** `jobs`, with `news` in the place of those of the same name, in the order of their stages. */
function merged(record: AppRecord, jobs: readonly AppJob[], news: readonly AppJob[]): AppJob[] {
  const all = [...jobs.map((job) => findJob(record, job, news) ?? job), ...news]
  return all.filter((job, at) => all.findIndex((each) => isSameName(record, each, job)) === at).sort(byStage)
}

function byStage(a: AppJob, b: AppJob): number {
  return a.stage - b.stage
}

/** The status of a release in which nothing has failed. */
function leastSettled(parts: readonly { status: Status }[]): Status {
  const has = (wanted: Status): boolean => parts.some(({ status }) => status === wanted)
  return (['awaiting-promotion', 'submitted'] as const).find(has) ?? 'successful'
}

function withSecrets(record: AppRecord, news: readonly AppSecrets[]): AppSecrets[] {
  const all = new Map<string, AppSecrets>()
  for (const each of [...record.secrets, ...news]) {
    const key = JSON.stringify([each.namespace, each.region ?? record.region, each.path])
    const old = all.get(key) ?? each
    const union = (list: 'given' | 'written'): string[] => [...new Set([...old[list], ...each[list]])].sort()
    all.set(key, { ...old, given: union('given'), written: union('written') })
  }
  return [...all.values()]
}

function unlessSame(record: AppRecord, next: AppRecord): AppRecord {
  return digestOf(next) === digestOf(record) ? record : next
}
