/** "1 node", "2 nodes". */
export function count(n: number, noun: string): string {
  return `${n} ${noun}${n === 1 ? '' : 's'}`
}

/** The prefix of an ID that Nomad's CLI and UI show. */
export function shortId(id: string): string {
  return id.slice(0, 8)
}

export function oneLine(text: string, limit = 1000): string {
  const line = text.replace(/\s+/g, ' ').trim()
  // Cutting between words keeps a secret whole, so that redaction still finds it.
  return line.length > limit ? `${line.slice(0, Math.max(0, line.lastIndexOf(' ', limit)))} …` : line
}

/** Adds a full stop, and a capital unless the text starts with a name such as a file's. */
export function sentence(text: string): string {
  return text.replace(/^[a-z](?=[a-z]*[ ,])/, (first) => first.toUpperCase()) + (/[.?!]$/.test(text) ? '' : '.')
}

/** The first few items, and how many more there are. */
export function some(items: readonly string[], limit = 3, separator = '; '): string {
  const more = items.length > limit ? [`and ${items.length - limit} more`] : []
  return [...items.slice(0, limit), ...more].join(separator)
}

/** Turns `jobVersion` into `job-version`. */
export function kebabCase(name: string): string {
  return name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)
}
