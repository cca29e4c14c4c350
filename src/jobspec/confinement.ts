// Where a path really leads, for the rules that keep a jobspec within the workspace.
import { realpathSync } from 'node:fs'
import { dirname, relative, resolve, sep } from 'node:path'
import { isUnder } from './source.ts'

/** The reason that is given wherever a fork's file is refused. */
export const FORK_RULE = "This run may hold a fork's code, which may read only the workspace, without .git."

/** How a path leaves the workspace's own files, with its symbolic links resolved. It is undefined if it does not. */
export function escapeOf(path: string, workspace: string): 'out of the workspace' | 'into .git' | undefined {
  const [root, real] = [realOf(workspace), realOf(path)]
  if (!isUnder(root, real)) return 'out of the workspace'
  return relative(root, real).toLowerCase().split(sep).includes('.git') ? 'into .git' : undefined
}

/** The path with its symbolic links resolved, as far as it exists. */
export function realOf(path: string): string {
  try {
    return realpathSync.native(path)
  } catch {
    const parent = dirname(path)
    return parent === path ? path : resolve(realOf(parent), relative(parent, path))
  }
}
