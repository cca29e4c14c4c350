// Asks whether a new allocation serves. The watch does not know, since it reads checks only once a healthy mark is late.

import pLimit from 'p-limit'
import { consulResults } from '../consul/consul.ts'
import { isKill, isUp, restartsOf } from '../model/allocation.ts'
import { countedChecks, declaredChecks } from '../model/checks.ts'
import type { Allocation, Job, TaskGroup } from '../model/nomad.ts'
import type { Api } from '../nomad/api.ts'
import { readNativeChecks } from '../nomad/checks.ts'
import type { JobContext } from '../release/step.ts'
import { sleep } from '../support/time.ts'

/** The pause between two reads of one allocation's checks grows with its age. */
const PAUSE_MS = { shortest: 250, longest: 1000, afterError: 2000 }
/** However many allocations start at once, a job's checks are read no more often than this. */
const LEAST_INTERVAL_MS = 100

export class CheckPoller {
  private readonly turns = pLimit(1)

  /** Returns once the checks pass. Where they cannot be read, only Nomad's healthy mark shows that they have. */
  async untilPassing(context: JobContext, alloc: Allocation, group: TaskGroup, isMarked: () => boolean): Promise<void> {
    const began = Date.now()
    while (!isMarked()) {
      const passes = await this.arePassing(context, alloc, group)
      if (passes) return
      const pauseMs = Math.min(PAUSE_MS.longest, Math.max(PAUSE_MS.shortest, (Date.now() - began) / 20))
      await sleep(passes === undefined ? PAUSE_MS.afterError : pauseMs, context.api.signal)
    }
  }

  /** It is undefined where the checks cannot be read, and rejects only when the signal aborts. */
  async arePassing({ api, step }: JobContext, { ID }: Allocation, group: TaskGroup): Promise<boolean | undefined> {
    const provider = countedChecks(group)[0]?.provider
    const consul = provider === 'consul' ? step.consul : undefined
    if (!provider) return true
    if (provider === 'consul' && !consul) return undefined
    await this.turns(() => sleep(LEAST_INTERVAL_MS, api.signal))
    const results = await api
      .briefly(async (brief) =>
        consul
          ? consulResults(await consul.checks([ID], brief.signal), ID, declaredChecks(group), 0)
          : readNativeChecks(brief, ID),
      )
      .catch(() => undefined)
    api.signal.throwIfAborted()
    return results && results.length > 0 && results.every(({ status }) => status === 'passing')
  }
}

/** Whether the tasks that ran in `before` have been stopped or restarted since. Where Nomad does not say, they have not. */
export async function wasInterrupted(api: Api, before: Allocation, job: Job): Promise<boolean> {
  const now = (await api.briefly((brief) => brief.allocation(before.ID)).catch(() => undefined))?.value
  if (!now) return false
  const latestEvents = Object.values(now.TaskStates ?? {}).map(({ Events }) => Events?.at(-1))
  const isEnding = latestEvents.some((event) => isKill(event) || event?.Type === 'Restart Signaled')
  return isEnding || !isUp(now, job) || restartsOf(now) !== restartsOf(before)
}
