// Puts text from a job, a log or a server into GitHub's Markdown so that it stays text. Nothing is escaped, because
// the runner masks the workflow's secrets in the source of a summary, line by line, and an escape would hide a secret
// from it. See CreateStepSummaryCommand in src/Runner.Worker/FileCommandManager.cs of actions/runner.

/** A code span, on one line. GitHub makes no link, mention or reference within one. */
export function code(value: string): string {
  const line = value.replace(/[\r\n\u2028\u2029]+/g, ' ').trim()
  const ticks = '`'.repeat(longestTicks(line) + 1)
  const space = line === '' || line.includes('`') ? ' ' : ''
  return ticks + space + line + space + ticks
}

/** Our own code spans, such as an input's name, and an allocation's index. */
const HARMLESS_MARKUP = /`[a-z][\w:= -]*`|\[\d+\](?![([:])/g
const PLAIN_TEXT = /^(?!\d+[.)])[\p{L}\p{N}](?:[\p{L}\p{N} .,;:"'()%/=?+…-]|(?<=[\p{L}\p{N}])_(?=[\p{L}\p{N}]))*$/u
/** GitHub makes a link of a web address and of `GH-1`, and a picture of `:smile:`. */
const AUTOMATIC = /:\/\/|www\.|\bgh-\d|:[\w+-]+:/i
/** The address of an allocation, as a probe asks for it. */
const ALLOCATION_URL = /(?<= )https?:\/\/[\d.]+:\d+[\w/.?=&%-]*?(?=[.,;:]?(?: |$))/g
/** Up to the first colon outside quotes, a message is in our own words. Text from elsewhere can only follow it. */
const OWN_OPENING = /^((?:[^":`]|"[^"`]*"|`[^`]*`)+?:) (\S.*)$/s

/**
 * A sentence. It stays as it is where no part of it could be read as Markdown. Otherwise all that follows our own
 * opening becomes one code span, since a backtick in the middle of a secret would hide that from the runner.
 */
export function prose(value: string): string {
  const [, opening, rest = ''] = OWN_OPENING.exec(value) ?? []
  const plainOpening = opening && asPlain(opening)
  return asPlain(value) ?? (plainOpening ? `${plainOpening} ${code(rest)}` : code(value))
}

function asPlain(value: string): string | undefined {
  const bare = value.replace(HARMLESS_MARKUP, 'x.').replace(ALLOCATION_URL, 'x')
  const isPlain = PLAIN_TEXT.test(bare) && !AUTOMATIC.test(bare) && !value.includes('``')
  return isPlain ? value.replace(ALLOCATION_URL, code) : undefined
}

export function block(value: string, language = 'text'): string {
  const fence = '`'.repeat(Math.max(3, longestTicks(value) + 1))
  return `${fence}${language}\n${value}\n${fence}`
}

function longestTicks(value: string): number {
  let longest = 0
  for (const [run] of value.matchAll(/`+/g)) longest = Math.max(longest, run.length)
  return longest
}

/** `label` is Markdown already. */
export function link(label: string, url: string | null): string {
  if (!url) return label
  const encode = (character: string): string =>
    `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`
  const target = url.replace(/[()<>\s|\\'"`]/g, encode)
  // Markdown parsers disagree on where a label ends if its code span holds a backtick.
  return label.includes('``') ? `${label} [open](${target})` : `[${label}](${target})`
}

/**
 * The cells are Markdown already. A pipe ends a cell even within a code span, unless it is escaped, so rows that hold
 * one become a list.
 */
export function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  if (rows.some((cells) => cells.some((cell) => cell.includes('|')))) {
    return [`**${head.join(' · ')}**\n`, ...rows.map((cells) => `- ${cells.filter(Boolean).join(' · ')}`)].join('\n')
  }
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n')
}

/** GitHub reads no Markdown in `title`, so it must be our own words. */
export function details(title: string, body: string): string {
  return `<details><summary>${title}</summary>\n\n${body}\n\n</details>`
}
