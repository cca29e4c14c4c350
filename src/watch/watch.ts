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
import { type Deadline, DONE, linked } from '../support/time.ts'
import { greenDespiteSilence } from '../verdict/gates/late-reports.ts'
import { judge } from '../verdict/index.ts'
import { PLAIN } from '../verdict/policy.ts'
import { milestonesOf, patienceMs } from '../verdict/progress.ts'
import { failuresIn, Snapshot, type Target } from '../verdict/snapshot.ts'
import type { FinalVerdict, Verdict, Waiting } from '../verdict/types.ts'
import { activeDeployment } from '../verdict/version.ts'
import { type View, viewOf } from '../verdict/view.ts'
import { planChecks, suspects } from './check-plan.ts'
import { CheckReader } from './check-reader.ts'
import { Feeds } from './feeds.ts'
import { OutageSearch } from './outages.ts'
import { Progress } from './progress.ts'
import { followSilentNodes } from './silent-nodes.ts'

export interface WatchOptions {
  nodes: NodeDirectory
  reporter: Reporter
  consul: Consul | undefined
  /** How often a system job that lacks allocations is evaluated again; 0 never. */
  reevaluateMs: number
  /** The step's deadline, which the watch tells of the rollout's progress. */
  deadline?: Deadline
  stream?: EventStream
  /** Called at each change of the snapshot, which includes each read of checks. */
  onChange?: (view: View) => void
}

const DOUBT_MS = { first: 500, longest: 15_000 }
const IDLE_MS = 60_000
/** How long a verdict that is already certain waits for the checks that explain it. */
const EXPLANATION_MS = 500
/** After a timeout, one more read may take this long. The rest of the deadline's grace period is for the diagnosis. */
const LAST_LOOK_MS = 700

export class Watch {
  readonly snapshot: Snapshot
  private readonly feeds: Feeds
  private readonly checks: CheckReader
  private readonly outages: OutageSearch
  private readonly warnings = new Set<string>()
  private readonly progress: Progress
  private readonly options: WatchOptions
  private policy = PLAIN
  private isOpen = false
  private lookedAt = 0
  /** The highest that each count of `milestonesOf` has been. */
  private milestones: number[] = []
  /** What the latest verdict is about. */
  private judged: { view: View; revision: number }
  private evaluateAt: number

  constructor(target: Target, options: WatchOptions) {
    const { stream, reevaluateMs } = options
    this.snapshot = new Snapshot(target, Date.now())
    this.snapshot.reevaluates = reevaluateMs > 0
    this.feeds = new Feeds(this.snapshot, options.nodes)
    this.checks = new CheckReader(this.snapshot, options.consul)
    this.outages = new OutageSearch(this.snapshot.outages)
    this.options = options
    this.progress = new Progress(options.reporter)
    this.judged = { view: viewOf(this.snapshot, PLAIN, Date.now()), revision: 0 }
    this.evaluateAt = target.evalId ? Date.now() + reevaluateMs : 0
    stream?.listen(target.job.ID, (event) => {
      this.snapshot.takeEvent(event, Date.now())
      this.feeds.news.notify()
    })
  }

  /** All that is known, as of the time of the latest verdict. So the outputs agree with that verdict. */
  get view(): View {
    const { view, revision } = this.judged
    const isCurrent = revision === this.snapshot.revision && view.policy === this.policy
    return isCurrent ? view : viewOf(this.snapshot, this.policy, view.now)
  }

  /** What the latest verdict was waiting for. */
  get waitingFor(): string | undefined {
    return this.progress.reason
  }

  /** Waits for a final verdict, as often as it is called. It rejects when the signal aborts, or Nomad refuses a read. */
  async wait(api: Api, policy = PLAIN): Promise<FinalVerdict> {
    this.policy = policy
    this.outages.forgetGreen()
    if (policy.bake) this.options.deadline?.noteProgress({ at: policy.bake.startedAt + policy.bake.durationMs })
    const controller = linked(api.signal)
    const inner = api.until(controller.signal)
    try {
      if (this.isOpen) await this.confirm(inner)
      else await this.feeds.open(inner)
      this.isOpen = true
      await this.readAwaitedChecks(inner)
      for (let round = 0; ; round++) {
        const current = await this.nextVerdict(inner)
        const { view, revision } = this.judged
        this.options.onChange?.(view)
        if (current.status !== 'waiting') return this.warn(current)
        const plan = planChecks(current, view)
        this.progress.report(current.reason)
        this.feeds.prioritize(current.on)
        this.checks.want(plan.ids, plan.urgent)
        if (round === 0) this.follow(inner).catch((error) => controller.abort(error))
        if (this.snapshot.revision !== revision) continue
        const wakeAt = Math.min(this.lookAt(current), plan.until, current.until ?? plan.until)
        await this.feeds.news.wait(Math.min(wakeAt - Date.now(), IDLE_MS), inner.signal)
      }
    } finally {
      this.progress.pause()
      this.checks.want([])
      controller.abort(DONE)
    }
  }

  /**
   * The verdict once the time is up, with the checks that may explain why the wait is not over. Where Nomad does not
   * answer, only a green verdict that was delayed for a client's report can stand.
   */
  async lastLook(api: Api): Promise<Verdict | undefined> {
    const look = async (brief: Api): Promise<Verdict> => {
      const explained = this.checks.read(brief, suspects(this.judged.view), EXPLANATION_MS)
      const [current] = await Promise.all([this.confirm(brief), explained])
      const latest = current.status === 'waiting' ? this.verdictAt(Date.now()) : current
      return latest.status === 'waiting' ? latest : current
    }
    const { outages } = this.snapshot
    const last = await api
      .briefly(look, LAST_LOOK_MS)
      .catch(() => greenDespiteSilence(this.verdictAt(outages.lastGreenAt ?? Date.now()), outages, Date.now()))
    return last && last.status !== 'waiting' ? this.warn(last) : last
  }

  /** Reads everything again, for the outputs. */
  async refresh(api: Api): Promise<void> {
    await Promise.all([this.feeds.refresh(api), this.checks.read(api, suspects(this.judged.view), EXPLANATION_MS)])
  }

  /** A job that has long been well lacks only one read of its checks, which is not worth opening blocking queries for. */
  private async readAwaitedChecks(api: Api): Promise<void> {
    const current = this.verdictAt(Date.now())
    const { view } = this.judged
    if (current.status !== 'waiting' || !current.awaited?.every(({ hasOldMark, checks }) => hasOldMark && !checks))
      return
    const ids = activeDeployment(view) ? [] : planChecks(current, view).urgent
    // The caller may have read the job before an earlier stage.
    if (ids.length > 0) await Promise.all([this.checks.read(api, ids), this.feeds.readJob(api)])
  }

  private follow(api: Api): Promise<unknown> {
    const { job, goal } = this.snapshot.target
    return Promise.all([
      this.feeds.follow(api),
      this.checks.follow(api, () => this.feeds.news.notify()),
      job.Type === 'sysbatch' && followSilentNodes(api, this.snapshot, () => this.feeds.news.notify()),
      goal === 'run' && !isBatchWork(job) && this.outages.checkLeader(api),
    ])
  }

  private warn(final: FinalVerdict): FinalVerdict {
    for (const warning of final.warnings ?? []) {
      if (!this.warnings.has(warning)) this.options.reporter.warning(warning)
      this.warnings.add(warning)
    }
    return final
  }

  /** The verdict on what is known, after a second look where it needs one. */
  private async nextVerdict(api: Api): Promise<Verdict> {
    const first = this.verdictAt(Date.now())
    const needsLook = first.status === 'waiting' ? Date.now() >= this.lookAt(first) : !first.isProven
    if (!needsLook) return first
    const second = await this.confirm(api, first.status === 'waiting' ? undefined : first.unmarked)
    if (second.status !== 'waiting' || Date.now() < this.evaluationAt(second)) return second
    await this.evaluate(api, second)
    return this.nextVerdict(api)
  }

  /** The verdict on a fresh and coherent read of everything, and on a search for what may hide a crash of `unmarked`. */
  private async confirm(api: Api, unmarked?: FinalVerdict['unmarked']): Promise<Verdict> {
    // Judge at the time the read began. Otherwise a health window that ends during the read would pass on older data.
    const began = Date.now()
    const reading = this.feeds.refresh(api)
    if (unmarked?.length) await this.outages.search(api, unmarked, reading)
    const isCoherent = await reading
    this.lookedAt = Date.now()
    const current = this.verdictAt(began)
    if (current.status === 'waiting') return current
    const needsSearch = Boolean(current.unmarked?.length) && !unmarked?.length
    if (needsSearch || !(isCoherent || current.isProven)) return this.confirm(api, current.unmarked)
    return this.withChecks(api, current, began)
  }

  /** A red verdict gets the checks that explain it. A green one tries once more the checks that could not be read. */
  private async withChecks(api: Api, final: FinalVerdict, now: number): Promise<Verdict> {
    const { view, revision } = this.judged
    if (isGreen(final.status)) await this.checks.read(api, this.checks.missed)
    else if (final.status === 'failed') await this.checks.read(api, suspects(view), EXPLANATION_MS)
    if (this.snapshot.revision === revision) return final
    const latest = this.verdictAt(now)
    // Another ending would rest on changes that arrived meanwhile, and those have had no second look.
    return latest.status === 'waiting' || latest.status === final.status ? latest : this.confirm(api)
  }

  private verdictAt(now: number): Verdict {
    const { snapshot } = this
    snapshot.stream = this.options.stream?.state ?? 'none'
    this.judged = { view: viewOf(snapshot, this.policy, now), revision: snapshot.revision }
    this.noteProgress(this.judged.view)
    const current = judge(this.judged.view)
    this.outages.notice(current)
    return current
  }

  private noteProgress(view: View): void {
    const { deadline } = this.options
    if (!deadline) return
    const before = this.milestones
    this.milestones = milestonesOf(view).map((reached, at) => Math.max(reached, before[at] ?? 0))
    const hasAdvanced = this.milestones.some((reached, at) => reached !== before[at])
    if (hasAdvanced) deadline.noteProgress({ patienceMs: patienceMs(view) })
    this.snapshot.outages.deadlineAt = deadline.at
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
