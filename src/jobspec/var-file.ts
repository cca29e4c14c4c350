import type { Source } from './source.ts'
import { bodyMembers } from './syntax/hcl-json.ts'
import { parseJson } from './syntax/json.ts'
import { parseNative } from './syntax/native.ts'
import type { Attribute } from './syntax/tree.ts'

export interface VarFile {
  source: Source
  attributes: Attribute[]
}

export function parseVarFile(source: Source): VarFile {
  const attributes = source.isJson ? jsonAttributes(source) : nativeAttributes(source)
  const seen = new Set<string>()
  for (const { name, start } of attributes) {
    if (seen.has(name)) throw source.failure(`"${name}" is set twice in this file. Remove one of them.`, start)
    seen.add(name)
  }
  return { source, attributes }
}

function jsonAttributes(source: Source): Attribute[] {
  const members = bodyMembers(source.parse(parseJson))
  return members.map(({ name, key, value }) => ({ name, value, start: key.start, end: value.end }))
}

function nativeAttributes(source: Source): Attribute[] {
  const { attributes, blocks } = source.parse(parseNative, formatHint(source))
  const [block] = blocks
  if (block) throw source.failure('A var-file holds only name = value lines, and no blocks.', block.start)
  return attributes
}

/** The content decides the format, so a file's name may explain why it was not understood. */
function formatHint({ name }: Source): string {
  if (/\.ya?ml$/i.test(name)) return " A var-file is HCL or JSON. Levant's YAML files go to `levant render`."
  return /\.json$/i.test(name) ? ' It was read as HCL, because JSON must start with "{".' : ''
}
