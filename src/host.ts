import type { Place } from './support/errors.ts'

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
