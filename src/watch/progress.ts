import type { Outcome } from '../model/result.ts'
import type { Log } from '../report/log.ts'
import { elapsed } from '../support/time.ts'

/** The parts of a job arrive one by one, so a state that lasts less than this was never really there. */
const SETTLE_MS = 120
const HEARTBEAT_MS = 60_000

/** One line for each change in what a job waits for, a rare heartbeat, and the timeline for the summary. */
export class Progress {
  readonly log: Log
  /** What the job waits for now. */
  reason: string | undefined
  private readonly timeline: Outcome['timeline']
  private shown: string | undefined
  private settling: NodeJS.Timeout | undefined
  private heartbeat: NodeJS.Timeout | undefined

  constructor(log: Log, timeline: Outcome['timeline']) {
    this.log = log
    this.timeline = timeline
  }

  report(reason: string): void {
    this.reason = reason
    this.settling ??= setTimeout(() => this.show(), SETTLE_MS).unref()
  }

  /** Something that happened, as opposed to something awaited. */
  note(text: string): void {
    this.timeline.push({ ms: performance.now(), text: this.log.clean(text) })
    this.log.info(`${stamp()} ${text}`)
  }

  pause(): void {
    clearTimeout(this.settling)
    clearInterval(this.heartbeat)
    this.settling = undefined
    this.shown = undefined
    this.log.waiting(undefined)
  }

  private show(): void {
    const { reason } = this
    this.settling = undefined
    if (reason === undefined || reason === this.shown) return
    this.shown = reason
    this.note(reason)
    this.log.waiting(reason)
    clearInterval(this.heartbeat)
    this.heartbeat = setInterval(() => this.log.info(`${stamp()} no change: ${reason}`), HEARTBEAT_MS).unref()
  }
}

function stamp(): string {
  return `[${elapsed().padStart(5)}]`
}
