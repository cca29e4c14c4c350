// A history is what people and pipelines do to one or two apps. Its moves refer to each other only by counting back, so
// that it stays a history when shrinking takes some of them away.

/** `migrate` is batch work, and the others are services. `web-us` is `web` in the region of the second wave. */
export const ROLES = ['migrate', 'api', 'worker', 'web', 'web-us'] as const
export type Role = (typeof ROLES)[number]

export interface History {
  setup: Setup
  moves: Move[]
}

export interface Setup {
  /** The first commit has `api` and `web`, and these jobs too. */
  hasMigration?: boolean
  hasWorker?: boolean
  /** `web` has a canary that waits for a promotion. */
  hasCanary?: boolean
  /** `api` reads an item that its deploys write. */
  hasSecret?: boolean
  /** Deploys go to `eu` and then to `us`. Every jobspec but that of `web` names `eu`. */
  hasWaves?: boolean
  /** The jobs lie outside `default`, and this is what tells a deploy so. */
  namespaceFrom?: 'input' | 'jobspec'
}

/**
 * What a commit changes. The task of a `bad` build exits with an error. A commit that changes anything also mends the
 * bad builds before it, and one without edits changes only a README.
 */
export interface Edits {
  migrate?: 'good' | 'bad'
  api?: 'good' | 'bad'
  web?: 'good' | 'bad'
  /** Its file moves between the folders of the two legs. */
  worker?: 'good' | 'moved' | 'removed'
  secret?: 'rotated'
}

/** A point in a step: `afterMs` after its request, its write or its change to a job with that number, from 1. */
export interface Moment {
  after: 'request' | 'write' | 'change'
  number: number
  afterMs?: number
}

/** What happens to a step from outside. */
export interface Fate {
  /** The next move begins at this moment, and not when the step ends. */
  overlap?: Moment
  /** After `cancelled` and `killed`, the action's `post` phase runs. After `runner-lost` it does not. */
  cut?: { how: 'cancelled' | 'killed' | 'runner-lost'; at: Moment }
  /** The reply to the write with this number is lost. */
  losesReply?: number
  /** The write with this number takes seconds to reach Nomad, and the next move begins meanwhile. */
  stalls?: number
}

export type AllowWord = 'older-run' | 'reverted-commit'

export interface DeployOptions {
  /** Left out, all jobs in one stage. Leg `a` has `api`, leg `b` has `web`, and `worker` is in either. */
  files?: 'staged' | 'a' | 'b'
  gate?: 'bake' | 'verify passes' | 'verify fails'
  promote?: boolean
  rollback?: 'true' | 'all'
  redeploy?: boolean
  prunes?: boolean
  detach?: boolean
  /** Its `timeout` is too short for a rollout. */
  isHurried?: boolean
  allow?: AllowWord[]
}

/** `back` counts commits back from the newest, or for `again` steps. */
export type Action =
  /** A commit whose run has not reached its deploy. */
  | { do: 'push'; edits: Edits }
  /** With `edits`, it deploys a new commit. Without, an earlier one, in that commit's own run or in a new one. */
  | ({ do: 'deploy'; edits?: Edits; back?: number; isNewRun?: boolean } & DeployOptions)
  | { do: 'again'; back?: number }
  /** Without `of`, it is a run of its own that names no commit. */
  | { do: 'promote' | 'wait'; of?: 'run' | 'commit'; back?: number }
  | { do: 'revert'; toBack?: number; saysPromote?: boolean }
  | { do: 'stop'; purge?: boolean; omitsNamespace?: boolean }
  | { do: 'status' | 'plan' }
  | { do: 'edit' | 'scale' | 'stop by hand'; role: 'api' | 'worker' | 'web' }
  /** `add reader` registers a job outside the app that reads the app's secret. */
  | { do: 'edit secret' | 'add reader' | 'collect garbage' }
  | { do: 'pause'; isLong?: boolean }

export type Move = Action & Fate & { isOtherApp?: boolean }
