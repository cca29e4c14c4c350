import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Job } from '../model/nomad.ts'
import { emptyOutcome, type Outcome, type Result } from '../model/result.ts'
import type { Status } from '../model/status.ts'
import type { Api, Scope } from '../nomad/api.ts'
import type { Log } from '../report/log.ts'
import { messageOf, OutcomeError, UserError } from '../support/errors.ts'
import { Interruption } from '../support/time.ts'
import { sentence } from '../support/words.ts'
import { Progress } from '../watch/progress.ts'
import type { Step } from './step.ts'

export interface JobRef extends Scope {
  id: string
}

/** The work on one job, and its result so far. */
export class JobRun {
  readonly step: Step
  readonly ref: JobRef
  readonly isOneOfMany: boolean
  readonly api: Api
  readonly log: Log
  readonly progress: Progress
  readonly outcome: Outcome = emptyOutcome()
  readonly result: Result = this.outcome.result
  /** What the step was doing, for when it is interrupted outside a watch. */
  activity = 'reading the job; nothing was changed'

  /** `refs` are all the jobs of the step. */
  constructor(step: Step, ref: JobRef, refs: readonly JobRef[]) {
    const { namespace, region } = ref
    const isMixed = refs.some((each) => each.namespace !== namespace)
    this.isOneOfMany = refs.length > 1
    this.step = step
    this.ref = ref
    this.api = step.api.in({ namespace, region })
    this.log = step.log.about(isMixed ? `${ref.id}@${namespace}` : ref.id)
    this.progress = new Progress(this.log, this.outcome.timeline)
    this.outcome.subject = JSON.stringify([new URL(step.api.client.address).hostname, region, namespace, ref.id])
    this.name(ref.id)
  }

  /** Makes the outputs describe this job: the one that was asked for, or its child. */
  name(id: string): void {
    const { address } = this.api.client
    const { namespace, region } = this.ref
    const query = region ? `?region=${encodeURIComponent(region)}` : ''
    this.result['job-id'] = id
    this.result.namespace = namespace
    this.result['ui-url'] = address.startsWith('unix:')
      ? null
      : `${address}/ui/jobs/${encodeURIComponent(id)}@${encodeURIComponent(namespace)}${query}`
  }

  /** Until further notice, a failure is annotated on this jobspec, where it is a file. */
  blame(file: string | undefined): void {
    this.outcome.place = file && existsSync(resolve(this.step.host.workspace, file)) ? { file } : undefined
  }

  record(job: Job, evalId?: string): void {
    this.result['job-version'] = job.Version
    this.result['job-modify-index'] = job.JobModifyIndex
    this.result['eval-id'] = evalId ?? null
  }

  end(status: Status, reason: string): void {
    this.result.status = status
    this.result.message = sentence(reason)
  }

  /** The job as it is stored now. That there is none is the user's mistake. */
  async requireJob(): Promise<Job> {
    return (await this.api.job(this.ref.id)).value ?? this.missing()
  }

  missing(): never {
    throw new UserError(
      `There is no job "${this.ref.id}" in namespace "${this.ref.namespace}". Check \`job\` and \`namespace\`.`,
    )
  }

  /** Runs `work`, and turns whatever it throws into this job's result. Tells whether nothing was thrown. */
  async attempt(work: () => Promise<unknown>): Promise<boolean> {
    try {
      await work()
      return true
    } catch (error) {
      const { status, message } = explain(error, this.api, this.activity)
      this.end(status, message)
      return false
    }
  }
}

/** Works on the jobs side by side. One job's failure does not stop the others. */
export async function eachJob(
  step: Step,
  refs: readonly JobRef[],
  work: (run: JobRun) => Promise<unknown>,
): Promise<Outcome[]> {
  const runs = refs.map((ref) => new JobRun(step, ref, refs))
  await Promise.all(runs.map((run) => run.attempt(() => work(run))))
  return runs.map((run) => run.outcome)
}

export function explain(error: unknown, api: Api | undefined, activity: string): Pick<Result, 'status' | 'message'> {
  if (error instanceof Interruption) {
    const client = api?.client
    if (error.status === 'timed-out' && client?.isUnanswered) {
      return { status: 'failed', message: client.silence().message }
    }
    return {
      status: error.status,
      message: `${error.message} while ${activity}${client?.trouble ? `; Nomad's last answer: ${client.trouble}` : ''}`,
    }
  }
  if (error instanceof OutcomeError) return { status: error.status, message: error.message }
  return {
    status: 'failed',
    message: error instanceof UserError ? error.message : `Unexpected error while ${activity}: ${messageOf(error)}`,
  }
}
