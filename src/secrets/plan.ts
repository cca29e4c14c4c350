// What writing `secrets` would change, and which jobs that reaches. It refuses what Nomad would refuse, and writes nothing.

import { isBatchWork } from '../model/job.ts'
import type { Job } from '../model/nomad.ts'
import type { JobRef, Scope } from '../model/outcome.ts'
import { isInScope, scopesOf } from '../model/outcome.ts'
import { readersOf } from '../model/templates.ts'
import type { Api } from '../nomad/api.ts'
import { isDenial } from '../nomad/faults.ts'
import type { SelectedJob } from '../release/selection.ts'
import type { Step } from '../release/step.ts'
import { UserError } from '../support/errors.ts'
import type { ChangedVariable } from '../verdict/policy.ts'
import type { StoredItems } from '../writes/variables.ts'
import { differences, lockedError, readItems, sizeOf, VARIABLE_BYTES } from '../writes/variables.ts'
import { belongsToAnotherJob, defaultPath, nameOfVariable } from './path.ts'
import { isOlderThan, keysToRollOut } from './redeploy.ts'
import { restartWarnings, staleWarnings, templateWarnings } from './warnings.ts'

export interface SecretsOptions {
  items: Map<string, string>
  /** Where it is empty, the path is that of the step's only job. */
  paths: string[]
  /** `redeploy: secrets` is set. */
  redeploys: boolean
}

/** What a deploy would write to one variable of one namespace and region. */
export interface SecretsPlan {
  scope: Scope
  path: string
  items: ReadonlyMap<string, string>
  /** The keys whose stored value differs. */
  keys: string[]
  /** The variable's index before the write. */
  index: number
  /** The variable's latest write, where that is so recent that the run which made it may not have seen its effect. */
  recentWrite: ChangedVariable | undefined
  /** The running jobs outside the step that read what changes, or has just changed. */
  otherReaders: Job[]
  /** The IDs of the step's jobs that `redeploy: secrets` rolls out, each with the keys that it does that for. */
  rollouts: Map<string, string[]>
}

/** The running jobs of one namespace and region. Each list is read only when a variable needs it, and then once. */
interface RunningJobs {
  own(): Promise<Job[]>
  /** It gives undefined where the token may not list jobs. */
  others(): Promise<Job[] | undefined>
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
  const plans = scopesOf(refs).flatMap((scope) => {
    const own = jobs.filter(({ ref }) => isInScope(ref, scope))
    const running = runningJobs(step.api.in(scope), own)
    return paths.map((path) => planVariable(step, { scope, path, own, running }, options))
  })
  return Promise.all(plans)
}

export function isRolledOut(plans: readonly SecretsPlan[], ref: JobRef): boolean {
  return plans.some(({ scope, rollouts }) => isInScope(ref, scope) && rollouts.has(ref.id))
}

async function planVariable(
  { api, reporter }: Step,
  { scope, path, own, running }: { scope: Scope; path: string; own: readonly SelectedJob[]; running: RunningJobs },
  { items, redeploys }: SecretsOptions,
): Promise<SecretsPlan> {
  const stored = await readItems(api.in(scope), path, reporter.secrets)
  const keys = [...differences(stored.items, items).keys()]
  requireWritable(path, stored, items, keys)
  const written = own.map(({ job }) => job)
  for (const warning of templateWarnings(written, path, stored.items, items)) reporter.warning(warning)

  const ageMs = api.client.clusterTime() - stored.modifiedAt
  const isRecent = keys.length === 0 && ageMs < RECENT_MS
  const recentWrite = isRecent
    ? {
        path,
        keys: [...items.keys()],
        index: stored.index,
        writtenAt: Date.now() - ageMs,
        modifiedAt: stored.modifiedAt,
      }
    : undefined
  const plan = { scope, path, items, keys, index: stored.index, recentWrite }
  if (keys.length === 0 && !isRecent && !redeploys) return { ...plan, otherReaders: [], rollouts: new Map() }

  const [before, others] = await Promise.all([running.own(), keys.length > 0 || isRecent ? running.others() : []])
  if (!others && keys.length > 0) {
    reporter.warning(
      `Other jobs may read ${nameOfVariable(plan)}, and were not checked: the token may not list jobs. Grant it \`list-jobs\`.`,
    )
  }
  const otherReaders = (others ?? [])
    .filter((job) => !isRecent || isOlderThan(job, stored))
    .filter((job) =>
      readersOf(job, { path, keys: isRecent ? [...items.keys()] : keys }).some(
        ({ isCertain }) => isCertain || !belongsToAnotherJob(path, job.ID),
      ),
    )
  const rollouts = redeploys ? keysToRollOut(before, { path, items, keys }, stored) : new Map<string, string[]>()
  const change = { path, keys }
  const warnings = [
    ...(redeploys ? restartWarnings([...before, ...otherReaders], change) : []),
    ...staleWarnings([...before.filter(({ ID }) => !rollouts.has(ID)), ...otherReaders], written, change),
  ]
  for (const warning of warnings) reporter.warning(warning)
  return { ...plan, otherReaders, rollouts }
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

/** Nomad's list of jobs has no templates, so each job that runs is read. */
function runningJobs(api: Api, own: readonly SelectedJob[]): RunningJobs {
  const ids = new Set(own.map(({ ref }) => ref.id))
  const read = async (wanted: Iterable<string>): Promise<Job[]> => {
    const replies = await Promise.all([...wanted].map((id) => api.job(id)))
    return replies.flatMap(({ value }) => (value && !value.Stop ? value : []))
  }
  const readOthers = async (): Promise<Job[] | undefined> => {
    const listed = await api.jobs().catch((error) => (isDenial(error) ? undefined : Promise.reject(error)))
    const lasting = listed?.filter((job) => !job.Stop && !isBatchWork(job) && !ids.has(job.ID))
    return lasting && read(lasting.map(({ ID }) => ID))
  }
  let [ownJobs, otherJobs]: [Promise<Job[]>?, Promise<Job[] | undefined>?] = []
  return {
    own() {
      ownJobs ??= read(ids)
      return ownJobs
    },
    others() {
      otherJobs ??= readOthers()
      return otherJobs
    },
  }
}
