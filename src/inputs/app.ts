// The inputs that name an app and its release.

import type { Command } from '../model/command.ts'
import type { AppOptions } from '../release/apps/open.ts'
import type { Author } from '../release/apps/record.ts'
import { UserError } from '../support/errors.ts'
import type { Values } from './values.ts'

/** A variable's path has at most 128 characters, and the paths below an app's own need their share. */
const APP_NAME = /^[\w~-]{1,64}$/
/** These limits let 30 releases fit in the one variable that lists them. */
const LIMITS = { commit: 200, actor: 100, runUrl: 300 }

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
  return { name, author: readAuthor(values), toCommit, pruneJobs }
}

export function readCommit(values: Values): string | null {
  return values.text('commit') ?? (values.env.CI_COMMIT_SHA?.trim() || null)
}

function readAuthor(values: Values): Author {
  const { env } = values
  const commit = readCommit(values)
  if (commit !== null && (commit.length > LIMITS.commit || /\p{Cc}/u.test(commit))) {
    throw new UserError(`\`commit\` must be one line of at most ${LIMITS.commit} characters, such as a Git commit.`)
  }
  const actor = env.GITHUB_TRIGGERING_ACTOR || env.GITHUB_ACTOR || env.GITLAB_USER_LOGIN || env.USER || env.USERNAME
  const runUrl = runUrlOf(env)
  return {
    commit,
    actor: actor?.slice(0, LIMITS.actor) || null,
    runUrl: runUrl && runUrl.length <= LIMITS.runUrl ? runUrl : null,
  }
}

function runUrlOf(env: NodeJS.ProcessEnv): string | undefined {
  const { GITHUB_SERVER_URL, GITHUB_REPOSITORY, GITHUB_RUN_ID } = env
  if (!GITHUB_REPOSITORY || !GITHUB_RUN_ID) return env.CI_JOB_URL || env.CI_PIPELINE_URL
  return `${GITHUB_SERVER_URL || 'https://github.com'}/${GITHUB_REPOSITORY}/actions/runs/${GITHUB_RUN_ID}`
}
