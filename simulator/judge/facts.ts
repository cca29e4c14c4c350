// Questions about the evidence that several rules ask. "Surely" means under every timing that the evidence leaves open.
import { ROLES, type Role } from '../histories/history.ts'
import { isBad } from '../histories/script.ts'
import { BY_HAND, type Change, type Evidence, type JobView, type Played, type View } from './evidence.ts'

export const SERVICES: Role[] = ROLES.filter((role) => role !== 'migrate')
const GREEN = ['successful', 'submitted', 'scheduled', 'awaiting-promotion']

export function isGreen(status: string | undefined): boolean {
  return GREEN.includes(status ?? '')
}

export function endedGreen({ outputs }: Played): boolean {
  return isGreen(outputs?.status)
}

/** The `status` of a green step is that of its first job, while another may await its promotion. */
export function succeeded({ outputs }: Played): boolean {
  return outputs?.status === 'successful' && Object.values(outputs.jobs).every(({ status }) => status === 'successful')
}

export function onlyLooks({ command }: Played): boolean {
  return command === 'status' || command === 'plan'
}

export function rolesOf({ jobs }: Played): Role[] {
  return ROLES.filter((role) => jobs[role])
}

/** The time by which the step has surely entered itself in the record. It is infinite where it may never have. */
export function enteredAt(step: Played): number {
  return step.changes[0]?.at ?? (endedGreen(step) ? step.endedAt : Number.POSITIVE_INFINITY)
}

/** Whether the one step surely comes after the other in the record. Steps that start together may come in any order. */
export function isLater(one: Played, other: Played, { slackMs }: Evidence): boolean {
  const heldMs = other.stall ? other.stall.until - other.stall.from : 0
  return one.startedAt > Math.min(enteredAt(other), other.endedAt, other.startedAt + heldMs + 3 * slackMs)
}

/** The steps but `step` that may write, and that may have come before it. */
export function writersBefore(step: Played, evidence: Evidence): Played[] {
  return evidence.steps.filter((each) => each !== step && !onlyLooks(each) && !isLater(each, step, evidence))
}

/** The steps but `step` that may write, and that ran at some time while it did. */
export function writersBeside(step: Played, { steps }: Evidence): Played[] {
  return steps.filter(
    (each) => each !== step && !onlyLooks(each) && each.startedAt <= step.endedAt && each.goneAt >= step.startedAt,
  )
}

/** What others have changed while the step ran. */
export function changesBeside(step: Played, { changes }: Evidence): Change[] {
  return changes.filter(({ by, at }) => by !== step && at >= step.before.at && at <= step.endedAt)
}

/** Nothing has got in the step's way, but for lost replies and for steps that surely came before it and wrote no more. */
export function hadItsWay(step: Played, evidence: Evidence): boolean {
  const isCollected = evidence.collections.some((at) => at >= step.startedAt && at <= step.endedAt)
  const isLast = writersBeside(step, evidence).every((each) => isLater(step, each, evidence))
  return !step.wasCut && !step.isHurried && !isCollected && isLast && changesBeside(step, evidence).length === 0
}

/** The step that has left the app as `step` finds it, if it was successful and nothing has happened beside it or since. */
export function leftBy(step: Played, evidence: Evidence): Played | undefined {
  const earlier = writersBefore(step, evidence)
  const last = earlier.at(-1)
  if (!last || !succeeded(last) || !hadItsWay(last, evidence)) return undefined
  const isUntouched = evidence.changes.every(
    ({ at, kind }) => at <= last.endedAt || at > step.startedAt || kind === 'scale',
  )
  return isUntouched && earlier.every(({ goneAt }) => goneAt < step.startedAt) ? last : undefined
}

export function makesVersion({ kind }: Change): boolean {
  return kind === 'register' || kind === 'stop' || kind === 'purge'
}

export function buildAfter({ after, role }: Change): string | undefined {
  return buildIn(after, role)
}

/** The build that Nomad is told to run, or nothing for a job that is stopped or missing. */
export function buildIn({ jobs }: View, role: Role): string | undefined {
  return jobs[role]?.isStopped ? undefined : jobs[role]?.build
}

/** The write that made the job's version with this index. */
export function originOf(role: Role, index: number | undefined, { changes }: Evidence): Change | undefined {
  return changes.find((each) => each.role === role && each.after.jobs[role]?.index === index)
}

/** The last write up to then that registered, stopped or purged the job. */
export function lastVersionOf(role: Role, until: number, { changes }: Evidence): Change | undefined {
  return changes.findLast((each) => each.role === role && makesVersion(each) && each.at <= until)
}

/** Whether the job is as someone has left it by hand. A step's rollback may have put that back. */
export function isTouchedByHand(role: Role, view: View, evidence: Evidence): boolean {
  const last = lastVersionOf(role, view.at, evidence)
  if (!last) return false
  const wasStoppedByHand = evidence.changes.some((each) => each.role === role && !each.by && each.kind === 'stop')
  return !last.by || view.jobs[role]?.build === BY_HAND || (last.kind === 'stop' && wasStoppedByHand)
}

/** The current version alone serves, and is healthy. */
export function isWell(job: JobView | undefined): boolean {
  const serving = job?.allocations.filter(({ serves }) => serves) ?? []
  const isFine = serving.every(({ index, isHealthy, isCanary }) => index === job?.index && isHealthy && !isCanary)
  return serving.length > 0 && isFine && !job?.isStopped && (job?.rollout ?? 'successful') === 'successful'
}

export function hasHealthyCanary(job: JobView | undefined): boolean {
  return job?.rollout === 'running' && job.allocations.some((each) => each.serves && each.isCanary && each.isHealthy)
}

/** Whether the build has been seen well by then: a service serving alone, or batch work that has succeeded. */
export function wasSeenWell(role: Role, build: string | undefined, until: number, { views }: Evidence): boolean {
  const shows = ({ jobs: { [role]: job } }: View): boolean =>
    role === 'migrate'
      ? Boolean(job?.allocations.some((each) => each.build === build && each.hasSucceeded))
      : job?.build === build && isWell(job)
  return !isBad(build) && views.some((view) => view.at <= until && shows(view))
}

export function describeJob(role: Role, { jobs }: View): string {
  const job = jobs[role]
  if (!job) return `${role} is missing`
  const serving = job.allocations.filter(({ serves }) => serves)
  const names = serving.map(({ build, isCanary }) => `${build}${isCanary ? ' as a canary' : ''}`)
  const state = job.isStopped ? 'stopped' : `at ${job.build}`
  return `${role} is ${state} and runs ${[...new Set(names)].join(' and ') || 'nothing'}`
}
