import { readFileSync, statSync } from 'node:fs'
import { isAbsolute, relative, sep } from 'node:path'
import { messageOf, type Place, UserError } from '../support/errors.ts'
import { decodeText } from '../support/text.ts'
import { MAX_BYTES } from './limits.ts'
import { afterComments } from './syntax/json.ts'
import { SyntaxFault } from './syntax/scanner.ts'
import { packHint } from './templates.ts'

/** Text that the user wrote: a jobspec, a var-file or a variable's value. */
export class Source {
  /** What messages call it. */
  readonly name: string
  /** With `\n` line ends and no byte-order mark. */
  readonly text: string
  readonly isFile: boolean

  constructor(name: string, text: string, isFile: boolean) {
    this.name = name
    // HCL takes no lone CR as a line end, so a file with only those that starts with a comment would be all comment.
    this.text = text.replace(/^\uFEFF/, '').replaceAll(text.includes('\n') ? '\r\n' : '\r', '\n')
    this.isFile = isFile
  }

  /** Whether it is JSON rather than native HCL, where no body can start with a brace. */
  get isJson(): boolean {
    return afterComments(this.text).startsWith('{')
  }

  place(offset: number): Required<Place> {
    const lines = this.text.slice(0, offset).split('\n')
    return { file: this.name, line: lines.length, column: [...(lines.at(-1) ?? '')].length + 1 }
  }

  /** `file:line:column`, or the name alone. */
  label(offset?: number): string {
    if (offset === undefined) return this.name
    const { line, column } = this.place(offset)
    return this.isFile ? `${this.name}:${line}:${column}` : `${this.name}, line ${line}, column ${column}`
  }

  failure(message: string, offset?: number): UserError {
    const place = offset === undefined ? { file: this.name } : this.place(offset)
    return new UserError(`${this.label(offset)}: ${message}`, this.isFile ? place : undefined)
  }

  /** Reads the text, and turns a fault in its syntax into a failure at its place. */
  parse<T>(parser: (text: string) => T, hint = ''): T {
    try {
      return parser(this.text)
    } catch (error) {
      throw error instanceof SyntaxFault ? this.failure(error.message + hint, error.offset) : error
    }
  }
}

export function isUnder(folder: string, path: string): boolean {
  const way = relative(folder, path)
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way)
}

/** A path as messages and annotations want it: relative to the workspace where it lies under it. */
export function displayName(path: string, workspace: string): string {
  return isUnder(workspace, path) ? relative(workspace, path).replaceAll(sep, '/') || '.' : path
}

export type FileInput = 'jobspec' | 'var-files' | 'volumes'

/** A sentence for a path that was written for Windows and is used elsewhere, or nothing. */
export function backslashHint(path: string): string {
  return sep === '/' && path.includes('\\') ? ' On this system a backslash does not separate folders: use "/".' : ''
}

/** Reads a file that an input names. */
export function readSource(path: string, input: FileInput, workspace: string): Source {
  const name = displayName(path, workspace)
  const refusal = (reason: string): UserError => new UserError(`The ${input} input names ${name}, which ${reason}`)
  try {
    const stats = statSync(path)
    if (stats.isDirectory()) throw refusal(`is a folder. ${packHint(path) || 'Name a file in it, or a glob.'}`)
    if (!stats.isFile() && !stats.isFIFO()) throw refusal('is no regular file.')
    if (stats.size > MAX_BYTES) throw refusal('is larger than the limit of 10 MB.')
    return new Source(name, decodeText(readFileSync(path), name), true)
  } catch (error) {
    if (error instanceof UserError) throw error
    if (!isMissing(error)) throw refusal(`cannot be read: ${messageOf(error)}`)
    const hint =
      backslashHint(name) || ' Paths are relative to working-directory, and the repository must be checked out.'
    throw refusal(`does not exist.${hint}`)
  }
}

function isMissing(error: unknown): boolean {
  return ['ENOENT', 'ENOTDIR', 'ENAMETOOLONG'].includes((error as NodeJS.ErrnoException).code ?? '')
}
