// The entries of an app's record. A step appends one before its first write, and ends it when it ends. The entries put
// the steps in order, so none has to guess who has overtaken whom. The exported functions give a new record. No I/O.

import type { JobKey, JobRef } from '../model/outcome.ts'
import type { Status } from '../model/status.ts'
import { isGreen } from '../model/status.ts'
import { groupBy } from '../support/collections.ts'
import type { Draft, Intent } from './draft.ts'
import { versionIdOf } from './draft.ts'
import { enterRelease } from './membership.ts'
import type { AppJob, AppRecord, AppSecrets, OpenEntry, Release } from './record.ts'
import { findJob, findSecrets, keyIn, releaseOf, versionOf } from './record.ts'
import {
  isDoneWork,
  isGoodStatus,
  lastGoodVersion,
  namesOf,
  ownVersions,
  pendingVersion,
  runningRelease,
} from './releases.ts'

const LIMITS = { entries: 100, marks: 3 }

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
  const secrets = itemsAddedTo(release, before)
  if (draft.kind !== 'wait') {
    for (const intent of draft.jobs) enterJob(record, draft, intent, release as Release)
    claimJobs(record, draft, keys, number)
    closeOvertaken(record, keys)
  }
  for (const job of draft.removes.flatMap((ref) => findJob(record, ref) ?? [])) {
    job.wanted = draft.kind === 'stop' ? (job.runs ?? job.wanted) : null
  }
  for (const each of draft.secrets ?? []) addSecrets(record, each)
  record.entries.push({
    id: draft.id,
    number,
    ...draft.author,
    release: release?.id ?? null,
    jobs: keys,
    secrets,
    ...times,
  })
  for (const entry of record.entries.slice(0, -LIMITS.entries)) close(record, entry, 'unknown')
  return record
}

function itemsAddedTo(release: Release | undefined, before: AppRecord): string[] {
  const changedBefore = releaseOf(before, release?.id)?.secrets ?? []
  return release?.secrets.filter((item) => !changedBefore.includes(item)) ?? []
}

/** How a step has ended. */
export interface EntryEnd {
  status: Status
  time: string
  /** The jobs that have left the repository, or that `stop` has stopped. */
  left: readonly JobRef[]
  stopped: readonly JobRef[]
  /** The step never got as far as writing its secrets, or its rollback has put the earlier ones back. */
  hasLeftSecretsAsFound: boolean
}

/** An entry that is closed already stays as it is: a later step has taken its jobs, or has found it overdue. */
export function endEntry(before: AppRecord, id: string, end: EntryEnd): AppRecord {
  const record = structuredClone(before)
  const entry = record.entries.find((each) => each.id === id)
  if (!entry) return record
  const release = releaseOf(record, entry.release)
  for (const name of release ? namesOf(release) : []) if (name.number === entry.number) name.time = end.time
  if (release && end.hasLeftSecretsAsFound)
    release.secrets = release.secrets.filter((item) => !entry.secrets.includes(item))
  for (const job of end.left.flatMap((ref) => findJob(record, ref) ?? [])) {
    // A step that has deployed the job since wants it after all.
    const isOfSameCommit = entry.commit !== null && job.deployedBy.commit === entry.commit
    job.hasLeft ||= job.wanted === null || (job.claim.number <= entry.number && !isOfSameCommit)
  }
  for (const job of end.stopped.flatMap((ref) => findJob(record, ref) ?? [])) {
    job.isStopped ||= job.claim.command === 'stop'
  }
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

/** The claim of a later step on one of the entry's jobs. */
export function findRival(record: AppRecord, entry: Pick<OpenEntry, 'number' | 'jobs'>): AppJob['claim'] | undefined {
  return entry.jobs.map((key) => record.jobs[key]?.claim).find((claim) => claim && claim.number > entry.number)
}

function enterJob(record: AppRecord, draft: Draft, intent: Intent, release: Release): void {
  const { ref, version } = intent
  const key = keyIn(record, ref)
  const old = record.jobs[key]
  const job = old ?? newJob(ref)
  record.jobs[key] = job
  if (typeof version !== 'string') {
    // Batch work is never baked, so it does not owe that gate when its step ends early.
    const gates = [...new Set([...intent.gates, ...(intent.owedGates ?? [])])].filter(
      (gate) => gate !== 'bake' || !version.isBatchWork,
    )
    const replaces = lastGoodVersion(record, versionOf(record, job.runs))?.id ?? null
    const state = { index: null, status: 'under-way', gates, hasFailedGate: false, replaces } as const
    record.versions[version.id] = { ...version, job: key, release: release.id, ...state }
  }
  const id = versionIdOf(intent)
  // Finished work that comes back after a prune is not registered again, so no sighting would give it its place.
  if (job.runs === null && isDoneWork(versionOf(record, id))) job.runs = id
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

/** Steps of one group do not disturb each other. */
function groupOf({ id, kind, author, release }: Draft): string {
  if (kind === 'deploy' && author.commit !== null) return `commit ${author.commit}`
  return kind === 'stop' ? kind : `${kind} ${release ?? id}`
}

/** Makes the jobs this step's. A revert claims all of them, and so ends whatever is under way. */
function claimJobs(record: AppRecord, draft: Draft, keys: readonly JobKey[], number: number): void {
  const { kind, author, run } = draft
  const group = groupOf(draft)
  const command = { deploy: 'deploy', restart: 'deploy', return: 'revert', stop: 'stop', wait: 'wait' }[kind]
  const own = new Set(keys.flatMap((key) => record.jobs[key] ?? []))
  for (const job of kind === 'return' ? Object.values(record.jobs) : own) {
    if (job.claim.group !== group) job.claim = { number, group, command, commit: author.commit }
    if (kind === 'deploy') job.deployedBy = { commit: author.commit, run: run ?? job.deployedBy.run }
    if (!own.has(job) && pendingVersion(record, job)) job.wanted = job.runs
  }
}

/** Takes the jobs that have just been claimed out of the earlier entries, and closes those that have none left. */
function closeOvertaken(record: AppRecord, claimed: readonly JobKey[]): void {
  for (const entry of [...record.entries]) {
    const kept = entry.jobs.filter((key) => !findRival(record, { ...entry, jobs: [key] }))
    if (kept.length === 0 && entry.jobs.length > 0) close(record, entry, 'superseded', claimed)
    else entry.jobs = kept
  }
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

/**
 * A job that has left, and that someone else has stopped or taken, is not started again by a revert to what runs now.
 * Batch work, and a job that was never registered, stay in that release, since they say how it has ended. So does
 * a job that a later release has pruned, because a revert of that release has to start it.
 */
function forget(record: AppRecord, key: JobKey): void {
  const job = record.jobs[key]
  if (!job) return
  if (job.wanted !== null && versionOf(record, job.runs)?.isBatchWork === false)
    delete runningRelease(record)?.jobs[key]
  Object.assign(job, { runs: null, wanted: null })
}

function addSecrets(record: AppRecord, news: AppSecrets): void {
  const old = findSecrets(record, news)
  const written = [...groupBy([...news.written, ...(old?.written ?? [])], ({ key }) => key)].map(([key, all]) => ({
    key,
    marks: [...new Set(all.flatMap(({ marks }) => marks))].slice(0, LIMITS.marks),
  }))
  const given = [...new Set([...(old?.given ?? []), ...news.given])].sort()
  record.secrets = [...record.secrets.filter((each) => each !== old), { ...news, given, written }]
}
