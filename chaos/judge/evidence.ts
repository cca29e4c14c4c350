// All that the judge may know of one job in one step. Nothing here is the tool's own word.
import type { Job, Release, Secret, Step } from '../draw/deploy.ts'

export interface JobFact {
  topic: 'job'
  release: Release
  version: number
  createIndex: number
  jobModifyIndex: number
  isStopped?: boolean
  /** The meta that `redeploy` sets. */
  redeploy?: string
}

export interface DeploymentFact {
  topic: 'deployment'
  /** The `jobModifyIndex` of the version that it rolls out. */
  of: number
  /** Nomad's status, or `failed-on-request` where a caller of the API failed it. */
  status: string
  isPromoted?: boolean
}

export interface AllocationFact {
  topic: 'allocation'
  id: string
  release: Release
  name: string
  group: string
  node: string
  createIndex: number
  desired: string
  status: string
  healthy?: boolean
  isCanary?: boolean
  /** When its main task started, while that runs. */
  startedAt?: number
  hasRestarted?: boolean
  isRescheduled?: boolean
}

/** The answer that the harness began to give to an allocation's health check. */
export interface CheckFact {
  topic: 'check'
  id: string
  passes: boolean
}

export interface EvaluationFact {
  topic: 'evaluation'
  id: string
  isPending: boolean
}

export interface NodeFact {
  topic: 'node'
  id: string
  isEligible: boolean
}

export type Fact = JobFact | DeploymentFact | AllocationFact | CheckFact | EvaluationFact | NodeFact

/** A fact, with its Raft index and the time at which the first server told of it. */
export type Entry<T extends Fact = Fact> = T & { index: number; at: number }

export interface Period {
  from: number
  until: number
}

export interface Evidence {
  /** The job as the step's release has it. For `dispatch`, it is the child. */
  job: Job
  step: Step
  startedAt: number
  /** When the step had ended, and its `post` phase too if no other step came between. */
  endedAt: number
  cancelledAt?: number
  /** When the proxy first passed one of Nomad's answers back whole. It can only narrow what is allowed. */
  answeredAt: number
  /** The record of this job and of the nodes, in Raft's order, up to the start of the next step. */
  entries: Entry[]
  /** The allocations whose batch work got to its end, from the file that it writes. */
  finished: string[]
  /** Each start of a task that reads the secret, earliest first, from the file that it writes. */
  readings?: { id: string; value: Secret; at: number }[]
  /** The value in the job's variable after the step. */
  storedSecret?: string
  /** The answers that the probe or the `verify` command got. */
  gateAnswers?: { at: number; passes: boolean }[]
  /** The record of the runs of `verify-job`. */
  verifierEntries?: Entry[]
  /** When a drawn fault kept every tool from seeing the cluster. */
  blackouts: Period[]
  /** When a drawn fault hit the cluster itself: an outage or a moved allocation. */
  disruptions: Period[]
}

/** How long a tool with a clear view of the cluster may take to notice an outcome. */
export const NOTICE_MS = 5000
/** How far the record may trail what a tool has read from the leader. */
export const RECORD_LAG_MS = 1000

/** The end of the first stretch of clear view after `time` that is long enough to notice something. */
export function noticedBy(time: number, blackouts: Period[], needMs: number = NOTICE_MS): number {
  let clearFrom = time
  for (const { from, until } of blackouts.toSorted((a, b) => a.from - b.from)) {
    if (from <= clearFrom + needMs) clearFrom = Math.max(clearFrom, until)
  }
  return clearFrom + needMs
}

export function overlaps(periods: Period[], from: number, until: number): boolean {
  return periods.some((each) => each.from <= until && each.until >= from)
}

export function about<T extends Fact['topic']>(entries: Entry[], topic: T): Extract<Entry, { topic: T }>[] {
  return entries.filter((entry): entry is Extract<Entry, { topic: T }> => entry.topic === topic)
}

/** The last word on each object. */
export function latest<T extends { id: string }>(entries: T[]): T[] {
  return [...new Map(entries.map((entry) => [entry.id, entry])).values()]
}

export function eligibleIn(entries: Entry[]): string[] {
  return latest(about(entries, 'node')).flatMap((node) => (node.isEligible ? node.id : []))
}

/** Each version of the job, as it first appeared. */
export function versionsIn(entries: Entry[]): Entry<JobFact>[] {
  const jobs = about(entries, 'job')
  return jobs.filter((job) => job === jobs.find((each) => each.jobModifyIndex === job.jobModifyIndex))
}

/** The version under judgement: the first of its release that the step made, else the current one if that is it. */
export function subjectOf({ entries, startedAt, step }: Evidence): Entry<JobFact> | undefined {
  const isWanted = (job: JobFact | undefined): boolean =>
    job?.release === step.release && Boolean(job.isStopped) === (step.command === 'stop')
  const versions = versionsIn(entries)
  const current = versions.findLast((job) => job.at < startedAt)
  return versions.find((job) => job.at >= startedAt && isWanted(job)) ?? (isWanted(current) ? current : undefined)
}

/** The allocations of a version's release, as they last were. Those of a garbage-collected namesake are left out. */
export function allocationsOf(subject: JobFact, entries: Entry[]): Entry<AllocationFact>[] {
  return latest(about(entries, 'allocation')).filter(
    (each) => each.release === subject.release && each.createIndex >= subject.createIndex,
  )
}

export function deploymentsOf(version: JobFact, entries: Entry[]): Entry<DeploymentFact>[] {
  return about(entries, 'deployment').filter((each) => each.of === version.jobModifyIndex)
}

/** Whether someone else's version came later. A return to the `older` release is a revert, and so nobody else's. */
export function isSuperseded(subject: JobFact, entries: Entry[]): boolean {
  return about(entries, 'job').some(
    ({ release, jobModifyIndex }) =>
      jobModifyIndex > subject.jobModifyIndex && release !== subject.release && release !== 'older',
  )
}

export function isUp({ status, desired }: AllocationFact): boolean {
  return status === 'running' && desired === 'run'
}

export function isLive({ status }: AllocationFact): boolean {
  return status === 'pending' || status === 'running'
}

export function checkOf({ id }: AllocationFact, entries: Entry[]): Entry<CheckFact> | undefined {
  return about(entries, 'check').findLast((check) => check.id === id)
}
