// The gates of one rollout, in their order: `bake`, `probe`, `verify`, `verify-job`. They are for the canaries where the
// rollout stops at them, and else for the whole version.

import { addressOptionsFor } from '../../model/address.ts'
import type { GateRecord } from '../../model/gates.ts'
import { isBatchWork, isParent } from '../../model/job.ts'
import { isGreen } from '../../model/status.ts'
import { formatDuration } from '../../support/time.ts'
import type { Bake, Policy } from '../../verdict/policy.ts'
import { baselineOf } from '../../verdict/policy.ts'
import type { View } from '../../verdict/view.ts'
import type { Watch } from '../../watch/watch.ts'
import { policyFor } from '../follow.ts'
import type { RolloutOptions } from '../rollout-options.ts'
import type { JobContext } from '../step.ts'
import { type WaitResult, waitForVerdict } from '../waiting.ts'
import { describeGates } from './preflight.ts'
import { ProbeGate } from './probe.ts'
import type { Stage } from './stage.ts'
import { asGateFailure, runStage } from './stage.ts'
import { verifyStage } from './verify.ts'
import { verifyJobStage } from './verify-job.ts'

export class Gates {
  readonly records: GateRecord[] = []
  readonly probe: ProbeGate | undefined
  private readonly context: JobContext
  private readonly watch: Watch
  private readonly options: RolloutOptions

  /** The wait for the rollout begins now. */
  constructor(context: JobContext, watch: Watch, options: RolloutOptions) {
    this.context = context
    this.watch = watch
    this.options = options
    this.probe = ProbeGate.open(context, watch.snapshot.target.job, options, this.records)
  }

  /** Runs every gate on what `healthy` has found well. */
  async pass(healthy: WaitResult): Promise<WaitResult> {
    const { context, options, probe } = this
    const bake = this.startBake(healthy)
    const probing = await probe?.stage(healthy, bake ? bake.startedAt + bake.durationMs : 0)
    // A success rate is counted all through the bake. A plain probe comes after it.
    const isDuringBake = bake !== undefined && probe?.counts
    const failed = probing && isDuringBake ? await this.run(probing, healthy, { bake }) : undefined
    const baked = failed ?? (bake ? await this.finishBake(bake) : healthy)
    const stages = [!isDuringBake && probing, ...(context.step.isDryRun ? [] : verifyingStages(options))]
    const result = await this.runAll(
      stages.filter((stage) => stage !== false && stage !== undefined),
      baked,
    )
    const notes = context.step.isDryRun && isGreen(result.status) ? describeGates(options.gates) : []
    return { ...result, reason: [result.reason, ...notes].join('; ') }
  }

  /** Only now does an advertised address reach the new version alone. */
  async passAfterPromotion(healthy: WaitResult): Promise<WaitResult> {
    const probing = await this.probe?.stage(healthy, 0)
    return this.runAll(probing ? [probing] : [], healthy)
  }

  private async runAll(stages: readonly Stage[], healthy: WaitResult): Promise<WaitResult> {
    if (stages.length === 0 || !isGreen(healthy.status)) return healthy
    const baseline = baselineOf(this.watch.snapshot.allocations.values())
    const during = ({ activity }: Stage): Policy => ({
      ...policyFor(this.options),
      crashesAfter: { baseline, occasion: `while ${activity}` },
    })
    for (const stage of stages) {
      const failed = await this.run(stage, healthy, during(stage))
      if (failed) return failed
    }
    // A stage takes time, and Nomad would promote a canary whose check has begun to fail meanwhile.
    const policy = { ...during(stages.at(-1) as Stage), checksAfter: Date.now() }
    const latest = asGateFailure(await waitForVerdict(this.context, this.watch, policy))
    return latest.status === healthy.status ? healthy : latest
  }

  private async run(stage: Stage, healthy: WaitResult, policy: Policy): Promise<WaitResult | undefined> {
    const { context, watch, options, records } = this
    const addresses = addressOptionsFor(watch.snapshot.target.job.ID, options.addresses)
    const awaitsPromotion = healthy.status === 'awaiting-promotion'
    for (;;) {
      const result = await runStage(context, stage, { watch, policy, addresses, records, awaitsPromotion })
      if (result !== 'again') return result
      const replaced = await waitForVerdict(context, watch, policy)
      if (!isGreen(replaced.status)) return asGateFailure(replaced)
    }
  }

  private startBake({ status }: WaitResult): Bake | undefined {
    const { bakeMs } = this.options
    if (!bakeMs || !needsBake(this.watch.view)) return undefined
    const { target, allocations } = this.watch.snapshot
    const subject = `${status === 'awaiting-promotion' ? 'the canaries of ' : ''}version ${target.job.Version}`
    return { startedAt: Date.now(), durationMs: bakeMs, subject, baseline: baselineOf(allocations.values()) }
  }

  private async finishBake(bake: Bake): Promise<WaitResult> {
    const baked = await waitForVerdict(this.context, this.watch, { bake })
    const measured = isGreen(baked.status)
      ? `${bake.subject} stayed well for ${formatDuration(bake.durationMs)}`
      : baked.status
    if (isGreen(baked.status)) this.context.reporter.progress(measured)
    this.records.push({ gate: 'bake', measured, ms: Date.now() - bake.startedAt })
    return asGateFailure(baked)
  }
}

function verifyingStages({ gates, logLines }: RolloutOptions): (Stage | false)[] {
  return [
    gates?.verify !== undefined && verifyStage(gates.verify, gates.workingDirectory),
    gates?.verifyJob !== undefined && verifyJobStage(gates.verifyJob, logLines),
  ]
}

/**
 * Batch work ends by itself, and an unchanged job has nothing new to prove, unless its rollout was still under way:
 * running a step again must not promote canaries that have failed their bake.
 */
function needsBake({ isNew, deployment, isHistory, groups, job }: View): boolean {
  const hasRolledOutNow = isNew || (deployment !== undefined && !isHistory)
  return hasRolledOutNow && groups.length > 0 && !isBatchWork(job) && !isParent(job)
}
