// A changed secret: which release a redeploy makes, and whether the variable and the tasks hold the right value.
import type { Secret } from '../draw/deploy.ts'
import {
  type AllocationFact,
  about,
  deploymentsOf,
  type Entry,
  type Evidence,
  eligibleIn,
  isUp,
  type JobFact,
  latest,
  overlaps,
  RECORD_LAG_MS,
  versionsIn,
} from './evidence.ts'

/** The value that an allocation's task had last started with by then. */
export function valueIn({ id }: AllocationFact, { readings = [] }: Evidence, time: number): Secret | undefined {
  return readings.findLast((each) => each.id === id && each.at <= time)?.value
}

/**
 * A redeploy changes no task's name, so the record takes every version for the `subject` release. Where the value has
 * to be rolled out, only the first redeploy is that, and all else is the `older` one. Elsewhere a rollback may redeploy
 * a job that the wrong value has broken, which is no second submission.
 */
export function withRedeploys(evidence: Evidence): Evidence {
  const { job, step, entries, readings = [] } = evidence
  if (!step.secret) return evidence
  if (!step.redeploys && job.onSecret !== 'noop') {
    const mayMend = readings.some(({ value }) => value === 'wrong')
    return { ...evidence, entries: entries.filter((each) => !(mayMend && each.topic === 'job' && each.redeploy)) }
  }
  const first = versionsIn(entries).find(({ redeploy }) => redeploy)
  const isNew = (version: JobFact | undefined): boolean => first !== undefined && version?.redeploy === first.redeploy
  const isOfNew = ({ id, createIndex }: AllocationFact): boolean => {
    const known = entries.filter(({ index }) => index <= createIndex)
    if (!first || !isNew(versionsIn(known).at(-1))) return false
    // Until the promotion, Nomad replaces a lost allocation with one of the old version.
    const isHeld = job.update === 'manual-canary' && !deploymentsOf(first, known).at(-1)?.isPromoted
    return !isHeld || about(entries, 'allocation').some((each) => each.id === id && each.isCanary)
  }
  const isOlder = (each: Entry): boolean =>
    (each.topic === 'job' && !isNew(each)) || (each.topic === 'allocation' && !isOfNew(each))
  return { ...evidence, entries: entries.map((each) => (isOlder(each) ? { ...each, release: 'older' } : each)) }
}

export function faultOfSecret(evidence: Evidence, isStepGreen: boolean): string | undefined {
  const { step, storedSecret, readings = [], startedAt, endedAt, disruptions } = evidence
  if (!step.secret) return undefined
  const isRestored = !isStepGreen && step.rollback !== undefined
  if (!isRestored && step.secret === 'wrong') return faultOfWrongSecret(evidence)
  const wasWritten = isStepGreen || readings.some(({ value }) => value === step.secret)
  if (!wasWritten && !isRestored) return undefined
  const due = isRestored ? 'old' : step.secret
  if (storedSecret !== due) return `the variable holds the ${storedSecret} value, not the ${due}`
  if (!isStepGreen && (!isRestored || overlaps(disruptions, startedAt, endedAt))) return undefined

  const until = endedAt + RECORD_LAG_MS
  const known = evidence.entries.filter(({ at }) => at <= until)
  const nodes = eligibleIn(known)
  const running = latest(about(known, 'allocation')).filter((each) => isUp(each) && nodes.includes(each.node))
  const values = running.flatMap((each) => valueIn(each, evidence, until) ?? [])
  const other = values.find((value) => value !== due)
  if (other) return `a task runs with the ${other} value, not the ${due}`
  return isRestored && values.length === 0 ? 'no task runs again with the old value' : undefined
}

/** Without `rollback`, a value is restored once a task has failed with it. A step that an outage hit may not have seen that. */
function faultOfWrongSecret({
  storedSecret,
  readings = [],
  startedAt,
  endedAt,
  disruptions,
}: Evidence): string | undefined {
  const hasFailed = readings.some(({ value, at }) => value === 'wrong' && at <= endedAt)
  const isDue = hasFailed && !overlaps(disruptions, startedAt, endedAt)
  return isDue && storedSecret !== 'old' ? `the variable holds the ${storedSecret} value, not the old` : undefined
}
