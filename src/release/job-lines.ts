// What one line of the `job` input means, and what it may have been meant to mean. No I/O.

import { matchesGlob } from '../support/glob.ts'

/** One way to read a line that is no job's ID. */
interface Reading {
  id: string
  namespace: string | undefined
}

/** Nomad takes almost any character in an ID, but one beyond these is more likely to be some other syntax. */
const USUAL = /^[\p{L}\p{N}_*?][\p{L}\p{N}_./:*?-]*$/u

/**
 * An exclusion in its plain form, and any other line as it is. YAML and shells need quotes or a backslash for a `!`, so
 * people write those also where they become part of the line.
 */
export function plainLine(line: string): string {
  const unquoted = (text: string): string => /^(["'`])(.*)\1$/s.exec(text)?.[2]?.trim() ?? text
  const excluded = /^\\?!\s*(.*)$/s.exec(unquoted(line.trim()))?.[1]
  return excluded === undefined ? line : `!${unquoted(excluded)}`
}

export function isExclusion(line: string): boolean {
  return line.startsWith('!')
}

/** Whether the line has a `!` anywhere, of any width. */
export function hasExclusionMark(line: string): boolean {
  return line.normalize('NFKC').includes('!')
}

export function isPattern(line: string): boolean {
  return /[*?]/.test(line)
}

export function prefixOf(pattern: string): string {
  return pattern.split(/[*?]/, 1)[0] ?? ''
}

/** In a pattern, `*` stands for any characters and `?` for one. */
export function matches(pattern: string, id: string): boolean {
  return isPattern(pattern) ? matchesGlob(pattern, id, { anyOne: true }) : pattern === id
}

/**
 * What a line would mean if its commas separated IDs, `@` began a namespace, and the quotes and signs around an ID were
 * not there.
 */
export function otherReadings(line: string): Reading[] {
  if (USUAL.test(line)) return []
  return line
    .split(/[,;|]/)
    .map((part) => /[\p{L}\p{N}_*?](?:.*[\p{L}\p{N}_*?])?/su.exec(part)?.[0] ?? '')
    .flatMap((part): Reading[] => {
      const [, id, namespace] = /^(.+)@([\w-]+)$/.exec(part) ?? []
      return [{ id: part, namespace: undefined }, ...(id ? [{ id, namespace }] : [])]
    })
    .filter(({ id }) => id !== '' && id !== line)
}

/**
 * For an exclusion that matches no job, this gives the fix where that cannot be just because its job is gone. `lines` are
 * the other lines of `job`, and `ids` the jobs that they select.
 */
export function fixForExclusion(
  exclusion: string,
  lines: readonly string[],
  ids: readonly string[],
  noun: 'job' | 'app' = 'job',
): string | undefined {
  const readings = [exclusion, ...otherReadings(exclusion).map(({ id }) => id)].map(looseForm)
  const meant = ids.find((id) => readings.some((reading) => matches(reading, looseForm(id))))
  if (meant) return `Give each ${noun} to keep a line of its own, such as !${meant}.`
  const id = noun === 'job' ? 'ID' : 'name'
  if (!USUAL.test(exclusion)) return `Write one ${id} or pattern after the \`!\`. A pattern knows only * and ?.`
  const patterns = lines.filter(isPattern)
  if (patterns.length === 0 || lines.some((line) => mayOverlap(line, exclusion))) return undefined
  return `There is no such ${noun}, and ${patterns[0]} could never match one. Write the ${noun}'s whole ${id}, or remove the line.`
}

/** An ID without what people get wrong: its case, its separators, leading zeros, and the rest of its file's path. */
function looseForm(id: string): string {
  return id
    .normalize('NFKC')
    .toLowerCase()
    .replace(/^(?:.*\/)?([^/]*?)(?:\.(?:nomad|hcl|json))+$/, '$1')
    .replace(/(?<!\d)0+(?=\d)|[^\p{L}\p{N}*?]/gu, '')
}

function mayOverlap(one: string, other: string): boolean {
  if (!isPattern(one) || !isPattern(other)) return matches(one, other) || matches(other, one)
  return prefixOf(one).startsWith(prefixOf(other)) || prefixOf(other).startsWith(prefixOf(one))
}
