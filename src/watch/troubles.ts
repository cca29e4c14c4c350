// Tells why a rollout is in trouble: each kind once, as soon as it shows, and at a red ending whatever is left.

import type { Reporter } from '../model/reporter.ts'
import type { Api } from '../nomad/api.ts'
import { DONE, linked, sleep } from '../support/time.ts'
import { describeOutlook } from '../verdict/explain/outlook.ts'
import { currentTroubles, finalTroubles, type Trouble } from '../verdict/explain/trouble.ts'
import type { SeenAllocation } from '../verdict/seen.ts'
import type { View } from '../verdict/view.ts'
import { explain, type Logs, readLogs, tasksWithLogs } from './diagnosis.ts'
import type { LogSecrets } from './log-secrets.ts'

export interface TroubleOptions {
  api: Api
  reporter: Reporter
  logLines: number
  logSecrets: LogSecrets
  /** The tasks' logs are already being shown as they are written, so the wait needs no tails of them. */
  followsLogs?: boolean
}

/** No more kinds than this are shown during the wait, and no more than this at its end. */
const KIND_LIMIT = 6
/** In this time a task's last lines reach its log, and a wait that the trouble ends at once has ended. */
const SETTLE_MS = 250

export class Troubles {
  private readonly options: TroubleOptions
  private readonly startedAt = Date.now()
  /** The keys of the troubles that have been explained, and of those whose logs have been shown too. */
  private readonly explained = new Set<string>()
  private readonly logged = new Set<string>()
  private readonly waiting: AbortController
  private latest: View | undefined
  private isReporting = false
  private hasToldOutlook = false

  constructor(options: TroubleOptions) {
    this.options = options
    this.waiting = linked(options.api.signal)
  }

  /** The watch calls this at each verdict. */
  notice(view: View): void {
    this.latest = view
    if (this.isReporting || this.waiting.signal.aborted || this.news().length === 0) return
    this.isReporting = true
    // It rejects when the wait ends, and `finish` then shows what is still missing.
    this.report(this.options.api.until(this.waiting.signal), view).catch(() => {})
  }

  /** Ends the reports. For a red ending, it explains whatever has not been shown yet. */
  async finish(
    api: Api,
    failure?: { view: View; culprit: SeenAllocation | undefined; withLogs: boolean },
  ): Promise<void> {
    this.waiting.abort(DONE)
    if (!failure) return
    const troubles = finalTroubles(failure.view, failure.culprit).slice(0, KIND_LIMIT)
    const logs = await Promise.all(this.startReading(api, failure.view, troubles, failure.withLogs))
    for (const [index, trouble] of troubles.entries()) {
      this.showExplanation(trouble)
      this.showLogs(trouble, logs[index] ?? [])
    }
  }

  private news(): Trouble[] {
    const room = KIND_LIMIT - this.explained.size
    if (!this.latest || room <= 0) return []
    const troubles = currentTroubles(this.latest, this.startedAt + this.options.api.client.clockOffsetMs)
    return troubles.filter(({ key }) => !this.explained.has(key)).slice(0, room)
  }

  private async report(api: Api, view: View): Promise<void> {
    do {
      await sleep(SETTLE_MS, api.signal)
      const troubles = this.news()
      const reads = this.startReading(api, view, troubles, !this.options.followsLogs)
      for (const [index, trouble] of troubles.entries()) {
        // The events come first, because the logs of a node that cannot be reached take seconds to fail.
        this.showExplanation(trouble)
        const logs = await reads[index]
        api.signal.throwIfAborted()
        if (!this.options.followsLogs) this.showLogs(trouble, logs ?? [])
      }
      this.tellOutlook(troubles)
    } while (this.news().length > 0)
    this.isReporting = false
  }

  /** Two troubles of one task, such as a check and the `check_restart` that follows, share one copy of its logs. */
  private startReading(api: Api, { job }: View, troubles: readonly Trouble[], withLogs: boolean): Promise<Logs[]>[] {
    const { logLines, logSecrets } = this.options
    const taken = new Set<string>()
    const isFirst = (log: string): boolean => !taken.has(log) && Boolean(taken.add(log))
    return troubles.map(async (trouble) => {
      if (trouble.type === 'placement' || !withLogs || logLines === 0) return []
      const { alloc, key } = trouble
      const tasks = tasksWithLogs(trouble).filter((task) => isFirst(`${alloc.ID} ${task}`))
      return this.logged.has(key)
        ? []
        : Promise.all(tasks.map((task) => readLogs(api, { job, alloc, task }, logLines, logSecrets)))
    })
  }

  private showExplanation(trouble: Trouble): void {
    if (this.explained.has(trouble.key)) return
    this.explained.add(trouble.key)
    const { title, text } = explain(trouble)
    this.options.reporter.diagnosis(title, text)
  }

  private showLogs({ key }: Trouble, logs: readonly Logs[]): void {
    const { reporter } = this.options
    this.logged.add(key)
    for (const { sections, warnings } of logs) {
      for (const { title, text } of sections) reporter.diagnosis(title, text)
      for (const warning of warnings) reporter.warning(warning)
    }
  }

  private tellOutlook(troubles: readonly Trouble[]): void {
    const { api, reporter } = this.options
    if (this.hasToldOutlook || !this.latest) return
    const outlook = describeOutlook(this.latest, troubles, Date.now() + api.client.clockOffsetMs)
    if (!outlook) return
    this.hasToldOutlook = true
    reporter.info(outlook)
  }
}
