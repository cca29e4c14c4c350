import type { Reporter } from '../model/reporter.ts'
import { timeStamp } from '../support/time.ts'

/** The parts of a job arrive one by one, so a state that lasts less than this is not worth a line. */
const DEBOUNCE_MS = 120
const HEARTBEAT_MS = 60_000

/** Reports each change in what a job waits for, and says once a minute that nothing has changed. */
export class Progress {
  /** What the job waits for now. */
  reason: string | undefined
  private readonly reporter: Reporter
  private shown: string | undefined
  private debounce: NodeJS.Timeout | undefined
  private heartbeat: NodeJS.Timeout | undefined

  constructor(reporter: Reporter) {
    this.reporter = reporter
  }

  report(reason: string): void {
    this.reason = reason
    this.debounce ??= setTimeout(() => this.show(), DEBOUNCE_MS).unref()
  }

  pause(): void {
    clearTimeout(this.debounce)
    clearInterval(this.heartbeat)
    this.debounce = undefined
    this.shown = undefined
    this.reporter.waiting(undefined)
  }

  private show(): void {
    const { reason, reporter } = this
    this.debounce = undefined
    if (reason === undefined || reason === this.shown) return
    this.shown = reason
    reporter.progress(reason)
    reporter.waiting(reason)
    clearInterval(this.heartbeat)
    const repeat = (): void => reporter.info(`${timeStamp(reporter.elapsedMs)} no change: ${reason}`)
    this.heartbeat = setInterval(repeat, HEARTBEAT_MS).unref()
  }
}
