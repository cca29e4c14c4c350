// Streams the logs of dispatched work as it runs.

import type { Api } from '../nomad/api.ts'
import { LineSplitter } from '../nomad/bodies.ts'
import { TransientError } from '../nomad/faults.ts'
import type { Log } from '../report/log.ts'
import { messageOf } from '../support/errors.ts'
import { DONE, linked, sleep } from '../support/time.ts'
import { shortId } from '../support/words.ts'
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

let followed = 0

export class TaskLogs {
  private readonly sources = new Map<string, Source>()
  private readonly api: Api
  private readonly log: Log

  constructor(api: Api, log: Log) {
    this.api = api
    this.log = log
  }

  /** Starts to follow each task that has started. */
  notice({ own }: View): void {
    for (const alloc of own) {
      for (const [task, state] of Object.entries(alloc.TaskStates ?? {})) {
        if (state.State !== 'running' && !state.Events?.some((event) => event.Type === 'Started')) continue
        for (const type of ['stdout', 'stderr']) this.add(alloc.ID, task, type)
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
    if (failed) this.log.warning(`Cannot show all of the logs: ${messageOf(failed.reason)}`)
    return !failed
  }

  private add(alloc: string, task: string, type: string): void {
    const key = `${alloc} ${task} ${type}`
    if (this.sources.has(key)) return
    const lines = new LineSplitter((line) => {
      for (const part of this.log.clean(line.replace(/\r$/, '')).split('\n')) {
        this.log.info(`${shortId(alloc)} ${task} ${type} | ${part}`)
      }
    }, LONGEST_LINE)
    const source: Source = { alloc, task, type, offset: 0, lines }
    this.sources.set(key, source)
    if (followed >= FOLLOW_LIMIT) return
    followed++
    source.following = linked(this.api.signal)
    this.follow(this.api.until(source.following.signal), source)
      .catch(() => {}) // `drain` reads what is missing, and reports what cannot be read.
      .finally(() => followed--)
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
