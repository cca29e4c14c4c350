import { isUtf8 } from 'node:buffer'
import { existsSync, readFileSync, realpathSync, type Stats, statSync } from 'node:fs'
import { dirname, relative, resolve, sep } from 'node:path'
import { MAX_BYTES, MAX_FILES } from '../limits.ts'
import { displayName, isUnder } from '../source.ts'
import { quote } from '../syntax/literal.ts'
import type { JobspecInputs } from '../types.ts'
import type { FileFunction } from './calls.ts'
import { fileset } from './fileset.ts'
import { CallFault, expandHome, ForbiddenCall, pathFunction } from './paths.ts'

/** How far a call may read. A checkout keeps its credentials in `.git`, so only a path that spells it out goes there. */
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
      const names = fileset(this.base, path, pattern, (each) => this.admit(each, reach))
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
      throw this.fault(absolute, 'does not exist. Paths are relative to working-directory, not to the jobspec.')
    }
    const content = this.read(absolute, stats)
    if (name === 'file' && !isUtf8(content)) {
      throw this.fault(absolute, 'is not UTF-8. Save it so, or use filebase64().')
    }
    return `"${content.toString('base64')}"`
  }

  private admit(path: string, reach: Reach): void {
    if (reach === 'anywhere') return
    const real = realOf(path)
    const refusal = (reason: string, fix: string): ForbiddenCall =>
      new ForbiddenCall(`computes the path ${displayName(path, this.workspace)}, which leads ${reason}. ${fix}`)
    if (!isUnder(this.workspace, real)) {
      throw refusal('out of the workspace', 'Write the path as a literal, or copy the file into the workspace.')
    }
    if (reach === 'workspace' && relative(this.workspace, real).toLowerCase().split(sep).includes('.git')) {
      throw refusal('into .git', "Write .git in the path's own text, or keep the path out of it.")
    }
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

/** The path with its symbolic links resolved, as far as it exists. */
function realOf(path: string): string {
  let existing = path
  while (!existsSync(existing) && existing !== dirname(existing)) existing = dirname(existing)
  return resolve(realpathSync.native(existing), relative(existing, path))
}
