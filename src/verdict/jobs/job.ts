// The plain verdict on a job of any type. The first rule wins.

import { isLive } from '../../model/allocation.ts'
import { isBatchWork, isParent } from '../../model/job.ts'
import { count } from '../../support/words.ts'
import { isGreenVerdict, type Verdict } from '../types.ts'
import type { View } from '../view.ts'
import { judgeBatch } from './batch.ts'
import { deploymentFailure } from './deployment.ts'
import { judgeParent } from './parent.ts'
import { judgeService } from './service.ts'
import { judgeStop } from './stop.ts'
import { awaitStopping } from './stopping.ts'
import { judgeSuccession } from './succession.ts'
import { judgeSysbatch } from './sysbatch.ts'
import { judgeSystem } from './system.ts'

const BY_TYPE: Record<string, (view: View) => Verdict> = {
  service: judgeService,
  system: judgeSystem,
  batch: judgeBatch,
  sysbatch: judgeSysbatch,
}

export function judgeJob(view: View): Verdict {
  const { job, snapshot } = view
  if (snapshot.target.goal === 'stop') return judgeStop(view)
  if (isParent(job)) return judgeSuccession(view) ?? judgeParent(view)
  const judge = BY_TYPE[job.Type]
  if (!judge) return { status: 'unknown', reason: `there is no rule for jobs of type "${job.Type}"` }
  if (!isBatchWork(job))
    return deploymentFailure(view) ?? judgeSuccession(view) ?? withEvidence(awaitStopping(judge(view), view), view)

  // Work that was seen to end has ended, whatever became of the job afterwards.
  const outcome = judge(view)
  const isSettled =
    outcome.status === 'successful' || (outcome.status === 'failed' && outcome.culprit?.ClientStatus === 'failed')
  return isSettled ? outcome : (judgeSuccession(view) ?? outcome)
}

/** Adds to a green verdict what it could not see: an uptime that no mark shows, and checks that were not read. */
function withEvidence(verdict: Verdict, view: View): Verdict {
  if (verdict.status === 'waiting' || !isGreenVerdict(verdict)) return verdict
  const live = view.own.filter(isLive)
  const unmarked = live.filter(({ health }) => health.state !== 'healthy' || health.proof !== 'mark')
  const { clause, warnings } = unverifiedChecks(view)
  if (unmarked.length === 0 && !clause) return verdict
  return { ...verdict, reason: verdict.reason + clause, isProven: false, unmarked, warnings }
}

/** `clause` continues a green reason, and is empty where all checks were verified. */
export function unverifiedChecks({ own }: View): { clause: string; warnings: string[] } {
  const found = own.flatMap(({ health, TaskGroup }) =>
    health.state === 'healthy' && health.unverified ? { TaskGroup, ...health.unverified } : [],
  )
  const warnings = found
    .filter(({ obstacle }) => obstacle !== undefined)
    .map(({ TaskGroup, obstacle }) => `The checks of group "${TaskGroup}" were not verified: ${obstacle}.`)
  const sample = warnings.length === 0 ? ', and those of a sample pass' : ''
  const clause =
    found.length > 0 ? `; the checks of ${count(found.length, 'allocation')} were not verified${sample}` : ''
  return { clause, warnings: [...new Set(warnings)] }
}
