import { isParent } from '../model/job.ts'
import type { Job, WriteReply } from '../model/nomad.ts'
import type { Outcome } from '../model/result.ts'
import type { Api } from '../nomad/api.ts'
import { bestEffort, reportOrphans } from '../release/addresses.ts'
import { openWatch, settle } from '../release/conclude.ts'
import { eachJob, type JobRun } from '../release/job-run.ts'
import { readRefs } from '../release/jobs.ts'
import type { Step } from '../release/step.ts'
import { registrationsUnder } from '../services/inventory.ts'
import { readRegistrations } from '../services/orphans.ts'
import { OutcomeError } from '../support/errors.ts'
import { writeOnce } from '../writes/write.ts'

export async function stop(step: Step): Promise<Outcome[]> {
  return eachJob(step, await readRefs(step), stopJob)
}

async function stopJob(run: JobRun): Promise<void> {
  const { api, ref, result, step } = run
  const { purge, detach, dryRun } = step.settings
  const grace = api.until(step.deadline.grace)
  const job = (await api.job(ref.id)).value
  if (!job) {
    return run.end('successful', `there is no job "${ref.id}" in namespace "${ref.namespace}", so nothing to stop`)
  }
  run.record(job)
  const deed = purge ? 'stopped and purged' : 'stopped'
  if (dryRun) {
    result.changed = purge || !job.Stop
    return run.end(
      'successful',
      `dry run: ${result.changed ? `the job would be ${deed}` : 'the job is stopped already'}`,
    )
  }

  // Registrations vanish as the tasks stop, and with them the only record of names that hold variables.
  const before = detach
    ? []
    : await bestEffort(run, 'the service registrations', () => api.briefly((brief) => registrationsUnder(brief, [job])))
  run.activity = 'stopping the job; if Nomad has received that, Nomad carries on'
  // A purge deletes the allocations at once, running or not, so it waits until they have been seen to end.
  const reply = !job.Stop || (purge && detach) ? await deregister(api, job, purge && detach) : undefined
  result.changed = reply !== undefined
  result['eval-id'] = reply?.EvalID || null
  if (detach) return run.end('submitted', `the job is ${deed}, and its allocations were not waited for`)

  const stopped = (await api.job(ref.id)).value ?? job
  if (stopped.Stop) run.record(stopped, reply?.EvalID || undefined)
  const target = {
    job,
    goal: 'stop',
    since: reply?.EvalCreateIndex || job.ModifyIndex,
    evalId: reply?.EvalID || undefined,
  } as const
  const end = await settle(run, openWatch(run, target), api, grace, false)
  const isDone = end.status === 'successful'
  if (isDone && purge) {
    await deregister(grace, stopped, true)
    result.changed = true
  }
  const children = isParent(job) ? '; runs that it has started carry on' : ''
  run.end(
    end.status,
    isDone
      ? `the job is ${deed}, and its allocations have ended${children}`
      : `${end.reason}${purge ? '. The job was not purged' : ''}`,
  )

  const names = (before ?? []).map((each) => each.ServiceName)
  const left = await bestEffort(run, 'the service registrations', () =>
    grace.briefly((brief) => readRegistrations(brief, names)),
  )
  const own = (left ?? []).filter((each) => each.JobID === job.ID)
  if (isDone) await reportOrphans(run, grace, left ?? [])
  else if (own.length > 0) {
    run.log.warning(`Still registered:\n${own.map((each) => `${each.ServiceName}: ${each.ID}`).join('\n')}`)
  }
}

function deregister(api: Api, job: Job, purge: boolean): Promise<Partial<WriteReply>> {
  const readBack = async (): Promise<Partial<WriteReply> | undefined> => {
    const current = (await api.job(job.ID)).value
    if (!current || (current.Stop && !purge)) return {}
    if (current.Stop || current.JobModifyIndex === job.JobModifyIndex) return undefined
    throw new OutcomeError(
      'superseded',
      `someone registered version ${current.Version} meanwhile, and it was left running`,
    )
  }
  return writeOnce(api, () => api.stop(job.ID, purge), readBack)
}
