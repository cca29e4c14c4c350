// The one way for the engine to say something. It cleans all text, and prints nothing itself.

import { cleanText } from '../support/clean.ts'
import { Secrets } from '../support/secrets.ts'
import { listed } from '../support/words.ts'
import type { Command } from './command.ts'
import type { EventData, Listener } from './events.ts'

/** A command that a message advises. In a step with `app`, it is about the app. */
export interface NextStep {
  command: Command
  job: { id: string; namespace: string; region?: string }
  inputs?: Record<string, string | true>
}

/** Where the events go. */
export interface Audience {
  listener: Listener
  /** When the step began, on the clock of `performance.now()`. */
  startedAt: number
  /** Resolves once the listener can take more. Whoever emits much, such as a task's log, waits for it. */
  drained?: () => Promise<void>
  /** A terminal spells a command out, so that it can be pasted. */
  commandLineOf?: (next: NextStep) => string
}

export class Reporter {
  readonly secrets: Secrets
  readonly job: string | undefined
  private readonly audience: Audience
  private readonly app: string | undefined

  constructor(audience: Audience, secrets?: Secrets, job?: string, app?: string) {
    this.audience = audience
    this.secrets = secrets ?? new Secrets((value) => this.emit({ type: 'secret', value }))
    this.job = job
    this.app = app
  }

  /** A reporter whose every event names the job. */
  about(job: string): Reporter {
    return new Reporter(this.audience, this.secrets, this.clean(this.app ? `${this.app}/${job}` : job), this.app)
  }

  /** A reporter for one of a step's many apps, whose jobs may have the same IDs as another's. */
  aboutApp(app: string): Reporter {
    return new Reporter(this.audience, this.secrets, this.clean(app), app)
  }

  get elapsedMs(): number {
    return performance.now() - this.audience.startedAt
  }

  progress(text: string): void {
    this.emit({ type: 'progress', text: this.clean(text) })
  }

  waiting(text: string | undefined): void {
    this.emit({ type: 'waiting', text: text && this.clean(text) })
  }

  info(text: string): void {
    this.emit({ type: 'info', text: this.clean(text) })
  }

  notice(text: string): void {
    this.emit({ type: 'notice', text: this.clean(text) })
  }

  warning(text: string): void {
    this.emit({ type: 'warning', text: this.clean(text) })
  }

  diagnosis(title: string, text: string): void {
    this.emit({ type: 'diagnosis', title: this.clean(title), text: this.clean(text) })
  }

  /** The end of a log that has been streamed already. The summary shows it, and the log does not repeat it. */
  logTail(title: string, text: string): void {
    this.emit({ type: 'diagnosis', title: this.clean(title), text: this.clean(text), isRepeat: true })
  }

  details(title: string, text: string): void {
    this.emit({ type: 'details', title: this.clean(title), text: this.clean(text) })
  }

  taskLog(allocationId: string, task: string, stream: 'stdout' | 'stderr', line: string): void {
    for (const text of this.clean(line).split('\n')) {
      this.emit({ type: 'task-log', allocationId, task: this.clean(task), stream, text })
    }
  }

  async drained(): Promise<void> {
    await this.audience.drained?.()
  }

  /** "Run …", in the host's own terms. It must end its message, since a command line takes no full stop. */
  howToRun(next: NextStep): string {
    const line = this.audience.commandLineOf?.(next)
    if (line) return `Run: ${line}`
    const inputs = Object.entries(next.inputs ?? {}).map(([name, value]) => `\`${name}: ${value}\``)
    return `Run \`command: ${next.command}\`${inputs.length > 0 ? ` with ${listed(inputs)}` : ''}.`
  }

  clean(text: string): string {
    return cleanText(text, this.secrets)
  }

  private emit(data: EventData): void {
    this.audience.listener({ ...data, job: this.job, elapsedMs: this.elapsedMs })
  }
}
