import { stripVTControlCharacters } from 'node:util'
import type { Host, Level } from '../host.ts'
import type { Place } from '../support/errors.ts'
import type { Secrets } from '../support/secrets.ts'

/** The one way to the host's log: nothing passes that is a secret, or that a CI runner would obey. */
export class Log {
  readonly secrets: Secrets
  private readonly host: Host
  private readonly prefix: string

  constructor(host: Host, secrets: Secrets, prefix = '') {
    this.host = host
    this.secrets = secrets
    this.prefix = prefix
  }

  /** A log whose every line names the job. */
  about(job: string): Log {
    return new Log(this.host, this.secrets, `${job}: `)
  }

  info(text: string): void {
    for (const line of text === '' ? [] : this.clean(text).split('\n')) this.host.info(this.line(line))
  }

  /** The last word on a job that went well. */
  verdict(text: string): void {
    this.host.info(this.line(text), true)
  }

  notice(text: string): void {
    this.annotate('notice', text)
  }

  warning(text: string): void {
    this.annotate('warning', text)
  }

  annotate(level: Level, text: string, place?: Place): void {
    this.host.annotate(level, this.clean(this.prefix + text), place && { ...place, file: this.clean(place.file) })
  }

  group(title: string, text: string): void {
    this.host.group(this.line(title), this.clean(text).split('\n'))
  }

  waiting(reason: string | undefined): void {
    this.host.waiting?.(this.prefix, reason && this.line(reason))
  }

  /** Text that is fit to show anywhere, line breaks kept. */
  clean(text: string): string {
    // Redacting twice catches a secret that holds control characters, and one that they split.
    return defuse(this.secrets.redact(printable(this.secrets.redact(text))))
  }

  private line(text: string): string {
    return this.clean(this.prefix + text).replaceAll('\n', ' ')
  }
}

function printable(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/\r\n?|[\u0085\u2028\u2029]/g, '\n')
    .replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069\ufeff]/gu, '')
}

/** GitHub obeys `::command` at a line's start and `##[command]` anywhere; Azure and TeamCity, `##word[`. */
function defuse(text: string): string {
  return text.replace(/^([^\S\n]*):(?=:)/gm, '$1: ').replace(/##(vso|teamcity)?\[/gi, '## $1[')
}
