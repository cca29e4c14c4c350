import type { Settings } from '../inputs/settings.ts'
import { isParent } from '../model/job.ts'
import type { Job } from '../model/nomad.ts'
import type { Outcome } from '../model/result.ts'
import { EventStream } from '../nomad/events.ts'
import { conclude } from '../release/conclude.ts'
import { eachJob, type JobRun } from '../release/job-run.ts'
import { readRefs } from '../release/jobs.ts'
import type { Step } from '../release/step.ts'
import { STREAM_LIMIT } from '../release/streams.ts'
import { UserError } from '../support/errors.ts'
import { didYouMean } from '../support/suggest.ts'
import { TaskLogs } from '../watch/task-logs.ts'
import { isChildOf, launch, readChildCount } from '../writes/launch.ts'
import { presumed } from '../writes/register.ts'

export async function dispatch(step: Step): Promise<Outcome[]> {
  const refs = await readRefs(step)
  return eachJob(step, refs, (run) => dispatchJob(run, refs.indexOf(run.ref) < STREAM_LIMIT))
}

async function dispatchJob(run: JobRun, mayStream: boolean): Promise<void> {
  const { api, log } = run
  const { settings } = run.step
  const parent = await run.requireJob()
  checkRequest(parent, settings)
  if (settings.dryRun) return run.end('successful', `dry run: version ${parent.Version} would be run once`)

  const children = await readChildCount(api, parent)
  const stream = mayStream ? await EventStream.open(api, (id) => isChildOf(parent.ID, id), children.index) : undefined
  run.activity = 'starting the work; if Nomad has received it, Nomad carries on'
  const child = await launch(api, { parent, meta: settings.meta, payload: settings.payload, stream }, children)
  const job =
    child.job ??
    presumed(
      { ...parent, ID: child.id, Periodic: null, ParameterizedJob: null },
      null,
      children.index,
      api.scope.namespace,
    )
  run.name(child.id)
  run.record(job, child.evalId)
  run.result.changed = true
  if (settings.detach) return run.end('submitted', `${child.id} is started, and was not waited for`)

  run.progress.note(`started ${child.id}`)
  const logs = settings.logLines > 0 ? new TaskLogs(api, log) : undefined
  await conclude(
    run,
    { job, goal: 'run', since: job.JobModifyIndex, evalId: child.evalId, failuresBefore: 0 },
    { stream, logs, isBrief: true },
  )
}

/** Nomad checks the same, but a dry run never asks it, and its errors do not name the input. */
function checkRequest(job: Job, { meta, payload }: Settings): void {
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
