// Finds out whether a registration has arrived although its reply was lost.

import type { Evaluation, Job, JobDefinition, WriteReply } from '../model/nomad.ts'
import type { Api } from '../nomad/api.ts'
import type { EventStream } from '../nomad/events.ts'
import { OutcomeError } from '../support/errors.ts'
import { findOurVersion, pendingVersionOf, runsTheSame, unlessDenied } from './ownership.ts'
import { planChange } from './plan.ts'
import type { Prior, RegisterRequest } from './register-request.ts'

/** The reply that a lost attempt would have had, if it made a version. */
export async function readBack(
  api: Api,
  spec: JobDefinition,
  prior: Prior,
  { submission, stream, flags }: RegisterRequest,
  wasAccepted: boolean,
): Promise<WriteReply | undefined> {
  const id = spec.ID
  const versions = await api.versions(id)
  const isLater = (job: Job): boolean => job.JobModifyIndex > (prior.job?.JobModifyIndex ?? prior.index)
  const isGone = versions.length === 0
  // Where no job at all has changed since the prior read, there is nothing for the stream to tell of.
  const mayBeCollected = isGone && (prior.index === 0 || (await api.job(id)).index !== prior.index)
  const recalled = mayBeCollected ? await stream?.recall((job) => job.ID === id && isLater(job), api.signal) : undefined
  const later = recalled ? [recalled] : versions.filter(isLater)
  const first = later.at(-1)
  if (!first && isGone && (wasAccepted || wasEvaluatedUnchanged(spec, prior, stream))) {
    throw new OutcomeError(
      'unknown',
      'Nomad accepted the job, but it was garbage-collected or purged before it could be read. It was not registered again',
    )
  }
  if (!first) return undefined

  const ours = await findOurVersion(
    api,
    later,
    pendingVersionOf(spec, prior.job, submission),
    isGone ? undefined : spec,
  )
  if (!ours) {
    // Someone else has registered the very same job. The next attempt meets a conflict, and then finds it unchanged.
    const isLatest = first === versions[0]
    if (isLatest && (await planChange(api, spec, first, flags).catch(unlessDenied))?.changed === false) return undefined
    throw new OutcomeError(
      'superseded',
      `Nomad's reply to the registration was lost, and someone else has registered version ${versions[0]?.Version} since`,
    )
  }
  const evaluation = [...heardEvaluations(stream, id), ...(await api.evaluations(id)).value].find(
    (each) => each.JobID === id && each.CreateIndex === ours.JobModifyIndex,
  )
  return { EvalID: evaluation?.ID ?? '', EvalCreateIndex: ours.JobModifyIndex, JobModifyIndex: ours.JobModifyIndex }
}

/** Registering an unchanged job makes no version, so only its evaluation shows that the attempt has arrived. */
function wasEvaluatedUnchanged(spec: JobDefinition, { job, index }: Prior, stream: EventStream | undefined): boolean {
  if (!job || !runsTheSame(spec, job)) return false
  return heardEvaluations(stream, job.ID).some(
    (each) => each.TriggeredBy === 'job-register' && each.CreateIndex > index,
  )
}

function heardEvaluations(stream: EventStream | undefined, jobId: string): Evaluation[] {
  return stream?.heard().flatMap(({ evaluation }) => (evaluation?.JobID === jobId ? evaluation : [])) ?? []
}
