// Where a release comes from: its commit, who has started it, and the run of the CI system.

import { userInfo } from 'node:os'
import { resolve } from 'node:path'
import type { Author, Run } from '../apps/record.ts'
import { isUnder } from '../jobspec/source.ts'
import { UserError } from '../support/errors.ts'
import { checkedOutCommit, gitRootOf, originOf } from '../support/git.ts'
import { readPayload } from './event-payload.ts'
import type { Values } from './values.ts'

/** These limits let 30 releases fit in the one variable that lists them. */
const LIMITS = { commit: 200, actor: 100, url: 300 }

export function readAuthor(values: Values): Author {
  const { env } = values
  const commit = readCommit(values)
  if (commit !== null && (commit.length > LIMITS.commit || /\p{Cc}/u.test(commit))) {
    throw new UserError(`\`commit\` must be one line of at most ${LIMITS.commit} characters, such as a Git commit.`)
  }
  const runUrl = runUrlOf(env)
  return {
    commit,
    actor: actorOf(env)?.slice(0, LIMITS.actor) || null,
    runUrl: runUrl && runUrl.length <= LIMITS.url ? runUrl : null,
  }
}

/** The checkout comes before the event, since a workflow may check out any commit. */
export function readCommit(values: Values): string | null {
  const { env } = values
  return (
    values.text('commit') ||
    commitOfCheckout(resolve(values.text('working-directory') ?? '.'), env) ||
    triggeringRunOf(env)?.head_sha ||
    env.GITHUB_SHA?.trim() ||
    env.CI_COMMIT_SHA?.trim() ||
    null
  )
}

/** It is undefined outside CI. Under `workflow_run`, it is the run that has triggered this one. */
export function readRun(env: NodeJS.ProcessEnv): Run | undefined {
  const [repository, id] = env.GITHUB_REPOSITORY
    ? [githubUrlOf(env), triggeringRunOf(env)?.id ?? env.GITHUB_RUN_ID]
    : [env.CI_PROJECT_URL || env.CI_PROJECT_PATH, env.CI_PIPELINE_ID]
  if (!repository || !/^\d{1,15}$/.test(String(id))) return undefined
  return { repository: repository.slice(0, LIMITS.url), id: Number(id) }
}

/**
 * In CI, only a checkout of the run's own repository counts. One of shared jobspecs stays at the same commit from release
 * to release, and so does one that merely holds the runner's folders.
 */
function commitOfCheckout(folder: string, env: NodeJS.ProcessEnv): string | undefined {
  const root = gitRootOf(folder)
  const workspace = env.GITHUB_WORKSPACE || env.CI_PROJECT_DIR
  if (root === undefined || (workspace && !isUnder(workspace, root))) return undefined
  return isOfAnotherRepository(root, env) ? undefined : checkedOutCommit(root)
}

/** The fork that a pull request comes from is the run's own repository too. */
function isOfAnotherRepository(root: string, env: NodeJS.ProcessEnv): boolean {
  const own = env.GITHUB_REPOSITORY || env.CI_PROJECT_PATH
  const origin = originOf(root)?.replace(/(\.git)?\/?$/, '')
  if (!own || !origin) return false
  const { pull_request, workflow_run } = readPayload(env)
  const fork = (pull_request?.head?.repo ?? workflow_run?.head_repository)?.full_name
  const path = origin.replaceAll(':', '/').toLowerCase()
  return ![own, fork].some((name) => name && path.endsWith(`/${name.toLowerCase()}`))
}

function triggeringRunOf(env: NodeJS.ProcessEnv): { id?: number; head_sha?: string } | undefined {
  return env.GITHUB_EVENT_NAME === 'workflow_run' ? readPayload(env).workflow_run : undefined
}

function actorOf(env: NodeJS.ProcessEnv): string | undefined {
  const named = env.GITHUB_TRIGGERING_ACTOR || env.GITHUB_ACTOR || env.GITLAB_USER_LOGIN || env.USER || env.USERNAME
  if (named || env.GITHUB_ACTIONS || env.CI) return named
  try {
    return userInfo().username
  } catch {
    // A container may run as a user who has no name.
    return undefined
  }
}

function runUrlOf(env: NodeJS.ProcessEnv): string | undefined {
  if (!env.GITHUB_REPOSITORY || !env.GITHUB_RUN_ID) return env.CI_JOB_URL || env.CI_PIPELINE_URL
  return `${githubUrlOf(env)}/actions/runs/${env.GITHUB_RUN_ID}`
}

function githubUrlOf(env: NodeJS.ProcessEnv): string {
  return `${env.GITHUB_SERVER_URL || 'https://github.com'}/${env.GITHUB_REPOSITORY}`
}
