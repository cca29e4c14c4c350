// This uses no glob library, because each differs from Nomad's matching in dot files, `[!a]`, `{1..3}`, `(a|b)` or
// symbolic links.
import { readdirSync, type Stats, statSync } from 'node:fs'
import nodePath, { join, type PlatformPath, posix, relative, resolve, sep } from 'node:path'
import { CallFault, clean, ForbiddenCall } from './paths.ts'

const MAX_ENTRIES = 100_000
const MAX_ALTERNATIVES = 1000

/** Throws for a path that may not be read. It sees each folder before it is listed, and each match. */
type Admit = (path: string, isMatch: boolean) => void

/** The names that `fileset(folder, pattern)` gives. */
export function fileset(base: string, folder: string, pattern: string, admit: Admit): string[] {
  const matches = new Set<string>()
  let entries = 0

  const list = (path: string): string[] => {
    if (!statOf(path)?.isDirectory()) return []
    admit(path, false)
    const names = namesIn(path)
    entries += names.length
    if (entries > MAX_ENTRIES) throw new ForbiddenCall(`looks at more than ${MAX_ENTRIES} files. Narrow its pattern.`)
    return names
  }

  const walk = (path: string, [part, ...rest]: string[]): void => {
    if (part === undefined) matches.add(path)
    else if (part === '**') walkAnyDepth(path, rest)
    else for (const name of namesFor(path, part, rest.length === 0)) walk(join(path, name), rest)
  }

  const walkAnyDepth = (path: string, rest: string[]): void => {
    walk(path, rest.length > 0 ? rest : ['*'])
    for (const name of list(path)) walkAnyDepth(join(path, name), rest)
  }

  /** A folder whose name is written out is entered without listing its parent. */
  const namesFor = (path: string, part: string, isLast: boolean): string[] => {
    if (!isLast && !/[*?[\\]/.test(part)) return [part]
    const matcher = matcherOf(part)
    return list(path).filter((name) => matcher.test(name))
  }

  for (const { start, parts } of searchesOf(base, folder, pattern)) walk(start, parts)
  const root = resolve(base, folder)
  const nameOf = (path: string): string => relative(root, path).replaceAll(sep, '/')
  const isFile = (path: string): boolean => {
    admit(path, true)
    const stats = statOf(path)
    if (!stats) throw new CallFault(`matches ${nameOf(path)}, a link to nothing.`)
    return stats.isFile()
  }
  return [...matches].filter(isFile).map(nameOf)
}

/** For each alternative of the pattern, the folder to start in and the parts to match. A drive is part of the start. */
export function searchesOf(
  base: string,
  folder: string,
  pattern: string,
  path: PlatformPath = nodePath,
): { start: string; parts: string[] }[] {
  const { root } = path.parse(folder)
  const whole = posix.join(root && '/', folder.slice(root.length).replaceAll(path.sep, '/'), pattern)
  return alternativesOf(clean(whole)).map((each) => ({
    start: each.startsWith('/') ? path.resolve(base, root || '/') : base,
    parts: each.split('/').filter(Boolean),
  }))
}

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })
  } catch {
    return undefined
  }
}

/** Nomad skips a folder that it cannot list. */
function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder)
  } catch {
    return []
  }
}

function malformed(): ForbiddenCall {
  return new ForbiddenCall('has a malformed pattern. Close each [ and {, or put a backslash before it.')
}

/** Spells out `{a,b}`, innermost first. */
function alternativesOf(pattern: string): string[] {
  const done: string[] = []
  const queue = [pattern]
  for (const each of queue) {
    if (queue.length > MAX_ALTERNATIVES) throw new ForbiddenCall('has too many {…} alternatives. Narrow its pattern.')
    // Escapes and classes are blanked, so that a brace or comma within one is plain text.
    const bare = each.replace(/\\.|\[(?:\\.|[^\]\\])*\]/gs, (text) => '_'.repeat(text.length))
    const group = /\{([^{}]*)\}/.exec(bare)
    if (!group && bare.includes('{')) throw malformed()
    if (!group) done.push(each)
    else {
      let at = group.index + 1
      for (const { length } of (group[1] ?? '').split(',')) {
        queue.push(each.slice(0, group.index) + each.slice(at, at + length) + each.slice(group.index + group[0].length))
        at += length + 1
      }
    }
  }
  return done
}

function matcherOf(part: string): RegExp {
  const plain = (text: string): string => `\\u{${[...text].at(-1)?.codePointAt(0)?.toString(16)}}`
  const source = part.replace(/\*+|\[(\^?)((?:\\.|[^\]\\])+)\]|\\?./gsu, (token, negation, members?: string) => {
    if (members) return `[${negation}${members.replace(/\\?./gsu, (each) => (each === '-' ? each : plain(each)))}]`
    if (token === '[' || token === '\\') throw malformed()
    return token.startsWith('*') ? '.*' : token === '?' ? '.' : plain(token)
  })
  try {
    return new RegExp(`^${source}$`, 'su')
  } catch {
    throw malformed()
  }
}
