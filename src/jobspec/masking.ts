// Keeps the secrets among a jobspec's variables out of everything that is printed.
import { secretsWithin } from '../support/secrets.ts'
import type { Declaration } from './declarations.ts'
import type { Jobspec } from './jobspec.ts'
import type { Source } from './source.ts'

const QUOTED = /"((?:[^"\\]|\\.)+)"/g
/** Nomad quotes single characters and short keywords of the jobspec, which any long secret would hold by chance. */
const SHORTEST_PART = 4

/** It reads the text loosely, so that the secrets of a malformed file are known before its error is reported. */
export function secretsInVarFile({ text, isJson }: Source): string[] {
  return secretsWithin('', isJson ? text : `{${text}\n}`)
}

export function secretsInDefaults({ text }: Source, declarations: ReadonlyMap<string, Declaration>): string[] {
  return [...declarations].flatMap(([name, { fallback }]) =>
    fallback ? secretsIn(name, text.slice(fallback.start, fallback.end)) : [],
  )
}

export function isSecretName(name: string): boolean {
  return secretsWithin(name, 'any value').length > 0
}

/**
 * Nomad's message without what it quotes from the given values. Masking finds only whole secrets, and Nomad may quote a
 * part of one. An error within a value hides the parts of any value, since a malformed one may hold anything.
 */
export function withoutValues(message: string, isWithinValue: boolean, jobspec: Jobspec): string {
  const values = [...jobspec.assignments].flatMap(([name, { text }]) => [
    ...secretsIn(name, text),
    ...(isWithinValue ? [text] : []),
  ])
  return message.replace(QUOTED, (whole, part: string) => {
    const isTelling = !jobspec.declarations.has(part) && (isWithinValue || part.length >= SHORTEST_PART)
    return isTelling && values.some((value) => value.includes(part)) ? '"…"' : whole
  })
}

function secretsIn(name: string, expression: string): string[] {
  return secretsWithin('', `{${JSON.stringify(name)} = ${expression}\n}`)
}
