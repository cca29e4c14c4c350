// The verdict: a pure function from what is known to a final status, or to a reason to wait. The first rule wins.

import { isBatchWork, isParent } from '../model/job.ts'
import type { Job } from '../model/nomad.ts'
import { judgeBatch } from './batch.ts'
import { deploymentFailure } from './deployment.ts'
import { withUnmarked } from './marks.ts'
import { withRemarks } from './remarks.ts'
import { judgeService } from './service.ts'
import type { Snapshot } from './snapshot.ts'
import { judgeStop } from './stop.ts'
import { judgeSuccession } from './succession.ts'
import { judgeSysbatch } from './sysbatch.ts'
import { judgeSystem } from './system.ts'
import type { FinalVerdict, Verdict } from './types.ts'
import { type View, viewOf } from './view.ts'

const BY_TYPE: Record<string, (view: View) => Verdict> = {
  service: judgeService,
  system: judgeSystem,
  batch: judgeBatch,
  sysbatch: judgeSysbatch,
}

export function verdict(snapshot: Snapshot, now: number): Verdict {
  const view = viewOf(snapshot, now)
  if (snapshot.target.goal === 'stop') return judgeStop(view)
  if (isParent(view.job)) return judgeSuccession(view) ?? judgeParent(view)
  return withRemarks(judgeRun(view), view)
}

function judgeRun(view: View): Verdict {
  const { job } = view
  const judge = BY_TYPE[job.Type]
  if (!judge) return { status: 'unknown', reason: `there is no rule for jobs of type "${job.Type}"` }
  if (!isBatchWork(job)) return deploymentFailure(view) ?? judgeSuccession(view) ?? withUnmarked(judge(view), view)

  // Work that was seen to end has ended, whatever became of the job afterwards.
  const outcome = judge(view)
  const isSettled =
    outcome.status === 'successful' || (outcome.status === 'failed' && outcome.culprit?.ClientStatus === 'failed')
  return isSettled ? outcome : (judgeSuccession(view) ?? outcome)
}

function judgeParent({ job, groups }: View): FinalVerdict {
  const outlook = groups.length > 0 ? whenItRuns(job) : 'but every group has `count = 0`, so its runs will do nothing'
  return { status: 'scheduled', reason: `version ${job.Version} is registered, ${outlook}`, isProven: true }
}

function whenItRuns({ Periodic, ParameterizedJob }: Job): string {
  if (!Periodic) return 'and runs when it is dispatched'
  if (Periodic.Enabled === false) return 'but will not run on its schedule: its `periodic` block has `enabled = false`'
  return ParameterizedJob ? 'and each dispatch will start a job that runs on its schedule' : 'and runs on its schedule'
}
