// Which of an app's jobs have left the repository. A wrong answer stops a job that serves, so every doubt keeps the job.
// No I/O.

import { posix } from 'node:path'
import type { JobRef } from '../model/outcome.ts'
import type { AppJob, AppRecord, Origin, Run } from './record.ts'
import { findJob } from './record.ts'
import { pendingVersion } from './releases.ts'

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
  /** The regions that the `region` input lists. */
  regions?: readonly string[]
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
    .filter((job) => (job.runs !== null || pendingVersion(record, job)) && !own.has(job))
    .flatMap((job) => {
      const region = findDroppedRegion(record, job, step)
      const judged = region
        ? { isCertain: true, reason: `region "${region}" has left \`region\`` }
        : judge(record, job, step.jobs, checkout, inputs)
      const wish = judged?.isCertain
        ? (findOtherStep(job, step) ?? (region ? undefined : findFile(job, checkout)))
        : undefined
      return judged ? { job, ...(wish ? doubt(wish) : judged) } : []
    })
}

/** The job's region, where the step deploys the same job from the same file, and no longer lists that region. */
function findDroppedRegion(record: AppRecord, job: AppJob, { regions = [], jobs }: DeployStep): string | undefined {
  const region = job.region ?? record.region
  const isCopy = ({ ref, origin }: StepJob): boolean =>
    ref.id === job.id &&
    ref.namespace === job.namespace &&
    origin?.file === job.origin?.file &&
    origin?.repository === job.origin?.repository
  return region && regions.length > 0 && !regions.includes(region) && jobs.some(isCopy) ? region : undefined
}

function findOtherStep({ wanted, deployedBy }: AppJob, { commit, run }: DeployStep): string | undefined {
  if (wanted === null) return undefined
  if (isOlderRun(run, deployedBy.run)) return 'a later run has deployed it'
  return commit !== null && deployedBy.commit === commit
    ? 'another step has deployed it from this same commit'
    : undefined
}

function findFile({ id, origin }: AppJob, checkout: Checkout): string | undefined {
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
  const copies = deployed.filter((each) => each.origin?.file === origin.file)
  const successor = copies.find(({ ref }) => findJob(record, { ...ref, id: job.id }) === job) ?? copies[0]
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
