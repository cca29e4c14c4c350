// Whether a step left the cluster as its answer says. Each rule gives a sentence where it is broken.
import { asRelease, isBatchWork, isRefused, promotes, type Release, ROLLBACK_TIMEOUT_MS } from '../draw/deploy.ts'
import {
  about,
  allocationsOf,
  checkOf,
  deploymentsOf,
  type Entry,
  type Evidence,
  eligibleIn,
  isSuperseded,
  isUp,
  type JobFact,
  latest,
  NOTICE_MS,
  noticedBy,
  overlaps,
  RECORD_LAG_MS,
  subjectOf,
  versionsIn,
} from './evidence.ts'
import { outcomeOfGate } from './gates.ts'
import { faultOfSecret } from './secrets.ts'
import { spansOf } from './truth.ts'

/** What the step said of one job. */
export interface Claim {
  status?: string
  /** Whether the whole step was green. */
  isStepGreen: boolean
  /** It set `rolled-back-to`. */
  isRolledBack?: boolean
  /** Another step began before this one's `post` phase, which is what waits for the rollback of a cancelled step. */
  isFollowed?: boolean
}

export function faultsOfEndState(evidence: Evidence, claim: Claim): string[] {
  if (isRefused(evidence.job, evidence.step)) return hasWritten(evidence) ? ['a refused change was written'] : []
  const subject = subjectOf(evidence)
  const isDue = subject !== undefined && isRollbackDue(evidence, subject, claim)
  return [
    faultOfUndoing(evidence, isDue),
    subject && faultOfPromotion(evidence, subject),
    subject && faultOfEarlyGate(evidence, subject),
    subject && claim.isStepGreen && claim.status === 'successful' && faultOfSuccess(evidence, subject),
    isDue && faultOfRollback(evidence, subject, claim),
    faultOfSecret(evidence, claim.isStepGreen),
  ].flatMap((fault) => fault || [])
}

function hasWritten({ step, entries, startedAt, storedSecret }: Evidence): boolean {
  const hasVersion = versionsIn(entries).some(({ at, release }) => at >= startedAt && release !== 'rival')
  return hasVersion || (step.secret !== undefined && storedSecret !== 'old')
}

/** A probe has `min_healthy_time` to stop a bad release at its first allocation, unless a fault takes that time away. */
function faultOfEarlyGate(evidence: Evidence, subject: JobFact): string | undefined {
  const { job, step, entries, startedAt, endedAt, blackouts, disruptions } = evidence
  if (step.gate !== 'probe-success-rate' || !job.answersBadly || job.minHealthyMs <= NOTICE_MS) return undefined
  if (overlaps([...blackouts, ...disruptions], startedAt, endedAt)) return undefined
  if (deploymentsOf(subject, entries).some((each) => each.isPromoted))
    return 'Nomad promoted a canary that fails its gate'
  return allocationsOf(subject, entries).length > 1
    ? 'a release that fails its gate went past one allocation'
    : undefined
}

function isRollbackDue({ job, step, startedAt, entries }: Evidence, subject: Entry<JobFact>, claim: Claim): boolean {
  if (!step.rollback || claim.isStepGreen || subject.at < startedAt || isBatchWork(job)) return false
  if (isSuperseded(subject, entries) && !successorOf(subject, entries, 'older')) return false
  return step.rollback === 'all' || ['failed', 'timed-out', 'cancelled'].includes(claim.status ?? '')
}

function successorOf(version: JobFact, entries: Entry[], release: Release): Entry<JobFact> | undefined {
  const next = versionsIn(entries).find((each) => each.jobModifyIndex > version.jobModifyIndex)
  return next?.release === release ? next : undefined
}

/** Only Nomad's `auto_revert` and a rollback that is due may take a version back, or stop it. */
function faultOfUndoing({ job, step, startedAt, entries }: Evidence, isDue: boolean): string | undefined {
  const versions = versionsIn(entries)
  for (const [position, version] of versions.entries()) {
    const before = versions[position - 1]
    if (!before || version.at < startedAt || (version.release !== 'older' && !version.isStopped)) continue
    if (job.update === 'auto-revert' && isAutoRevert(version, before, entries)) continue
    if (costsRival(before, version, versions[position + 1])) return "someone else's version was taken back"
    const isAskedFor = isDue || step.command === 'revert' || step.command === 'stop'
    if (before.release === step.release && !isAskedFor) return 'a version was taken back that had to stay'
  }
  return undefined
}

/** No tool can keep Nomad from accepting a revert or a stop that arrives together with a rival's version. It can put that back. */
function costsRival(before: Entry<JobFact>, undoing: Entry, next: JobFact | undefined): boolean {
  const isPutBack = undoing.at - before.at <= RECORD_LAG_MS && next?.release === 'rival' && !next.isStopped
  return before.release === 'rival' && !isPutBack
}

/** Nomad fails a deployment and reverts the job in one write, even if another version has been registered just before. */
function isAutoRevert({ jobModifyIndex }: JobFact, before: JobFact, entries: Entry[]): boolean {
  if (deploymentsOf(before, entries).at(-1)?.status.startsWith('failed')) return true
  return about(entries, 'deployment').some(({ status, index }) => status === 'failed' && index === jobModifyIndex)
}

function faultOfPromotion(evidence: Evidence, subject: JobFact): string | undefined {
  const { job, step, startedAt, entries } = evidence
  const promotion = deploymentsOf(subject, entries).find((each) => each.isPromoted)
  if (job.update !== 'manual-canary' || !promotion || promotion.at < startedAt) return undefined
  if (!promotes(step)) return 'canaries were promoted unasked'
  const isGated = (outcomeOfGate(evidence).passedAt ?? Number.POSITIVE_INFINITY) > promotion.at + RECORD_LAG_MS
  if (step.gate && isGated) return 'a canary was promoted before it had passed its gate'
  const known = entries.filter((each) => each.index < promotion.index)
  return hasFailingCheck(known, startedAt) ? 'a canary was promoted while its check failed' : undefined
}

/** Whether an allocation runs whose check has been failing since `time` or longer. */
function hasFailingCheck(entries: Entry[], time: number): boolean {
  return latest(about(entries, 'allocation')).some((each) => {
    const check = checkOf(each, entries)
    return isUp(each) && check?.passes === false && check.at <= time
  })
}

function faultOfSuccess(evidence: Evidence, subject: JobFact): string | undefined {
  const { job, step, entries, endedAt, blackouts } = evidence
  if (step.command === 'stop' || isBatchWork(job) || isSuperseded(subject, entries)) return undefined
  const known = entries.filter((each) => each.at <= endedAt + RECORD_LAG_MS)
  const since = endedAt - NOTICE_MS
  if (hasFailingCheck(known, since) && !overlaps(blackouts, since, endedAt)) return 'a check fails after a green step'
  return faultOfServing(known, step.release)
}

function faultOfServing(entries: Entry[], release: Release): string | undefined {
  const current = versionsIn(entries).at(-1)
  if (current?.release !== release) return `the current version is the ${current?.release} release, not the ${release}`
  const nodes = eligibleIn(entries)
  const other = latest(about(entries, 'allocation')).find(
    (each) => isUp(each) && each.release !== release && nodes.includes(each.node),
  )
  return other && `the ${other.release} release still serves beside the ${release}`
}

function faultOfRollback(evidence: Evidence, subject: Entry<JobFact>, claim: Claim): string | undefined {
  const { job, step, entries, endedAt } = evidence
  const isNew = job.history.length === 0
  if (isNew && step.rollback !== 'all') return undefined
  const undoing = successorOf(subject, entries, isNew ? subject.release : 'older')
  if (!undoing || Boolean(undoing.isStopped) !== isNew) {
    return !claim.isRolledBack && mayStay(evidence, claim) ? undefined : 'the version was not taken back'
  }
  if (isLeftToPost(evidence, undoing)) return 'the cancelled step did not send the revert itself'
  if (isNew || claim.isFollowed || isSuperseded(subject, entries)) return undefined
  const fault = faultOfReturn(evidence, undoing)
  // A rollback may run out of time where the cluster was hit, as long as it does not claim to have finished.
  const isExcused = !claim.isRolledBack && overlaps(evidence.disruptions, undoing.at, endedAt)
  return isExcused ? undefined : fault
}

function isLeftToPost({ cancelledAt, blackouts }: Evidence, undoing: Entry): boolean {
  if (cancelledAt === undefined || overlaps(blackouts, cancelledAt, undoing.at)) return false
  return undoing.at > cancelledAt + NOTICE_MS + RECORD_LAG_MS
}

/** A step that could not reach Nomad leaves the version, and `post` spares it if it has become healthy since. */
function mayStay(evidence: Evidence, { isFollowed }: Claim): boolean {
  const { cancelledAt, endedAt, blackouts } = evidence
  if (cancelledAt === undefined) return noticedBy(endedAt - ROLLBACK_TIMEOUT_MS, blackouts) > endedAt
  const hasBecomeHealthy = spansOf(evidence).some(({ status, from }) => status === 'successful' && from <= endedAt)
  return overlaps(blackouts, cancelledAt, cancelledAt + NOTICE_MS) && (hasBecomeHealthy || isFollowed === true)
}

function faultOfReturn(evidence: Evidence, revert: Entry<JobFact>): string | undefined {
  const { job, step, entries, endedAt } = evidence
  const until = endedAt + RECORD_LAG_MS
  const spans = spansOf({
    ...evidence,
    job: asRelease(job, 'older'),
    step: { command: 'revert', release: 'older', timeoutMs: step.timeoutMs },
    startedAt: revert.at,
  })
  const known = entries.filter((each) => each.at <= until)
  const isHealthy = spans.some(({ status, from }) => status === 'successful' && from <= until)
  if (!isHealthy && !hasKeptServing(evidence, known)) {
    return 'the earlier release was not healthy again when the rollback ended'
  }
  return faultOfServing(known, 'older')
}

/** Where only canaries were started, the allocations from before the step still serve, and need no second rollout. */
function hasKeptServing({ job, startedAt }: Evidence, known: Entry[]): boolean {
  const allocations = about(known, 'allocation')
  const wereUp = latest(allocations.filter(({ at }) => at < startedAt)).filter(isUp)
  const kept = latest(allocations).filter((each) => isUp(each) && wereUp.some(({ id }) => id === each.id))
  return kept.length >= job.count && !hasFailingCheck(known, Number.POSITIVE_INFINITY)
}
