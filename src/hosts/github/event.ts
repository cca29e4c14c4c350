// The pull request that a workflow run is about.

import { type PullRequest, readPayload } from '../../inputs/event-payload.ts'
import { checkedOutCommit } from '../../support/git.ts'
import { isThisRepository } from '../workflow-event.ts'

interface Subject {
  number: number
  commit: string | undefined
}

/** The pull request of this repository that the run is about, and the commit that it has worked on. */
export function pullRequestOf(env: NodeJS.ProcessEnv): Subject | undefined {
  const payload = readPayload(env)
  const { pull_request, issue, workflow_run } = payload
  // For a pull request, GITHUB_SHA is the merge commit, or the base's, which no reader would recognise.
  if (pull_request) return { number: pull_request.number, commit: pull_request.head?.sha ?? env.GITHUB_SHA }
  // The event of a comment names no commit, so the workspace has to tell.
  if (issue?.pull_request) return { number: issue.number, commit: checkedOutCommit(env.GITHUB_WORKSPACE ?? '.') }
  // The list also holds the pull requests that other repositories have opened from this branch.
  const ours = (workflow_run?.pull_requests ?? []).filter((each) => isThisRepository(each?.base?.repo, payload, env))
  const found = ours.find((each) => each?.head?.sha === workflow_run?.head_sha) ?? ours[0]
  return found ? { number: found.number, commit: workflow_run?.head_sha } : undefined
}

/**
 * The event of a `workflow_run` lists no pull request that comes from a fork, or that is closed. `list` asks GitHub for
 * those from a branch, which is written as `owner:branch`.
 */
export async function unlistedPullRequestOf(
  env: NodeJS.ProcessEnv,
  list: (head: string) => Promise<(PullRequest & { state: string })[]>,
): Promise<Subject | undefined> {
  const payload = readPayload(env)
  const { event, head_branch, head_repository, head_sha } = payload.workflow_run ?? {}
  const [owner] = head_repository?.full_name?.split('/') ?? []
  const isOfPullRequest = event?.startsWith('pull_request') || !isThisRepository(head_repository, payload, env)
  if (!owner || !head_branch || !isOfPullRequest) return undefined
  const candidates = await list(`${owner}:${head_branch}`)
  // A branch's name can be used again, so a closed pull request counts only if it has the run's commit.
  const open = candidates.filter(({ state }) => state === 'open')
  const found = [...open, ...candidates].find(({ head }) => head?.sha === head_sha) ?? open[0]
  return found && { number: found.number, commit: head_sha }
}
