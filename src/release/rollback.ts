// Returns a job to its last stable version after a red verdict. The step stays red.
import { createHash } from 'node:crypto'
import type { InputName, RawInputs } from '../inputs/table.ts'
import type { Job } from '../model/nomad.ts'
import { autoRevertSource, lastStableBefore } from '../model/versions.ts'
import type { Api } from '../nomad/api.ts'
import { OutcomeError } from '../support/errors.ts'
import { linked, startDeadline } from '../support/time.ts'
import { sentence } from '../support/words.ts'
import type { Target } from '../verdict/snapshot.ts'
import { digestOf } from '../writes/register.ts'
import { revert } from '../writes/revert.ts'
import { openWatch, settle, targetOf } from './conclude.ts'
import { explain, type JobRef, type JobRun } from './job-run.ts'
import type { Step } from './step.ts'

/** The version to take back: by its index, or while a register is in flight, by what it follows and its source. */
export type Suspect = { index: number } | { after: number; digest: string }

export interface SavedRollback {
  ref: JobRef
  suspect: Suspect
}

export const STATE = { inputs: 'inputs', rollback: 'rollback_' }

/** A nested composite action hands `post` the wrong inputs, so it gets these through the saved state. */
const SAVED_INPUTS: readonly InputName[] = [
  'nomad-addr',
  'nomad-token',
  'ca-cert',
  'client-cert',
  'client-key',
  'tls-server-name',
  'tls-skip-verify',
  'headers',
  'auth-method',
  'audience',
  'id-token',
  'promote',
  'rollback-timeout',
  'reevaluate-interval',
]

const stepsSaved = new WeakSet<Step>()

/**
 * Runs `work`, and rolls back if `rollback` asks for it and the result calls for it. `work` names the version at
 * stake through `arm`, before it changes anything, and with undefined where there turns out to be none.
 */
export async function withRollback(
  run: JobRun,
  work: (arm: (suspect: Suspect | undefined) => void) => Promise<unknown>,
): Promise<void> {
  const { step, result } = run
  const { host, settings } = step
  let suspect: Suspect | undefined
  const arm = (next: Suspect | undefined): void => {
    if (!settings.rollback || settings.dryRun || (!suspect && !next)) return
    suspect = next
    save(run, next)
  }
  await run.attempt(() => work(arm))
  if (!suspect) return

  if (result.status === 'cancelled' && host.saveState) {
    result.message += ' The post step will roll it back.'
    return
  }
  if (['failed', 'timed-out', 'cancelled'].includes(result.status)) {
    const cancellation = result.status === 'cancelled' ? linked().signal : host.cancellation
    const { report } = await rollBack(run, suspect, settings.rollbackTimeoutMs, cancellation)
    result.message = `${result.message.replace(/ Nomad carries on\.$/, '')} ${report}`
    if (host.cancellation.aborted) return
  }
  arm(undefined)
}

/** Never throws. `isSettled` is false where the job may be left on a bad version for a reason of ours. */
export async function rollBack(
  run: JobRun,
  suspect: Suspect,
  limitMs: number,
  cancellation: AbortSignal,
): Promise<{ isSettled: boolean; report: string }> {
  const deadline = startDeadline(limitMs, cancellation)
  const api = run.api.until(deadline.signal)
  try {
    const way = await wayBack(run, api, suspect).catch((error) =>
      error instanceof OutcomeError ? wayBack(run, api, suspect) : Promise.reject(error),
    )
    if (typeof way === 'string') return { isSettled: true, report: sentence(`no rollback: ${way}`) }
    const end = await settle(run, openWatch(run, way.target), api, api.until(deadline.grace), run.step.settings.promote)
    const isSettled = end.status === 'successful'
    if (isSettled) run.result['rolled-back-to'] = way.source
    const report = isSettled
      ? `rolled back to version ${way.source}, which is healthy`
      : `the rollback to version ${way.source} ended ${end.status}: ${end.reason}`
    return { isSettled, report: sentence(report) }
  } catch (error) {
    return { isSettled: false, report: sentence(`the rollback failed: ${explain(error, api, 'rolling back').message}`) }
  }
}

/** Starts the return, or joins Nomad's own. A text says why there is neither. */
async function wayBack(
  { ref, progress }: JobRun,
  api: Api,
  suspect: Suspect,
): Promise<{ target: Target; source: number } | string> {
  const versions = await api.versions(ref.id)
  const [current] = versions
  const ours = await identify(api, versions, suspect)
  if (!current || !ours) return 'index' in suspect ? 'the job or its version is gone' : 'nothing was registered'
  if (current !== ours) {
    const source = current.Version === ours.Version + 1 ? autoRevertSource(versions, current.Version) : undefined
    if (source === undefined) return `version ${current.Version} is newer than this step's, and stays`
    progress.note(`Nomad is reverting to version ${source} by itself`)
    return { source, target: { job: current, goal: 'run', since: current.JobModifyIndex } }
  }
  if (current.Stop) return 'the job is stopped'
  const stable = lastStableBefore(versions, ours.Version)
  if (!stable) return 'there is no earlier stable version to return to'
  progress.note(`rolling back to version ${stable.Version}`)
  return { source: stable.Version, target: targetOf(await revert(api, ours, stable)) }
}

async function identify(api: Api, versions: readonly Job[], suspect: Suspect): Promise<Job | undefined> {
  if ('index' in suspect) return versions.find((each) => each.JobModifyIndex === suspect.index)
  const next = versions.findLast((each) => each.JobModifyIndex > suspect.after)
  const submission = next && (await api.submission(next.ID, next.Version))
  return submission && digestOf(submission) === suspect.digest ? next : undefined
}

function save({ step, ref }: JobRun, suspect: Suspect | undefined): void {
  const { host, values, settings } = step
  if (!stepsSaved.has(step)) {
    stepsSaved.add(step)
    const inputs: RawInputs = Object.fromEntries(SAVED_INPUTS.map((name) => [name, values.raw[name]]))
    host.saveState?.(STATE.inputs, JSON.stringify({ ...inputs, 'working-directory': settings.workingDirectory }))
  }
  const key = createHash('sha256').update(JSON.stringify(ref)).digest('hex').slice(0, 16)
  host.saveState?.(STATE.rollback + key, suspect ? JSON.stringify({ ref, suspect } satisfies SavedRollback) : '')
}
