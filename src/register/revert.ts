import { Ending } from '../errors.ts'
import type { Api } from '../nomad/api.ts'
import { isRefusal } from '../nomad/faults.ts'
import type { Job, WriteReply } from '../nomad/types.ts'
import { outcomeOf, type Registered } from './register.ts'
import { isSameSpec } from './versions.ts'
import { writeOnce } from './write.ts'

/** Registers `stable` again in place of `current`, and never in place of anything newer. */
export async function revert(api: Api, current: Job, stable: Job): Promise<Registered> {
  const readBack = async (): Promise<WriteReply | undefined> => {
    const next = (await api.versions(current.ID)).find((each) => each.Version === current.Version + 1)
    if (!next || !isSameSpec(next, stable)) return undefined
    return { EvalID: '', EvalCreateIndex: next.JobModifyIndex, JobModifyIndex: next.JobModifyIndex }
  }
  const reply = await writeOnce(api, () => api.revert(current.ID, stable.Version, current.Version), readBack).catch(
    (error) => {
      if (!isRefusal(error, /enforcing version/)) throw error
      throw new Ending('superseded', `another version replaced version ${current.Version} first, and was left in place`)
    },
  )
  return outcomeOf(api, stable, current, reply)
}
