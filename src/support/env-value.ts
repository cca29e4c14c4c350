import { decoded, STRING_ESCAPES } from './escapes.ts'

const PART = /"(?<double>(?:[^"\\]|\\.)*)"?|'(?<single>[^']*)'?|#.*/gs

/**
 * What a task gets where an env template renders the line `NAME=text`. Nomad reads it with hashicorp/go-envparse, which
 * removes quotes anywhere in the text, undoes the escapes within double quotes, and cuts at any other `#`.
 */
export function envValueOf(text: string): string {
  const unquoted = text.replace(PART, (_, double?: string, single?: string) =>
    double === undefined ? (single ?? '') : decoded(double, STRING_ESCAPES),
  )
  return unquoted.trim()
}
