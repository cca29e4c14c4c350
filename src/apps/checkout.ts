// What the files on this machine show of where an app's jobspecs come from.

import { execFile } from 'node:child_process'
import { existsSync, readFileSync, statSync } from 'node:fs'
import { dirname, join, relative, resolve, sep } from 'node:path'
import { promisify } from 'node:util'
import { MAX_BYTES } from '../jobspec/limits.ts'
import { isUnder } from '../jobspec/source.ts'
import { digestOf } from '../model/digests.ts'
import type { JobSelection, SelectedJob } from '../release/selection.ts'
import type { Step } from '../release/step.ts'
import { groupBy } from '../support/collections.ts'
import { gitRootOf, readGitFile } from '../support/git.ts'
import { decodeText } from '../support/text.ts'
import type { Checkout } from './departures.ts'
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
    return {
      ...place,
      file: nameOf(path),
      checkout,
      isTracked: tracked.has(path),
      isRenamed: renames.length > 0,
      label: labelsOfFile(path)[0] ?? null,
    }
  })
  // A static import puts tinyglobby into the library's main file, which then fails to load once ncc has bundled it again.
  const { globSync } = await import('tinyglobby')
  let declarations: Map<string, string> | undefined
  const checkout: Checkout = {
    ...place,
    has: (path) => existsSync(join(root, path)),
    isSparse: (path) => isSparse(join(root, path)),
    findDeclaration(label) {
      declarations ??= readDeclarations(root, globSync)
      return declarations.get(label)
    },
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
 * `git sparse-checkout disable` leaves the patterns in place, and switches them off in the configuration. Git reads
 * `config.worktree` only with `extensions.worktreeConfig`, and `actions/checkout` leaves a stale one without it.
 */
function isSparse(root: string): boolean {
  const config = readGitFile(root, 'config')
  const own = isSetIn(config, 'worktreeConfig') ? readGitFile(root, 'config.worktree') : ''
  return (
    isSetIn(own, 'sparseCheckout') ??
    isSetIn(config, 'sparseCheckout') ??
    readGitFile(root, 'info/sparse-checkout') !== ''
  )
}

function isSetIn(config: string, name: string): boolean | undefined {
  const value = [...config.matchAll(new RegExp(`^\\s*${name}\\s*=\\s*(\\w+)`, 'gim'))].at(-1)?.[1]
  return value === undefined ? undefined : !/^(false|no|off|0)$/i.test(value)
}

/** The names of the jobs that a text declares, in HCL or in either form of JSON. */
function labelsIn(text: string): string[] {
  const labels = [...text.matchAll(/^\s*job\s+"?([^"\s{]+)|"job"\s*:[\s[]*\{\s*"([^"]+)"\s*:\s*[[{]/gm)]
  const ids = /"TaskGroups"/i.test(text) ? [...text.matchAll(/"ID"\s*:\s*"([^"]+)"/gi)] : []
  return [...labels, ...ids].map((match) => match[1] ?? match[2] ?? '')
}

/** A file that cannot be read, or is too large for a jobspec, declares nothing. */
function labelsOfFile(path: string): string[] {
  try {
    return statSync(path).size > MAX_BYTES ? [] : labelsIn(decodeText(readFileSync(path), path))
  } catch {
    return []
  }
}

/** Each job's name, with a file that declares it. Templates count, whatever tool renders them. */
function readDeclarations(root: string, globSync: typeof import('tinyglobby').globSync): Map<string, string> {
  const files = globSync('**/*.{nomad,hcl,json,tpl,tmpl,j2}', {
    cwd: root,
    dot: true,
    followSymbolicLinks: false,
    ignore: ['**/.git/**', '**/node_modules/**'],
  })
  return new Map(files.sort().flatMap((file) => labelsOfFile(join(root, file)).map((label) => [label, file])))
}
