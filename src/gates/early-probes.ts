// Probes each new allocation while Nomad waits its `min_healthy_time`, so that a bad version fails before Nomad moves on.

import { addressOptionsFor, type JobAddressOptions } from '../model/address.ts'
import { isLive } from '../model/allocation.ts'
import { awaitsPromotion, groupsIn, healthLimitsOf } from '../model/deployment.ts'
import type { Job, TaskGroup } from '../model/nomad.ts'
import { readNodeDetails } from '../release/inventory.ts'
import type { RolloutOptions } from '../release/rollout-options.ts'
import { type JobContext, withDeadline } from '../release/step.ts'
import { chooseAddress } from '../services/address.ts'
import { labelFor, labelsOfGroup } from '../services/ports.ts'
import { probe } from '../services/probe.ts'
import { requestsInBake, SharedCount } from '../services/success-rate.ts'
import { Tally } from '../services/tally.ts'
import { DONE, nestedDeadline, sleep } from '../support/time.ts'
import type { SeenAllocation } from '../verdict/seen.ts'
import { activeDeployment } from '../verdict/version.ts'
import type { View } from '../verdict/view.ts'
import { missedRate, noAnswer } from './probe-failure.ts'
import { type Address, requestFor, urlOf } from './probe-request.ts'
import type { TestResult } from './round.ts'
import { CheckPoller, wasInterrupted } from './serving.ts'

export interface EarlyFailure extends TestResult {
  /** Unless its deployment is failed, Nomad promotes the allocation or replaces more of the old ones. */
  isUnattended: boolean
  ms: number
}

/** An allocation, from a start of its tasks until they stop. */
interface Run {
  alloc: SeenAllocation
  group: TaskGroup
  isUnattended: boolean
}

/** A deployment has to be failed this long before `min_healthy_time` is over, for Nomad to hear of it in time. */
const BEFORE_HEALTHY_MS = 2000
/**
 * A task that ends refuses connections at once, and Nomad's servers hear of that within this time. While the status of
 * an allocation stays the same, its client holds the task's events back for up to a second before it sends them.
 */
const REPORT_MS = 2000
/** While a healthy mark is overdue, the count is taken to go on for this much longer. */
const OVERDUE_MS = 250

export class EarlyProbes {
  /** What each allocation has answered since its tasks last started, by its ID. */
  readonly tallies = new Map<string, Tally>()
  /** The IDs of the allocations that have given a good answer since then. */
  readonly answered = new Set<string>()
  private readonly context: JobContext
  private readonly job: Job
  private readonly options: RolloutOptions
  private readonly own: JobAddressOptions
  private readonly checks = new CheckPoller()
  private readonly counts = new SharedCount()
  /** For each allocation, the start of the latest run that was probed. */
  private readonly probed = new Map<string, number>()
  private view: View | undefined
  private hasAnnounced = false
  /** It is set only during a wait. */
  private start: ((run: Run) => void) | undefined

  constructor(context: JobContext, job: Job, options: RolloutOptions) {
    this.context = context
    this.job = job
    this.options = options
    this.own = addressOptionsFor(job.ID, options.addresses)
  }

  /** Whether the job may have allocations to probe. An advertised address reaches the old version too. */
  get isOn(): boolean {
    const { probe: kind, advertise, addressMode = 'auto', port } = this.own
    const isAdvertised = addressMode === 'consul' || (addressMode === 'auto' && advertise !== undefined)
    return kind !== undefined && !isAdvertised && labelFor(this.job, port) !== undefined
  }

  /** Probes for as long as `wait` lasts. The first failure aborts the deadline of the wait, whose result is then void. */
  async during<T>(wait: (context: JobContext) => Promise<T>): Promise<{ waited: T; failure?: EarlyFailure }> {
    if (!this.isOn) return { waited: await wait(this.context) }
    const deadline = nestedDeadline(this.context.deadline)
    const inner = withDeadline(this.context, deadline)
    const tests: Promise<void>[] = []
    let failure: EarlyFailure | undefined
    const test = async (run: Run): Promise<void> => {
      const began = performance.now()
      const result = await this.test(inner, run)
      if (!result) return
      failure ??= { ...result, isUnattended: run.isUnattended, ms: performance.now() - began }
      deadline.interrupt(DONE)
    }
    // A test that is cut short or cannot begin leaves its allocation to the gates that follow the wait.
    this.start = (run) => tests.push(test(run).catch(() => {}))
    const waited = await wait(inner)
    this.start = undefined
    deadline.end()
    await Promise.all(tests)
    return { waited, failure }
  }

  /** The watch calls this at each verdict. */
  notice(view: View): void {
    this.view = view
    if (!this.start) return
    const states = groupsIn(activeDeployment(view))
    const needsPerson = [...states.values()].some((state) => awaitsPromotion(state) && !state.AutoPromote)
    for (const alloc of view.own) {
      const { ID, group, upSince } = alloc
      const state = states.get(alloc.TaskGroup)
      if (!state || !group || upSince === undefined || this.probed.get(ID) === upSince) continue
      this.probed.set(ID, upSince)
      this.tallies.delete(ID)
      this.answered.delete(ID)
      if (this.isProbed(group, view))
        this.start({ alloc, group, isUnattended: !(needsPerson && awaitsPromotion(state)) })
    }
  }

  /** A plain probe is about `address`, and another group may serve something else on a port of the same name. */
  private isProbed({ Name }: TaskGroup, { groups }: View): boolean {
    const label = labelFor(this.job, this.own.port) ?? ''
    const serving = groups.filter((each) => labelsOfGroup(each).includes(label))
    return (this.rate === undefined ? serving.slice(0, 1) : serving).some((each) => each.Name === Name)
  }

  private get rate(): number | undefined {
    return this.options.gates?.successRate
  }

  /** Gives the failure, if there is one. */
  private async test(context: JobContext, run: Run): Promise<TestResult | undefined> {
    const { alloc, group } = run
    // The verdict that has shown the allocation may be the one that ends the wait.
    await sleep(0, context.api.signal)
    const address = await this.addressOf(context, alloc)
    if (!address) return undefined
    for (;;) {
      await this.checks.untilPassing(context, alloc, group, () => this.isSettled(run))
      if (!this.isRunning(run)) return undefined
      if (!this.hasAnnounced)
        context.reporter.progress(`probing each new allocation, first ${urlOf(address, this.own)}`)
      this.hasAnnounced = true
      const healthyAt = Date.now() + healthLimitsOf(group).minHealthyMs
      const began = performance.now()
      const request = { ...requestFor(context, this.own, address), limitMs: this.patienceMs(run) }
      const silence = await probe(request, context.api.signal)
      context.api.signal.throwIfAborted()
      if (!silence) {
        this.answered.add(alloc.ID)
        return this.count(context, run, address, healthyAt)
      }
      // A check that has passed once may fail again while the task warms up.
      if ((await this.checks.arePassing(context, alloc, group)) === false && !this.isSettled(run)) continue
      if (await wasInterrupted(context.api, alloc, this.job)) return undefined
      return noAnswer(address, silence, performance.now() - began, context.reporter)
    }
  }

  private async addressOf(context: JobContext, { ID }: SeenAllocation): Promise<Address | undefined> {
    const { value: alloc } = await context.api.allocation(ID)
    if (!alloc) return undefined
    const nodes = await readNodeDetails(context, this.job, [alloc], this.own)
    const { isOwn, all } = chooseAddress(this.job, [alloc], nodes, this.own)
    return isOwn ? all[0] : undefined
  }

  /**
   * How long an allocation may take for its first good answer. A slow start is no failure, so `probe-timeout` counts
   * from the time when it is healthy. But one that fits into `min_healthy_time` ends in time to hold Nomad back.
   */
  private patienceMs({ group, isUnattended }: Run): number {
    const { minHealthyMs } = healthLimitsOf(group)
    const { probeTimeoutMs } = this.own
    const inTimeMs = minHealthyMs - BEFORE_HEALTHY_MS
    return isUnattended && probeTimeoutMs <= inTimeMs ? inTimeMs : minHealthyMs + probeTimeoutMs
  }

  /** Counts from the first good answer until the allocation is healthy, or the wait ends. */
  private async count(
    context: JobContext,
    run: Run,
    address: Address,
    healthyAt: number,
  ): Promise<TestResult | undefined> {
    const { rate } = this
    if (rate === undefined || !this.isRunning(run)) return undefined
    const { alloc, isUnattended } = run
    const tally = new Tally()
    tally.add(undefined)
    this.tallies.set(alloc.ID, tally)
    // Nomad does not wait for the bake, so its requests can make up for failures only where a promotion is awaited.
    const later = isUnattended ? 0 : requestsInBake(this.options.bakeMs ?? 0)
    const until = (): number => (this.isSettled(run) ? 0 : Math.max(healthyAt, Date.now() + OVERDUE_MS))
    await this.counts.add(requestFor(context, this.own, address), tally, { rate, until, later }, context.api.signal)
    if (!tally.missesRate(rate, later)) return undefined
    // The wait may be over by now. Requests that a restart or a drain has cost say nothing against the version.
    const { api, reporter } = this.context
    if (tally.hasLostConnection) await sleep(REPORT_MS, api.signal)
    if (this.isRunning(run) && !(await wasInterrupted(api, alloc, this.job)))
      return missedRate(address, tally, rate, reporter)
    if (this.tallies.get(alloc.ID) === tally) this.tallies.delete(alloc.ID)
    return undefined
  }

  private isRunning({ alloc }: Run): boolean {
    const now = this.view?.snapshot.allocations.get(alloc.ID)
    return now !== undefined && isLive(now) && now.upSince === alloc.upSince
  }

  /** Nomad has marked the allocation healthy, or the run is over. */
  private isSettled(run: Run): boolean {
    return !this.isRunning(run) || this.view?.snapshot.allocations.get(run.alloc.ID)?.DeploymentStatus?.Healthy === true
  }
}
