// What an app's record says, and the questions that it answers. format.ts says how it is stored. No I/O.

import type { JobRef } from '../model/outcome.ts'
import type { Status } from '../model/status.ts'
import { isGreen } from '../model/status.ts'

export interface AppRecord {
  /** The region that the record lies in, once a step has learned its name. */
  region: string | null
  /** The newest comes first. */
  releases: Release[]
  /** The jobs as the steps have left them. After a failure, these may come from several releases. */
  jobs: AppJob[]
  secrets: AppSecrets[]
}

/** Who has made a release, and what it is called. */
export interface Author {
  commit: string | null
  actor: string | null
  runUrl: string | null
}

/** A run of a CI system. Within one repository, a later run has a higher ID, and a re-run keeps its own. */
export interface Run {
  /** Its URL, since two servers may have a repository of one name, and each counts its own runs. */
  repository: string
  id: number
}

export interface Release extends Author {
  id: string
  time: string
  status: Status
  /** What the step registered, with the app's other jobs as they were. */
  jobs: AppJob[]
  /** Only a revert has it: the jobs of the release that it was asked to return to. */
  returnsTo?: AppJob[]
}

/** One version of one of the app's jobs. */
export interface AppJob extends Digests {
  id: string
  namespace: string
  /** It is null where the step named no region. */
  region: string | null
  stage: number
  /** It is null where the jobspec was text, or no file of the checkout. */
  origin: Origin | null
  /** The ID of the release that last changed the job, and its commit. */
  release: string
  commit: string | null
  /** How the rollout of this version ended. */
  status: Status
  /** The job's `JobModifyIndex`. */
  index: number
  /** Only batch work has it: a digest of the job as written, which can be compared after Nomad has forgotten the job. */
  work: string | null
  /** The job ran before it joined the app. */
  isAdopted: boolean
  /** A deploy has found that the job has left the repository. */
  hasLeft: boolean
}

export interface Digests {
  /** A digest of the job, under which the whole job is stored. */
  content: string
  /** A digest of the job without what is no drift. */
  spec: string
}

/** Where a jobspec was read from. The paths are relative to the root of the repository, and are written with `/`. */
export interface Origin {
  repository: string | null
  workingDirectory: string
  file: string
  /** The root of the Git checkout that held the file. It is null without one. */
  checkout: string | null
  isTracked: boolean
  /** A digest of the `jobspec` input that named the file. */
  input: string
  /** The job's ID came from the `job` input, and not from the file. */
  isRenamed: boolean
}

/** The keys, and never the values, of the `secrets` of one variable. */
export interface AppSecrets {
  namespace: string
  region: string | null
  path: string
  /** The keys that the app's steps were given. */
  given: string[]
  /** Those of them that a step had to write. */
  written: string[]
}

/** A job's name, as a step or as the record gives it. */
export type JobKey = JobRef | Pick<AppJob, 'id' | 'namespace' | 'region'>

export const EMPTY_RECORD: AppRecord = { region: null, releases: [], jobs: [], secrets: [] }

/** One step may name the record's own region where another leaves it out. */
export function isSameName({ region }: Pick<AppRecord, 'region'>, a: JobKey, b: JobKey): boolean {
  return a.id === b.id && a.namespace === b.namespace && (a.region ?? region) === (b.region ?? region)
}

export function findJob(record: AppRecord, name: JobKey, among: readonly AppJob[] = record.jobs): AppJob | undefined {
  return among.find((job) => isSameName(record, job, name))
}

/** The jobs that are meant to run. */
export function activeJobs({ jobs }: AppRecord): AppJob[] {
  return jobs.filter(({ hasLeft }) => !hasLeft)
}

/** Whether a step has seen the release, or the job, through to a good end. */
export function isGood({ status }: { status: Status }): boolean {
  return status === 'successful' || status === 'scheduled'
}

/** Whether the step ended green before the rollout was over. */
export function isUnsettled(subject: { status: Status }): boolean {
  return isGreen(subject.status) && !isGood(subject)
}

export function isDoneWork(job: AppJob): boolean {
  return job.work !== null && isGood(job)
}

/** The release that runs. A red one counts for as long as a job that it changed, other than batch work, stays. */
export function currentRelease({ releases, jobs }: AppRecord): Release | undefined {
  return releases.find(({ id, status }) => isGreen(status) || jobs.some((job) => job.release === id && !job.work))
}

/** The newest version of the job that is known to have worked. It is what a rollback or `auto_revert` returns to. */
export function lastGoodVersion(record: AppRecord, name: JobKey): AppJob | undefined {
  return record.releases.flatMap(({ jobs }) => findJob(record, name, jobs) ?? []).find(isGood)
}

/** Every version of every job that the record refers to. */
export function allVersions({ releases, jobs }: AppRecord): AppJob[] {
  return [...jobs, ...releases.flatMap((release) => [...release.jobs, ...(release.returnsTo ?? [])])]
}
