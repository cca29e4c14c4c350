// Every gate, in the order in which they run. The rest of the program learns of the gates from here.

import type { JobGates } from '../model/gates.ts'
import type { RolloutOptions } from '../release/rollout-options.ts'
import type { Step } from '../release/step.ts'
import { bake } from './bake.ts'
import type { Gate } from './gate.ts'
import { probe, probeSuccessRate } from './probe.ts'
import { verify } from './verify.ts'
import { verifyJob } from './verify-job.ts'

/** The success rate comes first, because it is counted all through the bake. */
export const GATES: readonly Gate[] = [probeSuccessRate, bake, probe, verify, verifyJob]

export function gatesSetFor(jobId: string, options: RolloutOptions): Gate[] {
  return GATES.filter((gate) => gate.isSet?.(jobId, options) ?? options.gates?.values.has(gate.name))
}

/** Until these have passed, Nomad's word that the job's version is healthy is not enough. */
export function namesOfGates(jobId: string, options: RolloutOptions): string[] {
  return gatesSetFor(jobId, options).map(({ name }) => name)
}

/** What a plan or a dry run says in place of running them. */
export function describeGates(gates: JobGates | undefined): string[] {
  return GATES.flatMap((gate) => (gates?.values.has(gate.name) && gate.describe?.(gates.values.get(gate.name))) || [])
}

/** A plan or a dry run leaves out the gates that could change something. */
export function runsIn({ isDryRun }: Step, gate: Gate): boolean {
  return !(isDryRun && gate.describe)
}

/** What the step says in place of the gates that it leaves out. */
export function describeLeftOut({ isDryRun }: Step, gates: JobGates | undefined): string[] {
  return isDryRun ? describeGates(gates) : []
}
