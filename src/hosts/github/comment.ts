// Keeps one comment on the pull request for each app, or without `app` for each job. It is loaded only when `comment`
// is on, since Octokit is slow to load.

import { context, getOctokit } from '@actions/github'
import pRetry from 'p-retry'
import type { PullRequest } from '../../inputs/event-payload.ts'
import type { Reporter } from '../../model/reporter.ts'
import { isGreen } from '../../model/status.ts'
import { type Origin, renderComment, renderPointer } from '../../report/comment.ts'
import { neededNothing } from '../../report/ordering.ts'
import type { JobReport, JobsReport, StepReport } from '../../report/types.ts'
import { formatDuration, sleep, within } from '../../support/time.ts'
import { pullRequestOf, unlistedPullRequestOf } from './event.ts'
import { type Marker, markedWith, markerOf, markerOfApp } from './marker.ts'
import { rateLimitWaitMs, statusOf } from './rate-limit.ts'

/** How long GitHub may take over one request, or over the list of comments. */
const REQUEST_LIMIT_MS = 60_000

export interface CommentOptions {
  token: string | undefined
  env: NodeJS.ProcessEnv
  /** It aborts after `limitMs`. */
  signal: AbortSignal
  limitMs: number
}

type Octokit = ReturnType<typeof getOctokit>

interface Draft {
  /** A comment with the first is its own. Failing that, it takes over one that has any of the others. */
  markers: Marker[]
  body: string
  /** It replaces a comment, but is not worth a new one. */
  isUpdateOnly: boolean
}

interface Comment {
  id: number
  body?: string
  user: { login: string; type: string } | null
}

export async function keepComments(report: StepReport, options: CommentOptions): Promise<void> {
  const { address, reporter } = report
  const pullRequest =
    pullRequestOf(options.env) ??
    (await unlistedPullRequestOf(options.env, (head) =>
      persevere(() => listPullRequests(head, options), options, reporter),
    ))
  if (!pullRequest) return reporter.info('This run has no pull request in this repository, so there is no comment.')
  const thread = new Thread(connect(options), pullRequest.number, options.signal)

  const { owner, repo } = context.repo
  const runUrl = context.runId ? `${context.serverUrl}/${owner}/${repo}/actions/runs/${context.runId}` : undefined
  const origin = { runUrl, commit: pullRequest.commit, address }
  const drafts = (report.apps ?? [report]).flatMap((part) => draftsOf(report, part, origin))
  await persevere(() => thread.write(drafts), options, reporter)
}

function draftsOf(step: StepReport, part: JobsReport, origin: Origin): Draft[] {
  const { command, address, reporter } = step
  if (address === undefined) return []
  const draft = (markers: [Marker, ...Marker[]], text: string, isUpdateOnly: boolean): Draft => {
    const [{ subject, cluster }] = markers
    // A node's name or an address is no message, so nothing has redacted it yet.
    return { markers, body: `${subject}\n${cluster}\n${reporter.secrets.redact(text)}`, isUpdateOnly }
  }
  const { app } = part
  const marked = part.jobs.flatMap((job) =>
    job.ref && !neededNothing(command, job) ? { job, marker: markerOf(address, job.ref) } : [],
  )
  // A step about many apps is seldom about this pull request, so it starts no comment.
  const isUpdateOnly = (job: JobReport): boolean => step.apps !== undefined || isUnchanged(command, job)
  if (!app || marked.length === 0) {
    return marked.map(({ job, marker }) =>
      draft([marker], renderComment({ ...step, jobs: [job], result: job.result }, origin), isUpdateOnly(job)),
    )
  }
  const own = markerOfApp(address, app.name, app.scope)
  const text = renderComment({ ...step, ...part }, origin)
  return [
    draft([own, ...marked.map(({ marker }) => marker)], text, part.jobs.every(isUpdateOnly)),
    ...marked.map(({ job, marker }) => draft([marker], renderPointer(job, app.name), true)),
  ]
}

function connect({ token }: CommentOptions): Octokit {
  if (!token) throw new Error('`github-token` is empty. A composite action must forward it.')
  const silent = (): void => {}
  return getOctokit(token, { log: { debug: silent, info: silent, warn: silent, error: silent } })
}

async function listPullRequests(head: string, options: CommentOptions): Promise<(PullRequest & { state: string })[]> {
  const { data } = await within(REQUEST_LIMIT_MS, options.signal, (signal) =>
    connect(options).rest.pulls.list({ ...context.repo, head, state: 'all', per_page: 100, request: { signal } }),
  )
  return data
}

function isUnchanged(command: StepReport['command'], { result }: JobReport): boolean {
  return (command === 'plan' || command === 'deploy') && isGreen(result.status) && !result.changed
}

/** Retries after a server error, and waits out each rate limit that ends in time. */
async function persevere<T>(
  work: () => Promise<T>,
  { signal, limitMs }: CommentOptions,
  reporter: Reporter,
): Promise<T> {
  const endsAt = performance.now() + limitMs
  for (;;) {
    try {
      const shouldRetry = ({ error }: { error: Error }): boolean => statusOf(error) >= 500
      return await pRetry(work, { retries: 2, minTimeout: 250, signal, shouldRetry })
    } catch (error) {
      const waitMs = rateLimitWaitMs(error)
      if (waitMs === undefined) throw explained(error)
      if (performance.now() + waitMs >= endsAt) {
        throw new Error(
          `GitHub's rate limit lasts another ${formatDuration(waitMs)}, which is longer than the step may wait. The job summary has the report.`,
        )
      }
      reporter.info(`Waiting ${formatDuration(waitMs)} for GitHub's rate limit, to write the pull request comment.`)
      await sleep(waitMs, signal)
    }
  }
}

function explained(error: unknown): unknown {
  if (statusOf(error) !== 403) return error
  return new Error(
    "the token may not write to the pull request. It needs `pull-requests: write`, which a fork's never has. The job summary has the same report.",
  )
}

/** The comments of one pull request. */
class Thread {
  private readonly octokit: Octokit
  private readonly number: number
  private readonly signal: AbortSignal
  private readonly written = new Set<Draft>()
  private login: string | null | undefined

  constructor(octokit: Octokit, number: number, signal: AbortSignal) {
    this.octokit = octokit
    this.number = number
    this.signal = signal
  }

  /** Each call lists the comments anew, so that one whose reply was lost is not created twice. */
  async write(drafts: readonly Draft[]): Promise<void> {
    if (drafts.length === 0) return
    const { issues } = this.octokit.rest
    const issue = { ...context.repo, issue_number: this.number }
    const comments = await this.ask((request) =>
      this.octokit.paginate(issues.listComments, { ...issue, per_page: 100, request }),
    )
    for (const draft of drafts.filter((each) => !this.written.has(each))) {
      const { markers, body, isUpdateOnly } = draft
      const own = await this.firstOwn(markers.flatMap((marker) => markedWith(marker, comments)))
      if (own && own.body !== body) {
        await this.ask((request) => issues.updateComment({ ...context.repo, comment_id: own.id, body, request }))
        // The comment no longer has the marker that a later draft may look for.
        own.body = body
      } else if (!own && !isUpdateOnly) await this.ask((request) => issues.createComment({ ...issue, body, request }))
      this.written.add(draft)
    }
  }

  /** Anyone can paste a marker, so only a comment by a bot or by the token's owner counts. */
  private async firstOwn(comments: readonly Comment[]): Promise<Comment | undefined> {
    for (const comment of comments) {
      const { user } = comment
      if (!user || user.type === 'Bot' || user.login.endsWith('[bot]')) return comment
      if (this.login === undefined) this.login = await this.readLogin()
      if (user.login === this.login) return comment
    }
    return undefined
  }

  /** A workflow's token may not ask whose it is, which gives null. */
  private async readLogin(): Promise<string | null> {
    try {
      return (await this.ask((request) => this.octokit.rest.users.getAuthenticated({ request }))).data.login
    } catch (error) {
      if (rateLimitWaitMs(error) !== undefined || statusOf(error) >= 500) throw error
      return null
    }
  }

  private ask<T>(send: (request: { signal: AbortSignal }) => Promise<T>): Promise<T> {
    return within(REQUEST_LIMIT_MS, this.signal, (signal) => send({ signal }))
  }
}
