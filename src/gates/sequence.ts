// Takes one rollout through the gates that are set for its job.

import type { GateRecord } from '../model/gates.ts'
import { isGreen } from '../model/status.ts'
import type { RolloutOptions } from '../release/rollout-options.ts'
import type { JobContext } from '../release/step.ts'
import type { WaitResult } from '../release/waiting.ts'
import type { Watch } from '../watch/watch.ts'
import { startBake } from './bake.ts'
import type { Gate } from './gate.ts'
import { describeGates, gatesSetFor } from './list.ts'
import { Probing } from './probing.ts'
import { type GatedRollout, Round } from './round.ts'

export class GateSequence implements GatedRollout {
  readonly context: JobContext
  readonly watch: Watch
  readonly options: RolloutOptions
  readonly probing: Probing
  readonly records: GateRecord[] = []
  /** The names of the gates that have passed. */
  readonly passed = new Set<string>()
  private readonly gates: Gate[]

  /** The wait for the rollout begins now. */
  constructor(context: JobContext, watch: Watch, options: RolloutOptions) {
    const { job } = watch.snapshot.target
    this.context = context
    this.watch = watch
    this.options = options
    this.probing = new Probing(context, job, options, this.records)
    this.gates = gatesSetFor(job.ID, options).filter((gate) => !(context.step.isDryRun && gate.describe))
  }

  /** Runs every gate on what `healthy` has found well. */
  async pass(healthy: WaitResult): Promise<WaitResult> {
    const { context, watch, options } = this
    const result = await this.run(this.gates, new Round(this, healthy, startBake(watch, healthy, options.bakeMs)))
    const notes = context.step.isDryRun && isGreen(result.status) ? describeGates(options.gates) : []
    return { ...result, reason: [result.reason, ...notes].join('; ') }
  }

  passAfterPromotion(healthy: WaitResult): Promise<WaitResult> {
    const gates = this.gates.filter((gate) => gate.runsAfterPromotion)
    return this.run(gates, new Round(this, healthy))
  }

  private async run(gates: readonly Gate[], round: Round): Promise<WaitResult> {
    for (const gate of gates) {
      this.passed.delete(gate.name)
      const result = await gate.run(round, this.options.gates?.values.get(gate.name))
      if (result === 'passed') this.passed.add(gate.name)
      else if (result !== 'untested') return result
    }
    return round.finish()
  }
}
