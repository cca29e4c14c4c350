// The jobspecs of a command line: the words that belong to no flag, and standard input.

import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { MAX_BYTES } from '../../jobspec/limits.ts'
import { UserError } from '../../support/errors.ts'
import { decodeText } from '../../support/text.ts'
import type { CommandLine } from './flags.ts'

const JOBSPEC_COMMANDS = ['deploy', 'plan']

/** Refuses a word that was not meant as a jobspec, before the step can quote it as a missing file. */
export function refuseStrayWords({ raw, words }: CommandLine): void {
  const folder = raw['working-directory']?.trim() || '.'
  const takesIds = !JOBSPEC_COMMANDS.includes(raw.command ?? '')
  for (const word of words) {
    const problem = isJobspec(word.value, folder) ? undefined : problemOf(word, takesIds)
    if (problem) throw new UserError(problem)
  }
}

/** It gives undefined for a word that may be a file's name with a typing error, which the step reports better. */
function problemOf({ value, position, follows }: CommandLine['words'][number], takesIds: boolean): string | undefined {
  if (follows) {
    const idHint = takesIds ? ' To name a job by its ID, use --job.' : ''
    return `Argument ${position} follows --${follows}, and is no jobspec. Put quotes around a value with spaces, and repeat the flag for each item.${idHint}`
  }
  if (value.includes('=')) return `Argument ${position} is no jobspec. For a variable, write --var name=value.`
  if (!takesIds || /[/\\]/.test(value)) return undefined
  const id = /^[\w.-]+$/.test(value) ? value : `'${value}'`
  return `There is no jobspec file "${value}". To name a job by its ID, use --job ${id}.`
}

/** A file, or what is written as a file's name, a glob of paths, a list of files, or a jobspec's text. */
function isJobspec(word: string, folder: string): boolean {
  return (
    /^(-|-{3,}|!.*|\[.*\])$|\.(nomad|hcl|json)[*}]?$|\/.*[*?{[]|[*?].*\/|\{\s|^\s*\{"/is.test(word) ||
    word.trim() === '' ||
    existsSync(resolve(folder, word))
  )
}

/** It stops reading at the limit, since a pipe may be endless. */
export async function readStandardInput(input: AsyncIterable<Uint8Array>): Promise<string> {
  const chunks: Uint8Array[] = []
  let bytes = 0
  for await (const chunk of input) {
    bytes += chunk.length
    if (bytes > MAX_BYTES) {
      throw new UserError(`Standard input is larger than the limit of ${MAX_BYTES / 2 ** 20} MB for a jobspec.`)
    }
    chunks.push(chunk)
  }
  return decodeText(Buffer.concat(chunks), 'Standard input')
}
