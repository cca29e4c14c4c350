// The verdict: a pure function from what is known to a final status, or to a reason to wait. The first rule wins.

import { isBatchWork, isParent } from '../model/job.ts'
import { judgeBatch } from './batch.ts'
import { deploymentFailure } from './deployment.ts'
import { judgeService } from './service.ts'
import type { Snapshot } from './snapshot.ts'
import { judgeStop } from './stop.ts'
import { judgeSuccession } from './succession.ts'
import { judgeSysbatch, judgeSystem } from './system.ts'
import type { Verdict } from './types.ts'
import { type View, viewOf } from './view.ts'

const BY_TYPE: Record<string, (view: View) => Verdict> = {
  service: judgeService,
  system: judgeSystem,
  batch: judgeBatch,
  sysbatch: judgeSysbatch,
}

export function verdict(snapshot: Snapshot, now: number): Verdict {
  const view = viewOf(snapshot, now)
  const { job } = view
  if (snapshot.target.goal === 'stop') return judgeStop(view)
  if (isParent(job)) {
    const reason = `version ${job.Version} is registered, and runs ${job.ParameterizedJob ? 'when it is dispatched' : 'on its schedule'}`
    return judgeSuccession(view) ?? { status: 'scheduled', reason, isProven: true }
  }
  const judge = BY_TYPE[job.Type]
  if (!judge) return { status: 'unknown', reason: `there is no rule for jobs of type "${job.Type}"` }
  if (!isBatchWork(job)) return deploymentFailure(view) ?? judgeSuccession(view) ?? judge(view)

  // Work that was seen to end has ended, whatever became of the job afterwards.
  const outcome = judge(view)
  const isSettled =
    outcome.status === 'successful' || (outcome.status === 'failed' && outcome.culprit?.ClientStatus === 'failed')
  return isSettled ? outcome : (judgeSuccession(view) ?? outcome)
}
