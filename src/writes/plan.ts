// What a register would do, found out without making one.
import type { Job, JobDefinition, Plan, RegisterFlags } from '../model/nomad.ts'
import type { Api } from '../nomad/api.ts'

export interface PlannedChange {
  planned: Plan
  /** Whether a register would change the job. */
  changed: boolean
}

export async function planChange(
  api: Api,
  job: JobDefinition,
  _prior: Job | null,
  flags: RegisterFlags,
): Promise<PlannedChange> {
  const planned = await api.plan(job, true, flags)
  return { planned, changed: planned.Diff?.Type !== 'None' }
}

/** Throws what a register of the job would be refused with. A plan checks the job and the token. */
export async function checkRegistrable(
  api: Api,
  job: JobDefinition,
  _prior: Job | null,
  flags: RegisterFlags,
): Promise<void> {
  await api.plan(job, false, flags)
}
