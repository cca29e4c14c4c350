import { isParent } from '../model/job.ts'
import type { Job } from '../model/nomad.ts'
import type { JobOutcome } from '../model/outcome.ts'
import { versionFacts } from '../model/outcome.ts'
import { EventStream } from '../nomad/events.ts'
import { attempt, eachJob, isEnding } from '../release/attempt.ts'
import type { RolloutOptions } from '../release/rollout.ts'
import { rollOut } from '../release/rollout.ts'
import type { JobSelection } from '../release/selection.ts'
import { selectRefs } from '../release/selection.ts'
import type { JobContext, Step } from '../release/step.ts'
import { requireJob } from '../release/step.ts'
import { STREAM_LIMIT } from '../release/streams.ts'
import { UserError } from '../support/errors.ts'
import { didYouMean } from '../support/suggest.ts'
import type { Target } from '../verdict/snapshot.ts'
import type { FollowedLogs } from '../watch/task-logs.ts'
import { TaskLogs } from '../watch/task-logs.ts'
import { isChildOf, launch, readChildCount } from '../writes/launch.ts'
import { presumed } from '../writes/register.ts'

export interface DispatchOptions {
  selection: JobSelection
  meta: Record<string, string>
  payload: Buffer | undefined
  rollout: RolloutOptions
}

export async function dispatch(step: Step, options: DispatchOptions): Promise<JobOutcome[]> {
  const refs = await selectRefs(step, options.selection)
  const followed = { count: 0 }
  return eachJob(step, refs, (context) =>
    dispatchJob(context, options, refs.indexOf(context.ref) < STREAM_LIMIT, followed),
  )
}

async function dispatchJob(
  context: JobContext,
  options: DispatchOptions,
  mayStream: boolean,
  followed: FollowedLogs,
): Promise<JobOutcome> {
  const { api, reporter, step } = context
  const { meta, payload, rollout } = options
  const parent = await requireJob(context)
  checkRequest(parent, options)
  if (step.isDryRun) return { status: 'successful', reason: `dry run: version ${parent.Version} would be run once` }

  const children = await readChildCount(api, parent)
  const stream = mayStream ? await EventStream.open(api, (id) => isChildOf(parent.ID, id), children.index) : undefined
  const child = await attempt(api, 'starting the work; if Nomad has received it, Nomad carries on', () =>
    launch(api, { parent, meta, payload, stream }, children),
  )
  if (isEnding(child)) return child
  const definition = { ...parent, ID: child.id, Periodic: null, ParameterizedJob: null }
  const job = child.job ?? presumed(definition, null, children.index, api.scope.namespace)
  const facts = { ...versionFacts(job, child.evalId), jobId: child.id, changed: true }
  if (rollout.detach) return { status: 'submitted', reason: `${child.id} is started, and was not waited for`, facts }

  reporter.progress(`started ${child.id}`)
  const logs = rollout.logLines > 0 ? new TaskLogs(api, reporter, followed) : undefined
  const target: Target = { job, goal: 'run', since: job.JobModifyIndex, evalId: child.evalId, failuresBefore: 0 }
  const outcome = await rollOut(context, target, rollout, { stream, logs })
  return { ...outcome, facts: { ...facts, ...outcome.facts } }
}

/** Nomad checks the same, but a dry run never asks it, and its errors do not name the input. */
function checkRequest(job: Job, { meta, payload }: DispatchOptions): void {
  if (!isParent(job))
    throw new UserError(
      `Job "${job.ID}" is neither parameterized nor periodic. To run it again, use \`deploy\` with \`redeploy\`.`,
    )
  if (job.Stop) throw new UserError(`Job "${job.ID}" is stopped. Deploy it first.`)
  const rules = job.Dispatched ? undefined : job.ParameterizedJob
  const required = rules?.MetaRequired ?? []
  const allowed = [...required, ...(rules?.MetaOptional ?? [])]
  const stray = Object.keys(meta).find((key) => !allowed.includes(key))
  if (stray !== undefined)
    throw new UserError(
      `\`meta\` has "${stray}", but the job takes ${allowed.join(', ') || 'no meta'}.${didYouMean(stray, allowed)}`,
    )
  const lacking = required.filter((key) => !Object.hasOwn(meta, key))
  if (lacking.length > 0) throw new UserError(`\`meta\` lacks ${lacking.join(', ')}, which the job requires.`)
  if (payload?.length && (!rules || rules.Payload === 'forbidden')) {
    throw new UserError('The job takes no payload. Leave `payload` out.')
  }
  if (!payload?.length && rules?.Payload === 'required') {
    throw new UserError('The job requires a payload. Set `payload` or `payload-file`.')
  }
}
