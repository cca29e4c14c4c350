// The inputs that name an app and its release.

import type { AppOptions } from '../apps/open.ts'
import type { Command } from '../model/command.ts'
import { UserError } from '../support/errors.ts'
import { readAuthor, readRun } from './author.ts'
import type { Values } from './values.ts'

/** A variable's path has at most 128 characters, and the paths below an app's own need their share. */
const APP_NAME = /^[\w~-]{1,64}$/

export function readApp(values: Values, command: Command): AppOptions | undefined {
  const name = values.text('app')
  const toCommit = command === 'revert' ? values.text('to-commit') : undefined
  const pruneJobs = values.boolean('prune-jobs')
  if (name === undefined) {
    const needy = toCommit ? 'to-commit' : pruneJobs && command === 'deploy' && 'prune-jobs'
    if (needy) throw new UserError(`\`${needy}\` needs \`app\`, whose record says what earlier steps have deployed.`)
    return undefined
  }
  if (!APP_NAME.test(name)) {
    throw values.invalid(
      'app',
      'It becomes part of the path of a variable: use at most 64 letters, digits, "-", "_" and "~".',
    )
  }
  const version = (['to-version', 'job-version'] as const).find((input) => command === 'revert' && values.text(input))
  if (version) {
    throw new UserError(
      `\`${version}\` is about one job, and with \`app\`, \`revert\` takes back a whole release. Use \`to-commit\`, or leave \`app\` out.`,
    )
  }
  return {
    name,
    author: readAuthor(values),
    run: readRun(values.env),
    namedCommit: values.text('commit'),
    toCommit,
    pruneJobs,
  }
}
