// Which of an app's jobs have left the repository. A wrong answer stops a job that serves, so every doubt keeps the job.
// No I/O.

import { posix } from 'node:path'
import type { JobRef } from '../model/outcome.ts'
import type { AppJob, AppRecord, Origin } from './record.ts'
import { findJob, isSameName } from './record.ts'

/** The files that a step has. Paths are as in an `Origin`. */
export interface Checkout extends Pick<Origin, 'repository' | 'workingDirectory' | 'input'> {
  has(path: string): boolean
  isSparse(checkout: string): boolean
}

export interface StepJob {
  ref: JobRef
  origin: Origin | null
}

export interface Departure {
  job: AppJob
  /** It is false where the job may have left, and the step cannot tell. */
  isCertain: boolean
  /** A clause that says why. */
  reason: string
}

type Finding = Omit<Departure, 'job'>

/** A job that the step does not deploy, and whose file is still there, is not among them. */
export function findDepartures(record: AppRecord, deployed: readonly StepJob[], checkout: Checkout): Departure[] {
  const inputs = deployed.flatMap(({ ref }) => findJob(record, ref)?.origin?.input ?? [])
  return record.jobs
    .filter((job) => !deployed.some(({ ref }) => isSameName(record, ref, job)))
    .flatMap((job) => {
      const finding = judge(record, job, deployed, checkout, inputs)
      return finding ? { job, ...finding } : []
    })
}

/** `inputs` are the digests of the `jobspec` inputs that the step's own jobs were last deployed with. */
function judge(
  record: AppRecord,
  job: AppJob,
  deployed: readonly StepJob[],
  checkout: Checkout,
  inputs: readonly string[],
): Finding | undefined {
  const { origin } = job
  if (!origin) return doubt('its jobspec was given as text, or was no file of the checkout')
  if (origin.repository !== checkout.repository) return doubt('it was deployed from another repository')
  const successor = deployed.find((each) => each.origin?.file === origin.file)
  if (!successor && checkout.has(origin.file)) return undefined
  if (origin.workingDirectory !== checkout.workingDirectory) {
    return doubt(`it was deployed from another \`working-directory\`, ${origin.workingDirectory}`)
  }
  if (successor) return judgeSuccession(record, job, origin, successor)
  if (!deployed.some((each) => each.origin)) return doubt("this step's jobspecs are no files of a checkout")
  return judgeMissingFile(job, origin, checkout, inputs)
}

function judgeSuccession(
  record: AppRecord,
  job: AppJob,
  { file, isRenamed }: Origin,
  { ref, origin }: StepJob,
): Finding {
  if (isRenamed || origin?.isRenamed) return doubt(`\`job\` may have made it and "${ref.id}" as two copies of ${file}`)
  if (!isSameName(record, { ...ref, id: job.id }, job)) {
    return doubt(`${file} now gives a job in another namespace or region`)
  }
  return { isCertain: true, reason: `${file} now gives job "${ref.id}"` }
}

function judgeMissingFile(job: AppJob, origin: Origin, checkout: Checkout, inputs: readonly string[]): Finding {
  const { file } = origin
  if (origin.checkout !== null && !checkout.has(`${origin.checkout}/.git`)) {
    return doubt(`${file} came from a Git checkout that this step lacks`)
  }
  if (checkout.isSparse(origin.checkout ?? '.')) return doubt(`the checkout is sparse, so ${file} may still exist`)
  // A file that was rendered or downloaded is missing in every step that did not ask for it. It is gone only for a step
  // that takes the place of the one that deployed it.
  const isSameStep = origin.input === checkout.input
  const wasAlongside = (job.hasLeft || inputs.includes(origin.input)) && checkout.has(posix.dirname(file))
  if (!origin.isTracked && !isSameStep && !wasAlongside) {
    return doubt(`${file} is not known to Git, and may be one that only another step has`)
  }
  return { isCertain: true, reason: `${file} is gone` }
}

function doubt(reason: string): Finding {
  return { isCertain: false, reason }
}
