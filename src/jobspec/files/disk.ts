import { isUtf8 } from 'node:buffer'
import { readFileSync, type Stats, statSync } from 'node:fs'
import { resolve } from 'node:path'
import { escapeOf, FORK_RULE, realOf } from '../confinement.ts'
import { MAX_BYTES, MAX_FILES } from '../limits.ts'
import { backslashHint, displayName } from '../source.ts'
import { quote } from '../syntax/literal.ts'
import type { JobspecInputs } from '../types.ts'
import type { FileFunction } from './calls.ts'
import { fileset } from './fileset.ts'
import { CallFault, expandHome, ForbiddenCall, pathFunction } from './paths.ts'

/** Where a call may read. A checkout keeps its credentials in `.git`, so only a path that names it may lead there. */
export type Reach = 'anywhere' | 'workspace' | 'workspace with .git'

/** Runs file functions for one jobspec, within its limits. */
export class Disk {
  private readonly inputs: JobspecInputs
  private readonly base: string
  private readonly workspace: string
  private readonly contents = new Map<string, Buffer>()
  private bytes: number

  constructor(inputs: JobspecInputs, jobspecBytes: number) {
    this.inputs = inputs
    this.base = realOf(inputs.workingDirectory)
    this.workspace = realOf(inputs.workspace)
    this.bytes = jobspecBytes
  }

  /** The result in native syntax; for `file` it is in base64, as for `filebase64`. */
  run(name: FileFunction, [path = '', pattern = '']: string[], reach: Reach): string {
    const pure = pathFunction(name, path, this.inputs)
    if (pure !== undefined) return quote(pure)
    if (name === 'fileset') {
      this.admit(resolve(this.base, path), reach)
      // A `**` may pass through .git, since only the names that match are disclosed.
      const passing = reach === 'workspace' ? 'workspace with .git' : reach
      const names = fileset(this.base, path, pattern, (each, isMatch) => this.admit(each, isMatch ? reach : passing))
      return `[${names.map(quote).join(', ')}]`
    }
    const absolute = resolve(this.base, expandHome(path, this.inputs.env))
    this.admit(absolute, reach)
    const stats = this.stat(absolute)
    if (stats?.isDirectory()) throw this.fault(absolute, 'is a folder.')
    if (stats && !stats.isFile())
      throw new ForbiddenCall(`names ${path}, which is no regular file. Copy it to one first.`)
    if (name === 'fileexists') return String(stats !== undefined)
    if (!stats) {
      const hint = backslashHint(path) || ' Paths are relative to working-directory, not to the jobspec.'
      throw this.fault(absolute, `does not exist.${hint}`)
    }
    const content = this.read(absolute, stats)
    if (name === 'file' && !isUtf8(content)) {
      throw this.fault(absolute, 'is not UTF-8. Save it so, or use filebase64().')
    }
    return `"${content.toString('base64')}"`
  }

  private admit(path: string, reach: Reach): void {
    const way = reach === 'anywhere' ? undefined : escapeOf(path, this.workspace)
    if (!way || (way === 'into .git' && reach === 'workspace with .git')) return
    const name = displayName(path, this.workspace)
    if (this.inputs.isUntrusted) throw new ForbiddenCall(`names ${name}, which leads ${way}. ${FORK_RULE}`)
    const fix =
      way === 'into .git'
        ? "Write .git in the path's own text, or keep the path out of it."
        : 'Write the path as a literal, or copy the file into the workspace.'
    throw new ForbiddenCall(`computes the path ${name}, which leads ${way}. ${fix}`)
  }

  private stat(path: string): Stats | undefined {
    try {
      return statSync(path)
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined
      throw this.unreadable(path, error)
    }
  }

  private read(path: string, { size }: Stats): Buffer {
    const known = this.contents.get(path)
    if (known) return known
    const fix = 'Let the task fetch them with an artifact block.'
    if (this.contents.size >= MAX_FILES)
      throw new ForbiddenCall(`passes the limit of 1,000 files for one jobspec. ${fix}`)
    this.bytes += size
    if (this.bytes > MAX_BYTES)
      throw new ForbiddenCall(`passes the limit of 10 MB for a jobspec with its files. ${fix}`)
    try {
      const content = readFileSync(path)
      this.contents.set(path, content)
      return content
    } catch (error) {
      throw this.unreadable(path, error)
    }
  }

  private unreadable(path: string, error: unknown): CallFault {
    return this.fault(path, `cannot be read (${(error as NodeJS.ErrnoException).code}).`)
  }

  private fault(path: string, reason: string): CallFault {
    return new CallFault(`names ${displayName(path, this.workspace)}, which ${reason}`)
  }
}
