// Whether a stored version is the one that this step sent. It matters where the reply to a write was lost.

import { createHash, randomUUID } from 'node:crypto'
import type { Job, JobDefinition, Submission } from '../model/nomad.ts'
import type { Api } from '../nomad/api.ts'
import { isDenial } from '../nomad/faults.ts'
import { stringifyExact } from '../support/json.ts'
import { startable } from './submission.ts'

/** A version that is being registered. It is plain JSON, and holds no text of the job. */
export interface PendingVersion {
  /** The `JobModifyIndex` of the version that it follows; 0 for a new job. */
  follows: number
  /** A digest of the jobspec's text and its variables. */
  source: string
  /** A digest of what the tasks run. One source gives different jobs when `file()` reads different content. */
  content: string
  /** The mark that `marked` has put in the source. */
  mark: string | undefined
}

/** Nomad adds these tasks to a job that uses Consul's service mesh. */
const INJECTED_TASK = /^connect-(proxy|ingress|terminating|mesh)-/

/** Two writes that Nomad accepts for one index have a `SubmitTime` at most this far apart, even on a slow server. */
const TOGETHER_NS = 10e9

const REVERT_MARK = '# Registered by nomad-deploy, as a revert\n'
const MARK = /^# Registered by nomad-deploy, as ([\da-f-]{36}|a revert)\n/

/**
 * Two runs of one commit send the same job. A comment among the variables of the source tells whose a version is, and
 * changes nothing in the job. Variables in JSON can hold no comment.
 */
export function marked(submission: Submission): Submission {
  return withMark(submission, `# Registered by nomad-deploy, as ${randomUUID()}\n`)
}

/** Nomad's history does not show that a version is a revert, once it has dropped the version that was returned to. */
export function markedAsRevert(submission: Submission): Submission {
  return withMark(submission, REVERT_MARK)
}

export function isMarkedAsRevert(submission: Submission | null): boolean {
  return submission?.Variables?.startsWith(REVERT_MARK) ?? false
}

function withMark(submission: Submission, mark: string): Submission {
  const variables = submission.Variables ?? ''
  if (variables.trimStart().startsWith('{')) return submission
  return { ...submission, Variables: mark + variables.replace(MARK, '') }
}

export function pendingVersionOf(job: JobDefinition, prior: Job | null, submission: Submission): PendingVersion {
  return {
    follows: prior?.JobModifyIndex ?? 0,
    source: sourceDigest(submission),
    content: contentDigest(job),
    mark: MARK.exec(submission.Variables ?? '')?.[0],
  }
}

/**
 * Our version among those that follow `pending.follows`, newest first. It is the oldest of them, unless Nomad has
 * accepted it together with someone else's, which it can before 2.0.1 (hashicorp/nomad#27832).
 */
export async function findOurVersion(
  api: Api,
  later: readonly Job[],
  pending: PendingVersion,
  sent?: JobDefinition,
): Promise<Job | undefined> {
  const firstAt = later.at(-1)?.SubmitTime ?? 0
  for (const each of later.toReversed()) {
    if (Math.abs(each.SubmitTime - firstAt) > TOGETHER_NS) break
    if (await isOurVersion(api, each, pending, each === later[0] ? sent : undefined)) return each
  }
  return undefined
}

/** `sent` is the job itself, where that is still at hand and `stored` is the latest version. */
export async function isOurVersion(
  api: Api,
  stored: Job,
  pending: PendingVersion,
  sent?: JobDefinition,
): Promise<boolean> {
  if (contentDigest(stored) !== pending.content) return false
  // Nomad drops a source that is too large, and garbage-collects it with the job.
  const submission = await api.submission(stored.ID, stored.Version)
  if (submission && sourceDigest(submission) !== pending.source) return false
  if (submission && pending.mark && !submission.Variables?.startsWith(pending.mark)) return false
  const diff = sent && (await api.plan(sent, true).catch(unlessDenied))
  // A plan that is made against a later version says nothing about this one.
  return diff?.JobModifyIndex !== stored.JobModifyIndex || diff.Diff?.Type !== 'Edited'
}

/** Compares a job as written with one as stored, by the parts that the server leaves as they are. */
export function runsTheSame(a: JobDefinition, b: JobDefinition): boolean {
  return contentDigest(a) === contentDigest(b)
}

/** Whether the stored version was registered from this very jobspec, with these variables. */
export async function hasSource(api: Api, stored: Job, submission: Submission): Promise<boolean> {
  const known = await api.submission(stored.ID, stored.Version)
  return known !== null && sourceDigest(known) === sourceDigest(submission)
}

export function unlessDenied(error: unknown): undefined {
  if (!isDenial(error)) throw error
}

function contentDigest({ Meta, TaskGroups }: JobDefinition): string {
  const groups = (TaskGroups ?? []).map(({ Name, Tasks, Meta }) => [
    Name,
    Meta,
    (Tasks ?? [])
      .filter((task) => !INJECTED_TASK.test(task.Name))
      .map((task) => [task.Name, task.Config, task.Env, task.Meta, task.Templates?.map((each) => each.EmbeddedTmpl)]),
  ])
  return digestOf(JSON.parse(stringifyExact([Meta, groups])))
}

function sourceDigest(submission: Submission): string {
  const { Source, VariableFlags, Variables } = startable(submission)
  return digestOf([Source, VariableFlags, Variables?.replace(MARK, '')])
}

function digestOf(value: unknown): string {
  return createHash('sha256')
    .update(JSON.stringify(canonical(value)))
    .digest('hex')
}

/** Go keeps no order of keys, and gives back null, an empty text, list or map for one another. */
function canonical(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value === '' ? null : (value ?? null)
  const entries = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))
  return entries.length === 0 ? null : entries.map(([key, each]) => [key, canonical(each)])
}
