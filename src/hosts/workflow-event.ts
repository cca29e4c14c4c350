// What the event that started a GitHub workflow says about the run. Any host may run in a workflow.

import { type Payload, type Repository, readPayload } from '../inputs/event-payload.ts'

/** A run that one of these events started reports the default branch as its head, whatever code it checked out. */
const INDIRECT_EVENTS = ['workflow_run', 'issue_comment']

/** Whether the run has this repository's secrets, and yet may work on a fork's code. Where in doubt, it does. */
export function isUntrusted(env: NodeJS.ProcessEnv): boolean {
  const name = env.GITHUB_EVENT_NAME
  if (name !== 'pull_request_target' && name !== 'workflow_run' && name !== 'issue_comment') return false
  const payload = readPayload(env)
  // A comment's event does not say whether its pull request comes from a fork.
  if (name === 'issue_comment') return !payload.issue || Boolean(payload.issue.pull_request)
  if (name === 'pull_request_target') return !isThisRepository(payload.pull_request?.head?.repo, payload, env)
  const run = payload.workflow_run
  return !isThisRepository(run?.head_repository, payload, env) || INDIRECT_EVENTS.includes(run?.event ?? '')
}

/** Some payloads give a repository's ID and API URL, and no full name. */
export function isThisRepository(
  other: Repository | null | undefined,
  { repository }: Payload,
  env: NodeJS.ProcessEnv,
): boolean {
  if (other?.id !== undefined && repository?.id !== undefined) return other.id === repository.id
  const name = other?.full_name ?? /\/repos\/([^/]+\/[^/]+)$/.exec(other?.url ?? '')?.[1]
  return name !== undefined && name.toLowerCase() === env.GITHUB_REPOSITORY?.toLowerCase()
}
