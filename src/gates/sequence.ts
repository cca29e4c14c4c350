// Takes one rollout through the gates that are set for its job.

import { awaitsPromotion, groupsIn } from '../model/deployment.ts'
import type { GateRecord } from '../model/gates.ts'
import type { Deployment } from '../model/nomad.ts'
import { isGreen } from '../model/status.ts'
import type { RolloutOptions } from '../release/rollout-options.ts'
import type { JobContext } from '../release/step.ts'
import type { WaitResult } from '../release/waiting.ts'
import type { Policy } from '../verdict/policy.ts'
import type { Watch } from '../watch/watch.ts'
import { startBake } from './bake.ts'
import { failInNomad } from './fail-fast.ts'
import type { Gate } from './gate.ts'
import { describeLeftOut, gatesSetFor, runsIn } from './list.ts'
import { probe, probeSuccessRate } from './probe.ts'
import { Probing } from './probing.ts'
import { failureOf, type GatedRollout, LEADS, Round } from './round.ts'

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
    this.gates = gatesSetFor(job.ID, options).filter((gate) => runsIn(context.step, gate))
  }

  /** Runs a wait for Nomad, and probes the new allocations meanwhile. `wait` must keep to the deadline that it is given. */
  async whileRollingOut(
    policy: Policy,
    wait: (context: JobContext, policy: Policy) => Promise<WaitResult>,
  ): Promise<WaitResult> {
    const { context, watch, options } = this
    const { early } = this.probing
    const { waited, failure } = await early.during((inner) => wait(inner, { ...policy, probesAllocations: early.isOn }))
    // A red verdict of Nomad's own stands. The wait that a failure has aborted ends as `cancelled`.
    if (!failure || !(isGreen(waited.status) || waited.status === 'cancelled')) return waited
    const gate = options.gates?.successRate === undefined ? probe : probeSuccessRate
    this.passed.delete(gate.name)
    this.records.push({ gate: gate.name, measured: failure.measured ?? '', ms: failure.ms })
    const failed = failureOf(failure, watch)
    const ending = failure.isUnattended ? await failInNomad(context, watch, failed, 'the step') : failed
    const { isUnderWay = false } = ending
    return { ...ending, isUnderWay, reason: `${leadOf(watch.view.deployment, isUnderWay)} ${ending.reason}` }
  }

  /** Runs every gate on what `healthy` has found well. */
  async pass(healthy: WaitResult): Promise<WaitResult> {
    const { context, watch, options } = this
    const result = await this.run(this.gates, new Round(this, healthy, startBake(watch, healthy, options)))
    const notes = isGreen(result.status) ? describeLeftOut(context.step, options.gates) : []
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

function leadOf(deployment: Deployment | undefined, isUnderWay: boolean): string {
  if (deployment?.Status === 'successful') return LEADS.rolledOut
  if (isUnderWay) return LEADS.goesOn
  return [...groupsIn(deployment).values()].some(awaitsPromotion) ? LEADS.notPromoted : LEADS.stopped
}
