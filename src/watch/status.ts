// The look that `status` takes at a job: the plain verdict, a periodic job's last run, and why either is not well.

import type { Job } from '../model/nomad.ts'
import type { Api } from '../nomad/api.ts'
import { worstAllocation } from '../verdict/explain/cause.ts'
import { hasEndedUndone } from '../verdict/jobs/batch.ts'
import { failure } from '../verdict/jobs/common.ts'
import { type FinalVerdict, isGreenVerdict, type Verdict } from '../verdict/types.ts'
import type { View } from '../verdict/view.ts'
import { lookOnce, type Sources } from './checkup.ts'
import { type TroubleOptions, Troubles } from './troubles.ts'

interface Look {
  verdict: Verdict
  view: View
}

/** Runs that someone has stopped say nothing, and this many are read in search of another. */
const RUN_LIMIT = 3

/** It reports the events and the log of the allocation that is most at fault. */
export async function lookAtStatus(job: Job, sources: Sources, options: TroubleOptions): Promise<Look> {
  const { api } = options
  const own = await lookOnce(api, job, sources)
  const failedRun = own.verdict.status === 'scheduled' ? await failedLastRun(api, own, sources) : undefined
  const { verdict, view } = failedRun ?? own
  const culprit = isGreenVerdict(verdict)
    ? undefined
    : ('culprit' in verdict && verdict.culprit) || worstAllocation(view)
  if (culprit) await new Troubles(options).finish(api, { view, culprit, withLogs: true })
  return { verdict, view: own.view }
}

/** A dispatched run is left out, since its failure may be that of its input, and its caller has seen it. */
async function failedLastRun(api: Api, parent: Look, sources: Sources): Promise<Look | undefined> {
  const { job, snapshot } = parent.view
  const ended = job.ParameterizedJob && !job.Dispatched ? [] : snapshot.runs.filter(({ isOver }) => isOver)
  for (const { id, index } of ended.slice(0, RUN_LIMIT)) {
    const { value: run } = await api.job(id)
    if (!run || run.Stop || run.Status !== 'dead') continue
    const look = await lookOnce(api, run, sources)
    const failed = failureOf(look)
    const age = index < job.JobModifyIndex ? ', of an earlier version,' : ''
    const reason = `its last finished run "${id}"${age} failed: ${failed?.reason}; ${parent.verdict.reason}`
    return failed && { verdict: { ...failed, reason }, view: look.view }
  }
  return undefined
}

/** One look cannot wait out the moment in which a replacement might show, but a run that is dead gets none. */
function failureOf({ verdict, view }: Look): FinalVerdict | undefined {
  if (verdict.status === 'failed') return verdict
  const culprit = worstAllocation(view) ?? view.own.find(({ health }) => health.state !== 'done')
  return verdict.status === 'waiting' && culprit && hasEndedUndone(view) ? failure(culprit) : undefined
}
