import type { Place } from './errors.ts'
import { linked } from './time.ts'

/** Where the engine runs: GitHub's runner or a terminal. Text reaches a host already redacted and defused. */
export interface Host {
  readonly env: NodeJS.ProcessEnv
  /** The folder that jobspecs may read from, and that file names in messages are relative to. */
  readonly workspace: string
  /** Aborts when the user or the CI system cancels the step. */
  readonly cancellation: AbortSignal
  info(line: string, isGoodNews?: boolean): void
  annotate(level: Level, text: string, place?: Place): void
  /** Lines that belong together under a title. */
  group(title: string, lines: readonly string[]): void
  /** What a job waits for now, or nothing once it is done. For a live display; changes also come through `info`. */
  waiting?(job: string, line: string | undefined): void
  mask?(secret: string): void
  idToken?(audience: string | undefined): Promise<string>
  /** Keeps a value for the phase that runs after a cancelled step. An empty value forgets it. */
  saveState?(name: string, value: string): void
}

export type Level = 'notice' | 'warning' | 'error'

/** Aborts at the first SIGINT or SIGTERM. `onRepeat` is called for each further one. */
export function cancellationBySignal(onRepeat: () => void = () => {}): AbortSignal {
  const controller = linked()
  const cancel = (): void => (controller.signal.aborted ? onRepeat() : controller.abort())
  process.on('SIGINT', cancel).on('SIGTERM', cancel)
  return controller.signal
}

/** How long a leftover, such as a connection that is still being made, may keep the process alive. */
const LINGER_MS = 100

/**
 * Lets the process end by itself, and forces it only after a pause. Straight after hard work, `process.exit` can
 * deadlock with a compiler thread of V8's that waits for a garbage collection.
 */
export async function exit(code: number): Promise<void> {
  process.exitCode = code
  await Promise.all(
    [process.stdout, process.stderr].map((stream) => new Promise((resolve) => stream.write('', resolve))),
  )
  setTimeout(() => process.exit(), LINGER_MS).unref()
}
