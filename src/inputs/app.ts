// The inputs that name an app and its release, or many apps.

import type { AppOptions } from '../apps/open.ts'
import type { AppSelection } from '../commands/index.ts'
import type { AppList } from '../commands/many-apps.ts'
import type { Command } from '../model/command.ts'
import { isExclusion, isPattern, plainLine, prefixOf } from '../release/job-lines.ts'
import { UserError } from '../support/errors.ts'
import { requireValidArrays } from '../support/text.ts'
import { readAuthor, readRun } from './author.ts'
import type { Values } from './values.ts'

/** A variable's path has at most 128 characters, and the paths below an app's own need their share. */
const APP_NAME = /^[\w~-]{1,64}$/
const APP_LINE = /^!?[\w~*?-]{1,64}$/
const NAME_RULE = 'It becomes part of the path of a variable: use at most 64 letters, digits, "-", "_" and "~".'

export function readApps(values: Values, command: Command): AppSelection {
  const isGiven = values.text('app') !== undefined
  const lines = [...new Set(values.list('app').map(plainLine))]
  requireValidArrays(lines, 'app')
  const isEverywhere = command === 'status' && values.text('namespace') === '*'
  const [name] = lines
  const isOne = name !== undefined && lines.length === 1 && !isPattern(name) && !isExclusion(name)
  if (isOne && !isEverywhere)
    return { is: 'one', app: { name: checkedName(values, name), ...readSettings(values, command) } }
  if (!isGiven && (command !== 'status' || namesJobs(values)) && !isEverywhere) return readNoApp(values, command)
  return { is: 'many', list: readList(values, command, isGiven ? lines : undefined) }
}

function namesJobs(values: Values): boolean {
  return values.text('job') !== undefined || values.text('jobspec') !== undefined
}

function readList(values: Values, command: Command, given: string[] | undefined): AppList {
  if (command !== 'status' && command !== 'stop') {
    throw values.invalid(
      'app',
      `\`${command}\` takes the name of one app. Only \`status\` and \`stop\` take several, or a pattern.`,
    )
  }
  if (namesJobs(values)) {
    throw new UserError(
      values.text('namespace') === '*'
        ? '`namespace: *` is for the status of apps, and cannot go with `job` or `jobspec`. Name one namespace, or leave those out.'
        : '`job` and `jobspec` choose among the jobs of one app, and `app` is a list or a pattern. Name one app, or leave those out.',
    )
  }
  const lines = given ?? []
  for (const line of lines) checkLine(line, command)
  const names = lines.filter((line) => !isExclusion(line))
  const exclusions = lines.filter(isExclusion).map((line) => line.slice(1))
  if (names.length === 0 && exclusions.length > 0) {
    throw new UserError('`app` has only `!` lines, which exclude. Add the pattern to exclude from, such as shop-pr-*.')
  }
  return { lines: given && names, exclusions, settings: readSettings(values, command) }
}

function readNoApp(values: Values, command: Command): AppSelection {
  const pruneJobs = values.boolean('prune-jobs')
  const needy =
    command === 'revert' && values.text('to-commit') ? 'to-commit' : pruneJobs && command === 'deploy' && 'prune-jobs'
  if (needy) throw new UserError(`\`${needy}\` needs \`app\`, whose record says what earlier steps have deployed.`)
  return { is: 'none' }
}

function checkedName(values: Values, name: string): string {
  if (!APP_NAME.test(name)) throw values.invalid('app', NAME_RULE)
  return name
}

function checkLine(line: string, command: Command): void {
  if (!APP_LINE.test(line)) {
    throw new UserError(
      `\`app\` cannot have the line ${JSON.stringify(line)}. Put one name or pattern on each line, without commas or quotes. A pattern knows only * and ?, and a \`!\` before it excludes.`,
    )
  }
  if (command === 'stop' && prefixOf(line) === '') {
    throw new UserError(
      `\`app\` cannot be "${line}": for \`stop\`, a pattern must start with literal text, such as shop-pr-*, so that it cannot match every app.`,
    )
  }
}

function readSettings(values: Values, command: Command): Omit<AppOptions, 'name'> {
  const version = (['to-version', 'job-version'] as const).find((input) => command === 'revert' && values.text(input))
  if (version) {
    throw new UserError(
      `\`${version}\` is about one job, and with \`app\`, \`revert\` takes back a whole release. Use \`to-commit\`, or leave \`app\` out.`,
    )
  }
  return {
    author: readAuthor(values),
    run: readRun(values.env),
    namedCommit: values.text('commit'),
    toCommit: command === 'revert' ? values.text('to-commit') : undefined,
    pruneJobs: values.boolean('prune-jobs'),
  }
}
