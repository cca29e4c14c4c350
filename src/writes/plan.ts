// What registering a job would do, found out without changing anything.

import type { Job, JobDefinition, Plan, RegisterFlags, Submission } from '../model/nomad.ts'
import { withRepeatedConstraints } from '../model/same-job.ts'
import type { Api } from '../nomad/api.ts'
import { objectWith } from '../nomad/bodies.ts'
import { isDenial, isNomadError, NomadError, tidyError } from '../nomad/faults.ts'
import { UserError } from '../support/errors.ts'
import { completeDiff, diffOfNewJob, showsOnlyScalingIndexes, withoutDefaults } from './diff/index.ts'
import { hasSource } from './ownership.ts'
import { requireVolumeRights } from './token-rights.ts'

export interface PlannedChange {
  planned: Plan
  /** Whether registering would change the job. Where that cannot be known, it is true. */
  changed: boolean
}

/**
 * Before 2.0.4, a plan looks its token up among the ACL tokens, which fails for a workload identity that may register
 * jobs (hashicorp/nomad#28139).
 */
const IDENTITY_CANNOT_PLAN = /acl token lookup failed.*UUID must be 36 characters/i

interface Validation {
  ValidationErrors: string[] | null
  Warnings?: string
}

/** Throws what registering the job would be refused with. Pass the job's source where it is at hand. */
export async function planChange(
  api: Api,
  job: JobDefinition,
  prior: Job | null,
  flags: RegisterFlags,
  submission?: Submission,
): Promise<PlannedChange> {
  const sent = withRepeatedConstraints(job, prior)
  const planned = await checkedPlan(api, sent, prior, flags)
  let diff = planned.Diff && withoutDefaults(completeDiff(planned.Diff, sent, prior), sent)
  // An edit that no diff lists could hide behind those indexes, so the source has to be the same too.
  if (diff && prior && showsOnlyScalingIndexes(diff) && (!submission || (await hasSource(api, prior, submission)))) {
    diff = { ...diff, Type: 'None', TaskGroups: null }
  }
  // Someone may have changed the job since `prior` was read, and a plan says nothing about a job's other regions.
  const isUncertain = planned.JobModifyIndex !== prior?.JobModifyIndex || Boolean(job.Multiregion)
  return { planned: { ...planned, Diff: diff }, changed: isUncertain || diff?.Type !== 'None' }
}

/** Throws what `planning` does. A job that Nomad cannot plan for this token is validated instead. */
export async function requireRegistrable(api: Api, job: JobDefinition, planning: Promise<unknown>): Promise<void> {
  await planning.catch((error) =>
    isNomadError(error, IDENTITY_CANNOT_PLAN) ? validate(api, job) : Promise.reject(error),
  )
}

/** Gives undefined where the token cannot plan, and throws any other error again. */
export function unlessUnableToPlan(error: unknown): undefined {
  if (!isDenial(error) && !isNomadError(error, IDENTITY_CANNOT_PLAN)) throw error
}

/** Nomad plans no job in a namespace that does not exist, but it does validate one. An invalid job is thrown. */
export async function planInMissingNamespace(api: Api, job: JobDefinition): Promise<PlannedChange> {
  const { Warnings } = await validate(api, job)
  const Diff = withoutDefaults(diffOfNewJob(job), job)
  return { planned: { JobModifyIndex: 0, Diff, Annotations: null, FailedTGAllocs: null, Warnings }, changed: true }
}

/** Throws for an invalid job. Whether its namespace exists is checked elsewhere. */
async function validate(api: Api, job: JobDefinition): Promise<Validation> {
  const purpose = `validate job "${job.ID}"`
  const request = api.writing('/v1/validate/job', purpose, { Job: job }, objectWith<Validation>('ValidationErrors'))
  const { value, absence } = await api.send({ ...request, needs: 'read-job' })
  if (!value) throw new UserError(`Nomad refused to ${purpose}: ${absence}.`)
  const errors = value.ValidationErrors?.filter((error) => !error.includes('is in nonexistent namespace')) ?? []
  if (errors.length > 0) throw new UserError(`Job "${job.ID}" is invalid: ${errors.map(tidyError).join('; ')}`)
  await requireVolumeRights(api, job)
  return value
}

async function checkedPlan(api: Api, job: JobDefinition, prior: Job | null, flags: RegisterFlags): Promise<Plan> {
  requireSameKind(job, prior)
  const planned = await api.plan(job, true, flags).catch((error) => {
    if (!(error instanceof NomadError) || !IDENTITY_CANNOT_PLAN.test(error.body)) throw error
    throw error.reworded(
      `Nomad before 2.0.4 cannot plan job "${job.ID}" for a workload identity's token. Use an ACL token to plan; \`deploy\` works with either.`,
    )
  })
  await requireVolumeRights(api, job)
  return planned
}

/** Nomad makes this check only when it registers (`validateJobUpdate` in nomad/job_endpoint.go), and for a stopped job too. */
export function requireSameKind(job: JobDefinition, prior: Job | null): void {
  const change = prior && changeOfKind(job, prior)
  if (!change) return
  throw new UserError(
    `Nomad cannot change job "${job.ID}" ${change}. That needs a purge: run \`stop\` with \`purge\` first, which ends what runs, or give the job another ID.`,
  )
}

function changeOfKind(job: JobDefinition, prior: Job): string | undefined {
  const type = job.Type ?? 'service'
  const turn = (kind: string, becomes: boolean): string =>
    becomes ? `from non-${kind} to ${kind}` : `from ${kind} to non-${kind}`
  if (type !== prior.Type) return `from type "${prior.Type}" to "${type}"`
  if (Boolean(job.Periodic) !== Boolean(prior.Periodic)) return turn('periodic', Boolean(job.Periodic))
  if (prior.Dispatched) return turn('dispatched', false)
  if (Boolean(job.ParameterizedJob) === Boolean(prior.ParameterizedJob)) return undefined
  return turn('parameterized', Boolean(job.ParameterizedJob))
}
