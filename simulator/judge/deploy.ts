// The rules for a deploy, and for `promote` and `wait`.
import type { Role } from '../histories/history.ts'
import { isBad } from '../histories/script.ts'
import { BAKE_MS, passwordOf } from '../site.ts'
import type { AllocationView, Change, Evidence, Played } from './evidence.ts'
import * as facts from './facts.ts'
import {
  buildAfter,
  buildIn,
  describeJob,
  endedGreen,
  isGreen,
  isLater,
  rolesOf,
  SERVICES,
  succeeded,
} from './facts.ts'
import { type Answer, type Ledger, lacksGate, servicesChangedBy } from './releases.ts'
import type { Breaches } from './rules.ts'

export function* judgeDeploy(step: Played, ledger: Ledger, evidence: Evidence): Breaches {
  const isOlder = step.allow?.includes('older-run') ? 'no' : isOlderRun(step, evidence)
  const isReverted = step.allow?.includes('reverted-commit') ? 'no' : isRevertedCommit(step, ledger)
  const wentAhead = step.changes.length > 0 || endedGreen(step)
  const isUnhindered = facts.hadItsWay(step, evidence)
  if (isReverted === 'yes' && wentAhead)
    yield ['reverted-commit', `${step.commit.name} was taken back, and is deployed`]
  if (isOlder === 'yes' && wentAhead) yield ['older-run', 'a newer run has deployed its jobs, and it went ahead']
  else if (isOlder === 'yes' && isReverted === 'no' && isUnhindered && step.outputs?.status !== 'superseded') {
    yield ['older-run', 'a newer run has deployed its jobs, and it is not superseded']
  }
  if (isOlder === 'no' && isReverted === 'no' && isUnhindered && isBoundToPass(step, evidence) && !endedGreen(step)) {
    yield ['no-false-red', 'its builds are good, and nothing was in its way']
  }
  if (endedGreen(step)) yield* judgeGreen(step, evidence)
  yield* judgePruning(step, evidence)
  for (const change of step.changes) yield* judgeRegistration(step, change, evidence)
}

/**
 * After a newer run that was red before it reached the job, was followed by an older one with `allow`, or had the same
 * commit, and after a `stop`, both answers are allowed.
 */
function isOlderRun(step: Played, evidence: Evidence): Answer {
  const earlier = facts.writersBefore(step, evidence)
  const isSurelyOlder = (role: Role): boolean => {
    const last = earlier.findLast((each) => each.jobs[role] || each.command === 'stop')
    if (last?.command !== 'deploy' || last.run <= step.run || last.commit === step.commit) return false
    const mayFollow = (each: Played): boolean =>
      Boolean(each.allow?.includes('older-run')) && !isLater(last, each, evidence)
    if (earlier.some((each) => each !== last && each.jobs[role] && mayFollow(each))) return false
    // A purge that has entered itself late has removed all that was known of the newer run.
    if (earlier.some((each) => each.purge && !isLater(last, each, evidence))) return false
    const hasChanged = last.changes.some((each) => each.role === role && each.at < step.startedAt)
    return hasChanged || (endedGreen(last) && last.endedAt < step.startedAt)
  }
  if (rolesOf(step).some(isSurelyOlder)) return 'yes'
  const concerns = (each: Played, role: Role): boolean => Boolean(each.jobs[role] || !each.commit.builds[role])
  const isNewer = (each: Played): boolean => each.run > step.run && rolesOf(step).some((role) => concerns(each, role))
  return earlier.some((each) => each.command === 'deploy' && isNewer(each)) ? 'maybe' : 'no'
}

/** A commit that is only another name for a release that was taken back, or that a revert went past, may be refused or not. */
function isRevertedCommit({ commit }: Played, { releases, orderedFrom }: Ledger): Answer {
  const own = releases.filter((each) => each.commit === commit.name)
  if (own.some((each) => each.isTakenBack === 'yes' && releases.indexOf(each) >= orderedFrom)) return 'yes'
  const isAnyTakenBack = releases.some(({ isTakenBack }) => isTakenBack !== 'no')
  return own.some(
    (each) => each.isTakenBack !== 'no' || (isAnyTakenBack && (each.isRelease !== 'yes' || each.isGood !== 'yes')),
  )
    ? 'maybe'
    : 'no'
}

/** Nomad does not roll an unchanged job out again after its deployment has failed, nor start one without its secret. */
function isBoundToPass(step: Played, evidence: Evidence): boolean {
  const isSound = (role: Role): boolean => {
    const job = step.before.jobs[role]
    const isUnchanged = buildIn(step.before, role) === step.jobs[role]
    const isFine = role === 'migrate' || facts.isWell(job) || job?.rollout === 'running'
    return !isBad(step.jobs[role]) && (!isUnchanged || isFine)
  }
  // A step that changes a secret checks the job outside the app too.
  const isAlone =
    !step.before.hasReader &&
    facts.writersBeside(step, evidence).every((each) => each.commit !== step.commit || !each.gate)
  return step.gate !== 'verify fails' && isAlone && rolesOf(step).every(isSound)
}

function* judgeGreen(step: Played, evidence: Evidence): Breaches {
  const { after, endedAt, stall } = step
  const lookedAt = (stall && stall.until > endedAt - 2 * evidence.slackMs ? stall.from : endedAt) - 2 * evidence.slackMs
  const beside = facts.changesBeside(step, evidence)
  if (step.gate === 'verify fails') yield ['green-is-true', 'its `verify` fails']
  for (const role of rolesOf(step)) {
    // The step cannot know of a change after its last look, and a detached one looks no more after its write.
    const others = beside.filter((each) => each.role === role)
    if (others.some(({ at }) => step.detach || at > lookedAt)) continue
    if (wasDoneWith(step, others[0], evidence)) continue
    if (!isTrue(step, role, others.length > 0, evidence)) yield ['green-is-true', describeJob(role, after)]
  }
  const hasSecret = evidence.setup.hasSecret && step.jobs.api && !beside.some(({ kind }) => kind === 'secret')
  if (hasSecret && after.secret !== passwordOf(step.commit.secret))
    yield ['green-is-true', 'the secret has another value']
}

/** A step that had seen a job well before another step replaced it, and had no write left, may be green or `superseded`. */
function wasDoneWith(step: Played, replacement: Change | undefined, evidence: Evidence): boolean {
  if (!replacement?.by) return false
  const { role, at } = replacement
  // A job that the step leaves unchanged has no bake.
  const isKept = buildIn(step.before, role) === step.jobs[role] && !servicesChangedBy(step).includes(role)
  const bakes = step.gate === 'bake' && !(isKept && facts.isWell(step.before.jobs[role]))
  const hasBaked = !bakes || at > step.startedAt + BAKE_MS
  return hasBaked && facts.wasSeenWell(role, step.jobs[role], at, evidence)
}

function isTrue(step: Played, role: Role, isShared: boolean, evidence: Evidence): boolean {
  const build = step.jobs[role]
  const job = step.after.jobs[role]
  if (role === 'migrate') {
    const isDone = facts.wasSeenWell(role, build, step.endedAt, evidence) || wasCollectedUnseen(step, evidence)
    return Boolean(step.detach) || isDone
  }
  if (buildIn(step.after, role) !== build) return false
  if (step.detach || isShared) return true
  if (step.outputs?.jobs[role]?.status === 'awaiting-promotion') return !step.promote && facts.hasHealthyCanary(job)
  const serving = job?.allocations.filter(({ serves }) => serves) ?? []
  return !isBad(build) && serving.length > 0 && serving.every((each) => each.build === build && !each.isCanary)
}

/** On a real agent, good work can end between the look before a collection and the collection itself. */
function wasCollectedUnseen({ jobs, after }: Played, { views, collections }: Evidence): boolean {
  const isRunning = ({ build, isLive }: AllocationView): boolean => build === jobs.migrate && isLive
  const wasRunning = views.some(
    (view) => collections.includes(view.at) && view.jobs.migrate?.allocations.some(isRunning),
  )
  return wasRunning && !after.jobs.migrate && !isBad(jobs.migrate)
}

function* judgePruning(step: Played, evidence: Evidence): Breaches {
  for (const { role, at, kind } of step.changes) {
    if (step.jobs[role] || (kind !== 'stop' && kind !== 'purge')) continue
    const last = facts.lastVersionOf(role, timeOfStop(step, role, at) - evidence.slackMs, evidence)
    const isWanted =
      last?.kind === 'register' && last.by?.command === 'deploy' && last.by.commit.number > step.commit.number
    if (!step.prunes) yield ['prune-only-unwanted', `it stops ${role} without \`prune-jobs\``]
    else if (step.commit.builds[role]) yield ['prune-only-unwanted', `it stops ${role}, whose file is in the checkout`]
    // With `allow`, the older commit may count as the later one.
    else if (isWanted && last.by?.run && last.by.run > step.run && !step.allow?.includes('older-run')) {
      yield ['prune-only-unwanted', `it stops ${role}, which a later commit has deployed`]
    }
  }
  if (isDueToPrune(step, evidence) && buildIn(step.after, 'worker')) yield ['green-is-true', 'it has not pruned worker']
}

/** Nomad's stop takes no index. One that has stalled counts from when it was sent, if the step is red and undoes it. */
function timeOfStop(step: Played, role: Role, at: number): number {
  const { stall, after } = step
  return stall && at >= stall.until && buildIn(after, role) && !endedGreen(step) ? stall.from : at
}

/** The checkouts have no Git, so a file has surely left only for a step that names the same files as those before it. */
function isDueToPrune(step: Played, evidence: Evidence): boolean {
  const earlier = facts.writersBefore(step, evidence)
  const deployers = earlier.filter(({ jobs }) => jobs.worker)
  const isAlike = (each: Played): boolean =>
    each.files === step.files &&
    each.commit.number < step.commit.number &&
    succeeded(each) &&
    !each.jobs.migrate === !step.jobs.migrate
  const isPlain = earlier.every(({ command }) => command === 'deploy') && evidence.changes.every(({ by }) => by)
  const isDone = step.prunes && succeeded(step) && facts.hadItsWay(step, evidence)
  const isNewest = earlier.every((each) => each.commit.number <= step.commit.number && each.run <= step.run)
  return Boolean(isDone && isPlain && isNewest && !step.commit.builds.worker && deployers.every(isAlike))
}

function* judgeRegistration(step: Played, change: Change, evidence: Evidence): Breaches {
  const { role, kind } = change
  const build = buildAfter(change)
  if (kind !== 'register') return
  if (role === 'migrate' && !step.redeploy && isDone(build, step, evidence)) {
    yield ['batch-runs-once', `${build} of migrate has been seen to succeed, and is registered again`]
  }
  if (role === 'web-us' && build === step.jobs[role] && !hasFinishedFirstWave(step, change, evidence)) {
    yield ['waves-in-order', 'it goes on to us before eu is green']
  }
  if (build === step.jobs[role]) return
  // A step whose write has arrived too late puts back what a later step asks for, good or not.
  const isAskedFor = (each: Played): boolean =>
    each.jobs[role] === build && each.startedAt > step.startedAt && each.startedAt < change.at
  if (step.stall && evidence.steps.some(isAskedFor)) return
  // Where no good release is left, a rollback may put back what it found.
  const makers = evidence.steps.filter((each) => each.jobs[role] === build && each.startedAt < change.at)
  const hasFailedGate = (each: Played): boolean =>
    each.gate === 'verify fails' && servicesChangedBy(each).join() === role && lacksGate(each, step, evidence)
  const hasGoodOne = evidence.steps.some((each) => each.jobs[role] && succeeded(each) && each.endedAt < step.startedAt)
  if (isBad(build) || (hasGoodOne && makers.length > 0 && makers.every(hasFailedGate))) {
    yield ['return-to-good', `its rollback returns ${role} to ${build}`]
  }
}

/** A rollback may register the step's own build too, where the job had that before. */
function hasFinishedFirstWave(step: Played, { at }: Change, evidence: Evidence): boolean {
  const isRollback = step.changes.some((each) => each.role === 'web-us' && each.at < at)
  const first = rolesOf(step).filter((role) => role !== 'web-us')
  const isWell = first.every((role) => facts.wasSeenWell(role, step.jobs[role], at, evidence))
  return isRollback || (isWell && step.gate !== 'verify fails')
}

/** A step has seen the work succeed if it says so, or has gone on to its next stage. */
function isDone(build: string | undefined, step: Played, evidence: Evidence): boolean {
  const sawAt = (each: Played): number => {
    const wentOn = each.changes.find(({ role, kind }) => role !== 'migrate' && kind === 'register')
    if (each.files === 'staged' && wentOn) return wentOn.at
    return each.outputs?.jobs.migrate?.status === 'successful' && !each.wasCut ? each.endedAt : Number.POSITIVE_INFINITY
  }
  const witness = evidence.steps.findLast(
    (each) => each.command === 'deploy' && each.jobs.migrate === build && sawAt(each) < step.startedAt,
  )
  // After a stop, a revert, other work or a `redeploy`, the same work may be due again.
  const unsettles = (each: Played): boolean =>
    ['stop', 'revert'].includes(each.command) ||
    Boolean(each.jobs.migrate && (each.jobs.migrate !== build || each.redeploy))
  const since = evidence.steps.filter(
    (each) => witness && each !== witness && each.goneAt >= witness.startedAt && each.startedAt <= step.endedAt,
  )
  return witness !== undefined && !since.some(unsettles)
}

export function* judgePromoteOrWait(step: Played, ledger: Ledger, evidence: Evidence): Breaches {
  const deploys = facts.writersBefore(step, evidence).filter(({ command }) => command === 'deploy')
  // A purge removes all that is known of a run. That run then looks like one that only promotes, and gets the latest.
  const own = deploys.filter((each) =>
    step.namesCommit ? each.commit === step.commit : each.run === step.run && !isPurgedBetween(each, step, evidence),
  )
  const isAfterOwn = (other: Played | undefined): boolean =>
    other?.command === 'deploy' &&
    other.commit !== step.commit &&
    own.some((each) => each.changes.some(facts.makesVersion)) &&
    deploys.filter((each) => each.commit === step.commit).every((each) => isLater(other, each, evidence))
  for (const { kind, role, before } of step.changes) {
    const origin = facts.originOf(role, before.jobs[role]?.index, evidence)
    if (kind === 'promote' && step.command === 'wait') yield ['own-release', `\`wait\` promotes ${role}`]
    if (kind === 'promote' && isAfterOwn(origin?.by) && origin?.by?.jobs[role] !== step.commit.builds[role]) {
      yield ['own-release', `it promotes the canary of ${origin?.by?.commit.name}`]
    }
  }
  // A later release that has changed only other jobs may have taken its place or not.
  const replaced = SERVICES.filter((role) => own.some((each) => servicesChangedBy(each).includes(role))).find(
    (role) => {
      const last = facts.lastVersionOf(role, step.startedAt, evidence)
      return (
        isAfterOwn(last?.by) &&
        [step.before, step.after].every((view) => buildIn(view, role) !== step.commit.builds[role])
      )
    },
  )
  if (replaced && endedGreen(step)) yield ['own-release', `it is green, and ${describeJob(replaced, step.after)}`]
  yield* judgeLatest(step, ledger, evidence)
}

function isPurgedBetween(deploy: Played, step: Played, { steps }: Evidence): boolean {
  const hasPurged = (each: Played): boolean => Boolean(each.purge) && (endedGreen(each) || !each.after.hasRecord)
  return steps.some((each) => hasPurged(each) && each.endedAt > deploy.startedAt && each.startedAt < step.startedAt)
}

/** A step that is about the latest release, however it came to that. */
function* judgeLatest(step: Played, { releases, reverts, isOrderOpen }: Ledger, evidence: Evidence): Breaches {
  const latest = releases.at(-1)
  const isUntouched = SERVICES.every((role) => !facts.isTouchedByHand(role, step.before, evidence))
  if (latest?.commit !== step.commit.name || latest.isRelease !== 'yes' || reverts.length > 0 || isOrderOpen) return
  if (!facts.hadItsWay(step, evidence) || facts.writersBeside(step, evidence).length > 0 || !isUntouched) return
  const unwell = latest.steps.flatMap(servicesChangedBy).find((role) => {
    const job = step.after.jobs[role]
    return (
      isBad(job?.build) || (job?.rollout === 'running' && job.allocations.some((each) => each.serves && each.isCanary))
    )
  })
  if (succeeded(step) && unwell) yield ['green-is-true', describeJob(unwell, step.after)]
  const { jobs } = step.before
  const isReady = SERVICES.every(
    (role) => !jobs[role] || facts.isWell(jobs[role]) || facts.hasHealthyCanary(jobs[role]),
  )
  const isSound = releases.every(({ steps }) => steps.every((each) => endedGreen(each) && !each.detach))
  const hasCanary = facts.hasHealthyCanary(jobs.web) && latest.steps.flatMap(servicesChangedBy).includes('web')
  if (isReady && isSound && hasCanary && !isGreen(step.outputs?.status)) {
    yield ['no-false-red', 'the canary of its release is healthy']
  }
}
