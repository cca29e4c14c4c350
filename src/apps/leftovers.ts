// What has become of the jobs that an app no longer has a use for, and so whether they may be stopped.

import type { Job } from '../model/nomad.ts'
import type { JobRef } from '../model/outcome.ts'
import { keyOf } from '../model/outcome.ts'
import type { Step } from '../release/step.ts'
import { findHolders } from './other-apps.ts'
import type { AppJob } from './record.ts'
import type { App } from './store.ts'
import { refOf } from './store.ts'
import { identify } from './survey.ts'

export interface Leftover {
  job: AppJob
  ref: JobRef
  /**
   * `ours`: it is as the app left it. `changed`: someone has registered another version, and so may want it.
   * `taken`: another app holds it now.
   */
  state: 'ours' | 'changed' | 'taken' | 'stopped' | 'gone'
  /** The job as Nomad has it, where someone has changed it. */
  edited?: Job
}

export async function examineLeftovers(step: Step, app: App, jobs: readonly AppJob[]): Promise<Leftover[]> {
  const holders = await findHolders(
    app,
    jobs.map((job) => refOf(app, job)),
  )
  const examine = async (job: AppJob): Promise<Leftover> => {
    const ref = refOf(app, job)
    if (holders.has(keyOf(ref))) return { job, ref, state: 'taken' }
    const api = step.api.in({ namespace: ref.namespace, region: ref.region })
    const { value: live } = await api.job(ref.id)
    if (!live || live.Stop) return { job, ref, state: live ? 'stopped' : 'gone' }
    const isOurs = await identify(api, app, job, live)
    return isOurs ? { job, ref, state: 'ours' } : { job, ref, state: 'changed', edited: live }
  }
  return Promise.all(jobs.map(examine))
}

export function isRunning({ state }: Leftover): boolean {
  return state === 'ours' || state === 'changed'
}
