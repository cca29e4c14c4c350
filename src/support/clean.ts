// Makes text from a job, a log or a server safe to show.

import { stripVTControlCharacters } from 'node:util'
import type { Secrets } from './secrets.ts'

/** Removes secrets, control characters, and whatever a CI runner would obey. Line breaks are kept. */
export function cleanText(text: string, secrets: Secrets): string {
  // Redacting twice catches a secret that holds control characters, and one that they split.
  return disarmCommands(secrets.redact(printable(secrets.redact(text))))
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
