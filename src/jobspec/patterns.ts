// The files that a list of paths, globs and `!pattern` lines names.
import { existsSync } from 'node:fs'
import nodePath, { type PlatformPath, resolve } from 'node:path'
import { UserError } from '../support/errors.ts'
import { backslashHint, type FileInput, isUnder } from './source.ts'

const GLOB_CHARACTERS = /[*?[{]/

/** Absolute paths in the order of the lines, with each glob sorted. A `!pattern` line applies wherever it stands. */
export async function expandPatterns(lines: readonly string[], input: FileInput, cwd: string): Promise<string[]> {
  const isExclusion = (line: string): boolean => line.startsWith('!') && !existsSync(resolve(cwd, line))
  const named: string[] = []
  const excluded: string[] = []
  for (const line of lines) {
    if (isExclusion(line)) excluded.push(...(await exclude(line.slice(1).trim(), input, cwd)))
    else named.push(...(await include(line, input, cwd)))
  }
  return named.filter((path) => !excluded.some((each) => isUnder(each, path)))
}

/** In a glob a backslash escapes the next character, but on Windows people separate folders with it. */
export function globPattern(line: string, { sep }: PlatformPath = nodePath): string {
  return line.replaceAll(sep, '/')
}

async function include(line: string, input: FileInput, cwd: string): Promise<string[]> {
  if (/^[\w:+]+:\/\//.test(line)) {
    throw new UserError(`The ${input} input takes no URL. Download the file in an earlier step.`)
  }
  if (/^\/\/\s/.test(line)) throw new UserError(`In the ${input} input, start a comment with # and not with //.`)
  if (isPlainPath(line, cwd)) return [resolve(cwd, line)]
  const matches = await find(line, cwd, false)
  if (matches.length > 0) return matches
  throw new UserError(`The ${input} input's glob ${line} matches no file in ${cwd}.${backslashHint(line)}`)
}

/** The result may name folders. A pattern that matches nothing is no error, unless it evidently never could. */
async function exclude(pattern: string, input: FileInput, cwd: string): Promise<string[]> {
  if (pattern === '')
    throw new UserError(`The ${input} input has a "!" with no pattern after it. Add one, or remove it.`)
  const matches = isPlainPath(pattern, cwd) ? [resolve(cwd, pattern)] : await find(pattern, cwd, true)
  const hint = backslashHint(pattern)
  if (hint && !matches.some(existsSync))
    throw new UserError(`The ${input} input's !${pattern} excludes no file.${hint}`)
  return matches
}

function isPlainPath(line: string, cwd: string): boolean {
  return !GLOB_CHARACTERS.test(line) || existsSync(resolve(cwd, line))
}

async function find(pattern: string, cwd: string, isExclusion: boolean): Promise<string[]> {
  const { glob } = await import('tinyglobby')
  const options = { cwd, absolute: true, expandDirectories: false, dot: isExclusion, onlyFiles: !isExclusion }
  return (await glob(globPattern(pattern), options)).sort().map((match) => resolve(match))
}
