// What a command works with: the step as a whole, and each of its jobs.

import type { Consul } from '../consul/consul.ts'
import type { AllowWord } from '../model/allow.ts'
import type { Command } from '../model/command.ts'
import type { Job } from '../model/nomad.ts'
import type { JobName, JobRef } from '../model/outcome.ts'
import type { Reporter } from '../model/reporter.ts'
import type { Api } from '../nomad/api.ts'
import type { NodeDirectory } from '../nomad/nodes.ts'
import { SharedLists } from '../nomad/shared-lists.ts'
import { UserError } from '../support/errors.ts'
import type { Deadline } from '../support/time.ts'
import type { LogSecrets } from '../watch/log-secrets.ts'
import type { FollowedLogs } from '../watch/task-logs.ts'
import type { Journal } from './journal.ts'
import type { Precedence } from './precedence.ts'

export interface Step {
  command: Command
  /** It speaks to the namespace and region that the inputs name, until the deadline. */
  api: Api
  nodes: NodeDirectory
  consul: Consul | undefined
  reporter: Reporter
  deadline: Deadline
  /** It aborts when the user or the CI system cancels the step. */
  cancellation: AbortSignal
  journal: Journal
  precedence: Precedence
  /** The refusals that the step goes past. */
  allowed: ReadonlySet<AllowWord>
  followedLogs: FollowedLogs
  logSecrets: LogSecrets
  /** How many lines of a failed task's logs are shown. */
  logLines: number
  env: NodeJS.ProcessEnv
  /** The folder that jobspecs may read from, and that file names in messages are relative to. */
  workspace: string
  /** The jobspecs may come from a fork, and so must read nothing outside the workspace. */
  isUntrusted: boolean
  /** It is set for `plan` too. */
  isDryRun: boolean
}

/** One job of a step. Its `api` speaks to the job's namespace and region, and its `reporter` names the job. */
export interface JobContext extends JobName {
  step: Step
  api: Api
  reporter: Reporter
  deadline: Deadline
  isOneOfMany: boolean
}

interface RefIndex {
  namespaces: Set<string>
  regions: Set<string | undefined>
  lists: SharedLists | undefined
}

/** A list costs the servers a pass over the namespace, which is not worth it for fewer jobs than this. */
const MANY_JOBS = 5

const INDEXES = new WeakMap<readonly JobRef[], RefIndex>()

/** `refs` are all the jobs of the step. */
export function contextOf(step: Step, ref: JobRef, refs: readonly JobRef[]): JobContext {
  const { id, namespace, region } = ref
  const { namespaces, regions, lists } = indexOf(refs)
  const spansNamespaces = namespaces.size > Number(namespaces.has(namespace))
  const spansRegions = regions.size > Number(regions.has(region))
  const reporter = step.reporter.about(
    `${id}${spansNamespaces ? `@${namespace}` : ''}${spansRegions && region ? ` in ${region}` : ''}`,
  )
  const api = step.api.in({ namespace, region }).sharing(lists)
  return { step, ref, label: reporter.job ?? id, api, reporter, deadline: step.deadline, isOneOfMany: refs.length > 1 }
}

/** A step may have thousands of jobs, so their list is gone through once, and not for each of them. */
function indexOf(refs: readonly JobRef[]): RefIndex {
  const index = INDEXES.get(refs) ?? {
    namespaces: new Set(refs.map(({ namespace }) => namespace)),
    regions: new Set(refs.map(({ region }) => region)),
    lists: refs.length >= MANY_JOBS ? new SharedLists() : undefined,
  }
  INDEXES.set(refs, index)
  return index
}

export function withDeadline(context: JobContext, deadline: Deadline): JobContext {
  return { ...context, deadline, api: context.api.until(deadline.signal) }
}

/** The job's Api for the moment after the deadline, which is there to find out what went wrong. */
export function graceApi({ api, deadline }: JobContext): Api {
  return api.until(deadline.grace)
}

/** The job as it is stored now. That there is none is the user's mistake. */
export async function requireJob({ api, ref }: JobContext): Promise<Job> {
  const { value } = await api.job(ref.id)
  if (!value) throw missingJobError(ref)
  return value
}

export function missingJobError({ id, namespace }: JobRef): UserError {
  return new UserError(`There is no job "${id}" in namespace "${namespace}". Check \`job\` and \`namespace\`.`)
}
