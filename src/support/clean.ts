// Makes text from a job, a log or a server safe to show.

import { stripVTControlCharacters } from 'node:util'
import type { Secrets } from './secrets.ts'
import { withoutUrlCredentials } from './url-credentials.ts'

/** Removes secrets, credentials in URLs, control characters, and whatever a CI runner would obey. Line breaks are kept. */
export function cleanText(text: string, secrets: Secrets): string {
  // The first redaction catches a secret that holds control characters, and the second one that they split.
  const redacted = secrets.redact(text)
  const shown = printable(redacted)
  return disarmCommands(withoutUrlCredentials(shown === redacted ? shown : secrets.redact(shown)))
}

function printable(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/\r\n?|[\u0085\u2028\u2029]/g, '\n')
    .replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069\ufeff]/gu, '')
}

/** GitHub obeys `::command` at a line's start and `##[command]` anywhere; Azure and TeamCity, `##word[`. */
export function disarmCommands(text: string): string {
  return text.replace(/^([^\S\n]*):(?=:)/gm, '$1: ').replace(/##(vso|teamcity)?\[/gi, '## $1[')
}
