// The pull request that a workflow run is about.

import { readPayload } from '../../inputs/event-payload.ts'
import { checkedOutCommit } from '../../support/git.ts'
import { isThisRepository } from '../workflow-event.ts'

/** The pull request of this repository that the run is about, and the commit that it has worked on. */
export function pullRequestOf(env: NodeJS.ProcessEnv): { number: number; commit: string | undefined } | undefined {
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
