import { setMaxListeners } from 'node:events'

export const NANOS_PER_MS = 1e6

/** Why a wait was given up. It is the `reason` of every signal that this module makes. */
export class Interruption extends Error {
  override readonly name: string = 'Interruption'
  readonly status: 'timed-out' | 'cancelled'

  constructor(status: 'timed-out' | 'cancelled', message: string) {
    super(message)
    this.status = status
  }
}

export interface Deadline {
  /** When the time is up, by `Date.now()`. Progress can move it on, so read it anew each time. */
  readonly at: number
  /** Reaches every request and sleep. */
  signal: AbortSignal
  /** Aborts a moment after `signal`, which leaves time to say what went wrong. */
  grace: AbortSignal
  /** Starts the time again, unless the deadline is fixed or has passed. It never brings the end nearer. */
  noteProgress(progress?: Progress): void
  /** Calls the listener with each new end, until the function that it returns is called. */
  onMoved(listener: (at: number) => void): () => void
  /** Aborts both signals, and with them whatever is still open. */
  end(): void
}

export interface Progress {
  /** When the time starts again. Left out, now. */
  at?: number
  /** How long the next progress may take, where that is longer than the deadline's limit. */
  patienceMs?: number
}

export interface DeadlineOptions {
  /** How much of the time has passed already. */
  spentMs?: number
  /** The limit counts from the latest progress, and not from the start. */
  followsProgress?: boolean
}

const GRACE_MS = { 'timed-out': 1800, cancelled: 900 }
/** Node's timers overflow after 24.8 days. */
const LONGEST_TIMER_MS = 2 ** 31 - 1

export function startDeadline(
  limitMs: number,
  cancellation: AbortSignal,
  { spentMs = 0, followsProgress = false }: DeadlineOptions = {},
): Deadline {
  const main = linked()
  const grace = linked()
  const listeners = new Set<(at: number) => void>()
  const interrupt = (reason: Interruption): void => {
    main.abort(reason)
    setTimeout(() => grace.abort(main.signal.reason), GRACE_MS[reason.status]).unref()
  }
  let endsAt = 0
  let timer: NodeJS.Timeout | undefined
  const endAt = (at: number, after: string): void => {
    endsAt = at
    clearTimeout(timer)
    const leftMs = Math.min(Math.max(0, at - Date.now()), LONGEST_TIMER_MS)
    timer = setTimeout(() => interrupt(new Interruption('timed-out', `Timed out after ${after}`)), leftMs).unref()
  }
  endAt(Date.now() + limitMs - spentMs, formatDuration(limitMs))
  const release = whenAborted(cancellation, () => interrupt(new Interruption('cancelled', 'Cancelled')))
  return {
    get at() {
      return endsAt
    },
    signal: main.signal,
    grace: grace.signal,
    noteProgress({ at = Date.now(), patienceMs = 0 } = {}) {
      const allowedMs = Math.max(limitMs, patienceMs)
      if (!followsProgress || main.signal.aborted || at + allowedMs <= endsAt) return
      endAt(at + allowedMs, `${formatDuration(allowedMs)} without progress`)
      for (const listener of listeners) listener(endsAt)
    },
    onMoved(listener) {
      listeners.add(listener)
      return () => listeners.delete(listener)
    },
    end() {
      clearTimeout(timer)
      release()
      main.abort(DONE)
      grace.abort(DONE)
    },
  }
}

/** Runs `work` with a deadline of its own, which ends with the work. */
export async function bounded(
  limitMs: number,
  cancellation: AbortSignal | undefined,
  work: (deadline: Deadline) => Promise<unknown>,
): Promise<void> {
  const deadline = startDeadline(limitMs, cancellation ?? new AbortController().signal)
  await work(deadline).finally(deadline.end)
}

/** A deadline for part of the work. It ends with `parent`, and can be interrupted before that. */
export function nestedDeadline(parent: Deadline): Deadline & { interrupt(reason: Interruption): void } {
  const main = linked(parent.signal)
  const grace = linked(parent.grace)
  return {
    get at() {
      return parent.at
    },
    signal: main.signal,
    grace: grace.signal,
    noteProgress: parent.noteProgress,
    onMoved: parent.onMoved,
    interrupt(reason) {
      main.abort(reason)
      setTimeout(() => grace.abort(reason), GRACE_MS[reason.status]).unref()
    },
    end() {
      main.abort(DONE)
      grace.abort(DONE)
    },
  }
}

/** A controller that also aborts with each of `parents`. */
export function linked(...parents: (AbortSignal | undefined)[]): AbortController {
  const controller = new AbortController()
  setMaxListeners(0, controller.signal)
  for (const parent of parents.filter((each) => each !== undefined)) {
    const release = whenAborted(parent, () => controller.abort(parent.reason))
    whenAborted(controller.signal, release)
  }
  return controller
}

/**
 * Runs `work` with a signal that aborts after `limitMs`, with `parent`, or once the work is done.
 * When the time is up, `msLeft` may grant more.
 */
export async function within<T>(
  limitMs: number,
  parent: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
  msLeft: () => number = () => 0,
): Promise<T> {
  const controller = linked(parent)
  const check = (): void => {
    const ms = msLeft()
    if (ms > 0) timer = setTimeout(check, ms)
    else controller.abort(new Interruption('timed-out', `no answer within ${formatDuration(limitMs)}`))
  }
  let timer = setTimeout(check, limitMs)
  try {
    return await abortable(work(controller.signal), controller.signal)
  } finally {
    clearTimeout(timer)
    controller.abort(DONE)
  }
}

/** The reason for ending work that is no longer needed. It is made once, because making an error is slow. */
export const DONE: Interruption = new Interruption('cancelled', 'No longer needed')

/** Settles as `promise` does, or rejects with the signal's reason the moment that it aborts. */
export function abortable<T>(promise: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    promise.then(resolve, reject).finally(whenAborted(signal, () => reject(signal.reason)))
  })
}

export async function sleep(ms: number, signal: AbortSignal): Promise<void> {
  let timer: NodeJS.Timeout | undefined
  const passed = new Promise((resolve) => {
    // Node prints a warning for a time that has passed already.
    timer = setTimeout(resolve, Math.max(0, ms))
  })
  await abortable(passed, signal).finally(() => clearTimeout(timer))
}

/** Lets one side sleep until the other has news. */
export class Notifier {
  private readonly sleepers = new Set<() => void>()

  notify(): void {
    for (const wake of this.sleepers) wake()
  }

  /** Returns at the next notification or after `ms`, whichever is first. */
  wait(ms: number, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted()
    return new Promise((resolve, reject) => {
      const wake = (): void => {
        clearTimeout(timer)
        this.sleepers.delete(wake)
        release()
        if (signal.aborted) reject(signal.reason)
        else resolve()
      }
      const timer = setTimeout(wake, Math.max(0, ms))
      this.sleepers.add(wake)
      const release = whenAborted(signal, wake)
    })
  }
}

/** Node goes through all of a signal's listeners to add or remove one, and a step's deadline has some for each job. */
const REACTIONS = new WeakMap<AbortSignal, Set<() => void>>()

function whenAborted(signal: AbortSignal, react: () => void): () => void {
  if (signal.aborted) {
    react()
    return () => {}
  }
  const reactions = REACTIONS.get(signal) ?? listenTo(signal)
  reactions.add(react)
  return () => reactions.delete(react)
}

function listenTo(signal: AbortSignal): Set<() => void> {
  const reactions = new Set<() => void>()
  REACTIONS.set(signal, reactions)
  signal.addEventListener('abort', () => {
    for (const react of reactions) react()
  })
  return reactions
}

export function formatDuration(ms: number): string {
  if (ms < 59_950) return `${Number((ms / 1000).toFixed(ms < 1000 ? 3 : 1))}s`
  const seconds = Math.round(ms / 1000)
  const parts = { h: Math.floor(seconds / 3600), m: Math.floor(seconds / 60) % 60, s: seconds % 60 }
  return Object.entries(parts)
    .map(([unit, count]) => (count ? count + unit : ''))
    .join('')
}

/** The time since the step began. */
export function elapsed(ms: number): string {
  return ms < 59_950 ? `${(ms / 1000).toFixed(1)}s` : formatDuration(ms)
}

export function timeStamp(ms: number): string {
  return `[${elapsed(ms).padStart(5)}]`
}

/** A time in ISO 8601, to the minute, for a message. */
export function timeOf(time: string): string {
  return time.replace(/^(.{10})T(.{5}).*Z$/, '$1 $2 UTC')
}
