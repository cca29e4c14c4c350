// Stops a job, and never a version that someone has registered since.

import type { Job, WriteReply } from '../model/nomad.ts'
import type { Api } from '../nomad/api.ts'
import { OutcomeError } from '../support/errors.ts'
import { writeOnce } from './write.ts'

export function deregister(api: Api, job: Job, purge: boolean): Promise<Partial<WriteReply>> {
  const readBack = async (): Promise<Partial<WriteReply> | undefined> => {
    const current = (await api.job(job.ID)).value
    if (!current || (current.Stop && !purge)) return {}
    if (current.Stop || current.JobModifyIndex === job.JobModifyIndex) return undefined
    throw new OutcomeError(
      'superseded',
      `someone registered version ${current.Version} meanwhile, and it was left running`,
    )
  }
  return writeOnce(api, () => api.stop(job.ID, purge), readBack)
}
