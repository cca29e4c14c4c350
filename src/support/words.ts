/** "1 node", "2 nodes". */
export function count(n: number, noun: string): string {
  return `${n} ${noun}${n === 1 ? '' : 's'}`
}

/** The prefix of an ID that Nomad's CLI and UI show. */
export function shortId(id: string): string {
  return id.slice(0, 8)
}

/** It follows text that `oneLine` has cut. Redaction hides the beginning of a secret that stands before it. */
export const CUT_MARK = ' …'

export function oneLine(text: string, limit = 1000): string {
  const line = text.replace(/\s+/g, ' ').trim()
  if (line.length <= limit) return line
  const end = endOfLastWord(line.slice(0, limit + 1))
  return end > 0 ? line.slice(0, end) + CUT_MARK : `(${line.length} characters, too long to show)`
}

/**
 * A runner masks secrets that the step does not know, but only whole ones, so no word is cut in two. In text with few
 * spaces, such as JSON, HTML or Chinese, punctuation and any character beyond ASCII end a word too.
 */
function endOfLastWord(text: string): number {
  const space = text.lastIndexOf(' ')
  return space >= text.length / 2 ? space : text.search(/[ ",;<>()[\]{}\u0080-\ud7ff][^ ",;<>()[\]{}\u0080-\ud7ff]*$/)
}

/** Whether the text ends in a command line for Nomad or for this program, which its reader may paste. */
export function endsInCommand(text: string): boolean {
  return /: nomad(?:-deploy| acl| alloc| deployment| job| namespace| node| var| volume) [a-z](?:[^.;]|\.\S)*$/.test(
    text,
  )
}

/** Adds a full stop, except to a command line, and a capital unless the text starts with a name such as a file's. */
export function sentence(text: string): string {
  const end = /[.?!]$/.test(text) || endsInCommand(text) ? '' : '.'
  return text.replace(/^[a-z](?=[a-z]*[ ,])/, (first) => first.toUpperCase()) + end
}

/** The first few items, and how many more there are. */
export function some(items: readonly string[], limit = 3, separator = '; '): string {
  const more = items.length > limit ? [`and ${items.length - limit} more`] : []
  return [...items.slice(0, limit), ...more].join(separator)
}

/** "a, b and c", or the first few and how many more there are. */
export function listed(items: readonly string[], limit = items.length): string {
  const shown = items.length > limit ? [...items.slice(0, limit), `${items.length - limit} more`] : items
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : shown.join('')
}

/** Turns `jobVersion` into `job-version`. */
export function kebabCase(name: string): string {
  return name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)
}
