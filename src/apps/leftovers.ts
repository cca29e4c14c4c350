// What has become of the jobs that an app no longer has a use for, and so whether they may be stopped.

import type { JobRef } from '../model/outcome.ts'
import type { Step } from '../release/step.ts'
import { compareWithRecord } from './drift.ts'
import { findHolders } from './other-apps.ts'
import type { AppJob } from './record.ts'
import type { App } from './store.ts'
import { refOf } from './store.ts'

export interface Leftover {
  job: AppJob
  ref: JobRef
  /**
   * `ours`: it is as the app left it. `changed`: someone has registered another version, and so may want it.
   * `taken`: another app holds it now.
   */
  state: 'ours' | 'changed' | 'taken' | 'stopped' | 'gone'
}

export async function examineLeftovers(step: Step, app: App, jobs: readonly AppJob[]): Promise<Leftover[]> {
  const refs = jobs.map((job) => refOf(app, job))
  const holders = await findHolders(app, refs)
  const stateOf = async (job: AppJob, ref: JobRef): Promise<Leftover['state']> => {
    if (holders.has(ref)) return 'taken'
    const { value: live } = await step.api.in({ namespace: ref.namespace, region: ref.region }).job(ref.id)
    if (!live) return 'gone'
    if (live.Stop) return 'stopped'
    return (await compareWithRecord(app, job, live)).state === 'drifted' ? 'changed' : 'ours'
  }
  return Promise.all(
    jobs.map(async (job, at) => {
      const ref = refs[at] as JobRef
      return { job, ref, state: await stateOf(job, ref) }
    }),
  )
}

export function isRunning({ state }: Leftover): boolean {
  return state === 'ours' || state === 'changed'
}
