// Registers an earlier version again, and never leaves it in place of anything newer than the version that the caller read.

import type { Job, RegisterFlags, WriteReply } from '../model/nomad.ts'
import type { Reporter } from '../model/reporter.ts'
import { isSameJob, isSameRelease, REDEPLOY_META } from '../model/same-job.ts'
import { autoRevertSource } from '../model/versions.ts'
import type { Api } from '../nomad/api.ts'
import { isNomadError } from '../nomad/faults.ts'
import { OutcomeError } from '../support/errors.ts'
import { amend } from './amend.ts'
import type { Registered } from './register.ts'
import { readRegistered } from './register.ts'
import { startable } from './submission.ts'
import { writeOnce } from './write.ts'

/** The job that a revert to `target` stores. With `preserveCounts`, its groups keep the counts of `current`. */
export function revertedJob(current: Job, target: Job, preserveCounts: boolean | undefined): Job {
  const { TaskGroups } = amend(target, current, { stamp: undefined, preserveCounts })
  return { ...target, TaskGroups: TaskGroups ?? [] }
}

/** What a revert has to take over from the inputs of a deploy. */
export interface RevertSettings {
  preserveCounts: boolean | undefined
  flags: RegisterFlags
}

interface Writer {
  api: Api
  reporter: Reporter
}

export async function revertJob(
  writer: Writer,
  current: Job,
  target: Job,
  settings: RevertSettings,
): Promise<Registered> {
  const registered = await writeRevert(writer.api, current, target, settings)
  const { Version, JobModifyIndex } = registered.job
  if (Version > current.Version + 1) await putBackReplaced(writer, current, JobModifyIndex, settings.flags)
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

async function writeRevert(api: Api, current: Job, target: Job, settings: RevertSettings): Promise<Registered> {
  const reverted = (job: Job): Job => revertedJob(current, job, settings.preserveCounts)
  const wanted = reverted(target)
  const isPlain = isSameJob(wanted, target) && !Object.values(settings.flags).some(Boolean)
  const write = isPlain
    ? (): Promise<WriteReply> => api.revert(current.ID, target.Version, current.Version)
    : await registerAgain(api, current, target, settings.flags, reverted)
  return writeOver(api, current, wanted, write)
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
): Promise<() => Promise<WriteReply>> {
  const [versions, submission] = await Promise.all([
    api.versions(target.ID, { exact: true }),
    api.submission(target.ID, target.Version),
  ])
  const exact = versions.find((each) => each.Version === target.Version) ?? target
  const { Version: _, VersionTag: __, ...job } = { ...edit(exact), Stable: false }
  return () => api.register(job, submission ? startable(submission) : undefined, current.JobModifyIndex, flags)
}
