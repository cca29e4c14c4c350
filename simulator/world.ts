// Where a history is played: in memory, or against a real agent. Time is `Date.now()` and `setTimeout` in both,
// and both have the namespace `staging`.
import type { Json } from '../harness/api.ts'

export interface World {
  /** It begins the name of each app, so that histories can share a cluster. */
  prefix: string
  /** How long a step may take from a read to the write that follows from it. */
  slackMs: number
  /** A pause that outlasts every step's timeout, where the world has the time for one. */
  longPauseMs: number
  /** A request that passes by the faults. It gives the reply's JSON or null for a 404, and rejects on other errors. */
  call(method: 'GET' | 'POST' | 'DELETE', path: string, body?: unknown): Promise<Json>
  /** Forces a garbage collection. */
  collect(): Promise<void>
  /** `listener` is awaited before each collection, whichever history has asked for that. */
  beforeCollection(listener: () => Promise<void>): void
  start(launch: Launch): Process
}

export interface Launch {
  inputs: Record<string, string>
  env: Record<string, string>
  workspace: string
  /** How the step's `verify` ends, where it has one. */
  verifyPasses?: boolean
  /** It is told of each request that changes nothing. */
  onRead(): void
  /** It makes each write by calling `deliver`, which gives the HTTP status, and tells whether the reply arrives. */
  onWrite(method: string, path: string, deliver: () => Promise<number>): Promise<boolean>
}

export interface Process {
  /** The step's outputs, with JSON parsed. A step that was killed has none. */
  outputs: Promise<Json | undefined>
  cancel(): void
  kill(): void
  /** Ends the runner's job, and where asked runs the action's `post` phase first. */
  finish(runsPost: boolean): Promise<void>
  log(): string
}

export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms))
}

/** Parsing, validating and planning are POSTs that change nothing. */
export function isWrite(method: string, path: string): boolean {
  return method !== 'GET' && !/\/(jobs\/parse|jobs\/statuses|validate\/job|plan)(\?|$)/.test(path)
}
