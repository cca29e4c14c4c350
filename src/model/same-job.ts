// Whether two versions that Nomad has stored are the same job. Nomad adds to a job when it stores it, and adds again on
// a revert or after an upgrade. Every comparison of jobs takes that out here. No I/O.

import type { Constraint, Job, JobDefinition, TaskGroup } from './nomad.ts'

/** The job meta that `redeploy` sets. It is a stored format: running jobs carry it. */
export const REDEPLOY_META = 'nomad_deploy_redeploy'

/** What can change between two versions while the tasks run the same thing. */
export type Aspect = 'counts' | 'stop' | 'redeploy'

/** The fields of a job that Nomad keeps for itself. */
const BOOKKEEPING = [
  'Status',
  'StatusDescription',
  'Stable',
  'Version',
  'VersionTag',
  'SubmitTime',
  'CreateIndex',
  'ModifyIndex',
  'JobModifyIndex',
  'NomadTokenID',
]

/**
 * Nomad appends this to a group with a workload identity whenever it stores the job, so a revert adds one more copy
 * (nomad/job_endpoint_hook_implicit_identities.go, 1.7 to 2.0.5).
 */
const IDENTITY_CONSTRAINT = '${attr.nomad.version} semver >= 1.7.0-a'

/** The constraints that Nomad derives from what a group uses (nomad/job_endpoint_hooks.go). An upgrade changes them. */
const IMPLIED_CONSTRAINTS = [
  /^\$\{attr\.nomad\.version\} semver >= (1\.4\.0|1\.6\.3-dev|1\.7\.0-a|1\.8\.0-dev)$/,
  /^\$\{attr\.nomad\.service_discovery\} = true$/,
  /^\$\{attr\.vault\.(.+\.)?version\} semver >= (0\.6\.1|1\.11\.0)$/,
  /^\$\{attr\.consul\.(.+\.)?version\} semver >= 1\.[78]\.0$/,
  /^\$\{attr\.plugins\.cni\.version\..+\} semver >= (0\.4\.0|1\.4\.2)$/,
  /^\$\{attr\.plugins\.secrets\..+\.version\} is_set $/,
  /^\$\{attr\.os\.signals\} set_contains /,
]

/** The jobspec chooses the keys of these fields, so an empty value in them is not the same as none. */
const MAPS = /^(Config|Env|(Canary)?Meta|Headers?|Getter(Options|Headers)|Options|Policy|Parameters|Args)$/

export function stampOf(job: JobDefinition | undefined): string | undefined {
  return job?.Meta?.[REDEPLOY_META]
}

/** The job with this value of the `redeploy` meta, or without one. */
export function withStamp<T extends JobDefinition>(job: T, stamp: string | undefined): T {
  const Meta = without(job.Meta ?? {}, [REDEPLOY_META])
  return stampOf(job) === stamp
    ? job
    : { ...job, Meta: stamp === undefined ? Meta : { ...Meta, [REDEPLOY_META]: stamp } }
}

export function isSameJob(a: Job, b: Job, ignoring: readonly Aspect[] = []): boolean {
  return isSameValue(comparable(a, ignoring), comparable(b, ignoring), false)
}

/** Versions that differ only by counts, a stop, a start, a token, a tag or `redeploy` run the same thing. */
export function isSameRelease(a: Job, b: Job): boolean {
  return isSameJob(a, b, ['counts', 'stop', 'redeploy'])
}

/** The job without what Nomad has added to it, and without the aspects in `ignoring`. */
export function comparable(job: Job, ignoring: readonly Aspect[] = []): JobDefinition {
  const Meta = without(job.Meta ?? {}, ignoring.includes('redeploy') ? [REDEPLOY_META] : [])
  const TaskGroups = job.TaskGroups.map((group) => comparableGroup(group, ignoring))
  return { ...without(job, ignoring.includes('stop') ? [...BOOKKEEPING, 'Stop'] : BOOKKEEPING), Meta, TaskGroups }
}

/** Whether a revert has left the job with a repeated constraint, which its own jobspec would take away again. */
export function hasRepeatedConstraints(job: Job): boolean {
  return job.TaskGroups.some(repeatsConstraint)
}

export function hasScalingPolicies({ TaskGroups }: Job): boolean {
  return TaskGroups.some(({ Scaling, Tasks }) => Scaling || Tasks?.some((task) => task.ScalingPolicies?.length))
}

/**
 * The job to plan in place of `written`, so that the constraints that reverts have added to `stored` are no difference.
 * Nomad appends the last of them itself.
 */
export function withRepeatedConstraints(written: JobDefinition, stored: Job | null): JobDefinition {
  if (!stored || !hasRepeatedConstraints(stored)) return written
  const TaskGroups = written.TaskGroups?.map((group) => {
    const before = stored.TaskGroups.find(({ Name }) => Name === group.Name)
    const implied = before && repeatsConstraint(before) ? (before.Constraints ?? []).filter(isImplied) : []
    return { ...group, Constraints: [...(group.Constraints ?? []), ...implied.slice(0, -1)] }
  })
  return { ...written, TaskGroups }
}

function comparableGroup(group: TaskGroup, ignoring: readonly Aspect[]): TaskGroup {
  const ownConstraints = <T extends Pick<TaskGroup, 'Constraints'>>(part: T): T => ({
    ...part,
    Constraints: (part.Constraints ?? []).filter((constraint) => !isImplied(constraint)),
  })
  // Nomad gives a scaling policy a new ID and new indexes whenever it writes one. Newer versions also switch the policies
  // of a stopped job off (hashicorp/nomad#25911).
  const ofScaling = ['ID', 'CreateIndex', 'ModifyIndex', ...(ignoring.includes('stop') ? ['Enabled'] : [])]
  return {
    ...ownConstraints(without(group, ignoring.includes('counts') ? ['Count'] : [])),
    Scaling: group.Scaling && without(group.Scaling, ofScaling),
    Tasks: group.Tasks?.map(ownConstraints),
  }
}

function isSameValue(a: unknown, b: unknown, isInMap: boolean): boolean {
  // A job that an older Nomad has returned lacks the newer fields, which a newer Nomad returns empty.
  if (a === undefined || b === undefined) return a === b || (!isInMap && isEmpty(a ?? b))
  if (typeof a !== 'object' || typeof b !== 'object') return a === b
  // Go returns null and an empty list or map for one another, but a block with empty fields is not the same as none.
  const [left, right] = [{ ...a }, { ...b }] as [Record<string, unknown>, Record<string, unknown>]
  const keys = new Set([...Object.keys(left), ...Object.keys(right)])
  const mustMatchInSize = a === null || b === null || Array.isArray(a)
  if (mustMatchInSize && Object.keys(left).length !== Object.keys(right).length) return false
  return [...keys].every((key) => isSameValue(left[key], right[key], isInMap || MAPS.test(key)))
}

function isEmpty(value: unknown): boolean {
  return typeof value === 'object' && value !== null ? Object.keys(value).length === 0 : !value
}

function repeatsConstraint({ Constraints }: TaskGroup): boolean {
  return (Constraints ?? []).filter((constraint) => textOf(constraint) === IDENTITY_CONSTRAINT).length > 1
}

function isImplied(constraint: Constraint): boolean {
  return IMPLIED_CONSTRAINTS.some((pattern) => pattern.test(textOf(constraint)))
}

function textOf({ LTarget, Operand, RTarget }: Constraint): string {
  return `${LTarget} ${Operand} ${RTarget}`
}

function without<T extends object>(object: T, keys: readonly string[]): T {
  return Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key))) as T
}
