// The work of `probe` and `probe-success-rate` in one rollout: which addresses are asked, and when.

import pLimit from 'p-limit'
import type { Endpoint, JobAddressOptions } from '../model/address.ts'
import { addressOptionsFor } from '../model/address.ts'
import { isLive } from '../model/allocation.ts'
import type { GateRecord } from '../model/gates.ts'
import type { Allocation, Job } from '../model/nomad.ts'
import type { JobResult } from '../model/result.ts'
import type { RolloutOptions } from '../release/rollout-options.ts'
import type { JobContext } from '../release/step.ts'
import { isLongRunning } from '../services/address-inputs.ts'
import { formatEndpoint, labelFor } from '../services/ports.ts'
import type { Probe } from '../services/probe.ts'
import { probe } from '../services/probe.ts'
import { answersNow, countAnswers, sampleAnswers } from '../services/success-rate.ts'
import type { Tally } from '../services/tally.ts'
import { sum } from '../support/collections.ts'
import { DONE, linked } from '../support/time.ts'
import { count } from '../support/words.ts'
import type { View } from '../verdict/view.ts'
import { EarlyProbes } from './early-probes.ts'
import { missedRate, noAnswer } from './probe-failure.ts'
import { type Address, requestFor, urlOf } from './probe-request.ts'
import type { GateResult, Round, SharedProbing, TestResult } from './round.ts'
import type { GateTarget } from './target.ts'

const CONCURRENT_PROBES = 32

export class Probing implements SharedProbing {
  readonly early: EarlyProbes
  private readonly context: JobContext
  private readonly job: Job
  private readonly options: RolloutOptions
  private readonly own: JobAddressOptions
  private readonly records: GateRecord[]
  /** The tallies of the count that follows the wait, once that is over. */
  private counted: Tally[] | undefined
  /** The IDs of the canaries that were probed at their own addresses. */
  private canaries = new Set<string>()
  private latest: { round: Round; result: GateResult } | undefined
  private sampling: { stop: AbortController; began: number; tally: Promise<Tally> } | undefined

  /** The rollout begins now. */
  constructor(context: JobContext, job: Job, options: RolloutOptions, records: GateRecord[]) {
    this.context = context
    this.job = job
    this.options = options
    this.own = addressOptionsFor(job.ID, options.addresses)
    this.records = records
    this.early = new EarlyProbes(context, job, options)
    const request = rolloutRequest(context, job, options)
    if (!request || job.Version === 0) return
    const stop = linked(context.deadline.signal)
    const tally = sampleAnswers(request, options.wasAnswering ?? false, stop.signal)
    this.sampling = { stop, began: performance.now(), tally }
  }

  get counts(): boolean {
    return this.options.gates?.successRate !== undefined && this.counted === undefined
  }

  /** The requests that were judged by `probe-success-rate`. */
  get totals(): JobResult['probe'] {
    const tallies = [...(this.counted ?? []), ...this.early.tallies.values()]
    return tallies.length > 0 ? totalOf(tallies) : undefined
  }

  /** Probes once in a round, for whichever gate asks first. A success rate is counted at least until the bake's end. */
  async test(round: Round): Promise<GateResult> {
    if (this.latest?.round === round) return this.latest.result
    const { awaitsPromotion, bake } = round
    if (!awaitsPromotion) await this.endRollout()
    if (this.hasPassedAtOwnAddresses(round.watch.view)) return 'passed'
    const until = bake ? bake.startedAt + bake.durationMs : 0
    const result = await round.perform({
      gate: this.counts ? 'probe-success-rate' : 'probe',
      activity: awaitsPromotion ? 'probing the canaries' : 'probing the address',
      run: (context, _, target) => this.run(context, target, awaitsPromotion, until),
    })
    this.latest = { round, result }
    return result
  }

  /** After a promotion there is nothing left to ask where the canaries have passed, and the others have answered since. */
  private hasPassedAtOwnAddresses({ own }: View): boolean {
    const hasAnswered = ({ ID }: Allocation): boolean => this.canaries.has(ID) || this.early.answered.has(ID)
    return this.latest?.result === 'passed' && this.canaries.size > 0 && own.filter(isLive).every(hasAnswered)
  }

  /** Reports what the advertised address has answered while it reached the old version too. That is not judged. */
  async endRollout(): Promise<void> {
    const { sampling } = this
    if (!sampling) return
    this.sampling = undefined
    sampling.stop.abort(DONE)
    const tally = await sampling.tally
    if (tally.requests === 0) return
    const measured = `${tally.summary} during the rollout`
    this.records.push({ gate: 'advertise-address', measured, ms: performance.now() - sampling.began })
    if (tally.failures === 0) return
    this.context.reporter.warning(
      `${measured} (${tally.byKind}). The usual cause is a missing \`shutdown_delay\`: a task stops while the load balancer still sends it requests.`,
    )
  }

  private async run(
    context: JobContext,
    { choice, isOfCanaries }: GateTarget,
    awaitsPromotion: boolean,
    until: number,
  ): Promise<TestResult | undefined> {
    const { best, all, isOwn } = choice
    if (!best?.port) {
      return this.isMeantForOthers() ? {} : { measured: 'no address', failure: 'there is no running address to probe' }
    }
    if (awaitsPromotion && this.options.promote && !(isOwn && isOfCanaries)) return undefined
    if (awaitsPromotion && !isOwn) return this.probeOldVersion(context, best)
    if (awaitsPromotion && isOfCanaries) this.canaries = new Set(all.map(({ alloc }) => alloc.ID))
    if (this.counts) return this.countAll(context, isOwn ? all : [best], until)
    return this.probeAll(context, awaitsPromotion ? all : [{ host: best.host, port: best.port }], this.own.probeExpect)
  }

  /** A `probe` that names no job passes over those of a step's jobs that have nothing to answer with. */
  private isMeantForOthers(): boolean {
    const { context, job, options, own } = this
    const isNamed = !context.isOneOfMany || options.addresses?.probe?.named.has(job.ID)
    return !isNamed && (labelFor(job, own.port) === undefined || !isLongRunning(job))
  }

  private async probeOldVersion(context: JobContext, address: Endpoint): Promise<TestResult> {
    const hasExpectation = this.own.probeExpect !== undefined && this.own.probe !== 'tcp'
    for (const input of [hasExpectation && 'probe-expect', this.counts && 'probe-success-rate'].filter(Boolean)) {
      context.reporter.notice(
        `\`${input}\` is not checked yet: ${formatEndpoint(address)} reaches the old version until the canaries are promoted. Give \`probe\` and \`${input}\` to the step that promotes.`,
      )
    }
    return { ...(await this.probeAll(context, [address], undefined)), isOfOldVersion: true }
  }

  /** Probes the addresses side by side, until each has answered once or one has failed. */
  private async probeAll(
    context: JobContext,
    addresses: readonly Address[],
    expect: string | undefined,
  ): Promise<TestResult> {
    const { reporter, deadline } = context
    const began = performance.now()
    const rest = linked(deadline.signal)
    let first: TestResult | undefined
    await pLimit(CONCURRENT_PROBES).map(addresses, async (address) => {
      if (first) return
      reporter.progress(`probing ${urlOf(address, this.own)}`)
      const failure = await probe({ ...requestFor(context, this.own, address), expect }, rest.signal)
      if (!failure) return reporter.progress(`${formatEndpoint(address)} answers`)
      first ??= noAnswer(address, failure, performance.now() - began, reporter)
      rest.abort(DONE)
    })
    rest.abort(DONE)
    if (first && deadline.signal.reason?.status === 'cancelled') throw deadline.signal.reason
    return (
      first ?? { measured: `${addresses.length === 1 ? 'the address' : `all ${addresses.length} addresses`} answered` }
    )
  }

  private async countAll(context: JobContext, addresses: readonly Address[], until: number): Promise<TestResult> {
    const { api, reporter, deadline } = context
    const rate = this.options.gates?.successRate as number
    const began = performance.now()
    const [first] = addresses as [Address]
    reporter.progress(
      `counting the answers of ${urlOf(first, this.own)}${addresses.length > 1 ? ` and ${addresses.length - 1} more` : ''}`,
    )
    // An allocation that Nomad moves or loses stops answering, which says nothing against the version.
    const isGone = async ({ endpoint }: Probe): Promise<boolean> => {
      const { alloc } = endpoint as Address
      const now = alloc && (await api.briefly((brief) => brief.allocation(alloc.ID)).catch(() => undefined))?.value
      return Boolean(now && !isLive(now) && now.ClientStatus !== 'failed')
    }
    const probes = addresses.map((address) => requestFor(context, this.own, address))
    const tallyOf = ({ endpoint }: Probe): Tally | undefined =>
      this.early.tallies.get((endpoint as Address).alloc?.ID ?? '')
    const all = await countAnswers(probes, { rate, until, isGone, tallyOf }, deadline.signal)
    const counted = all.filter(({ state }) => state !== 'gone')
    if (counted.length === 0) return { measured: 'Nomad replaced the allocations', isToBeRepeated: true }
    this.early.tallies.clear()
    this.counted = counted.map(({ tally }) => tally)
    const { requests, failures } = totalOf(this.counted)
    const measured = `${failures} of ${count(requests, 'request')} failed`
    const failed = counted.find(({ state }) => state === 'failed')
    if (failed) {
      const {
        probe: { endpoint },
        silence,
        tally,
      } = failed
      const waitedMs = performance.now() - began
      return {
        ...(silence ? noAnswer(endpoint, silence, waitedMs, reporter) : missedRate(endpoint, tally, rate, reporter)),
        measured,
      }
    }
    reporter.progress(measured)
    return { measured }
  }
}

/**
 * Nomad can stop the old tasks within milliseconds of a registration, before the step has begun to watch. So the
 * advertised address is asked once beforehand, or an outage would pass for an address that has not come up yet.
 */
export async function isAnswering(context: JobContext, prior: Job | null, options: RolloutOptions): Promise<boolean> {
  const request = prior && !options.detach ? rolloutRequest(context, prior, options) : undefined
  return request !== undefined && answersNow(request, context.deadline.signal)
}

/** The request that an advertised address gets during the rollout, if any. The old version need not have `probe-expect`. */
function rolloutRequest(context: JobContext, job: Job, options: RolloutOptions): Probe | undefined {
  const own = addressOptionsFor(job.ID, options.addresses)
  const { advertise, addressMode = 'auto' } = own
  const isCounted = own.probe !== undefined && options.gates?.successRate !== undefined
  if (!isCounted || !advertise?.port || addressMode !== 'auto' || !isLongRunning(job)) return undefined
  return { ...requestFor(context, own, advertise), expect: undefined }
}

function totalOf(tallies: readonly Tally[]): { requests: number; failures: number } {
  return { requests: sum(tallies.map((each) => each.requests)), failures: sum(tallies.map((each) => each.failures)) }
}
