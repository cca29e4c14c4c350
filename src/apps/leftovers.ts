// What has become of the jobs that an app no longer has a use for, and so whether they may be stopped.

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
}

export async function examineLeftovers(step: Step, app: App, jobs: readonly AppJob[]): Promise<Leftover[]> {
  const holders = await findHolders(
    app,
    jobs.map((job) => refOf(app, job)),
  )
  const stateOf = async (job: AppJob, ref: JobRef): Promise<Leftover['state']> => {
    if (holders.has(keyOf(ref))) return 'taken'
    const api = step.api.in({ namespace: ref.namespace, region: ref.region })
    const { value: live } = await api.job(ref.id)
    if (!live) return 'gone'
    if (live.Stop) return 'stopped'
    return (await identify(api, app, job, live)) ? 'ours' : 'changed'
  }
  return Promise.all(
    jobs.map(async (job) => ({ job, ref: refOf(app, job), state: await stateOf(job, refOf(app, job)) })),
  )
}

export function isRunning({ state }: Leftover): boolean {
  return state === 'ours' || state === 'changed'
}
