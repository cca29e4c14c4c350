// Registers an earlier version again, and never leaves it in place of anything newer than the version that the caller read.

import type { Job, RegisterFlags, Submission, WriteReply } from '../model/nomad.ts'
import type { Reporter } from '../model/reporter.ts'
import { isSameJob, isSameRelease, REDEPLOY_META } from '../model/same-job.ts'
import { autoRevertSource } from '../model/versions.ts'
import { reportKeptVolumes } from '../model/volume.ts'
import type { Api } from '../nomad/api.ts'
import { isDenial, isNomadError } from '../nomad/faults.ts'
import { OutcomeError } from '../support/errors.ts'
import { stringifyExact } from '../support/json.ts'
import type { CountRule } from './amend.ts'
import { amend } from './amend.ts'
import { markedAsRevert } from './ownership.ts'
import type { Registered } from './register.ts'
import { readRegistered } from './register.ts'
import { readCountRule } from './scaling.ts'
import { startable } from './submission.ts'
import { writeOnce } from './write.ts'

/** The job that a revert to `target` stores. With `preserveCounts`, its groups keep the counts of `current`. */
export function revertedJob(current: Job, target: Job, preserveCounts: CountRule | undefined): Job {
  const { TaskGroups } = amend(target, current, { stamp: undefined, preserveCounts })
  return { ...target, TaskGroups: TaskGroups ?? [] }
}

/** What a revert has to take over from the inputs of a deploy. */
export interface RevertSettings {
  preserveCounts: boolean | undefined
  flags: RegisterFlags
}

interface RevertRequest {
  preserveCounts: CountRule | undefined
  flags: RegisterFlags
  /** The new version is to say that it is a revert, which takes a registration in place of Nomad's own revert. */
  isMarked?: boolean
}

interface Writer {
  api: Api
  reporter: Reporter
}

export async function revertJob(
  writer: Writer,
  current: Job,
  target: Job,
  settings: RevertRequest,
): Promise<Registered> {
  const registered = await writeRevert(writer.api, current, target, settings)
  const { Version, JobModifyIndex } = registered.job
  if (Version > current.Version + 1) await putBackReplaced(writer, current, JobModifyIndex, settings.flags)
  reportKeptVolumes(writer.reporter, current)
  return registered
}

/**
 * A write that is meant for `expected` can replace a version that someone else registers at the same moment. A stop
 * takes no check index, and before 2.0.1 Nomad checks that of a revert outside the Raft write (hashicorp/nomad#27832).
 * If the write at `index` has done so, this registers that version again, and rejects with `superseded`.
 */
export async function putBackReplaced(
  { api, reporter }: Writer,
  expected: Job,
  index: number,
  flags: RegisterFlags,
): Promise<void> {
  const versions = await api.versions(expected.ID)
  const [made, replaced] = versions
  if (made?.JobModifyIndex !== index || !replaced || replaced.JobModifyIndex <= expected.JobModifyIndex) return
  // Nothing is lost where that version only scaled the release that is being taken back, or took it back too.
  const isCovered = [expected, made].some((each) => each.Stop === replaced.Stop && isSameRelease(each, replaced))
  if (isCovered || autoRevertSource(versions, replaced.Version) !== undefined) return
  const what = `version ${replaced.Version} arrived at the same moment as this step's ${made.Stop ? 'stop' : 'revert'}`
  reporter.warning(`Someone else's ${what}, and Nomad accepted both. The step registers that version again.`)
  const { job } = await writeRevert(api, made, replaced, { preserveCounts: false, flags })
  throw new OutcomeError('superseded', `${what}, and was put back as version ${job.Version}`)
}

/** Registers the running version again with a new `redeploy` stamp, so that Nomad replaces its allocations. */
export async function redeployJob(api: Api, current: Job, stamp: string, flags: RegisterFlags): Promise<Registered> {
  const stamped = (job: Job): Job => ({ ...job, Meta: { ...job.Meta, [REDEPLOY_META]: stamp } })
  return writeOver(api, current, stamped(current), await registerAgain(api, current, current, flags, stamped))
}

async function writeRevert(api: Api, current: Job, target: Job, request: RevertRequest): Promise<Registered> {
  const { flags, isMarked } = request
  const counts = await readCountRule(api, target, current, request.preserveCounts)
  const reverted = (job: Job): Job => revertedJob(current, job, counts)
  const wanted = reverted(target)
  const isPlain = isSameJob(wanted, target) && !Object.values(flags).some(Boolean)
  const revert = (): Promise<WriteReply> => api.revert(current.ID, target.Version, current.Version)
  if (isPlain && !isMarked) return writeOver(api, current, wanted, revert)
  const register = await registerAgain(api, current, target, flags, reverted, markedAsRevert)
  // A token with `revert-job` may lack `register-job`, and must still be able to go back.
  return writeOver(api, current, wanted, register).catch((error) =>
    isPlain && isDenial(error) ? writeOver(api, current, wanted, revert) : Promise.reject(error),
  )
}

/** Makes the write that puts `wanted` in place of `current`, and rejects with `superseded` where that is gone already. */
async function writeOver(api: Api, current: Job, wanted: Job, write: () => Promise<WriteReply>): Promise<Registered> {
  const readBack = async (): Promise<WriteReply | undefined> => {
    const next = (await api.versions(current.ID)).find((each) => each.Version === current.Version + 1)
    if (!next || next.Stop || !isSameRelease(next, wanted)) return undefined
    return { EvalID: '', EvalCreateIndex: next.JobModifyIndex, JobModifyIndex: next.JobModifyIndex }
  }
  const reply = await writeOnce(api, write, readBack).catch((error) => {
    if (!isNomadError(error, /enforcing (version|job modify index)/i)) throw error
    throw new OutcomeError(
      'superseded',
      `another version replaced version ${current.Version} first, and was left in place`,
    )
  })
  return readRegistered(api, wanted, current, reply)
}

/** Nomad's revert takes no counts and no flags, so the old version is registered, with its source, as any job would be. */
async function registerAgain(
  api: Api,
  current: Job,
  target: Job,
  flags: RegisterFlags,
  edit: (exact: Job) => Job,
  mark = (source: Submission): Submission => source,
): Promise<() => Promise<WriteReply>> {
  const [versions, submission] = await Promise.all([
    api.versions(target.ID, { exact: true }),
    api.submission(target.ID, target.Version),
  ])
  const exact = versions.find((each) => each.Version === target.Version) ?? target
  const { Version: _, VersionTag: __, ...job } = { ...edit(exact), Stable: false }
  const source = mark(startable(submission ?? { Source: stringifyExact(job), Format: 'json' }))
  return () => api.register(job, source, current.JobModifyIndex, flags)
}
