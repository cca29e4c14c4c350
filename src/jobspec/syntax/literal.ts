import type { Expression } from './tree.ts'

/** An HCL string that means exactly `text`. `$` and `%` go as code points, since doubling them is ambiguous in runs. */
export function quote(text: string): string {
  const escaped = text.replace(/["\\\p{Cc}]|[$%](?=[$%{])/gu, (character) =>
    '"\\'.includes(character) ? `\\${character}` : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
  return `"${escaped}"`
}

/** A JSON value in native syntax, with its strings taken literally. */
export function nativeOf(json: Expression): string {
  if (json.kind === 'string') return quote(json.value)
  if (json.kind === 'tuple') return `[${json.items.map(nativeOf).join(', ')}]`
  if (json.kind !== 'object') return 'text' in json ? json.text : ''
  return `{${json.entries.map(({ key, value }) => `${nativeOf(key)} = ${nativeOf(value)}`).join(', ')}}`
}
