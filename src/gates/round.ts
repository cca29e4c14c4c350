// One round of the gates: on the canaries, or on the whole version. The version is still judged while a gate works.

import { addressOptionsFor } from '../model/address.ts'
import type { GateRecord } from '../model/gates.ts'
import type { Allocation } from '../model/nomad.ts'
import type { Ending } from '../model/outcome.ts'
import { isGreen } from '../model/status.ts'
import { endingOf } from '../release/attempt.ts'
import { policyFor } from '../release/follow.ts'
import type { RolloutOptions } from '../release/rollout-options.ts'
import { type JobContext, withDeadline } from '../release/step.ts'
import { resultOf, type WaitResult, waitForVerdict } from '../release/waiting.ts'
import { DONE, Interruption, nestedDeadline, sleep } from '../support/time.ts'
import { type Bake, baselineOf, type Policy } from '../verdict/policy.ts'
import type { View } from '../verdict/view.ts'
import type { Watch } from '../watch/watch.ts'
import { firstAllocationOf, type GateTarget, readTarget } from './target.ts'

/** A `WaitResult` is red. `untested` lets the step go on, although the gate has not tested the version. */
export type GateResult = 'passed' | 'untested' | WaitResult

/** The work of a gate, such as sending requests or running a command. */
export interface GateTest {
  /** The input that it stands for. */
  gate: string
  /** It completes "Timed out while …", such as "running `verify`". */
  activity: string
  /** It gives undefined where the version cannot be tested yet, and rejects when the context's deadline aborts. */
  run(context: JobContext, view: View, target: GateTarget): Promise<TestResult | undefined>
}

export interface TestResult {
  /** For the summary. It is left out where the job has nothing to test. */
  measured?: string
  /** Why the version has not passed, as a clause. */
  failure?: string
  /** The allocation whose log is shown. Left out, it is the one at `address`, or else the first that was tested. */
  culprit?: Allocation
  /** What was tested still reaches the old version, so it says nothing about the new one. */
  isOfOldVersion?: boolean
  /** The gate could not be run to its end, which says nothing against the version. */
  ending?: Ending
  /** Nomad has replaced the allocations meanwhile, so the test is to run again once their replacements are well. */
  isToBeRepeated?: boolean
}

/** `probe` and `probe-success-rate` send the same requests. */
export interface SharedProbing {
  /** Whether a success rate is still to be counted. */
  counts: boolean
  test(round: Round): Promise<GateResult>
}

/** What the rounds of one rollout share. */
export interface GatedRollout {
  context: JobContext
  watch: Watch
  options: RolloutOptions
  probing: SharedProbing
  /** Each gate that runs adds its row. */
  records: GateRecord[]
}

/** How far the rollout has come when a gate fails. */
export const LEADS = {
  notPromoted: 'The canaries were not promoted, because',
  stopped: 'The rollout was stopped, because',
  goesOn: 'The rollout goes on, although',
  rolledOut: 'The deployment itself succeeded, but',
}

/** What a task has written about the request that failed reaches its log within this time. */
const LOG_DELAY_MS = 250

export class Round implements GatedRollout {
  readonly context: JobContext
  readonly watch: Watch
  readonly options: RolloutOptions
  readonly probing: SharedProbing
  readonly records: GateRecord[]
  /** The bake, while it lasts. */
  bake: Bake | undefined
  private healthy: WaitResult
  /** Which crashes count, from the first test outside a bake on. */
  private crashesAfter: Policy['crashesAfter']

  constructor(rollout: GatedRollout, healthy: WaitResult, bake?: Bake) {
    this.context = rollout.context
    this.watch = rollout.watch
    this.options = rollout.options
    this.probing = rollout.probing
    this.records = rollout.records
    this.healthy = healthy
    this.bake = bake
  }

  get awaitsPromotion(): boolean {
    return this.healthy.status === 'awaiting-promotion'
  }

  endBake(baked: WaitResult): void {
    this.bake = undefined
    this.healthy = baked
  }

  /** It never throws. */
  async perform(test: GateTest): Promise<GateResult> {
    const policy = this.policyDuring(test)
    for (;;) {
      const result = await this.performOnce(test, policy)
      if (result !== 'again') return result
      const replaced = await waitForVerdict(this.context, this.watch, policy)
      if (!isGreen(replaced.status)) return asGateFailure(replaced)
    }
  }

  /** The verdict once no gate has failed. A test takes time, and Nomad would promote a canary whose check fails by now. */
  async finish(): Promise<WaitResult> {
    const { context, watch, options, crashesAfter, healthy } = this
    if (!crashesAfter) return healthy
    const policy = { ...policyFor(options), crashesAfter, checksAfter: Date.now() }
    const latest = asGateFailure(await waitForVerdict(context, watch, policy))
    return latest.status === healthy.status ? healthy : latest
  }

  private policyDuring({ activity }: GateTest): Policy {
    if (this.bake) return { bake: this.bake }
    const baseline = this.crashesAfter?.baseline ?? baselineOf(this.watch.snapshot.allocations.values())
    this.crashesAfter = { baseline, occasion: `while ${activity}` }
    return { ...policyFor(this.options), crashesAfter: this.crashesAfter }
  }

  /** A red verdict aborts the test, and counts for more than the test's own result. */
  private async performOnce(test: GateTest, policy: Policy): Promise<GateResult | 'again'> {
    const { context, watch, options, records } = this
    const began = performance.now()
    const deadline = nestedDeadline(context.deadline)
    const inner = withDeadline(context, deadline)
    const { view } = watch
    const running = readTarget(inner, view, addressOptionsFor(view.job.ID, options.addresses))
      .then(async (target): Promise<TestResult | undefined> => {
        const result = await test.run(inner, view, target)
        return result && { ...result, culprit: result.culprit ?? firstAllocationOf(target) }
      })
      .catch((error): TestResult => ({ measured: 'not finished', ending: unfinished(context, test, error) }))
      .finally(deadline.end)
    const notBefore = { at: Number.POSITIVE_INFINITY, reason: test.activity }
    // The wait is cut short by the test's end. An error of its own comes again in the wait that follows the test.
    const red = await watch.wait(inner.api, { ...policy, notBefore }).catch(() => undefined)
    if (red) deadline.interrupt(DONE)
    const result = await running
    if (result?.measured) records.push({ gate: test.gate, measured: result.measured, ms: performance.now() - began })
    if (red) return asGateFailure(resultOf(red))
    if (!result) return 'untested'
    const { failure, ending, isOfOldVersion, isToBeRepeated } = result
    if (isToBeRepeated) return 'again'
    if (failure === undefined) return ending ?? (isOfOldVersion ? 'untested' : 'passed')
    const failed = failureOf(result, watch)
    if (failed.culprit && options.logLines > 0) await sleep(LOG_DELAY_MS, context.deadline.signal).catch(() => {})
    return { ...failed, reason: `${this.awaitsPromotion ? LEADS.notPromoted : LEADS.rolledOut} ${failed.reason}` }
  }
}

/** The reason is a clause, which one of `LEADS` completes. */
export function failureOf({ failure = '', culprit, isOfOldVersion }: TestResult, { snapshot }: Watch): WaitResult {
  const seen = isOfOldVersion ? undefined : snapshot.allocations.get(culprit?.ID ?? '')
  return { status: 'failed', cause: 'gate', reason: failure, culprit: seen, isOfOldVersion }
}

/** The version had rolled out, so a failure that comes during a gate is that gate's. */
export function asGateFailure(result: WaitResult): WaitResult {
  return result.status === 'failed' && result.cause === 'rollout'
    ? { ...result, cause: 'gate', isUnderWay: false }
    : result
}

function unfinished({ api }: JobContext, { activity }: GateTest, error: unknown): Ending {
  const ending = endingOf(error, api, activity)
  if (error instanceof Interruption) return { ...ending, isUnderWay: true }
  const reason = `The step could not finish ${activity}: ${ending.reason}`
  return { ...ending, cause: ending.cause === 'refused' ? 'lost-contact' : ending.cause, reason }
}
