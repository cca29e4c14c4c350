// What writing `secrets` would change, which jobs that reaches, and what speaks against it. It writes nothing.

import type { Refusal } from '../model/allow.ts'
import { refusal } from '../model/allow.ts'
import { isBatchWork, isParent } from '../model/job.ts'
import type { Job, JobDefinition, Task } from '../model/nomad.ts'
import type { JobRef, Scope } from '../model/outcome.ts'
import { isInScope, scopesOf } from '../model/outcome.ts'
import type { VariableItems } from '../model/templates.ts'
import { readersAtAnyTime, readersOf, tasksOf } from '../model/templates.ts'
import type { SelectedJob } from '../release/selection.ts'
import type { Step } from '../release/step.ts'
import { UserError } from '../support/errors.ts'
import { some } from '../support/words.ts'
import type { ChangedVariable } from '../verdict/policy.ts'
import type { StoredItems } from '../writes/variables.ts'
import { differences, lockedError, readItems, sizeOf, VARIABLE_BYTES } from '../writes/variables.ts'
import { findMismatches } from './mismatches.ts'
import { defaultPath, mayRead, nameOfVariable } from './path.ts'
import type { Redeploy } from './redeploy.ts'
import { isOlderThan, keysToRollOut } from './redeploy.ts'
import { refuseRestarts } from './restarts.ts'
import { RunningJobs } from './running.ts'
import { reactionWarnings, staleWarnings } from './warnings.ts'

export interface SecretsOptions {
  items: Map<string, string>
  /** Where it is empty, the path is that of the step's only job. */
  paths: string[]
  redeploy: Redeploy
  /** The keys whose value looks like the syntax of a shell or a dotenv file, each with a sentence that says so. */
  suspects: ReadonlyMap<string, string>
}

/** What a deploy would write to one variable of one namespace and region. */
export interface SecretsPlan {
  scope: Scope
  path: string
  items: ReadonlyMap<string, string>
  /** The keys whose stored value differs. */
  keys: string[]
  /** The variable's items and its index before the write. */
  stored: ReadonlyMap<string, string>
  index: number
  /** The variable's latest write, where that is so recent that the run which made it may not have seen its effect. */
  recentWrite: ChangedVariable | undefined
  /** The running jobs outside the step that read what changes, or has just changed. */
  otherReaders: Job[]
  /** The IDs of the step's jobs that are rolled out to get the values, each with the keys that it is rolled out for. */
  rollouts: Map<string, string[]>
  refusals: Refusal[]
}

/** One namespace and region of the step. `written` are the step's jobs there, as their jobspecs have them. */
interface JobsInScope {
  scope: Scope
  written: readonly JobDefinition[]
  running: RunningJobs
}

/** For this long after a write, a step that finds its values in place takes that write for its own. */
const RECENT_MS = 3_600_000

export async function planSecrets(
  step: Step,
  jobs: readonly SelectedJob[],
  options: SecretsOptions,
): Promise<SecretsPlan[]> {
  const refs = jobs.map(({ ref }) => ref)
  const paths = options.paths.length > 0 ? options.paths : [defaultPath(refs)]
  const scopes = scopesOf(refs).map((scope): JobsInScope => {
    const own = jobs.filter(({ ref }) => isInScope(ref, scope))
    const ids = own.map(({ ref }) => ref.id)
    return { scope, written: own.map(({ job }) => job), running: new RunningJobs(step.api.in(scope), ids) }
  })
  const unread = [...options.items.keys()].filter(
    (key) => !paths.some((path) => jobs.some(({ job }) => readsAtAnyTime(job, { path, keys: [key] }))),
  )
  const plans = paths.map(async (path) => {
    const [variables, ofPath] = await Promise.all([
      Promise.all(scopes.map((each) => planVariable(step, each, { path, unread }, options))),
      options.redeploy === 'readers' ? refuseUnreadPath(step, scopes, { path, keys: [...options.items.keys()] }) : [],
    ])
    return variables.map((plan) => ({ ...plan, refusals: [...plan.refusals, ...ofPath] }))
  })
  return (await Promise.all(plans)).flat()
}

export function isRolledOut(plans: readonly SecretsPlan[], ref: JobRef): boolean {
  return plans.some(({ scope, rollouts }) => isInScope(ref, scope) && rollouts.has(ref.id))
}

async function planVariable(
  { api, reporter }: Step,
  { scope, written, running }: JobsInScope,
  { path, unread }: { path: string; unread: readonly string[] },
  { items, redeploy, suspects }: SecretsOptions,
): Promise<SecretsPlan> {
  const stored = await readItems(api.in(scope), path, reporter.secrets)
  const changed = differences(stored.items, items)
  const keys = [...changed.keys()]
  requireWritable(path, stored, items, keys)
  const change = { path, keys }
  const all = { path, keys: [...items.keys()] }
  const recentWrite = keys.length === 0 ? recentWriteOf(stored, all, api.client.clusterTime()) : undefined

  const [own, listed] = await Promise.all([running.own(), keys.length > 0 || recentWrite ? running.others() : []])
  const others = listed ?? []
  const otherReaders = others
    .filter((job) => !recentWrite || isOlderThan(job, stored))
    .filter((job) => readersOf(job, recentWrite ?? change).some((reader) => mayRead(reader, job.ID, path)))
  const [ownReaders, restarted] = await Promise.all([
    running.withAllocations(own.filter((job) => readersOf(job, all).length > 0)),
    running.withAllocations([...own, ...others].filter((job) => wouldRestartUnwanted(job, change, redeploy))),
  ])
  const rollouts = keysToRollOut(ownReaders, { ...change, items }, stored, redeploy)

  const mismatches = [
    ...findMismatches(written, { path, stored: stored.items, given: items, unread }),
    // Of another job, only what this write would break is the step's concern.
    ...findMismatches(others, { path, stored: stored.items, given: changed, unread: [] }).filter(
      (each) => each.isCertain,
    ),
  ]
  const warnings = [
    ...(!listed && keys.length > 0 ? [unlistedJobs(scope, path)] : []),
    ...mismatches.flatMap(({ text, isCertain }) => (isCertain ? [] : text)),
    ...(redeploy === 'readers' ? reactionWarnings([...own, ...otherReaders], change) : []),
    ...staleWarnings([...own.filter(({ ID }) => !rollouts.has(ID)), ...otherReaders], written, change),
  ]
  for (const warning of warnings) reporter.warning(warning)
  const refusals = [
    ...keys.flatMap((key) => suspects.get(key) ?? []).map((text) => refusal(text, 'secret-mismatch')),
    ...mismatches.flatMap(({ text, isCertain }) => (isCertain ? refusal(text, 'secret-mismatch') : [])),
    ...refuseRestarts(restarted, change, redeploy === 'readers'),
  ]
  const { index } = stored
  return { scope, path, items, keys, stored: stored.items, index, recentWrite, otherReaders, rollouts, refusals }
}

function recentWriteOf(
  { index, modifiedAt }: StoredItems,
  items: VariableItems,
  now: number,
): ChangedVariable | undefined {
  const ageMs = now - modifiedAt
  return ageMs < RECENT_MS ? { ...items, index, modifiedAt, writtenAt: Date.now() - ageMs } : undefined
}

/** Only these jobs' allocations have to be read for `refuseRestarts`. */
function wouldRestartUnwanted(job: Job, change: VariableItems, redeploy: Redeploy): boolean {
  const mustNotRestart = !isParent(job) && (isBatchWork(job) || redeploy === 'readers')
  return mustNotRestart && readersAtAnyTime(job, change).some(({ isSureToRestart }) => isSureToRestart)
}

/** After a green `redeploy: secrets`, people revoke the old value. With a wrong path, the tasks still need it. */
async function refuseUnreadPath(
  { reporter }: Step,
  scopes: readonly JobsInScope[],
  items: Required<VariableItems>,
): Promise<Refusal[]> {
  const written = scopes.flatMap((each) => each.written)
  if (written.some((job) => readsAtAnyTime(job, items))) return []
  const others = await Promise.all(scopes.map(({ running }) => running.others()))
  if (others.flat().some((job) => job && readsAtAnyTime(job, items))) return []

  const what = `reads ${some(items.keys, 5, ', ')} from variable "${items.path}", so \`redeploy: secrets\` would roll nothing out for it, and the tasks would keep the values that they have. Correct \`secrets-path\`, or the names in \`secrets\`.`
  const mayUseApi = written.flatMap(tasksOf).some(hasOwnToken)
  if (!mayUseApi && others.every(Boolean)) return [refusal(`No job ${what}`, 'secret-mismatch')]
  reporter.warning(`No template of the step's jobs ${what}`)
  return []
}

/** A task that is given its workload identity can read a variable through Nomad's API, which no jobspec shows. */
function hasOwnToken({ Identity }: Task & { Identity?: { Env?: boolean; File?: boolean } | null }): boolean {
  return Boolean(Identity?.Env || Identity?.File)
}

function readsAtAnyTime(job: JobDefinition & { ParentID?: string }, items: VariableItems): boolean {
  return readersAtAnyTime(job, items).some((reader) => mayRead(reader, job.ParentID || job.ID, items.path))
}

function unlistedJobs(scope: Scope, path: string): string {
  return `Other jobs may read ${nameOfVariable({ scope, path })}, and were not checked: the token may not list jobs. Grant it \`list-jobs\`.`
}

function requireWritable(
  path: string,
  stored: StoredItems,
  items: ReadonlyMap<string, string>,
  keys: readonly string[],
): void {
  if (stored.isLocked && keys.length > 0) throw lockedError(path)
  const bytes = sizeOf(new Map([...stored.items, ...items]))
  if (bytes <= VARIABLE_BYTES) return
  throw new UserError(
    `With \`secrets\`, variable "${path}" would hold ${bytes} bytes, and Nomad takes at most 64 KiB. Move some items to another \`secrets-path\`.`,
  )
}
