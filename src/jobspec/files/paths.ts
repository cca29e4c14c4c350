// The path functions, as Go computes them.
import { homedir } from 'node:os'
import nodePath, { type PlatformPath, posix } from 'node:path'
import type { JobspecInputs } from '../types.ts'

/** A call that fails in the CLI too, so that `try()` may take its fallback. */
export class CallFault extends Error {
  override readonly name: string = 'CallFault'
}

/** A call that works in the CLI, but that is refused here. `try()` must not hide that. */
export class ForbiddenCall extends Error {
  override readonly name: string = 'ForbiddenCall'
}

export function clean(path: string): string {
  const normal = posix.normalize(path)
  return normal.length > 1 && normal.endsWith('/') ? normal.slice(0, -1) : normal
}

export function expandHome(path: string, env: NodeJS.ProcessEnv): string {
  if (!path.startsWith('~')) return path
  if (!/^~(?:$|[/\\])/.test(path)) throw new CallFault(`cannot expand ${path}: only ~ and ~/ stand for a home folder.`)
  return clean(posix.join(env.HOME || homedir(), path.slice(1)))
}

/** The result of a function that only looks at its argument, or undefined for any other. */
export function pathFunction(
  name: string,
  given: string,
  inputs: JobspecInputs,
  { resolve, sep }: PlatformPath = nodePath,
): string | undefined {
  const path = given.replaceAll(sep, '/')
  switch (name) {
    case 'basename':
      return posix.basename(path) || (path === '' ? '.' : '/')
    case 'dirname':
      return clean(path.slice(0, path.lastIndexOf('/') + 1))
    case 'abspath':
      return resolve(inputs.workingDirectory, path).replaceAll(sep, '/')
    case 'pathexpand':
      return expandHome(path, inputs.env)
    default:
      return undefined
  }
}
