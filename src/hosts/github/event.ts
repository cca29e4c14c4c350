// What the event that started the workflow says about the run. It is read here, since @actions/github is slow to load.

import { readFileSync } from 'node:fs'
import { join } from 'node:path'

interface Repository {
  id?: number
  full_name?: string
  url?: string
}

interface PullRequest {
  number: number
  head?: { sha?: string; repo?: Repository | null }
  base?: { repo?: Repository | null }
}

interface Payload {
  repository?: Repository
  pull_request?: PullRequest
  issue?: { number: number; pull_request?: unknown }
  workflow_run?: {
    event?: string
    head_sha?: string
    head_repository?: Repository | null
    pull_requests?: (PullRequest | null)[]
  }
}

/** A run that one of these events started reports the default branch as its head, whatever code it checked out. */
const INDIRECT_EVENTS = ['workflow_run', 'issue_comment']

/** Whether the run has this repository's secrets, and yet may work on a fork's code. Where in doubt, it does. */
export function isUntrusted(env: NodeJS.ProcessEnv): boolean {
  const name = env.GITHUB_EVENT_NAME
  if (name !== 'pull_request_target' && name !== 'workflow_run') return false
  const payload = readPayload(env)
  if (name === 'pull_request_target') return !isThisRepository(payload.pull_request?.head?.repo, payload, env)
  const run = payload.workflow_run
  return !isThisRepository(run?.head_repository, payload, env) || INDIRECT_EVENTS.includes(run?.event ?? '')
}

/** The pull request of this repository that the run is about, and the commit that it has worked on. */
export function pullRequestOf(env: NodeJS.ProcessEnv): { number: number; commit: string | undefined } | undefined {
  const payload = readPayload(env)
  const { pull_request, issue, workflow_run } = payload
  // For a pull request, GITHUB_SHA is the merge commit, or the base's, which no reader would recognise.
  if (pull_request) return { number: pull_request.number, commit: pull_request.head?.sha ?? env.GITHUB_SHA }
  if (issue?.pull_request) return { number: issue.number, commit: checkedOutCommit(env.GITHUB_WORKSPACE ?? '.') }
  // The list also holds the pull requests that other repositories have opened from this branch.
  const ours = (workflow_run?.pull_requests ?? []).filter((each) => isThisRepository(each?.base?.repo, payload, env))
  const found = ours.find((each) => each?.head?.sha === workflow_run?.head_sha) ?? ours[0]
  return found ? { number: found.number, commit: workflow_run?.head_sha } : undefined
}

/** Some payloads give a repository's ID and API URL, and no full name. */
function isThisRepository(
  other: Repository | null | undefined,
  { repository }: Payload,
  env: NodeJS.ProcessEnv,
): boolean {
  if (other?.id !== undefined && repository?.id !== undefined) return other.id === repository.id
  const name = other?.full_name ?? /\/repos\/([^/]+\/[^/]+)$/.exec(other?.url ?? '')?.[1]
  return name !== undefined && name.toLowerCase() === env.GITHUB_REPOSITORY?.toLowerCase()
}

function readPayload(env: NodeJS.ProcessEnv): Payload {
  try {
    return JSON.parse(readFileSync(env.GITHUB_EVENT_PATH ?? '', 'utf8')) ?? {}
  } catch {
    return {}
  }
}

/** The event of a comment names no commit, so the workspace has to tell. */
function checkedOutCommit(workspace: string): string | undefined {
  const read = (path: string): string => readFileSync(join(workspace, '.git', path), 'utf8').trim()
  try {
    const head = read('HEAD')
    return /^[\da-f]{40,64}$/.exec(head.startsWith('ref: ') ? read(head.slice(5)) : head)?.[0]
  } catch {
    return undefined
  }
}
