// All that the judge may know of a run. Nothing here comes from the tool.
import type { Deploy } from '../draw/deploy.ts'
import type { Role } from '../draw/jobspec.ts'

export interface JobFact {
  topic: 'job'
  role: Role
  version: number
  createIndex: number
  jobModifyIndex: number
}

export interface DeploymentFact {
  topic: 'deployment'
  /** The `jobModifyIndex` of the version that it rolls out. */
  of: number
  status: string
}

export interface AllocationFact {
  topic: 'allocation'
  id: string
  role: Role
  name: string
  node: string
  createIndex: number
  desired: string
  status: string
  healthy?: boolean
  startedAt?: number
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

export type Fact = JobFact | DeploymentFact | AllocationFact | EvaluationFact | NodeFact

/** A fact, with its Raft index and the time at which the first server told of it. */
export type Entry<T extends Fact = Fact> = T & { index: number; at: number }

export interface Period {
  from: number
  until: number
}

export interface Evidence {
  deploy: Deploy
  startedAt: number
  /** When the proxy first passed one of Nomad's answers back whole. */
  answeredAt: number
  /** The record of this job and of the nodes, in Raft's order. */
  entries: Entry[]
  /** The allocations whose batch work got to its end, from the marker file. */
  finished: string[]
  /** When a fault kept the tool from seeing the cluster. */
  blackouts: Period[]
}

export function about<T extends Fact['topic']>(entries: Entry[], topic: T): Extract<Entry, { topic: T }>[] {
  return entries.filter((entry): entry is Extract<Entry, { topic: T }> => entry.topic === topic)
}

/** The last word on each object. */
export function latest<T extends { id: string }>(entries: T[]): T[] {
  return [...new Map(entries.map((entry) => [entry.id, entry])).values()]
}

/** Each version of the deploy's own jobspec, as it first appeared. */
export function subjectsIn(entries: Entry[]): Entry<JobFact>[] {
  const own = about(entries, 'job').filter((job) => job.role === 'subject')
  return own.filter((job) => job === own.find((each) => each.jobModifyIndex === job.jobModifyIndex))
}

/** The version under judgement: the first that the run made, else the one that it left unchanged. */
export function subjectOf({ entries, startedAt }: Evidence): Entry<JobFact> | undefined {
  const subjects = subjectsIn(entries)
  return subjects.find((job) => job.at >= startedAt) ?? subjects[0]
}

/** The allocations of a version, or of a later copy of it, as they last were. */
export function allocationsOf(subject: JobFact, entries: Entry[]): AllocationFact[] {
  return latest(about(entries, 'allocation')).filter(
    (each) => each.role === 'subject' && each.createIndex >= subject.jobModifyIndex,
  )
}
