// What a gate is. Each one has a file of its own, and a place in `list.ts`.

import type { PerJob } from '../model/address.ts'
import type { JobDefinition } from '../model/nomad.ts'
import type { JobRef } from '../model/outcome.ts'
import type { RolloutOptions } from '../release/rollout-options.ts'
import type { Step } from '../release/step.ts'
import type { UserError } from '../support/errors.ts'
import type { GateResult, Round } from './round.ts'

/** `Value` is what the gate's input gives one job, such as a command. */
export interface Gate<Value = unknown> {
  /** The name of its input. An app's record stores it, so it never changes. */
  name: string
  /** Parses the input. A gate that is set through the rollout's own options has `isSet` instead. */
  read?(input: GateInput): PerJob<Value> | undefined
  /** Added to the error for a `JOB=value` line whose job is not in the step. */
  unknownJobHint?: string
  /** Left out, the gate is set for each job that `read` has a value for. */
  isSet?(jobId: string, options: RolloutOptions): boolean
  /** Throws, before anything is written, where the gate could not run. */
  check?(value: Value, planned: PlannedGate): Promise<void>
  /** What a plan or a dry run says in place of running it. A gate without this only reads, and runs in a dry run too. */
  describe?(value: Value): string
  /** Tests the canaries where the rollout stops at them, and else the whole version. It never throws. */
  run(round: Round, value: Value): Promise<GateResult>
  /** It runs once more when the rest of the version has followed the canaries. */
  runsAfterPromotion?: boolean
}

/** A gate's own input. */
export interface GateInput {
  text: string | undefined
  /** The input as a JSON object, or as `name=value` lines. */
  pairs(): Map<string, unknown>
  /** The input as one value for all jobs, or as `JOB=value` lines. */
  perJob<T>(parse: (text: string) => T): PerJob<T> | undefined
  invalid(fix: string): UserError
}

export interface GatedJob {
  ref: JobRef
  job: JobDefinition
  stage?: number
}

export interface PlannedGate {
  step: Step
  gated: GatedJob
  /** All the jobs of the step. */
  jobs: readonly GatedJob[]
  /** It is false where a plan only describes the gate, so that its token need not be able to run it. */
  willRun: boolean
}
