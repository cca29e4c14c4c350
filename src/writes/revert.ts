import type { Job, WriteReply } from '../model/nomad.ts'
import { isSameSpec } from '../model/versions.ts'
import type { Api } from '../nomad/api.ts'
import { isNomadError } from '../nomad/faults.ts'
import { OutcomeError } from '../support/errors.ts'
import { type Registered, readRegistered } from './register.ts'
import { writeOnce } from './write.ts'

/** Registers `stable` again in place of `current`, and never in place of anything newer. */
export async function revertJob(api: Api, current: Job, stable: Job): Promise<Registered> {
  const readBack = async (): Promise<WriteReply | undefined> => {
    const next = (await api.versions(current.ID)).find((each) => each.Version === current.Version + 1)
    if (!next || !isSameSpec(next, stable)) return undefined
    return { EvalID: '', EvalCreateIndex: next.JobModifyIndex, JobModifyIndex: next.JobModifyIndex }
  }
  const reply = await writeOnce(api, () => api.revert(current.ID, stable.Version, current.Version), readBack).catch(
    (error) => {
      if (!isNomadError(error, /enforcing version/)) throw error
      throw new OutcomeError(
        'superseded',
        `another version replaced version ${current.Version} first, and was left in place`,
      )
    },
  )
  return readRegistered(api, stable, current, reply)
}
