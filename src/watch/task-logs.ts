// Streams the logs of batch work as it runs.

import pLimit from 'p-limit'
import { hasEnded, hasStarted, isKill } from '../model/allocation.ts'
import type { Allocation, TaskState } from '../model/nomad.ts'
import type { Reporter } from '../model/reporter.ts'
import { nameOfLog } from '../model/task-log.ts'
import type { Api } from '../nomad/api.ts'
import { messageOf } from '../support/errors.ts'
import { DONE, linked, sleep } from '../support/time.ts'
import { some } from '../support/words.ts'
import type { View } from '../verdict/view.ts'
import type { LogName } from './log-reader.ts'
import { LogReader } from './log-reader.ts'
import type { LogSecrets, TaskRef } from './log-secrets.ts'

interface Log extends LogName {
  reader: LogReader
  source: TaskRef
  /** The task's latest state. */
  state: TaskState
  /** The last lines, which are kept for the summary. */
  tail: Tail
  hasGap: boolean
  /** It is set while the log is followed, or its rest is read in the background. */
  reading?: { stop: AbortController; done: Promise<void> }
  /** The task has ended, and the rest of its log has been asked for. */
  isClosing: boolean
  isComplete: boolean
  /** Why the rest could not be read in the background. */
  failure?: unknown
}

/** How many logs are being followed. All jobs of a step share one count. */
export interface FollowedLogs {
  count: number
}

/** Each followed log holds a connection. The others wait for a free one, or for the end of their task. */
const FOLLOW_LIMIT = 6
const CONCURRENT_READS = 4
/** Nomad writes a task's output to its log file every 100 ms (`bufferFlushDuration` in `client/logmon/logging`). */
const FLUSH_MS = 100
/** After a timeout or a cancellation, the rest of the grace goes to the diagnosis. */
const INTERRUPTED_MS = 800
/** How long the variables of a task that has ended may take to read. */
const MASKING_MS = 15_000
const TAIL_CHARACTERS = 32 * 1024
/** The summary shows the tails of this many logs. */
const TAIL_LIMIT = 6

export class TaskLogs {
  private readonly logs = new Map<string, Log>()
  /** Whether each allocation's logs are shown. It is decided when the allocation is first seen. */
  private readonly isShown = new Map<string, boolean>()
  private readonly reads = pLimit(CONCURRENT_READS)
  private readonly api: Api
  private readonly reporter: Reporter
  private readonly followed: FollowedLogs
  private readonly secrets: LogSecrets
  private hasShownAll = false

  constructor(api: Api, reporter: Reporter, step: { followedLogs: FollowedLogs; logSecrets: LogSecrets }) {
    this.followed = step.followedLogs
    this.secrets = step.logSecrets
    this.api = api
    this.reporter = reporter
  }

  /** Follows each task that has started, and reads the rest of each that has ended. */
  notice(view: View): void {
    for (const alloc of view.own) {
      if (!this.isShown.has(alloc.ID)) this.isShown.set(alloc.ID, isNewOutput(alloc, view))
      if (!this.isShown.get(alloc.ID)) continue
      const started = Object.entries(alloc.TaskStates ?? {}).filter(([, state]) => hasStarted(state))
      for (const [task, state] of started) {
        this.update({ job: view.job, alloc, task }, 'stdout', state)
        this.update({ job: view.job, alloc, task }, 'stderr', state)
      }
    }
  }

  /** Shows what is left of every log. It tells whether the ends of all the work's logs have been shown. */
  async drain(api: Api): Promise<boolean> {
    const logs = [...this.logs.values()]
    const readRest = async (log: Log): Promise<void> => {
      if (!log.isClosing) log.reading?.stop.abort(DONE)
      await log.reading?.done
      if (log.isComplete) return
      const isInterrupted = this.api.signal.aborted
      if (log.failure && !isInterrupted) throw log.failure
      await (isInterrupted ? api.briefly((brief) => this.finish(brief, log), INTERRUPTED_MS) : this.finish(api, log))
    }
    const results = await Promise.allSettled(logs.map(readRest))
    const failures = logs.flatMap((log, at) => {
      const result = results[at]
      return result?.status === 'rejected' ? [{ name: nameOf(log), why: messageOf(result.reason) }] : []
    })
    const unread = failures.map(({ name }) => name)
    if (failures[0]) this.reporter.warning(`Cannot show all of the logs: ${failures[0].why}\nUnread: ${some(unread)}.`)
    const rotated = logs.filter((log) => log.hasGap).map(nameOf)
    if (rotated.length > 0) {
      this.reporter.warning(
        `Lines may be missing from ${some(rotated)}: Nomad deleted a log file before it was read to its end. Raise \`max_files\` or \`max_file_size\` in the task's \`logs\` block.`,
      )
    }
    this.hasShownAll = failures.length === 0 && ![...this.isShown.values()].includes(false)
    return this.hasShownAll
  }

  /**
   * After a red verdict, this gives the summary the last `lines` lines of the tasks that did not succeed. Where `drain`
   * could not show everything it does nothing, because the diagnosis then reads the tails from Nomad.
   */
  reportTails(lines: number): void {
    if (!this.hasShownAll || lines === 0) return
    const logs = [...this.logs.values()].filter(({ state, tail }) => !hasSucceeded(state) && !tail.isEmpty)
    const failed = logs.filter(({ state }) => state.Failed)
    for (const log of (failed.length > 0 ? failed : logs).slice(-TAIL_LIMIT)) {
      this.reporter.logTail(nameOf(log), log.tail.last(lines))
    }
  }

  private update(source: TaskRef, stream: LogName['stream'], state: TaskState): void {
    const name = { allocationId: source.alloc.ID, task: source.task, stream }
    const key = `${name.allocationId} ${name.task} ${name.stream}`
    const log = this.logs.get(key) ?? this.open(name, source, state)
    this.logs.set(key, log)
    log.state = state
    if (state.State === 'dead') {
      if (!log.isClosing) this.close(log)
    } else if (!log.reading && this.followed.count < FOLLOW_LIMIT) {
      this.follow(log)
    }
  }

  private open(name: LogName, source: TaskRef, state: TaskState): Log {
    const { reporter } = this
    const reader = new LogReader(name, {
      line: (text) => {
        log.tail.add(text)
        reporter.taskLog(name.allocationId, name.task, name.stream, text)
      },
      gap: () => {
        log.hasGap = true
        reporter.info(`Lines may be missing here from ${nameOf(name)}.`)
      },
      drained: () => reporter.drained(),
    })
    const log: Log = {
      ...name,
      reader,
      source,
      state,
      tail: new Tail(),
      hasGap: false,
      isClosing: false,
      isComplete: false,
    }
    return log
  }

  private follow(log: Log): void {
    this.followed.count++
    const stop = linked(this.api.signal)
    const api = this.api.until(stop.signal)
    const done = this.secrets
      .maskFor(api, log.source)
      .then((mayShow) => (mayShow ? log.reader.follow(api) : undefined))
      .catch(() => {}) // `drain` reads what is missing, and reports what cannot be read.
      .finally(() => this.followed.count--)
    Object.assign(log, { reading: { stop, done }, isClosing: false, isComplete: false, failure: undefined })
  }

  /** Frees the connection of a task that has ended, and reads the rest of its log before Nomad garbage-collects it. */
  private close(log: Log): void {
    const before = log.reading
    before?.stop.abort(DONE)
    const stop = linked(this.api.signal)
    const done = Promise.resolve(before?.done)
      .then(() => this.finish(this.api.until(stop.signal), log))
      .catch((error) => {
        log.failure = error
      })
      .finally(() => {
        stop.abort(DONE)
        log.reading = undefined
      })
    Object.assign(log, { reading: { stop, done }, isClosing: true })
  }

  private async finish(api: Api, log: Log): Promise<void> {
    await sleep(FLUSH_MS, api.signal)
    const mayShow = await this.reads(() => api.briefly((brief) => this.secrets.maskFor(brief, log.source), MASKING_MS))
    if (mayShow) await log.reader.readToEnd(api, this.reads)
    log.isComplete = true
    if (hasSucceeded(log.state)) log.tail = new Tail()
  }
}

/** The last lines of a log, up to about `TAIL_CHARACTERS`. */
class Tail {
  private lines: string[] = []
  private characters = 0

  get isEmpty(): boolean {
    return this.lines.length === 0
  }

  add(line: string): void {
    this.lines.push(line)
    this.characters += line.length + 1
    if (this.characters < 2 * TAIL_CHARACTERS) return
    let dropped = 0
    while (this.characters > TAIL_CHARACTERS && dropped < this.lines.length - 1) {
      this.characters -= (this.lines[dropped++]?.length ?? 0) + 1
    }
    this.lines = this.lines.slice(dropped)
  }

  last(count: number): string {
    return this.lines.slice(-count).join('\n')
  }
}

/**
 * An allocation that was updated in place has an earlier version's output in its logs. One that had ended before the
 * step began holds the output of an earlier run.
 */
function isNewOutput(alloc: Allocation, { job, since }: View): boolean {
  return alloc.CreateIndex >= job.JobModifyIndex && (alloc.CreateIndex >= since || !hasEnded(alloc))
}

/** A task that Nomad has killed is `dead` and not `Failed` too, but it has not succeeded. */
function hasSucceeded({ State, Failed, Events }: TaskState): boolean {
  return State === 'dead' && !Failed && !Events?.some(isKill)
}

function nameOf({ allocationId, task, stream }: LogName): string {
  return nameOfLog(stream, task, allocationId)
}
