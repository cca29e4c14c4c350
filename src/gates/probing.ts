// The work of `probe` and `probe-success-rate` in one rollout: which addresses are asked, and when.

import pLimit from 'p-limit'
import type { Endpoint, JobAddressOptions } from '../model/address.ts'
import { addressOptionsFor } from '../model/address.ts'
import { isLive, nameOf } from '../model/allocation.ts'
import type { GateRecord } from '../model/gates.ts'
import type { Allocation, Job } from '../model/nomad.ts'
import type { JobResult } from '../model/result.ts'
import type { RolloutOptions } from '../release/rollout-options.ts'
import type { JobContext } from '../release/step.ts'
import { isLongRunning } from '../services/address-inputs.ts'
import { formatEndpoint, labelFor } from '../services/ports.ts'
import type { Probe, ProbeFailure } from '../services/probe.ts'
import { probe } from '../services/probe.ts'
import type { Counted } from '../services/success-rate.ts'
import { answersNow, countAnswers, sampleAnswers } from '../services/success-rate.ts'
import type { Tally } from '../services/tally.ts'
import { sum } from '../support/collections.ts'
import { DONE, formatDuration, linked } from '../support/time.ts'
import { count } from '../support/words.ts'
import { explainFailure, explainTally } from './probe-failure.ts'
import type { GateResult, Round, SharedProbing, TestResult } from './round.ts'
import type { GateTarget } from './target.ts'

/** With `alloc`, it is that allocation's own. */
type Address = Endpoint & { alloc?: Allocation }

const CONCURRENT_PROBES = 32

export class Probing implements SharedProbing {
  /** The requests that were judged by `probe-success-rate`. */
  totals: JobResult['probe']
  private readonly context: JobContext
  private readonly job: Job
  private readonly options: RolloutOptions
  private readonly own: JobAddressOptions
  private readonly records: GateRecord[]
  private latest: { round: Round; result: GateResult } | undefined
  private sampling: { stop: AbortController; began: number; tally: Promise<Tally> } | undefined

  /** The rollout begins now. */
  constructor(context: JobContext, job: Job, options: RolloutOptions, records: GateRecord[]) {
    this.context = context
    this.job = job
    this.options = options
    this.own = addressOptionsFor(job.ID, options.addresses)
    this.records = records
    const request = rolloutRequest(context, job, options)
    if (!request || job.Version === 0) return
    const stop = linked(context.deadline.signal)
    const tally = sampleAnswers(request, options.wasAnswering ?? false, stop.signal)
    this.sampling = { stop, began: performance.now(), tally }
  }

  get counts(): boolean {
    return this.options.gates?.successRate !== undefined && this.totals === undefined
  }

  /** Probes once in a round, for whichever gate asks first. A success rate is counted at least until the bake's end. */
  async test(round: Round): Promise<GateResult> {
    if (this.latest?.round === round) return this.latest.result
    const { awaitsPromotion, bake } = round
    if (!awaitsPromotion) await this.endRollout()
    const until = bake ? bake.startedAt + bake.durationMs : 0
    const result = await round.perform({
      gate: this.counts ? 'probe-success-rate' : 'probe',
      activity: awaitsPromotion ? 'probing the canaries' : 'probing the address',
      run: (context, _, target) => this.run(context, target, awaitsPromotion, until),
    })
    this.latest = { round, result }
    return result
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
      reporter.progress(`probing ${this.urlOf(address)}`)
      const failure = await probe({ ...requestFor(context, this.own, address), expect }, rest.signal)
      if (!failure) return reporter.progress(`${formatEndpoint(address)} answers`)
      first ??= this.silent(address, failure, began)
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
      `counting the answers of ${this.urlOf(first)}${addresses.length > 1 ? ` and ${addresses.length - 1} more` : ''}`,
    )
    // An allocation that Nomad moves or loses stops answering, which says nothing against the version.
    const isGone = async ({ endpoint }: Probe): Promise<boolean> => {
      const { alloc } = endpoint as Address
      const now = alloc && (await api.briefly((brief) => brief.allocation(alloc.ID)).catch(() => undefined))?.value
      return Boolean(now && !isLive(now) && now.ClientStatus !== 'failed')
    }
    const probes = addresses.map((address) => requestFor(context, this.own, address))
    const counted = (await countAnswers(probes, { rate, until, isGone }, deadline.signal)).filter(
      ({ state }) => state !== 'gone',
    )
    const failed = counted.find(({ state }) => state === 'failed')
    if (counted.length === 0) return { measured: 'Nomad replaced the allocations', isToBeRepeated: true }
    const [requests, failures] = [
      sum(counted.map(({ tally }) => tally.requests)),
      sum(counted.map(({ tally }) => tally.failures)),
    ]
    this.totals = { requests, failures }
    const measured = `${failures} of ${count(requests, 'request')} failed`
    if (failed) return { ...this.missed(failed, rate, began), measured }
    reporter.progress(measured)
    return { measured }
  }

  private missed({ probe: { endpoint }, tally, silence }: Counted, rate: number, began: number): TestResult {
    if (silence) return this.silent(endpoint, silence, began)
    const percent = `${Number((rate * 100).toFixed(4))}%`
    const failure = `${nameOfAddress(endpoint)} is below the \`probe-success-rate\` of ${percent}: ${explainTally(tally, this.context.reporter)}`
    return { measured: tally.summary, failure }
  }

  private silent(address: Address, failure: ProbeFailure, began: number): TestResult {
    const why = explainFailure(failure, address, this.context.reporter)
    const time = formatDuration(performance.now() - began)
    return {
      measured: 'no good answer',
      failure: `${nameOfAddress(address)} did not pass the probe in ${time}: ${why}`,
    }
  }

  private urlOf(address: Endpoint): string {
    return `${formatEndpoint(address)}${this.own.probe === 'tcp' ? '' : this.own.probe}`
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

function requestFor({ step }: JobContext, own: JobAddressOptions, endpoint: Address): Probe {
  const { probe: kind = 'tcp', probeExpect: expect, probeHeaders: headers, probeTimeoutMs: limitMs, advertise } = own
  const isTls = advertise?.host === endpoint.host && advertise.port ? advertise.isTls : endpoint.port === 443
  return { endpoint, isTls, kind, expect, headers, limitMs, env: step.env }
}

function nameOfAddress(address: Address): string {
  return address.alloc ? `${formatEndpoint(address)} (${nameOf(address.alloc)})` : formatEndpoint(address)
}
