import type { AddressOptions } from '../model/address.ts'
import type { JobGates } from '../model/gates.ts'
import type { ChangedVariable } from '../verdict/policy.ts'

export interface RolloutOptions {
  /** Promote the canaries once they are healthy. */
  promote: boolean
  /** Return as soon as Nomad has accepted the change. */
  detach: boolean
  /** Fail at the first failure of the version, in Nomad too. */
  failFast: boolean
  /** How long the version must stay well after it is healthy. */
  bakeMs?: number
  /** The Nomad Variables that this step has just changed in the job's namespace. */
  changedVariables?: readonly ChangedVariable[]
  /** Only `deploy`, `wait` and `promote` have them, so that going back is never held up by one. */
  gates?: JobGates
  /** The gates that an app's record says the version has yet to pass, although its rollout may be over. */
  owedGates?: readonly string[]
  /** The job's advertised address gave a good answer just before this version was registered. */
  wasAnswering?: boolean
  logLines: number
  /** How often a system job that lacks allocations is evaluated again; 0 is never. */
  reevaluateMs: number
  pruneServices: boolean
  /** Left out, the outputs list the allocations, but no addresses or services. */
  addresses?: AddressOptions
}

/** For a job that the step waits for, and never writes to. */
export function watchingOnly(logLines: number): RolloutOptions {
  return { promote: false, detach: false, failFast: false, logLines, reevaluateMs: 0, pruneServices: false }
}
