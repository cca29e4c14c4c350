// What an app's record holds. It is a stored format, so each type is made from the schema that checks it on reading.
// log.ts and sightings.ts change a record, releases.ts answers questions about it, and format.ts says how it is stored.
// No I/O.

import * as v from 'valibot'
import type { JobKey, JobRef } from '../model/outcome.ts'
import { keyOf } from '../model/outcome.ts'
import type { Status } from '../model/status.ts'
import { STATUSES } from '../model/status.ts'

const text = v.string()
const textOrNull = v.nullable(text)
const texts = v.array(text)
const number = v.number()
const flag = v.boolean()
const time = v.pipe(text, v.isoTimestamp())
const jobKey = v.custom<JobKey>((key) => typeof key === 'string')
const byJob = <T>(value: v.GenericSchema<unknown, T>): v.GenericSchema<unknown, Record<JobKey, T>> =>
  v.record(text, value)
const status = v.picklist([...(Object.keys(STATUSES) as Status[]), 'under-way'])

/** A run of a CI system. Within one repository, a later run has a higher ID, and a re-run keeps its own. */
const run = v.object({
  /** Its URL, since two servers may have a repository of one name, and each counts its own runs. */
  repository: text,
  id: number,
})

/** Who has made a release, and what it is called. */
const author = v.object({ commit: textOrNull, actor: textOrNull, runUrl: textOrNull })

/** Where a jobspec was read from. The paths are relative to the root of the repository, and are written with `/`. */
export const origin = v.object({
  repository: textOrNull,
  workingDirectory: text,
  file: text,
  /** The root of the Git checkout that held the file. It is null without one. */
  checkout: textOrNull,
  isTracked: flag,
  /** A digest of the `jobspec` input that named the file. */
  input: text,
  /** The job's ID came from the `job` input, and not from the file. */
  isRenamed: flag,
  /** The label of the file's `job` block, which is not the job's ID where a variable gives that. */
  label: v.nullish(text, null),
})

/** Compressed JSON, in the variables `path-0`, `path-1` and so on below the app's own. It is written once. */
export const document = v.object({
  path: v.pipe(text, v.regex(/^(catalog|log|jobs\/[\da-f]{10})\/[\da-f]{12}$/)),
  parts: v.pipe(number, v.integer(), v.minValue(1), v.maxValue(4000)),
  /** A digest of the JSON. The documents of format 1 have none. */
  digest: v.nullish(text, null),
})

/** One version of a job that a step has set out to register. */
const version = v.object({
  id: text,
  job: jobKey,
  /** The release that has made it, and the commit that its jobspec comes from. */
  release: text,
  commit: textOrNull,
  /** A digest of the job as written, which can be compared after Nomad has forgotten the job. */
  written: textOrNull,
  isBatchWork: flag,
  /** How another step can recognize the version in Nomad, for as long as none has seen it there. */
  sent: v.nullable(v.object({ follows: number, source: text, content: text })),
  /** Its `JobModifyIndex`. It is null until a step has seen it registered. */
  index: v.nullable(number),
  /** Digests of the job as Nomad stored it, with and without what is no drift, and its `redeploy` meta. */
  stored: v.nullable(v.object({ content: text, spec: text, stamp: textOrNull })),
  /** How its rollout has ended, as far as any step has seen. */
  status,
  /** The gates that it has yet to pass, and whether it has failed one of them. */
  gates: texts,
  hasFailedGate: flag,
  /** The last good version before it. It is forgotten once this one's release is good. */
  replaces: textOrNull,
})

/** One job that the app has, or has had. */
const appJob = v.object({
  id: text,
  namespace: text,
  /** It is null where the step named no region. */
  region: textOrNull,
  stage: number,
  /** It is null where the jobspec was text, or no file of the checkout. */
  origin: v.nullable(origin),
  /** The job ran before it joined the app. */
  isAdopted: flag,
  /** A deploy has found that the job has left the repository. */
  hasLeft: flag,
  /** `stop` has stopped the job, which stays part of the app. */
  isStopped: flag,
  /** The version that the latest step asked for. It is null where that step set out to remove the job. */
  wanted: textOrNull,
  /** The version that was last seen registered, and the Raft index at which it was. */
  runs: textOrNull,
  index: number,
  /** The step that deployed or pruned the job last. */
  deployedBy: v.object({ commit: textOrNull, run: v.nullable(run) }),
  /** Whose turn it is: since the entry of this number, only steps of this group have written about the job. */
  claim: v.object({ number, group: text, command: text, commit: textOrNull }),
})

/** One name of a release. `number` is that of the entry that gave it. */
const name = v.object({ ...author.entries, number, time })

const release = v.object({
  id: text,
  /** A `return` is made by `revert`, and a `restart` by a deploy without a jobspec. */
  kind: v.picklist(['deploy', 'return', 'restart']),
  name,
  /** The later commits that changed no job, newest first. */
  otherNames: v.array(name),
  /** The latest runs that have deployed it. */
  runs: v.array(run),
  /** The Raft index of its latest entry. It is null until the record is next read. */
  index: v.nullable(number),
  /** The version of each of the app's jobs: its own, and the others as it found them. */
  jobs: byJob(text),
  /** The jobs that its steps were about, whether or not they changed. */
  deployed: v.array(jobKey),
  /** The gates that it has yet to pass on jobs that it has not changed. They say nothing against those jobs' versions. */
  gates: v.array(v.object({ job: jobKey, gate: text, hasFailed: flag })),
  /** The items of `secrets` that it has changed. */
  secrets: texts,
  /** How its latest step ended. */
  status,
  isTakenBack: flag,
})

/** A step that has begun, and has not ended. */
const entry = v.object({
  id: text,
  number,
  ...author.entries,
  release: textOrNull,
  jobs: v.array(jobKey),
  /** The items of `secrets` that it is the first step of its release to change. */
  secrets: v.optional(texts, []),
  startedAt: time,
  /** By this time the step will have ended, or it is dead. */
  endsBy: time,
})

/** The keys, and never the values, of the `secrets` of one variable. */
const secrets = v.object({
  namespace: text,
  region: textOrNull,
  path: text,
  /** The keys that the app's steps were given. */
  given: texts,
  /** Those that a step had to write. The marks tell whether the item still holds such a value: see secret-marks.ts. */
  written: v.array(v.object({ key: text, marks: texts })),
})

export const appRecord = v.object({
  /** An app that is purged and deployed again has another. */
  id: text,
  /** The region that the record lies in, once a step has learned its name. */
  region: textOrNull,
  /** The `namespace` input has chosen where the record lies. */
  isPlacedByInput: flag,
  /** The number of the latest entry. The order of the entries is the order of the steps. */
  number,
  entries: v.array(entry),
  /** The newest comes first. */
  releases: v.array(release),
  jobs: byJob(appJob),
  versions: v.record(text, version),
  /** Where each whole job is, by its `content`. */
  documents: v.record(text, document),
  /** The commits that `revert` has taken back, newest first. */
  reverted: texts,
  secrets: v.array(secrets),
})

export type AppRecord = v.InferOutput<typeof appRecord>
export type AppJob = v.InferOutput<typeof appJob>
export type AppSecrets = v.InferOutput<typeof secrets>
export type Author = v.InferOutput<typeof author>
export type OpenEntry = v.InferOutput<typeof entry>
export type Origin = v.InferOutput<typeof origin>
export type Release = v.InferOutput<typeof release>
export type ReleaseName = v.InferOutput<typeof name>
export type Run = v.InferOutput<typeof run>
export type StoredDocument = v.InferOutput<typeof document>
export type Version = v.InferOutput<typeof version>

export function emptyRecord(region: string | undefined): AppRecord {
  const lists = { entries: [], releases: [], jobs: {}, versions: {}, documents: {}, reverted: [], secrets: [] }
  return { id: '', region: region ?? null, isPlacedByInput: false, number: 0, ...lists }
}

/** The key under which the record has the job, or would have it. One step may name the region that another leaves out. */
export function keyIn({ jobs, region }: AppRecord, ref: JobRef | Pick<AppJob, 'id' | 'namespace' | 'region'>): JobKey {
  const own = keyOf({ ...ref, region: ref.region ?? undefined })
  if (jobs[own] || (ref.region && ref.region !== region)) return own
  const other = keyOf({ ...ref, region: ref.region ? undefined : (region ?? undefined) })
  return jobs[other] ? other : own
}

export function findJob(record: AppRecord, ref: JobRef): AppJob | undefined {
  return record.jobs[keyIn(record, ref)]
}

export function findSecrets(
  record: AppRecord,
  { namespace, region, path }: Pick<AppSecrets, 'namespace' | 'region' | 'path'>,
): AppSecrets | undefined {
  return record.secrets.find(
    (each) =>
      each.namespace === namespace &&
      each.path === path &&
      (each.region ?? record.region) === (region ?? record.region),
  )
}

export function versionOf({ versions }: AppRecord, id: string | null | undefined): Version | undefined {
  return id ? versions[id] : undefined
}

export function releaseOf({ releases }: AppRecord, id: string | null | undefined): Release | undefined {
  return releases.find((each) => each.id === id)
}
