import { existsSync, realpathSync } from 'node:fs'
import { resolve } from 'node:path'
import { UserError } from '../support/errors.ts'
import { listItems } from '../support/text.ts'
import { MAX_BYTES, MAX_JOBSPECS } from './limits.ts'
import { readSource, Source } from './source.ts'
import type { JobspecInputs } from './types.ts'

/** The opening of a block. In a glob, as in `{web,db}.hcl`, no space or quote stands next to a brace. */
const BLOCK = /\{(?:[\s}]|$)|" ?\{/
const JSON_OBJECT = /^\s*\{\s*["}]/

/** The jobspecs that the `jobspec` input names or holds, in its order. */
export async function selectJobspecs(inputs: JobspecInputs): Promise<Source[]> {
  const inline = new Source('The jobspec input', inputs.jobspec, false)
  const items = listItems(inline.text)
  if (items.some((item) => BLOCK.test(item)) || JSON_OBJECT.test(inline.text)) {
    if (Buffer.byteLength(inline.text) > MAX_BYTES) throw inline.failure('The text is larger than the limit of 10 MB.')
    return [inline]
  }
  const paths = new Map<string, string>()
  for (const item of items) {
    for (const path of await expand(item, inputs.workingDirectory)) {
      const identity = existsSync(path) ? realpathSync(path) : path
      if (!paths.has(identity)) paths.set(identity, path)
    }
    if (paths.size > MAX_JOBSPECS) {
      throw new UserError(
        `The jobspec input names more than ${MAX_JOBSPECS} jobspecs, the limit for one step. Split it.`,
      )
    }
  }
  if (paths.size === 0) throw new UserError("The jobspec input is empty. Give a path, a glob or a jobspec's text.")
  return [...paths.values()].map((path) => {
    const source = readSource(path, 'jobspec', inputs.workspace)
    if (source.text.trim() === '') throw source.failure('The jobspec is empty.')
    return source
  })
}

async function expand(item: string, cwd: string): Promise<string[]> {
  if (/^[\w:+]+:\/\//.test(item)) {
    throw new UserError('The jobspec input takes no URL. Download the file in an earlier step.')
  }
  const path = resolve(cwd, item)
  if (!/[*?[{]/.test(item) || existsSync(path)) return [path]
  const { glob } = await import('tinyglobby')
  const matches = await glob(item, { cwd, absolute: true, expandDirectories: false })
  if (matches.length === 0) throw new UserError(`The jobspec input's glob ${item} matches no file in ${cwd}.`)
  return matches.sort().map((match) => resolve(match))
}
