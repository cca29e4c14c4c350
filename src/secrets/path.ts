// The paths of the variables that `secrets` is written to. No I/O.

import type { JobRef, Scope } from '../model/outcome.ts'
import { UserError } from '../support/errors.ts'

/** Nomad's rules, from `ValidatePath` in nomad/structs/variables.go. It gives undefined for a good path. */
export function whatIsWrongWithPath(path: string): string | undefined {
  if (!/^[\w~/-]{1,128}$/.test(path))
    return 'Use at most 128 letters, digits, "-", "_", "~" and "/", and one path a line.'
  if (path.split('/').includes('')) return 'Leave out a slash at its start or end, and double slashes.'
  const isReserved =
    /^nomad(\/|$)/.test(path) && !/^nomad\/(jobs(\/|$)|sentinel(\/|$)|job-templates\/[^/]+$)/.test(path)
  return isReserved ? 'Under "nomad", use "nomad/jobs" or a path below it.' : undefined
}

export function defaultPath(refs: readonly JobRef[]): string {
  const path = `nomad/jobs/${refs[0]?.id}`
  if (refs.some(({ id }) => id !== refs[0]?.id)) {
    throw new UserError(
      `With several jobs, \`secrets\` needs \`secrets-path\`. Give it a line for each job that reads them, such as ${path}.`,
    )
  }
  const fault = whatIsWrongWithPath(path)
  if (fault) {
    throw new UserError(`A variable's path cannot be "${path}", so \`secrets\` needs \`secrets-path\`. ${fault}`)
  }
  return path
}

/** Without a policy of its own, a job may read nothing below another job's path. */
export function belongsToAnotherJob(path: string, jobId: string): boolean {
  return path.startsWith('nomad/jobs/') && !`${path}/`.startsWith(`nomad/jobs/${jobId}/`)
}

/** A reader that does not name the path is taken to read it, unless the job has no right to by default. */
export function mayRead({ isCertain }: { isCertain: boolean }, jobId: string, path: string): boolean {
  return isCertain || !belongsToAnotherJob(path, jobId)
}

export function nameOfVariable({ scope, path }: { scope: Scope; path: string }): string {
  return `variable "${path}" of namespace "${scope.namespace}"`
}
