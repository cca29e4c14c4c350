// What a seed draws. One deploy is one change to an application: its jobs, the steps that ship it, and their faults.

/** Which jobspec a version has. The main task is named so, because an allocation's events do not give its version. */
export const RELEASES = ['older', 'subject', 'racer', 'rival'] as const
export type Release = (typeof RELEASES)[number]

/** The value of a job's secret. It is `old` before the step, and a task that starts with `wrong` crashes. */
export type Secret = 'old' | 'new' | 'wrong'

/** Only the `subject` release misbehaves as `conduct` and `check` say. Every other release is good. */
export interface Job {
  type: 'service' | 'batch' | 'system' | 'sysbatch' | 'periodic' | 'parameterized'
  /**
   * A `crashing` task exits 7 within `min_healthy_time`, a `late-crashing` one after it, and a `flaky` one only the
   * first time. An `unplaceable` job lacks memory, and no node meets the constraint of an `unsatisfiable` one.
   */
  conduct: 'good' | 'flaky' | 'crashing' | 'late-crashing' | 'unplaceable' | 'unsatisfiable'
  /** A native check. `one-failing` fails for allocation index 1, and `failing-later` from the second step on. */
  check?: 'passing' | 'failing' | 'one-failing' | 'late-failing' | 'failing-later'
  /** The releases that were deployed beforehand, oldest first. */
  history: Release[]
  update?: 'rolling' | 'manual-canary' | 'auto-canary' | 'auto-revert' | 'no-deployment'
  /** One restart, one reschedule, or Nomad's default policies. Left out, a failed task stays failed. */
  retry?: 'restart' | 'reschedule' | 'defaults'
  /** One more task, with this lifecycle. Where the job crashes, this is the task that does. */
  lifecycle?: 'prestart' | 'sidecar' | 'poststart'
  /** Adds a group with one good allocation. */
  hasSecondGroup?: boolean
  /** Its tasks have a named workload identity. */
  hasIdentity?: boolean
  /** It reads the secret by a template with this `change_mode`. */
  onSecret?: 'restart' | 'noop'
  /** It is healthy for Nomad, and fails the step's gate. A probe fails one time in three. */
  answersBadly?: boolean
  /** The change from the `older` release does harm that a step can foresee. */
  harm?: 'renamed-group' | 'migrated-disk'
  count: number
  /** How long batch work runs, or a crashing task lives. */
  lifeMs: number
  minHealthyMs: number
  /** The stage that it belongs to, from 0. */
  stage: number
}

export interface Step {
  command: 'deploy' | 'wait' | 'promote' | 'revert' | 'dispatch' | 'stop'
  /** The release that the step deploys, awaits, promotes, returns to, dispatches or stops. */
  release: Release
  timeoutMs: number
  promote?: boolean
  failFast?: boolean
  bakeMs?: number
  rollback?: 'true' | 'all'
  hasCheckIndex?: boolean
  detach?: boolean
  gate?: 'probe-success-rate' | 'verify' | 'verify-job'
  /** The value that the step gives the secret. */
  secret?: Secret
  /** It sets `redeploy: secrets`. */
  redeploys?: boolean
  allow?: 'outage' | 'data-loss'
  /** The step is cancelled this long after it has registered its last job. */
  cancelAfterMs?: number
}

export const NETWORK_FAULTS = ['429', '5xx', 'reset', 'cut-body', 'stall', 'login-page', 'lost-reply'] as const

export interface NetworkFault {
  kind: (typeof NETWORK_FAULTS)[number]
  /** The position of the step that it hits. */
  step: number
  /** From the start of that step. The reply that is lost is that of the first write after this time. */
  afterMs: number
  lastsMs: number
}

export interface Deploy {
  number: number
  kind: string
  jobs: Job[]
  steps: Step[]
  /** The steps start together, and not one after another. */
  isRace?: boolean
  /** Its steps have the management token, and not one with the least rights. */
  hasAllRights?: boolean
  network?: NetworkFault
  /** Someone else registers a good version, this long after the step's own. */
  rivalAfterMs?: number
  /** Someone stops the first allocation that Nomad marks healthy, so that Nomad moves it in mid-rollout. */
  movesAllocation?: boolean
}

export const ROLLBACK_TIMEOUT_MS = 30_000

/** The text of a value. The step masks it, so it is no word that a log would hold anyway. */
export function passwordOf(secret: Secret): string {
  return `${secret}.4f9c21`
}

export function isBatchWork({ type }: Pick<Job, 'type'>): boolean {
  return type === 'batch' || type === 'sysbatch'
}

export function isPerNode({ type }: Pick<Job, 'type'>): boolean {
  return type === 'system' || type === 'sysbatch'
}

export function isParent({ type }: Pick<Job, 'type'>): boolean {
  return type === 'periodic' || type === 'parameterized'
}

/** Whether the step must refuse the job, before any write. */
export function isRefused({ harm, onSecret }: Job, { allow, redeploys }: Step): boolean {
  return !allow && (harm !== undefined || (redeploys === true && onSecret === 'restart'))
}

/** A revert promotes its canaries unasked. */
export function promotes({ command, promote }: Step): boolean {
  return promote === true || command === 'promote' || command === 'revert'
}

/** The job as one of its releases has it. */
export function asRelease(job: Job, release: Release): Job {
  if (release === 'subject') return job
  const minHealthyMs = release === 'older' ? 500 : job.minHealthyMs
  return { ...job, conduct: 'good', check: job.check && 'passing', answersBadly: undefined, minHealthyMs }
}

/** It is short where a job can only fail by that deadline, and Nomad's default elsewhere. */
export function healthyDeadlineMs({ check, conduct, retry }: Job): number {
  const waitsForDeadline = (check && check !== 'passing') || (conduct === 'crashing' && retry === 'reschedule')
  return waitsForDeadline ? 8000 : 300_000
}
