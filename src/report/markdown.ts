// Puts text from a job, a log or a server into GitHub's Markdown so that it stays text.

/** On one line, and fit for a table cell. A zero-width space keeps GitHub from making mentions and references. */
export function text(value: string): string {
  return value
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`)
    .replace(/[\\`*_[\]|~$!]|:(?=\S)|(?<=www)\.|^[-+=]|(?<=^\d+)[.)]/gi, '\\$&')
    .replace(/@|(?<!&)#/g, '\\$&&#8203;')
}

/** A code span, fit for a table cell. */
export function code(value: string): string {
  const line = value.replace(/\s+/g, ' ')
  // Within a table a pipe ends the cell even in a code span, and outside one its escape would show.
  return /[`|<]/.test(line) || line.trim() === '' ? `<code>${text(line)}</code>` : `\`${line}\``
}

export function block(value: string, language = 'text'): string {
  let longest = 2
  for (const [run] of value.matchAll(/`+/g)) longest = Math.max(longest, run.length)
  const fence = '`'.repeat(longest + 1)
  return `${fence}${language}\n${value}\n${fence}`
}

/** `label` is Markdown already. */
export function link(label: string, url: string | null): string {
  if (!url) return label
  return `[${label}](${url.replace(/[()<>\s|\\'"`]/g, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`)})`
}

/** The cells are Markdown already. */
export function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n')
}

export function details(title: string, body: string): string {
  return `<details><summary>${title}</summary>\n\n${body}\n\n</details>`
}
