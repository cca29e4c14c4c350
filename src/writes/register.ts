// Registers a job exactly once, and finds out which version that made.

import { isBatchWork, isParent } from '../model/job.ts'
import type { Job, JobDefinition, WriteReply } from '../model/nomad.ts'
import { hasRepeatedConstraints, hasScalingPolicies } from '../model/same-job.ts'
import { versionAt } from '../model/versions.ts'
import type { Api } from '../nomad/api.ts'
import type { EventStream } from '../nomad/events.ts'
import { isNomadError } from '../nomad/faults.ts'
import { ConflictError, messageOf, OutcomeError, UserError } from '../support/errors.ts'
import { sleep } from '../support/time.ts'
import { hasSource, pendingVersionOf, runsTheSame, unlessDenied } from './ownership.ts'
import { planChange, unlessUnableToPlan } from './plan.ts'
import { readBack } from './read-back.ts'
import type { Prior, RegisterRequest } from './register-request.ts'
import { startable } from './submission.ts'
import { writeOnce } from './write.ts'

export interface Registered {
  /** As stored. */
  job: Job
  prior: Job | null
  changed: boolean
  evalId: string | undefined
  /** The Raft index of the write. */
  index: number
  warnings: string | undefined
}

const STUCK_LIMIT = 3

export async function readPrior(api: Api, id: string): Promise<Prior> {
  const { value, index } = await api.job(id)
  return { job: value, index }
}

export function requireIndex(id: string, prior: Job | null, checkIndex: number | undefined): void {
  const actual = prior?.JobModifyIndex ?? 0
  if (checkIndex === undefined || checkIndex === actual) return
  const state = !prior
    ? 'does not exist'
    : checkIndex === 0
      ? `exists already, at index ${actual}`
      : `has changed, and is at index ${actual}`
  throw new ConflictError(
    `\`check-index\` is ${checkIndex}, but job "${id}" ${state}. Nothing was registered: plan again.`,
  )
}

/**
 * Every attempt enforces the index that it read, so that Nomad refuses it once another has made a version. Before 2.0.1,
 * Nomad checks the index outside the Raft write (hashicorp/nomad#27832), so two attempts that reach it at the same
 * moment can both pass.
 */
export async function register(api: Api, request: RegisterRequest, first: Prior): Promise<Registered> {
  for (let prior = first, stuck = 0; ; ) {
    const job = request.jobFor(prior.job)
    const index = prior.job?.JobModifyIndex ?? 0
    requireIndex(job.ID, prior.job, request.checkIndex)
    const unchanged = await evaluateIfUnchanged(api, job, prior.job, request)
    if (unchanged) return unchanged
    api.signal.throwIfAborted()
    request.onPending?.(prior.job, pendingVersionOf(job, prior.job, request.submission))
    try {
      const write = (): Promise<WriteReply> => api.register(job, startable(request.submission), index, request.flags)
      const reply = await writeOnce(api, write, (wasAccepted) => readBack(api, job, prior, request, wasAccepted))
      return await readRegistered(api, job, prior.job, reply, request.stream).catch(acceptedButUnread)
    } catch (error) {
      if (!isNomadError(error, /Enforcing job modify index/)) throw error
      request.onPending?.(prior.job, undefined)
      await sleep(100, api.signal)
      prior = await readPrior(api, job.ID)
      await request.onConflict?.()
      // If the job stays at the index that is refused, then the write goes to another region than the read.
      if ((prior.job?.JobModifyIndex ?? 0) === index && ++stuck === STUCK_LIMIT) {
        throw new UserError(
          `${messageOf(error)}. Nomad registers the job in another region than it is read from: set \`region\`.`,
        )
      }
    }
  }
}

/**
 * A job that would not change is evaluated instead, which is all that registering it should do. A needless version
 * would run finished batch work again, and push a real release out of the six that Nomad keeps.
 */
async function evaluateIfUnchanged(
  api: Api,
  job: JobDefinition,
  prior: Job | null,
  { flags, submission }: RegisterRequest,
): Promise<Registered | undefined> {
  if (!prior || prior.Stop || !mayGetNeedlessVersion(prior) || !runsTheSame(job, prior)) return undefined
  const isWork = isBatchWork(prior) && !isParent(prior)
  const plan = await planChange(api, job, prior, flags, submission).catch(unlessUnableToPlan)
  const isUnchanged = plan ? !plan.changed : isWork && (await hasSource(api, prior, submission))
  if (!isUnchanged) return undefined
  const unchanged = { job: prior, prior, changed: false, warnings: plan?.planned.Warnings }
  if (isParent(prior)) return { ...unchanged, evalId: undefined, index: prior.ModifyIndex }
  // Work that Nomad has garbage-collected since the plan must not be registered again. The watch tells how it ended.
  const reply = await api.evaluate(job.ID).catch(isWork ? unlessRefused : unlessDenied)
  if (reply) return { ...unchanged, evalId: reply.EvalID, index: reply.EvalCreateIndex }
  // A service needs the evaluation that replaces what it lacks, so it is registered where the token may not evaluate.
  return isWork ? { ...unchanged, evalId: undefined, index: prior.ModifyIndex + 1 } : undefined
}

function unlessRefused(error: unknown): undefined {
  if (!(error instanceof UserError)) throw error
}

/**
 * Nomad compares a job with all that it has stored of it (`SpecChanged`). That includes the last token, the version's
 * tag, what a revert has added, and the indexes of the scaling policies.
 */
export function mayGetNeedlessVersion(prior: Job): boolean {
  return Boolean(prior.NomadTokenID || prior.VersionTag) || hasRepeatedConstraints(prior) || hasScalingPolicies(prior)
}

/** A read that Nomad refuses after the write must not pass for a refusal of the job. */
function acceptedButUnread(error: unknown): never {
  if (!(error instanceof UserError)) throw error
  throw new OutcomeError(
    'unknown',
    `Nomad accepted the job and carries on, but the step cannot read it: ${error.message}`,
  )
}

/** What a registration or a revert has made. */
export async function readRegistered(
  api: Api,
  spec: JobDefinition,
  prior: Job | null,
  reply: WriteReply,
  stream?: EventStream,
): Promise<Registered> {
  const job = await storedJob(api, spec, prior, reply, stream)
  const changed = job.JobModifyIndex !== prior?.JobModifyIndex
  const index = changed ? job.JobModifyIndex : reply.EvalCreateIndex || job.ModifyIndex
  return { job, prior, changed, evalId: reply.EvalID || undefined, index, warnings: reply.Warnings }
}

/** A reply names no version, and from 1.11.2 that of an unchanged job gives its `ModifyIndex` as `JobModifyIndex`. */
async function storedJob(
  api: Api,
  spec: JobDefinition,
  prior: Job | null,
  reply: WriteReply,
  stream?: EventStream,
): Promise<Job> {
  const at = reply.JobModifyIndex
  if (prior && at <= prior.ModifyIndex) return prior
  const { value: current } = await api.job(spec.ID)
  if (current && current.JobModifyIndex <= at) return current
  const isMadeByUs = at === reply.EvalCreateIndex
  const listed = current ? versionAt(await api.versions(spec.ID), at) : undefined
  if (listed && (listed.JobModifyIndex === at || !isMadeByUs)) return listed
  const heard = await stream?.recall((job) => job.ID === spec.ID && job.JobModifyIndex === at, api.signal)
  return heard ?? (prior && reply.EvalID && !isMadeByUs ? prior : presumed(spec, prior, at, api.scope.namespace))
}

/** What Nomad must have stored, where no trace of it is left. */
export function presumed(spec: JobDefinition, prior: Job | null, index: number, namespace: string): Job {
  return {
    Datacenters: null,
    ...spec,
    Type: spec.Type ?? 'service',
    Namespace: namespace,
    TaskGroups: spec.TaskGroups ?? [],
    Status: 'pending',
    Stop: false,
    Stable: false,
    SubmitTime: 0,
    Version: prior ? prior.Version + 1 : 0,
    CreateIndex: prior?.CreateIndex ?? index,
    ModifyIndex: index,
    JobModifyIndex: index,
  }
}
