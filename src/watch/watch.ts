// Waits for a verdict. It follows the job's state, never one evaluation, and asks the pure verdict after each change.

import type { Consul } from '../consul/consul.ts'
import { isBatchWork } from '../model/job.ts'
import type { Reporter } from '../model/reporter.ts'
import { isGreen } from '../model/status.ts'
import type { Api } from '../nomad/api.ts'
import type { EventStream } from '../nomad/events.ts'
import { NomadError } from '../nomad/faults.ts'
import type { NodeDirectory } from '../nomad/nodes.ts'
import { messageOf } from '../support/errors.ts'
import { DONE, linked } from '../support/time.ts'
import { verdict } from '../verdict/index.ts'
import { suspects } from '../verdict/overdue.ts'
import { failuresIn, Snapshot, type Target } from '../verdict/snapshot.ts'
import type { FinalVerdict, Rule, Verdict, Waiting } from '../verdict/types.ts'
import { type View, viewOf } from '../verdict/view.ts'
import { CheckReader } from './check-reader.ts'
import { ClientReports } from './client-reports.ts'
import { Feeds } from './feeds.ts'
import { Progress } from './progress.ts'

export interface WatchOptions {
  nodes: NodeDirectory
  reporter: Reporter
  consul: Consul | undefined
  /** How often a system job that lacks allocations is evaluated again; 0 never. */
  reevaluateMs: number
  /** When the step's time is up. */
  deadlineAt?: number
  stream?: EventStream
  /** Called at each change of the snapshot, which includes each read of checks. */
  onChange?: (view: View) => void
}

const DOUBT_MS = { first: 500, longest: 15_000 }
const IDLE_MS = 60_000
/** How long a verdict that is already certain waits for the checks that explain it. */
const EXPLANATION_MS = 500

export class Watch {
  readonly snapshot: Snapshot
  private readonly feeds: Feeds
  private readonly checks: CheckReader
  private readonly reports: ClientReports
  private readonly warnings = new Set<string>()
  private readonly progress: Progress
  private readonly options: WatchOptions
  private rule: Rule = verdict
  private isOpen = false
  private lookedAt = 0
  /** The revision of the snapshot that the latest verdict is about. */
  private judged = 0
  private evaluateAt: number

  constructor(target: Target, options: WatchOptions) {
    const { stream, reevaluateMs } = options
    this.snapshot = new Snapshot(target, Date.now())
    this.snapshot.reevaluates = reevaluateMs > 0
    this.feeds = new Feeds(this.snapshot, options.nodes)
    this.checks = new CheckReader(this.snapshot, options.consul)
    this.reports = new ClientReports(options.deadlineAt)
    this.options = options
    this.progress = new Progress(options.reporter)
    this.evaluateAt = target.evalId ? Date.now() + reevaluateMs : 0
    stream?.listen(target.job.ID, (event) => {
      this.snapshot.takeEvent(event, Date.now())
      this.feeds.news.notify()
    })
  }

  get view(): View {
    return viewOf(this.snapshot, Date.now())
  }

  /** What the latest verdict was waiting for. */
  get waitingFor(): string | undefined {
    return this.progress.reason
  }

  /** Rejects when the API's signal aborts, or Nomad refuses a read. It may be called again, after a promotion. */
  async finish(api: Api, rule: Rule = verdict): Promise<FinalVerdict> {
    this.rule = rule
    this.reports.forgetGreen()
    const controller = linked(api.signal)
    const inner = api.until(controller.signal)
    try {
      if (this.isOpen) await this.confirm(inner)
      else await this.feeds.open(inner)
      this.isOpen = true
      for (let round = 0; ; round++) {
        const current = await this.judge(inner)
        this.options.onChange?.(this.view)
        if (current.status !== 'waiting') return this.warn(current)
        this.progress.report(current.reason)
        this.feeds.urge(current.on)
        this.checks.want(current.needsChecks)
        if (round === 0) this.follow(inner).catch((error) => controller.abort(error))
        if (this.snapshot.revision !== this.judged) continue
        await this.feeds.news.wait(Math.min(this.wakeAt(current) - Date.now(), IDLE_MS), inner.signal)
      }
    } finally {
      this.progress.pause()
      this.checks.want([])
      controller.abort(DONE)
    }
  }

  /** The verdict on one read of everything, with the checks that it needs. It waits for nothing. */
  async judgeOnce(api: Api): Promise<Verdict> {
    await this.feeds.refresh(api)
    const first = this.verdictAt(Date.now())
    if (first.status !== 'waiting' || !first.needsChecks?.length) return first
    await this.checks.readToTheEnd(api, first.needsChecks)
    return this.verdictAt(Date.now())
  }

  /** The verdict at the end of a wait, with the checks that may explain why it is not over. */
  async look(api: Api): Promise<Verdict> {
    const explained = this.checks.read(api, suspects(this.view), EXPLANATION_MS)
    const [current] = await Promise.all([this.confirm(api), explained])
    if (current.status !== 'waiting') return this.warn(current)
    const latest = this.verdictAt(Date.now())
    return latest.status === 'waiting' ? latest : current
  }

  /** The green verdict that has only waited for a client's report, for when even the last look gets no answer. */
  stopHolding(): FinalVerdict | undefined {
    const green = this.reports.stopHolding((now) => this.rule(this.snapshot, now))
    return green && this.warn(green)
  }

  private follow(api: Api): Promise<unknown> {
    const { job, goal } = this.snapshot.target
    return Promise.all([
      this.feeds.follow(api),
      this.checks.follow(api, () => this.feeds.news.notify()),
      goal === 'run' && !isBatchWork(job) && this.reports.checkLeader(api),
    ])
  }

  private warn(final: FinalVerdict): FinalVerdict {
    for (const warning of final.warnings ?? []) {
      if (!this.warnings.has(warning)) this.options.reporter.warning(warning)
      this.warnings.add(warning)
    }
    return final
  }

  /** The verdict on a fresh and coherent read of everything. `expected` is the verdict before that read. */
  private async confirm(api: Api, expected?: Verdict): Promise<Verdict> {
    for (let unmarked = unmarkedIn(expected); ; ) {
      // Judge at the time the read began. Otherwise a health window that ends during the read would pass on older data.
      const began = Date.now()
      const reading = this.feeds.refresh(api)
      if (unmarked) await this.reports.check(api, unmarked, reading)
      const fits = await reading
      this.lookedAt = Date.now()
      const current = this.verdictAt(began)
      if (current.status === 'waiting') return current
      const areReportsChecked = unmarked !== undefined || !current.unmarked
      if ((fits || current.isProven) && areReportsChecked) return this.withChecks(api, current, began)
      unmarked = current.unmarked
    }
  }

  /** A red verdict gets the checks that explain it. A green one tries once more the checks that could not be read. */
  private async withChecks(api: Api, final: FinalVerdict, now: number): Promise<Verdict> {
    if (isGreen(final.status)) await this.checks.read(api, this.checks.missed)
    else if (final.status === 'failed') await this.checks.read(api, suspects(this.view), EXPLANATION_MS)
    if (this.snapshot.revision === this.judged) return final
    const latest = this.verdictAt(now)
    // Another ending would rest on changes that arrived meanwhile, and those have had no second look.
    return latest.status === 'waiting' || latest.status === final.status ? latest : this.confirm(api)
  }

  private async judge(api: Api): Promise<Verdict> {
    const first = this.verdictAt(Date.now())
    const needsLook = first.status === 'waiting' ? Date.now() >= this.lookAt(first) : !first.isProven
    if (!needsLook) return first
    const second = await this.confirm(api, first)
    if (second.status !== 'waiting' || Date.now() < this.evaluationAt(second)) return second
    await this.evaluate(api, second)
    return this.judge(api)
  }

  private verdictAt(now: number): Verdict {
    this.snapshot.stream = this.options.stream?.state ?? 'none'
    this.judged = this.snapshot.revision
    return this.reports.hold(this.rule(this.snapshot, now), now)
  }

  private async evaluate(api: Api, { reason }: Waiting): Promise<void> {
    const { snapshot, options } = this
    this.evaluateAt = Date.now() + options.reevaluateMs
    options.reporter.progress(`evaluating the job again: ${reason}`)
    const failures = failuresIn(snapshot.summary)
    try {
      const { EvalID, EvalCreateIndex } = await api.evaluate(snapshot.target.job.ID)
      snapshot.knownFailures = failures
      snapshot.expect(EvalID, EvalCreateIndex, Date.now())
    } catch (error) {
      if (!(error instanceof NomadError)) throw error
      snapshot.reevaluates = false
      options.reporter.warning(messageOf(error))
    }
  }

  private wakeAt(waiting: Waiting): number {
    return Math.min(this.lookAt(waiting), waiting.until ?? Number.POSITIVE_INFINITY)
  }

  /** When a wait is due a second look: ever more rarely while it is in doubt, and before an evaluation. */
  private lookAt(waiting: Waiting): number {
    const from = Math.max(this.lookedAt, this.snapshot.changedAt)
    const pause = Math.min(DOUBT_MS.longest, Math.max(DOUBT_MS.first, from - this.snapshot.changedAt))
    return Math.min(waiting.isDoubtful ? from + pause : Number.POSITIVE_INFINITY, this.evaluationAt(waiting))
  }

  private evaluationAt({ needsEvaluation }: Waiting): number {
    return needsEvaluation && this.snapshot.reevaluates ? this.evaluateAt : Number.POSITIVE_INFINITY
  }
}

function unmarkedIn(verdict: Verdict | undefined): FinalVerdict['unmarked'] {
  return verdict?.status === 'waiting' ? undefined : verdict?.unmarked
}
