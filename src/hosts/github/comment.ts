// Loaded only when `comment` is on, since Octokit is slow to load.

import { createHash } from 'node:crypto'
import { context, getOctokit } from '@actions/github'
import pRetry from 'p-retry'
import type { JobRef } from '../../model/outcome.ts'
import type { StepReport } from '../../report/step-report.ts'
import { renderComment } from '../../report/summary.ts'

/** Keeps one comment for each job on the pull request, known by a hidden first line. */
export async function keepComments(
  { command, address, jobs, reporter }: StepReport,
  token: string | undefined,
  signal: AbortSignal,
): Promise<void> {
  const { pull_request, issue, workflow_run } = context.payload
  const issue_number =
    pull_request?.number ?? (issue?.pull_request ? issue.number : workflow_run?.pull_requests?.[0]?.number)
  if (issue_number === undefined) return reporter.info('This run has no pull request, so there is no comment.')
  if (!token) throw new Error('`github-token` is empty. A composite action must forward it.')

  const silent = (): void => {}
  const octokit = getOctokit(token, { log: { debug: silent, info: silent, warn: silent, error: silent } })
  const { issues, users } = octokit.rest
  const where = { ...context.repo, request: { signal } }
  const runUrl = context.runId
    ? `${context.serverUrl}/${where.owner}/${where.repo}/actions/runs/${context.runId}`
    : null
  let self: Promise<string | undefined> | undefined
  // Anyone can paste the marker. A workflow's token is a bot, and may not ask who it is; a person's token may.
  const isOurs = async (user: { login: string; type: string } | null | undefined): Promise<boolean> => {
    if (!user || user.type === 'Bot' || user.login.endsWith('[bot]')) return true
    self ??= users.getAuthenticated({ request: { signal } }).then(
      ({ data }) => data.login,
      () => undefined,
    )
    return user.login === (await self)
  }

  const pending = jobs.filter((each) => each.ref && !each.isQuiet)
  // Each try lists the comments anew, so that a create whose reply was lost is not made twice.
  const attempt = async (): Promise<void> => {
    const comments = await octokit.paginate(issues.listComments, { ...where, issue_number, per_page: 100 })
    for (let job = pending[0]; job; pending.shift(), job = pending[0]) {
      const marker = markerOf(address, job.ref)
      const body = `${marker}\n${renderComment(command, job, runUrl)}`
      const marked = comments.filter((comment) => comment.body?.startsWith(marker))
      const owned = await Promise.all(marked.map((comment) => isOurs(comment.user)))
      const existing = marked[owned.indexOf(true)]
      if (existing) await issues.updateComment({ ...where, comment_id: existing.id, body })
      else await issues.createComment({ ...where, issue_number, body })
    }
  }
  await pRetry(attempt, {
    retries: 2,
    minTimeout: 250,
    signal,
    shouldRetry: ({ error }) => statusOf(error) >= 500,
  }).catch((error) => {
    if (statusOf(error) !== 403) throw error
    throw new Error(
      "the token may not write to the pull request. It needs `pull-requests: write`, which a fork's never has. The job summary has the same report.",
    )
  })
}

/** The hidden first line that ties a comment to a cluster and a job. Comments that exist already carry it. */
function markerOf(address: string | undefined, ref: JobRef | undefined): string {
  const subject = JSON.stringify([new URL(address ?? '').hostname, ref?.region, ref?.namespace, ref?.id])
  return `<!-- nomad-deploy ${createHash('sha256').update(subject).digest('hex').slice(0, 20)} -->`
}

function statusOf(error: unknown): number {
  return (error as { status?: number }).status ?? 0
}
