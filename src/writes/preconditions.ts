// The checks that Nomad makes when a job is registered, but not when it is planned (nomad/job_endpoint.go, 1.6 to 1.11).
import type { Job, JobDefinition } from '../model/nomad.ts'
import type { Api } from '../nomad/api.ts'
import { isDenial, isNomadError, TransientError } from '../nomad/faults.ts'
import { UserError } from '../support/errors.ts'
import { listIn, member } from './diff/compare.ts'

/** No job can be at this Raft index, so Nomad refuses every registration that enforces it. */
const IMPOSSIBLE_INDEX = Number.MAX_SAFE_INTEGER

/** Nomad keeps a job's type, and whether it is periodic or parameterized, even while the job is stopped. */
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

/**
 * Nomad checks the rights to volumes and CSI plugins before the enforced index, and both before it writes. So a
 * registration at an impossible index tests those rights and changes nothing.
 */
export async function requireVolumeRights(api: Api, job: JobDefinition): Promise<void> {
  if (!needsVolumeRights(job)) return
  const denial = await denialOf(api, job)
  // A token that may only plan is refused any job, which says nothing about the token that will deploy this one.
  if (denial && !(await denialOf(api, withoutVolumes(job)))) throw denial
}

async function denialOf(api: Api, job: JobDefinition): Promise<unknown> {
  try {
    await api.register(job, undefined, IMPOSSIBLE_INDEX)
  } catch (error) {
    if (isDenial(error)) return error
    if (isNomadError(error, /Enforcing job modify index/) || error instanceof TransientError) return undefined
    throw error
  }
  return undefined
}

function needsVolumeRights({ TaskGroups }: JobDefinition): boolean {
  return (TaskGroups ?? []).some(
    (group) =>
      Object.keys(group.Volumes ?? {}).length > 0 ||
      listIn(group, 'Tasks').some((task) => member(task, 'CSIPluginConfig')),
  )
}

function withoutVolumes(job: JobDefinition): JobDefinition {
  const TaskGroups = job.TaskGroups?.map((group) => ({
    ...group,
    Volumes: null,
    Tasks: group.Tasks?.map((task) => ({ ...task, VolumeMounts: null, CSIPluginConfig: null })),
  }))
  return { ...job, TaskGroups }
}
