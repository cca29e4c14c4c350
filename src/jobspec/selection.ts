// Which jobspecs and var-files the inputs name, and in which stages.
import { existsSync, realpathSync } from 'node:fs'
import { UserError } from '../support/errors.ts'
import { flatItems, type ListEntry, listEntries, requireValidArrays } from '../support/text.ts'
import { escapeOf, FORK_RULE, realOf } from './confinement.ts'
import { expandCheckingExclusions } from './exclusions.ts'
import { MAX_BYTES, MAX_JOBSPECS } from './limits.ts'
import { displayName, type FileInput, isUnder, readSource, Source } from './source.ts'
import { afterComments } from './syntax/json.ts'
import type { JobspecInputs } from './types.ts'

/** The opening of a block. In a glob, as in `{web,db}.hcl`, no space or quote stands next to a brace. */
const BLOCK = /\{(?:[\s}]|$)|" ?\{/
const JSON_OBJECT = /^\s*\{\s*["}]/
const SEPARATOR = /^-{3,}(\s+#.*)?$/

export interface SelectedSource {
  source: Source
  /** Counted from 1 over the stages that have a jobspec. It is set only where several stages are written. */
  stage?: number
}

/** An absolute path, or a jobspec's text. */
type Named = string | Source

/** The jobspecs that the `jobspec` input names or holds, in its order. Only a JSON array can select none. */
export async function selectJobspecs(
  inputs: JobspecInputs,
  warn: (message: string) => void,
): Promise<SelectedSource[]> {
  const entries = listEntries(inputs.jobspec)
  if (
    entries.some((entry) => typeof entry === 'string' && isJobspecText(entry)) ||
    JSON_OBJECT.test(afterComments(inputs.jobspec))
  ) {
    return [{ source: inlineSource('The jobspec input', inputs.jobspec) }]
  }
  const written = stagesOf(entries)
  const stages = await expandStages(written, inputs.workingDirectory, warn)
  if (stages.length === 0 && !entries.some(Array.isArray)) throw emptyError(written.flat())
  if (stages.flat().length > MAX_JOBSPECS) {
    throw new UserError(`The jobspec input names more than ${MAX_JOBSPECS} jobspecs, the limit for one step. Split it.`)
  }
  return stages.flatMap((stage, index) =>
    stage.map((named) => ({ source: sourceOf(named, inputs), stage: written.length > 1 ? index + 1 : undefined })),
  )
}

/** A later var-file wins over an earlier one, so a file that is named twice counts where it is named last. */
export async function selectVarFiles(inputs: JobspecInputs): Promise<Source[]> {
  const lines = inputs.varFiles
  requireValidArrays(lines, 'var-files')
  const paths = await expandCheckingExclusions(lines, 'var-files', inputs.workingDirectory)
  return paths
    .filter((path, index) => paths.lastIndexOf(path) === index)
    .map((path) => readNamed(path, 'var-files', inputs))
}

/** The lines of each stage. A `---` with nothing before or after it starts no stage, but an empty JSON array does. */
export function stagesOf(entries: readonly ListEntry[]): string[][] {
  const stages: ListEntry[][] = [[]]
  for (const entry of entries.flatMap(withSeparators)) {
    if (typeof entry === 'string' && SEPARATOR.test(entry)) stages.push([])
    else stages.at(-1)?.push(entry)
  }
  return stages.filter((stage) => stage.length > 0).map(flatItems)
}

/** In a JSON array, each inner array is a stage. */
function withSeparators(entry: ListEntry): ListEntry[] {
  if (typeof entry === 'string' || entry.length === 0) return [entry]
  return entry.flatMap((item, index) => {
    const startsStage = index > 0 && (Array.isArray(item) || Array.isArray(entry[index - 1]))
    return startsStage ? ['---', item] : [item]
  })
}

/** A file counts where it is first named, under whichever name. Stages that are left with no jobspec are dropped. */
async function expandStages(written: string[][], cwd: string, warn: (message: string) => void): Promise<Named[][]> {
  const seen = new Set<Named>()
  const isNew = (named: Named): boolean => {
    const identity = typeof named === 'string' && existsSync(named) ? realpathSync(named) : named
    if (seen.has(identity)) return false
    seen.add(identity)
    return true
  }
  const stages: Named[][] = []
  for (const [index, lines] of written.entries()) {
    const named = await expandStage(lines, cwd, written.slice(0, index).flat().length)
    const own = named.filter(isNew)
    if (own.length > 0) stages.push(own)
    else if (named.length > 0) {
      warn(
        `Stage ${index + 1} of the jobspec input is left out, because earlier stages name all of its files. To keep a file for it, add a !pattern line to the earlier stage.`,
      )
    }
  }
  return stages
}

async function expandStage(lines: string[], cwd: string, linesBefore: number): Promise<Named[]> {
  const patterns = lines.filter((line) => !isJobspecText(line))
  requireValidArrays(patterns, 'jobspec')
  const texts = lines.flatMap((line, index) =>
    isJobspecText(line) ? inlineSource(`Item ${linesBefore + index + 1} of the jobspec input`, line) : [],
  )
  return [...(await expandCheckingExclusions(patterns, 'jobspec', cwd)), ...texts]
}

function isJobspecText(text: string): boolean {
  return (BLOCK.test(text) && !SEPARATOR.test(text)) || JSON_OBJECT.test(text)
}

function inlineSource(name: string, text: string): Source {
  const source = new Source(name, text, false)
  if (Buffer.byteLength(source.text) > MAX_BYTES) throw source.failure('The text is larger than the limit of 10 MB.')
  return source
}

function sourceOf(named: Named, inputs: JobspecInputs): Source {
  const source = typeof named === 'string' ? readNamed(named, 'jobspec', inputs) : named
  if (source.text.trim() === '') throw source.failure('The jobspec is empty.')
  return source
}

/** A fork may commit a symbolic link under the name that the workflow gives. A path outside is the workflow's own. */
export function readNamed(
  path: string,
  input: FileInput,
  { workspace, isUntrusted }: Pick<JobspecInputs, 'workspace' | 'isUntrusted'>,
): Source {
  const isForks = isUntrusted && [workspace, realOf(workspace)].some((root) => isUnder(root, path))
  const way = isForks ? escapeOf(path, workspace) : undefined
  if (way)
    throw new UserError(`The ${input} input names ${displayName(path, workspace)}, which leads ${way}. ${FORK_RULE}`)
  return readSource(path, input, workspace)
}

function emptyError(lines: readonly string[]): UserError {
  return new UserError(
    lines.length === 0
      ? "The jobspec input is empty. Give a path, a glob or a jobspec's text."
      : 'The jobspec input names no file that its !pattern lines do not exclude. Add a path or a glob, or exclude less.',
  )
}
