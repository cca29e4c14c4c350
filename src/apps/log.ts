// How steps write to an app's record. A step appends its entry before its first write, notes what it sees, and ends the
// entry. The entries put the steps in order, and Raft indexes put what they saw in order, so no step has to guess who
// has overtaken whom. Each function takes the record as it is now, and does no harm when it is applied twice. No I/O.

import type { JobKey, JobRef } from '../model/outcome.ts'
import type { Status } from '../model/status.ts'
import { isGreen } from '../model/status.ts'
import { groupBy } from '../support/collections.ts'
import type {
  AppJob,
  AppRecord,
  AppSecrets,
  Author,
  OpenEntry,
  Origin,
  Release,
  ReleaseName,
  Run,
  Version,
} from './record.ts'
import { findJob, keyIn, releaseOf, versionOf } from './record.ts'
import {
  commitOf,
  isGoodRelease,
  isGoodStatus,
  isGoodVersion,
  isUnsettled,
  lastGoodVersion,
  namesOf,
  ownVersions,
  pendingVersion,
  runningRelease,
} from './releases.ts'

export const GOOD_RELEASES = 10
/** How many releases are kept that are not good. */
export const OTHER_RELEASES = 20
const LIMITS = { otherNames: 20, runs: 20, entries: 100, reverted: 100, marks: 3 }

/** What a step is about to do. */
export interface Draft {
  id: string
  kind: Release['kind'] | 'wait' | 'stop'
  author: Author
  run: Run | undefined
  jobs: Intent[]
  /** The jobs that the step is going to stop. */
  removes: JobRef[]
  /** The jobs that have left the repository, and those of them that run no more or are another app's. */
  left?: JobRef[]
  forgotten?: JobRef[]
  secrets?: AppSecrets[]
  /** The release that a `return` goes back to, or that a `wait` is about. */
  release?: string
  isPlacedByInput?: boolean
}

/** What the step wants of one job. */
export interface Intent {
  ref: JobRef
  /** The ID of a version of the record, or a new version. */
  version: string | NewVersion
  /** The gates that the step has for the job. */
  gates: string[]
  /** The gates that a new version inherits, since a restart proves nothing that its spec had yet to prove. */
  owedGates?: string[]
  /** Only a step that has the jobspec, or brings an earlier one back, knows these. */
  stage?: number
  origin?: Origin | null
  isAdopted?: boolean
}

export type NewVersion = Pick<Version, 'id' | 'commit' | 'written' | 'isBatchWork' | 'sent' | 'stored'>

/** Something that a step has seen in the cluster. */
export type Sighting =
  /** At this Raft index the job was at this version. Null says that it was stopped or gone. */
  | { is: 'registered'; job: JobKey; version: string | null; index: number; stored?: Version['stored'] }
  /** Unless it `overrides`, it counts only for a version that no step has seen succeed or fail. */
  | { is: 'judged'; version: string; status: Status; overrides: boolean }
  | { is: 'gated'; version: string; release: string | undefined; passed: readonly string[]; failed: readonly string[] }

export function versionIdOf({ version }: Intent): string {
  return typeof version === 'string' ? version : version.id
}

/** Steps of one group do not disturb each other. */
export function groupOf({ id, kind, author, release }: Draft): string {
  if (kind === 'deploy' && author.commit !== null) return `commit ${author.commit}`
  return kind === 'stop' ? kind : `${kind} ${release ?? id}`
}

export function appendEntry(
  before: AppRecord,
  draft: Draft,
  times: Pick<OpenEntry, 'startedAt' | 'endsBy'>,
): AppRecord {
  const record = structuredClone(before)
  const number = ++record.number
  record.id ||= draft.id
  record.isPlacedByInput ||= draft.isPlacedByInput ?? false
  const keys = [...draft.jobs.map(({ ref }) => ref), ...draft.removes].map((ref) => keyIn(record, ref))
  const name = { ...draft.author, number, time: times.startedAt }
  for (const ref of draft.forgotten ?? []) forget(record, keyIn(record, ref))
  const release = enterRelease(record, draft, name)
  if (draft.kind !== 'wait') {
    for (const intent of draft.jobs) enterJob(record, draft, intent, release as Release)
    claimJobs(record, draft, keys, number)
  }
  for (const job of draft.removes.flatMap((ref) => findJob(record, ref) ?? [])) {
    job.wanted = draft.kind === 'stop' ? (job.runs ?? job.wanted) : null
  }
  for (const each of draft.secrets ?? []) addSecrets(record, each)
  record.entries.push({ id: draft.id, number, ...draft.author, release: release?.id ?? null, jobs: keys, ...times })
  for (const entry of record.entries.slice(0, -LIMITS.entries)) close(record, entry, 'unknown')
  return record
}

export function withSightings(before: AppRecord, sightings: readonly Sighting[]): AppRecord {
  if (sightings.length === 0) return before
  const record = structuredClone(before)
  for (const sighting of sightings) {
    const version = versionOf(record, sighting.version)
    if (sighting.is === 'registered') noteRegistered(record, sighting, version)
    else if (version && sighting.is === 'gated') noteGates(record, version, sighting)
    else if (version && sighting.is === 'judged' && (sighting.overrides || isUnsettled(version))) {
      version.status = sighting.status
    }
  }
  return record
}

/** How a step has ended. */
export interface EntryEnd {
  status: Status
  time: string
  /** The jobs that have left the repository, or that `stop` has stopped. */
  left: readonly JobRef[]
  stopped: readonly JobRef[]
  /** The step's rollback has put the earlier secrets back. */
  hasRestoredSecrets: boolean
}

/** An entry that is closed already stays as it is: a later step has taken its jobs, or has found it overdue. */
export function endEntry(before: AppRecord, id: string, end: EntryEnd): AppRecord {
  const record = structuredClone(before)
  const entry = record.entries.find((each) => each.id === id)
  if (!entry) return record
  const release = releaseOf(record, entry.release)
  for (const name of release ? namesOf(release) : []) if (name.number === entry.number) name.time = end.time
  if (release?.id === id && end.hasRestoredSecrets) release.secrets = []
  for (const job of end.left.flatMap((ref) => findJob(record, ref) ?? [])) {
    // A step that has deployed the job since wants it after all.
    const isOfSameCommit = entry.commit !== null && job.deployedBy.commit === entry.commit
    job.hasLeft ||= job.wanted === null || (job.claim.number <= entry.number && !isOfSameCommit)
  }
  for (const job of end.stopped.flatMap((ref) => findJob(record, ref) ?? [])) job.isStopped = true
  close(record, entry, end.status)
  return record
}

export function renewEntry(record: AppRecord, id: string, endsBy: string): AppRecord {
  return { ...record, entries: record.entries.map((entry) => (entry.id === id ? { ...entry, endsBy } : entry)) }
}

/** Closes the entries of the steps that should have ended by `now`. */
export function withoutOverdue(before: AppRecord, now: number): AppRecord {
  const isOverdue = ({ endsBy }: OpenEntry): boolean => Date.parse(endsBy) < now
  if (!before.entries.some(isOverdue)) return before
  const record = structuredClone(before)
  for (const entry of record.entries.filter(isOverdue)) close(record, entry, 'unknown')
  return record
}

/** Keeps the last good releases, the others that came between and after them, and only what those refer to. */
export function trimmed(record: AppRecord): AppRecord {
  const needed = [runningRelease(record)?.id, ...record.entries.map(({ release }) => release)]
  const good = new Set(record.releases.filter((release) => isGoodRelease(record, release)).map(({ id }) => id))
  const counts = { good: 0, others: 0 }
  const releases = record.releases.filter(({ id, kind, otherNames }) => {
    // A restart runs the jobs of the release before it, and takes no place once a later release is good.
    if (kind === 'restart' && counts.good > 0 && otherNames.length === 0) return needed.includes(id)
    const isInReach = counts.good < GOOD_RELEASES
    const hasRoom = good.has(id) ? ++counts.good <= GOOD_RELEASES : ++counts.others <= OTHER_RELEASES
    return (isInReach && hasRoom) || needed.includes(id)
  })
  const jobs = Object.entries(record.jobs).filter(
    ([key, job]) => job.runs !== null || releases.some((release) => key in release.jobs),
  )
  const ids = [
    ...releases.flatMap((release) => Object.values(release.jobs)),
    ...jobs.flatMap(([, job]) => [job.runs, job.wanted]),
  ]
  const used = [...new Set(ids)].flatMap((id) => versionOf(record, id) ?? [])
  const needsEarlier = ({ release }: Version): boolean =>
    !good.has(release) && releases.some(({ id }) => id === release)
  const kept = used.map((each) => (needsEarlier(each) || !isGoodVersion(each) ? each : { ...each, replaces: null }))
  const earlier = kept.flatMap(({ replaces }) => versionOf(record, replaces) ?? [])
  const versions = [...earlier.map((each) => ({ ...each, replaces: null })), ...kept]
  const contents = new Set(versions.map(({ stored }) => stored?.content))
  return {
    ...record,
    releases,
    jobs: Object.fromEntries(jobs),
    versions: Object.fromEntries(versions.map((version) => [version.id, version])),
    documents: Object.fromEntries(Object.entries(record.documents).filter(([content]) => contents.has(content))),
  }
}

/** Finds or makes the release that the step belongs to. */
function enterRelease(record: AppRecord, draft: Draft, name: ReleaseName): Release | undefined {
  if (draft.kind === 'stop') return undefined
  if (draft.kind === 'wait') return releaseOf(record, draft.release)
  const isChange = isChangeOfApp(draft)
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

function isChangeOfApp(draft: Draft): boolean {
  return (
    draft.jobs.some(({ version }) => typeof version !== 'string') ||
    draft.removes.length + changedItemsOf(draft).length > 0
  )
}

function changedItemsOf({ secrets = [] }: Draft): string[] {
  return secrets.flatMap(({ written }) => written.map(({ key }) => key))
}

function reopen(record: AppRecord, release: Release, { jobs }: Draft): void {
  Object.assign(release, { index: null, status: 'under-way' })
  for (const intent of jobs) oweGates(record, release, intent)
}

/** Another step of this commit may have changed nothing, and so have given its name to the release before. */
function takeName(record: AppRecord, release: Release, name: ReleaseName): void {
  for (const other of record.releases.filter((each) => each !== release)) {
    other.otherNames = other.otherNames.filter(({ commit }) => commit !== name.commit)
  }
}

export function isSameRun(a: Run, b: Run | undefined): boolean {
  return a.repository === b?.repository && a.id === b.id
}

/**
 * The steps of one commit make one release, and so does a revert that is run again. A commit starts a second release
 * where a later one has had the same jobs, or where other variables give a job another spec than the one that was good.
 */
function releaseToJoin(record: AppRecord, draft: Draft): Release | undefined {
  const { kind, author, jobs } = draft
  const [latest] = record.releases
  if (kind === 'return') return latest?.kind === 'return' && latest.id === draft.release ? latest : undefined
  if (kind !== 'deploy' || author.commit === null) return undefined
  const at = record.releases.findIndex((each) => each.kind === 'deploy' && each.name.commit === author.commit)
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
  const jobs = Object.entries(record.jobs).flatMap(([key, job]) => (job.runs && !job.hasLeft ? [[key, job.runs]] : []))
  const release: Release = {
    id: draft.id,
    kind: draft.kind as Release['kind'],
    name,
    otherNames: [],
    runs: [],
    index: null,
    jobs: Object.fromEntries(jobs),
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

function enterJob(record: AppRecord, draft: Draft, intent: Intent, release: Release): void {
  const { ref, version } = intent
  const gates = [...new Set([...intent.gates, ...(intent.owedGates ?? [])])]
  const key = keyIn(record, ref)
  const old = record.jobs[key]
  const job = old ?? newJob(ref)
  record.jobs[key] = job
  if (typeof version !== 'string') {
    const replaces = lastGoodVersion(record, versionOf(record, job.runs))?.id ?? null
    const state = { index: null, status: 'under-way', gates, hasFailedGate: false, replaces } as const
    record.versions[version.id] = { ...version, job: key, release: release.id, ...state }
  }
  const id = versionIdOf(intent)
  if (release.id === draft.id || typeof version !== 'string') release.jobs[key] = id
  else release.jobs[key] ??= id
  if (!old || (old.runs === null && !pendingVersion(record, old))) job.isAdopted = intent.isAdopted ?? false
  if (intent.origin !== undefined) job.origin = intent.origin
  Object.assign(job, { wanted: id, stage: intent.stage ?? job.stage, hasLeft: false, isStopped: false })
}

export function newJob({ id, namespace, region }: JobRef): AppJob {
  return {
    id,
    namespace,
    region: region ?? null,
    stage: 1,
    origin: null,
    isAdopted: false,
    hasLeft: false,
    isStopped: false,
    wanted: null,
    runs: null,
    index: 0,
    deployedBy: { commit: null, run: null },
    claim: { number: 0, group: '', command: '', commit: null },
  }
}

/** Makes the jobs this step's, and closes the entries of the steps that have no job left then. */
function claimJobs(record: AppRecord, draft: Draft, keys: readonly JobKey[], number: number): void {
  const { kind, author, run } = draft
  const group = groupOf(draft)
  const command = { deploy: 'deploy', restart: 'deploy', return: 'revert', stop: 'stop', wait: 'wait' }[kind]
  // A revert ends whatever is under way, also where that has only batch work left.
  const claimed = kind === 'return' ? (Object.keys(record.jobs) as JobKey[]) : keys
  for (const job of kind === 'deploy' ? keys.flatMap((key) => record.jobs[key] ?? []) : []) {
    job.deployedBy = { commit: author.commit, run: run ?? job.deployedBy.run }
  }
  for (const job of claimed.flatMap((key) => record.jobs[key] ?? [])) {
    if (job.claim.group !== group) job.claim = { number, group, command, commit: author.commit }
    if (kind === 'return' && pendingVersion(record, job) && !keys.includes(keyIn(record, job))) job.wanted = job.runs
  }
  for (const entry of [...record.entries]) {
    const kept = entry.jobs.filter((key) => !findRival(record, { ...entry, jobs: [key] }))
    if (kept.length === 0 && entry.jobs.length > 0) close(record, entry, 'superseded', keys)
    else entry.jobs = kept
  }
}

/** The claim of a later step on one of the entry's jobs. */
export function findRival(record: AppRecord, entry: Pick<OpenEntry, 'number' | 'jobs'>): AppJob['claim'] | undefined {
  return entry.jobs.map((key) => record.jobs[key]?.claim).find((claim) => claim && claim.number > entry.number)
}

/** What the step has not seen to an end takes its status. `others` are jobs that a step is about to enter. */
function close(record: AppRecord, entry: OpenEntry, status: Status, others: readonly JobKey[] = []): void {
  record.entries = record.entries.filter((each) => each !== entry)
  const release = releaseOf(record, entry.release)
  if (!release) return
  const siblings = record.entries.filter((each) => each.release === release.id)
  const isOpen = release.status === 'under-way' || (!isGoodStatus(release.status) && isGreen(status))
  if (isOpen && (siblings.length === 0 || isGreen(status))) release.status = status
  const busy = new Set(siblings.flatMap(({ jobs }) => jobs))
  for (const version of ownVersions(record, release)) {
    const isWantedAgain = others.includes(version.job) && record.jobs[version.job]?.wanted === version.id
    if (version.status !== 'under-way' || busy.has(version.job) || isWantedAgain) continue
    version.status = status === 'failed' || isGreen(status) ? 'unknown' : status
  }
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

/** A release that changes anything has to pass its gates on the other jobs too. */
function oweGates(record: AppRecord, release: Release, { ref, version, gates }: Intent): void {
  const job = keyIn(record, ref)
  const isOwn = typeof version !== 'string' || versionOf(record, version)?.release === release.id
  const owed = release.gates.filter((each) => each.job === job).map(({ gate }) => gate)
  const added = gates.filter((gate) => !owed.includes(gate)).map((gate) => ({ job, gate, hasFailed: false }))
  release.gates = isOwn ? release.gates.filter((each) => each.job !== job) : [...release.gates, ...added]
}

/** A job that has left, and that someone else has stopped or taken, is not started again by a revert to what runs now. */
function forget(record: AppRecord, key: JobKey): void {
  const job = record.jobs[key]
  if (!job) return
  delete runningRelease(record)?.jobs[key]
  Object.assign(job, { runs: null, wanted: null })
}

function addSecrets(record: AppRecord, news: AppSecrets): void {
  const isSame = ({ namespace, region, path }: AppSecrets): boolean =>
    namespace === news.namespace && path === news.path && (region ?? record.region) === (news.region ?? record.region)
  const old = record.secrets.find(isSame)
  const written = [...groupBy([...news.written, ...(old?.written ?? [])], ({ key }) => key)].map(([key, all]) => ({
    key,
    marks: all.flatMap(({ marks }) => marks).slice(0, LIMITS.marks),
  }))
  const given = [...new Set([...(old?.given ?? []), ...news.given])].sort()
  record.secrets = [...record.secrets.filter((each) => each !== old), { ...news, given, written }]
}
