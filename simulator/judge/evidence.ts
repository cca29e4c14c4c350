// All that the judge gets to see: the cluster, what each step did to it, and the steps' public outputs.
import type { Role, Setup } from '../histories/history.ts'
import type { Step } from '../histories/script.ts'

export interface AllocationView {
  id: string
  build: string
  /** The `index` of the job's version that it runs. */
  index: number
  /** Its task has not ended. */
  isLive: boolean
  /** It is live, and Nomad has not told it to stop. */
  serves: boolean
  isHealthy: boolean
  /** It is a canary that has not been promoted. */
  isCanary: boolean
  /** Its task has exited 0 by itself. */
  hasSucceeded: boolean
}

export interface JobView {
  /** After an edit by hand it is `by-hand`. */
  build: string
  /** The `JobModifyIndex`, which tells one version from all others. */
  index: number
  isStopped: boolean
  /** The status of this version's deployment. */
  rollout?: string
  allocations: AllocationView[]
}

/** One app's part of the cluster at one time. */
export interface View {
  at: number
  jobs: Partial<Record<Role, JobView>>
  secret?: string
  /** A job outside the app reads the secret. */
  hasReader: boolean
  /** Some variable lies at or below the path of the app's record. */
  hasRecord: boolean
}

/** What one write has done to the app's jobs or to its secret. */
export interface Change {
  at: number
  kind: 'register' | 'stop' | 'purge' | 'promote' | 'fail' | 'secret' | 'scale'
  /** The secret counts as a part of `api`, which reads it. */
  role: Role
  /** It is undefined for a change by hand. */
  by: Played | undefined
  before: View
  after: View
}

export interface Outputs {
  status: string
  message: string
  commit?: string
  releases: { commit?: string; status: string }[]
  jobs: Partial<Record<Role, { status: string; drift?: boolean }>>
}

/** A step as it was played. */
export interface Played extends Step {
  /** Its place among the steps of the history, from 1. */
  number: number
  /** When it made its first request. */
  startedAt: number
  endedAt: number
  /** When its `post` phase had ended too. */
  goneAt: number
  /** Whether its `cut` came before it had ended by itself. */
  wasCut: boolean
  /** When one of its writes was held up on the way. */
  stall?: { from: number; until: number }
  /** A step that was killed has none. */
  outputs?: Outputs
  /** When Nomad accepted each of its writes to the app's record. */
  recordWrites: number[]
  /** How many writes of any kind it sent. */
  writes: number
  changes: Change[]
  before: View
  after: View
  log: string
}

/** What happened to one app. Every list is in the order of time. */
export interface Evidence {
  app: string
  setup: Setup
  slackMs: number
  steps: Played[]
  changes: Change[]
  views: View[]
  collections: number[]
}

export const BY_HAND = 'by-hand'
