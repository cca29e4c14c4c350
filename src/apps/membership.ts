// Which release a step belongs to: one that its commit has begun, the one that runs, or a new one. These functions change
// the record that they are given. No I/O.

import { isOlderRun } from './departures.ts'
import type { Draft, Intent } from './draft.ts'
import { changedItemsOf, isChangeOfApp } from './draft.ts'
import type { AppRecord, Release, ReleaseName, Run } from './record.ts'
import { keyIn, releaseOf, versionOf } from './record.ts'
import { commitOf, isGoodRelease, isGoodVersion, namesOf, ownVersions, runningRelease } from './releases.ts'

const LIMITS = { otherNames: 20, runs: 20, reverted: 100 }

/** Finds or makes the release that the step belongs to. */
export function enterRelease(record: AppRecord, draft: Draft, name: ReleaseName): Release | undefined {
  if (draft.kind === 'stop') return undefined
  if (draft.kind === 'wait') return releaseOf(record, draft.release)
  const isChange = isChangeOfApp(draft)
  if (draft.kind === 'deploy') moveAheadOfOlderRuns(record, draft, name)
  const joined = releaseToJoin(record, draft)
  const named = joined || isChange || draft.kind === 'return' ? undefined : nameRunningRelease(record, name)
  const release = joined ?? named ?? addRelease(record, draft, name)
  for (const ref of named ? [] : [...(draft.left ?? []), ...draft.removes]) delete release.jobs[keyIn(record, ref)]
  if (draft.kind === 'deploy') takeName(record, release, name)
  if (isChange) reopen(record, release, draft)
  release.deployed = [...new Set([...release.deployed, ...draft.jobs.map(({ ref }) => keyIn(record, ref))])]
  release.secrets = [...new Set([...release.secrets, ...changedItemsOf(draft)])]
  const { run } = draft
  if (run) release.runs = [run, ...release.runs.filter((each) => !isSameRun(each, run))].slice(0, LIMITS.runs)
  if (draft.kind !== 'restart') record.reverted = record.reverted.filter((commit) => commit !== name.commit)
  return release
}

export function isSameRun(a: Run, b: Run | undefined): boolean {
  return a.repository === b?.repository && a.id === b.id
}

/** The position of the newest release that a deploy of the commit has made. It is -1 where there is none. */
function placeOfCommit({ releases }: AppRecord, commit: string | null): number {
  return commit === null ? -1 : releases.findIndex((each) => each.kind === 'deploy' && each.name.commit === commit)
}

/**
 * The matrix legs of two runs may take turns, so that a release of the older run comes between two steps of the newer
 * one. Once the newer run reaches that release's jobs, the two change places, and each commit stays one release.
 */
function moveAheadOfOlderRuns(record: AppRecord, { jobs, run }: Draft, name: ReleaseName): void {
  const at = placeOfCommit(record, name.commit)
  if (at < 1 || !run) return
  const [release, ...earlier] = record.releases.slice(at)
  if (!release?.runs.every((each) => isSameRun(each, run))) return
  const between = record.releases.slice(0, at)
  const isOfOlderRun = ({ kind, runs, deployed, isTakenBack }: Release): boolean =>
    kind === 'deploy' &&
    !isTakenBack &&
    runs.length > 0 &&
    runs.every((each) => isOlderRun(each, run)) &&
    !deployed.some((key) => release.deployed.includes(key))
  const theirs = new Set(between.flatMap(({ deployed }) => deployed))
  if (!jobs.some(({ ref }) => theirs.has(keyIn(record, ref))) || !between.every(isOfOlderRun)) return
  exchangeJobs(record, release, between, earlier[0])
  release.name = name
  record.releases = [release, ...between, ...earlier]
}

/** The releases `between` lose the versions of the newer one, which gains theirs. `previous` came before all of them. */
function exchangeJobs(record: AppRecord, release: Release, between: Release[], previous: Release | undefined): void {
  for (const { job, replaces } of ownVersions(record, release)) {
    const before = replaces ?? previous?.jobs[job]
    for (const older of between) {
      if (before) older.jobs[job] = before
      else delete older.jobs[job]
    }
  }
  for (const key of between.flatMap(({ deployed }) => deployed)) {
    const runs = record.jobs[key]?.runs
    if (runs) release.jobs[key] = runs
  }
}

/**
 * The steps of one commit make one release, and so does a revert that is run again. A commit starts a second release
 * where a later one has had the same jobs, or where other variables give a job another spec than the one that was good.
 */
function releaseToJoin(record: AppRecord, draft: Draft): Release | undefined {
  const { kind, author, jobs } = draft
  const [latest] = record.releases
  if (kind === 'return') return latest?.kind === 'return' && latest.id === draft.release ? latest : undefined
  if (kind !== 'deploy') return undefined
  const at = placeOfCommit(record, author.commit)
  const release = record.releases[at]
  if (!release || release.isTakenBack) return undefined
  const later = new Set(record.releases.slice(0, at).flatMap(({ deployed }) => deployed))
  const startsAnother = ({ ref, version }: Intent): boolean => {
    const key = keyIn(record, ref)
    const had = release.deployed.includes(key) ? versionOf(record, release.jobs[key]) : undefined
    const isOtherSpec = typeof version !== 'string' && had && isGoodVersion(had) && had.written !== version.written
    return later.has(key) || Boolean(isOtherSpec && had.release === release.id)
  }
  return jobs.some(startsAnother) ? undefined : release
}

/** A commit that changes nothing is another name for the release that runs. */
function nameRunningRelease(record: AppRecord, name: ReleaseName): Release | undefined {
  const release = runningRelease({ ...record, jobs: withoutStops(record) }) ?? record.releases[0]
  if (release && name.commit !== null && name.commit !== commitOf(release)) {
    const others = release.otherNames.filter(({ commit }) => commit !== name.commit)
    release.otherNames = [name, ...others].slice(0, LIMITS.otherNames)
  }
  return release
}

function withoutStops({ jobs }: AppRecord): AppRecord['jobs'] {
  return Object.fromEntries(Object.entries(jobs).map(([key, job]) => [key, { ...job, isStopped: false }]))
}

function addRelease(record: AppRecord, draft: Draft, name: ReleaseName): Release {
  if (draft.kind === 'return') takeBack(record, draft.release)
  const jobs = Object.entries(record.jobs).flatMap(([key, job]) =>
    job.runs && !job.hasLeft && !job.isStopped ? [[key, job.runs]] : [],
  )
  // A return stands for its target, also in a job that it leaves alone and whose file has left since.
  const ofTarget = draft.kind === 'return' ? releaseOf(record, draft.release)?.jobs : undefined
  const release: Release = {
    id: draft.id,
    kind: draft.kind as Release['kind'],
    name,
    otherNames: [],
    runs: [],
    index: null,
    jobs: { ...ofTarget, ...Object.fromEntries(jobs) },
    deployed: [],
    gates: [],
    secrets: [],
    status: 'under-way',
    isTakenBack: false,
  }
  record.releases.unshift(release)
  return release
}

/** A release on the way back that had failed, and was rolled back before, is not taken back by this revert. */
export function takeBack(record: AppRecord, target: string | undefined): void {
  const running = new Set(Object.values(record.jobs).map(({ runs }) => versionOf(record, runs)?.release))
  const at = record.releases.findIndex(({ id }) => id === target)
  const later = record.releases
    .slice(0, at)
    .filter((release, age) => age === 0 || running.has(release.id) || isGoodRelease(record, release))
  for (const release of later) release.isTakenBack = true
  const commits = later.flatMap((release) => (release.kind === 'deploy' ? namesOf(release) : release.otherNames))
  const kept = namesOf(record.releases[at] as Release).map(({ commit }) => commit)
  const reverted = new Set([...commits.flatMap(({ commit }) => commit ?? []), ...record.reverted])
  record.reverted = [...reverted].filter((commit) => !kept.includes(commit)).slice(0, LIMITS.reverted)
}

/** Another step of this commit may have changed nothing, and so have given its name to the release before. */
function takeName(record: AppRecord, release: Release, name: ReleaseName): void {
  for (const other of record.releases.filter((each) => each !== release)) {
    other.otherNames = other.otherNames.filter(({ commit }) => commit !== name.commit)
  }
}

function reopen(record: AppRecord, release: Release, { jobs }: Draft): void {
  Object.assign(release, { index: null, status: 'under-way' })
  for (const intent of jobs) oweGates(record, release, intent)
}

/** A release that changes anything has to pass its gates on the other jobs too. */
function oweGates(record: AppRecord, release: Release, { ref, version, gates }: Intent): void {
  const job = keyIn(record, ref)
  const isOwn = typeof version !== 'string' || versionOf(record, version)?.release === release.id
  const owed = release.gates.filter((each) => each.job === job).map(({ gate }) => gate)
  const added = gates.filter((gate) => !owed.includes(gate)).map((gate) => ({ job, gate, hasFailed: false }))
  release.gates = isOwn ? release.gates.filter((each) => each.job !== job) : [...release.gates, ...added]
}
