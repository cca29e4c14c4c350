// Which of an app's jobs have left the repository. A wrong answer stops a job that serves, so every doubt keeps the job.
// No I/O.

import { posix } from 'node:path'
import type { JobRef } from '../model/outcome.ts'
import type { AppJob, AppRecord, Origin, Run } from './record.ts'
import { findJob } from './record.ts'

/** The files that a step has. Paths are as in an `Origin`. */
export interface Checkout extends Pick<Origin, 'repository' | 'workingDirectory' | 'input'> {
  has(path: string): boolean
  isSparse(checkout: string): boolean
  /** Some file, anywhere in the checkout, that has a job of this name. */
  findDeclaration(label: string): string | undefined
}

/** The step that looks for departures. */
export interface DeployStep {
  commit: string | null
  run: Run | undefined
  jobs: readonly StepJob[]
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

type Judgement = Omit<Departure, 'job'>

/** A job that the step does not deploy, and whose file is still there, is not among them. */
export function findDepartures(record: AppRecord, step: DeployStep, checkout: Checkout): Departure[] {
  const inputs = step.jobs.flatMap(({ ref }) => findJob(record, ref)?.origin?.input ?? [])
  const own = new Set(step.jobs.map(({ ref }) => findJob(record, ref)))
  return Object.values(record.jobs)
    .filter((job) => job.runs !== null && !own.has(job))
    .flatMap((job) => {
      const judged = judge(record, job, step.jobs, checkout, inputs)
      const wish = judged?.isCertain ? findWish(job, step, checkout) : undefined
      return judged ? { job, ...(wish ? doubt(wish) : judged) } : []
    })
}

/** Who still wants a job whose file has left. */
function findWish(
  { id, origin, wanted, deployedBy }: AppJob,
  step: DeployStep,
  checkout: Checkout,
): string | undefined {
  if (wanted !== null && isOlderRun(step.run, deployedBy.run)) return 'a later run has deployed it'
  if (wanted !== null && step.commit !== null && deployedBy.commit === step.commit) {
    return 'another step has deployed it from this same commit'
  }
  const file = checkout.findDeclaration(id) ?? checkout.findDeclaration(origin?.label ?? id)
  return file && `${file} still declares it`
}

export function isOlderRun(run: Run | undefined, other: Run | null): boolean {
  return run !== undefined && run.repository === other?.repository && run.id < other.id
}

/** `inputs` are the digests of the `jobspec` inputs that the step's own jobs were last deployed with. */
function judge(
  record: AppRecord,
  job: AppJob,
  deployed: readonly StepJob[],
  checkout: Checkout,
  inputs: readonly string[],
): Judgement | undefined {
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
  { file, isRenamed, label }: Origin,
  { ref, origin }: StepJob,
): Judgement {
  if (isRenamed || origin?.isRenamed) return doubt(`\`job\` may have made it and "${ref.id}" as two copies of ${file}`)
  if (findJob(record, { ...ref, id: job.id }) !== job) {
    return doubt(`${file} now gives a job in another namespace or region`)
  }
  // A record of format 1 has no labels, so there an ID that the file computes may have had other variables.
  if (!label && origin?.label && origin.label !== ref.id) return doubt(`${file} may give it under other variables`)
  return { isCertain: true, reason: `${file} now gives job "${ref.id}"` }
}

function judgeMissingFile(job: AppJob, origin: Origin, checkout: Checkout, inputs: readonly string[]): Judgement {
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

function doubt(reason: string): Judgement {
  return { isCertain: false, reason }
}
