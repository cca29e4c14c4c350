// What a Git checkout says about itself. Its files are read, because many images of CI jobs have a checkout and no Git.

import { existsSync, readFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'

/** The root of the checkout that holds the folder. */
export function gitRootOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder
  return dirname(folder) === folder ? undefined : gitRootOf(dirname(folder))
}

/** One of Git's own files, such as `HEAD` or `config`. It is empty where there is none. */
export function readGitFile(root: string, name: string): string {
  // In a worktree or a submodule, `.git` is a file that names the folder. Worktrees share most files with the main one.
  const own = resolve(root, /^gitdir: (.+)$/m.exec(read(join(root, '.git')))?.[1] ?? '.git')
  const common = resolve(own, read(join(own, 'commondir')))
  return read(join(own, name)) || read(join(common, name))
}

export function checkedOutCommit(root: string): string | undefined {
  const head = readGitFile(root, 'HEAD')
  const commit = head.startsWith('ref: ') ? commitOfBranch(root, head.slice('ref: '.length)) : head
  return /^[\da-f]{40,64}$/.exec(commit)?.[0]
}

/** The URL that the checkout was cloned from. */
export function originOf(root: string): string | undefined {
  return /^\[remote "origin"\][^[]*?^\s*url\s*=\s*(\S+)/m.exec(readGitFile(root, 'config'))?.[1]
}

function commitOfBranch(root: string, ref: string): string {
  const loose = readGitFile(root, ref)
  if (loose) return loose
  const packed = readGitFile(root, 'packed-refs').split('\n')
  return packed.find((line) => line.endsWith(` ${ref}`))?.split(' ')[0] ?? ''
}

function read(path: string): string {
  try {
    return readFileSync(path, 'utf8').trim()
  } catch {
    return ''
  }
}
