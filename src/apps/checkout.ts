// What the files on this machine show of where an app's jobspecs come from.

import { execFile } from 'node:child_process'
import { existsSync, readFileSync, statSync } from 'node:fs'
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'
import { promisify } from 'node:util'
import { isUnder } from '../jobspec/source.ts'
import type { JobSelection, SelectedJob } from '../release/selection.ts'
import type { Step } from '../release/step.ts'
import { groupBy } from '../support/collections.ts'
import { gitRootOf } from '../support/git.ts'
import type { Checkout } from './departures.ts'
import { digestOf } from './digests.ts'
import type { Origin } from './record.ts'

/** The checkout as a step sees it, and the origin of each of the step's jobs, in their order. */
export async function readCheckout(
  step: Step,
  { workingDirectory, jobspec, jobs: renames }: JobSelection,
  jobs: readonly SelectedJob[],
): Promise<{ checkout: Checkout; origins: (Origin | null)[] }> {
  const root = gitRootOf(workingDirectory) ?? step.workspace
  const nameOf = (path: string): string => relative(root, path).replaceAll(sep, '/') || '.'
  const place = {
    repository: repositoryOf(step.env, root),
    workingDirectory: nameOf(workingDirectory),
    input: digestOf(jobspec.trim()).slice(0, 8),
  }
  const paths = jobs.map(({ file }) => resolve(step.workspace, file))
  const files = paths.filter((path) => isUnder(root, path) && statSync(path, { throwIfNoEntry: false })?.isFile())
  const tracked = await trackedAmong(files, step)
  const origins = paths.map((path): Origin | null => {
    if (!files.includes(path)) return null
    const own = gitRootOf(dirname(path))
    const checkout = own === undefined ? null : nameOf(own)
    return { ...place, file: nameOf(path), checkout, isTracked: tracked.has(path), isRenamed: renames.length > 0 }
  })
  const checkout: Checkout = {
    ...place,
    has: (path) => existsSync(join(root, path)),
    isSparse: (path) => isSparse(join(root, path)),
  }
  return { checkout, origins }
}

/** A CI system checks one repository out at changing paths. Elsewhere, only the path tells two repositories apart. */
function repositoryOf(env: NodeJS.ProcessEnv, root: string): string | null {
  return env.GITHUB_REPOSITORY || env.CI_PROJECT_PATH || (env.GITHUB_WORKSPACE || env.CI_PROJECT_DIR ? null : root)
}

/** Without Git, or where it refuses the checkout, no file is known to be tracked. */
async function trackedAmong(files: readonly string[], { env, api }: Step): Promise<Set<string>> {
  const listed = [...groupBy(files, (file) => gitRootOf(dirname(file)) ?? '')].map(async ([root, own]) => {
    if (root === '') return []
    const args = ['-C', root, '--literal-pathspecs', 'ls-files', '-z', '--', ...own.map((file) => relative(root, file))]
    // Windows looks for a program in the current folder first, and a fork's checkout could have one named git.
    const cwd = dirname(process.execPath)
    const reply = await promisify(execFile)('git', args, { cwd, env, signal: api.signal }).catch(() => undefined)
    return reply?.stdout.split('\0').map((name) => join(root, name)) ?? []
  })
  return new Set((await Promise.all(listed)).flat())
}

/**
 * The files are read, because many images of CI jobs have a checkout and no Git. `git sparse-checkout disable` leaves the
 * patterns in place, and switches them off in the configuration. In a worktree or a submodule, `.git` names the folder.
 */
function isSparse(root: string): boolean {
  const read = (path: string): string =>
    statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, 'utf8') : ''
  const linked = /^gitdir: (.+)$/m.exec(read(join(root, '.git')))?.[1]?.trim() ?? '.git'
  const folder = isAbsolute(linked) ? linked : join(root, linked)
  const settings = ['config.worktree', 'config'].map((name) => read(join(folder, name))).join('\n')
  const setting = /^\s*sparseCheckout\s*=\s*(\w+)/im.exec(settings)?.[1]
  return setting === undefined
    ? existsSync(join(folder, 'info', 'sparse-checkout'))
    : !/^(false|no|off|0)$/i.test(setting)
}
