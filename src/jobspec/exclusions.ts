// A `!` line that misses its file would deploy, or stop, the very job that it is meant to leave alone.
import { existsSync } from 'node:fs'
import { relative, resolve, sep } from 'node:path'
import { UserError } from '../support/errors.ts'
import { expandPatterns } from './patterns.ts'
import type { FileInput } from './source.ts'

/** Quotes, a comment, or several paths on one line. */
const OTHER_SYNTAX = /^["'`‘“!]|["'`’”]$|[,;]|\s#|\.(?:nomad|hcl|json)\s+\S/

/** Gives what `expandPatterns` gives. A `!` line for a file that is gone is no error, but one that is mistyped is. */
export async function expandCheckingExclusions(
  lines: readonly string[],
  input: FileInput,
  cwd: string,
): Promise<string[]> {
  const paths = await expandPatterns(lines, input, cwd)
  const exclusions = lines.filter((line) => line.startsWith('!') && !existsSync(resolve(cwd, line)))
  for (const pattern of exclusions.map((line) => line.slice(1).trim())) {
    if (existsSync(resolve(cwd, pattern))) continue
    const problem = `The ${input} input's !${pattern} excludes no file.`
    if (OTHER_SYNTAX.test(pattern.replace(/\{[^{}]*\}/g, '*'))) {
      throw new UserError(`${problem} Give each path a ! line of its own, without quotes or a comment.`)
    }
    const meant = paths.find((path) => isNamedLoosely(path, pattern, cwd))
    if (meant) throw new UserError(`${problem} Write the whole path, as in !${withSlashes(meant, cwd)}.`)
  }
  return paths
}

/** Whether the pattern is a part of the path, in any case: a folder, or the file with or without its extensions. */
function isNamedLoosely(path: string, pattern: string, cwd: string): boolean {
  const whole = `/${withSlashes(path, cwd)}/`.toLowerCase()
  const part = `/${pattern.replace(/^\.?\/|\/$/g, '')}`.toLowerCase()
  return whole.includes(`${part}/`) || ['.nomad', '.hcl', '.json'].some((extension) => whole.includes(part + extension))
}

function withSlashes(path: string, cwd: string): string {
  return relative(cwd, path).replaceAll(sep, '/')
}
