// The one answer to "is this allocation well?". It holds facts; `explain/` has the sentences.

import { isMarkedUnhealthy } from '../../model/allocation.ts'
import { failingChecks } from '../../model/checks.ts'
import type { SeenAllocation } from '../seen.ts'

/** `until` is when the state changes if nothing else does. */
export type Health =
  /** Not all its tasks run. */
  | { state: 'starting' | 'restarting'; until: number | undefined }
  /** Its tasks take up a changed variable. */
  | { state: 'reacting'; until: number | undefined }
  /** Its tasks run, but not yet for long enough. */
  | { state: 'settling'; until: number }
  /** It waits for a read of its checks from `readAt` or later. Without that, it waits for a check to pass. */
  | { state: 'checking'; readAt?: number; until?: number }
  /** Only Nomad's mark can tell: how its deployment has ended, or whether its checks pass. */
  | { state: 'unmarked'; about: 'deployment' | 'checks'; until?: number }
  | Healthy
  /** It is live, and has had its chance. */
  | { state: 'unhealthy'; fault: Fault }
  /** Batch work that is under way, or that has exited 0. */
  | { state: 'working' | 'done' }
  /** Its node is disconnected. Nomad waits for the node for as long as the group's `disconnect` block says. */
  | { state: 'disconnected' }
  | { state: 'failed' | 'stopped' }

export interface Healthy {
  state: 'healthy'
  /** What shows that its tasks have stayed up: Nomad's mark, or only the absence of a crash. */
  proof: 'mark' | 'uptime'
  /** Nomad has found it healthy since its last restart. */
  hasMark: boolean
  /** Nothing tells whether its checks pass. Without an obstacle, it is outside the sample that is read. */
  unverified?: { obstacle: string | undefined }
}

export type Fault =
  | 'marked-unhealthy'
  /** These are the states in which `healthy_deadline` can find it. */
  | 'not-started'
  | 'still-restarts'
  | 'check-fails'
  | 'check-unreadable'
  | 'checks-unread'
  | 'check-not-run'
  | 'not-marked'
  /** A check that had passed has failed for longer than a bake allows. */
  | 'check-fails-in-bake'

/** How an allocation from before the write of a Nomad Variable takes up the new value. */
export interface Reaction {
  /** The paths of the changed variables that its templates may read. */
  paths: string[]
  /** Where it stands. `over` is also the phase of one that has not reacted in time. */
  phase: 'due' | 'restarting' | 'settling' | 'over'
  isAwaited: boolean
  hasReacted: boolean
  /** A task whose template names the variable has shown no reaction. It does not use the item, or its report is late. */
  isMissing: boolean
  /** When the tasks must have reacted, when they did, and when they have stayed up for long enough since. */
  dueAt: number
  reactedAt: number
  settledAt: number
  /** By the client's clock: until when a task may run with the old value, and from when it has the new one. */
  oldValueUntil: number
  newValueFrom: number
}

export interface Assessed extends SeenAllocation {
  health: Health
  reaction?: Reaction
}

export function hasFailed({ health }: Assessed): boolean {
  return health.state === 'failed'
}

export function isDisconnected({ health }: Assessed): boolean {
  return health.state === 'disconnected'
}

/** It is null where that is not known yet, and for batch work that has not failed. */
export function isHealthy(alloc: Assessed): boolean | null {
  const { health, checks } = alloc
  if (health.state === 'healthy') return true
  const isUnwell = ['failed', 'unhealthy', 'restarting'].includes(health.state)
  return isUnwell || failingChecks(checks).length > 0 || isMarkedUnhealthy(alloc) ? false : null
}
