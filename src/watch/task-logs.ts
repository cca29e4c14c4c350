// Streams the logs of dispatched work as it runs.
import type { Reporter } from '../model/reporter.ts'

import type { Api } from '../nomad/api.ts'
import { LineSplitter } from '../nomad/bodies.ts'
import { TransientError } from '../nomad/faults.ts'
import { messageOf } from '../support/errors.ts'
import { DONE, linked, sleep } from '../support/time.ts'
import type { View } from '../verdict/view.ts'

interface Source {
  alloc: string
  task: string
  type: string
  /** Bytes shown so far. */
  offset: number
  lines: LineSplitter
  /** Set while it is followed. */
  following?: AbortController
}

/** Each followed log holds a connection; the others are read when the work has ended. */
const FOLLOW_LIMIT = 6
const LONGEST_LINE = 1024 * 1024
/** A task's last lines reach its log file a moment after it exits. */
const FLUSH_MS = 100

/** How many logs are being followed. All jobs of a step share one count. */
export interface FollowedLogs {
  count: number
}

export class TaskLogs {
  private readonly sources = new Map<string, Source>()
  private readonly api: Api
  private readonly reporter: Reporter
  private readonly followed: FollowedLogs

  constructor(api: Api, reporter: Reporter, followed: FollowedLogs) {
    this.followed = followed
    this.api = api
    this.reporter = reporter
  }

  /** Starts to follow each task that has started. */
  notice({ own }: View): void {
    for (const alloc of own) {
      for (const [task, state] of Object.entries(alloc.TaskStates ?? {})) {
        if (state.State !== 'running' && !state.Events?.some((event) => event.Type === 'Started')) continue
        for (const type of ['stdout', 'stderr'] as const) this.add(alloc.ID, task, type)
      }
    }
  }

  /** Shows what is left of every log. Tells whether all of them could be read to the end. */
  async drain(api: Api): Promise<boolean> {
    const sources = [...this.sources.values()]
    for (const { following } of sources) following?.abort(DONE)
    const reads = sources.map(async (source) => {
      await sleep(FLUSH_MS, api.signal)
      const reply = await api
        .briefly((brief) => brief.client.retry(() => this.read(brief, source, false), brief.signal), 20_000)
        .finally(() => source.lines.end())
      if (reply.absence) throw new Error(`Nomad no longer has them (${reply.absence}).`)
    })
    const failed = (await Promise.allSettled(reads)).find((each) => each.status === 'rejected')
    if (failed) this.reporter.warning(`Cannot show all of the logs: ${messageOf(failed.reason)}`)
    return !failed
  }

  private add(alloc: string, task: string, type: 'stdout' | 'stderr'): void {
    const key = `${alloc} ${task} ${type}`
    if (this.sources.has(key)) return
    const show = (line: string): void => this.reporter.taskLog(alloc, task, type, line.replace(/\r$/, ''))
    const lines = new LineSplitter(show, LONGEST_LINE)
    const source: Source = { alloc, task, type, offset: 0, lines }
    this.sources.set(key, source)
    if (this.followed.count >= FOLLOW_LIMIT) return
    this.followed.count++
    source.following = linked(this.api.signal)
    this.follow(this.api.until(source.following.signal), source)
      .catch(() => {}) // `drain` reads what is missing, and reports what cannot be read.
      .finally(() => this.followed.count--)
  }

  private async follow(api: Api, source: Source): Promise<never> {
    for (;;) {
      await this.read(api, source, true).catch((error) => {
        if (!(error instanceof TransientError)) throw error
      })
      await sleep(2000, api.signal)
    }
  }

  private read(api: Api, source: Source, follow: boolean): ReturnType<Api['readLog']> {
    return api.readLog(
      source.alloc,
      source.task,
      source.type,
      { origin: 'start', offset: source.offset, follow },
      (chunk) => {
        if (api.signal.aborted) return
        source.offset += chunk.length
        source.lines.push(chunk)
      },
    )
  }
}
