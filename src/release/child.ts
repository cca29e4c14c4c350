// One run of a parameterized or periodic job, from its start to its verdict. `dispatch` and `verify-job` share it.

import type { Job } from '../model/nomad.ts'
import type { Facts, JobOutcome } from '../model/outcome.ts'
import { versionFacts } from '../model/outcome.ts'
import { isGreen } from '../model/status.ts'
import type { Api } from '../nomad/api.ts'
import { EventStream } from '../nomad/events.ts'
import type { Target } from '../verdict/snapshot.ts'
import { TaskLogs } from '../watch/task-logs.ts'
import type { ChildCount, Launch } from '../writes/launch.ts'
import { isChildOf, launch } from '../writes/launch.ts'
import { presumed } from '../writes/register.ts'
import { followVersion } from './follow.ts'
import type { RolloutOptions } from './rollout-options.ts'
import type { JobContext } from './step.ts'

export interface StartedChild {
  job: Job
  evalId: string | undefined
  stream: EventStream | undefined
  facts: Facts
}

/** `children` is what the parent's summary said just before. The event stream lasts as long as the Api's signal. */
export async function startChild(
  api: Api,
  request: Omit<Launch, 'stream'>,
  children: ChildCount,
  mayStream: boolean,
): Promise<StartedChild> {
  const { parent } = request
  // Until the child's ID is known, the events of every child may be ours. From then on those of the others are dropped.
  let childId: string | undefined
  const isOurs = (id: string): boolean => (childId === undefined ? isChildOf(parent.ID, id) : id === childId)
  const stream = mayStream ? await EventStream.open(api, isOurs, children.index) : undefined
  const { id, evalId, job: stored } = await launch(api, { ...request, stream }, children)
  childId = id
  const definition = { ...parent, ID: id, Periodic: null, ParameterizedJob: null }
  const job = stored ?? presumed(definition, null, children.index, api.scope.namespace)
  return { job, evalId, stream, facts: { ...versionFacts(job, evalId), jobId: id, changed: true } }
}

/** Streams the run's logs, and waits for its verdict. It never throws. */
export async function followChild(
  context: JobContext,
  { job, evalId, stream, facts }: StartedChild,
  options: RolloutOptions,
): Promise<JobOutcome> {
  const { api, reporter, step } = context
  reporter.progress(`started ${job.ID}`)
  const logs = options.logLines > 0 ? new TaskLogs(api, reporter, step) : undefined
  const target: Target = { job, goal: 'run', since: job.JobModifyIndex, evalId, failuresBefore: 0 }
  const outcome = await followVersion(context, target, options, { stream, logs })
  if (!isGreen(outcome.status)) logs?.reportTails(options.logLines)
  return { ...outcome, facts: { ...facts, ...outcome.facts } }
}
