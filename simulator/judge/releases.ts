// The releases of an app at one time, worked out from what its steps were seen to do. Where the evidence or the rules
// leave a question open, the answer is `maybe`, and the judge then allows what follows from either answer.
import type { Role } from '../histories/history.ts'
import { isBad } from '../histories/script.ts'
import { BAKE_MS } from '../site.ts'
import type { Evidence, Played, View } from './evidence.ts'
import * as facts from './facts.ts'
import { buildAfter, buildIn, endedGreen, isGreen, isLater, rolesOf, SERVICES, succeeded } from './facts.ts'

export type Answer = 'yes' | 'maybe' | 'no'

export interface Release {
  commit: string
  /** Its deploys. */
  steps: Played[]
  /** A commit that changes no job is only another name for the release before it. */
  isRelease: Answer
  isGood: Answer
  isTakenBack: Answer
}

export interface Ledger {
  /** Oldest first. */
  releases: Release[]
  /** The reverts since the last deploy that surely made a release. */
  reverts: Played[]
  /**
   * The rules give no order to the releases before this place: there was a `stop`, a revert with `to-commit`, steps that
   * began together, or a commit whose steps have another commit's between them. Of those releases, only what holds for
   * any order is demanded.
   */
  orderedFrom: number
  /** It is not even clear which release is the latest. */
  isOrderOpen: boolean
}

/** What a plain revert may do. */
export interface WayBack {
  takes: Release[]
  targets: Release[]
  /** There may be nothing to return to. */
  mayLackTarget: boolean
}

/** The app as `step` finds it. */
export function ledgerBefore(step: Played, evidence: Evidence): Ledger {
  const ledger = emptyLedger()
  const earlier = facts.writersBefore(step, evidence).filter((each) => each.startedAt <= step.endedAt)
  for (const each of earlier.filter((one) => one.recordWrites.length + one.changes.length > 0 || endedGreen(one))) {
    if (each.command === 'deploy') addDeploy(ledger, each, evidence)
    else if (each.command === 'revert') addRevert(ledger, each, evidence)
    else if (each.command === 'stop') addStop(ledger, each, step, evidence)
    if (['deploy', 'revert'].includes(each.command) && !isLater(step, each, evidence)) loseOrder(ledger)
  }
  grade(ledger, step, evidence)
  return ledger
}

function emptyLedger(): Ledger {
  return { releases: [], reverts: [], orderedFrom: 0, isOrderOpen: false }
}

function loseOrder(ledger: Ledger): void {
  ledger.orderedFrom = ledger.releases.length
  ledger.isOrderOpen = true
}

/** An app that has been purged begins anew, for a step that comes after the end of the purge. */
function addStop(ledger: Ledger, step: Played, viewer: Played, evidence: Evidence): void {
  const { hasRecord, jobs } = step.after
  const isGone = !hasRecord && Object.keys(jobs).length === 0 && facts.writersBeside(step, evidence).length === 0
  if (isGone && step.endedAt <= viewer.startedAt) Object.assign(ledger, emptyLedger())
  else loseOrder(ledger)
}

function addDeploy(ledger: Ledger, step: Played, evidence: Evidence): void {
  const { releases, reverts } = ledger
  const commit = step.commit.name
  const last = releases.at(-1)
  const isRelease = makesRelease(step, evidence)
  const stops = evidence.steps.filter(({ command, number }) => command === 'stop' && number < step.number)
  const others = releases.filter((each) => each.commit !== commit).flatMap(({ steps }) => steps)
  const rivals = [...others, ...reverts, ...stops]
  const joins = last?.commit === commit && !reverts.some((each) => each.number > (last.steps[0] as Played).number)
  const isRepeat = !joins && releases.some((each) => each.commit === commit)
  if (joins) {
    last.steps.push(step)
    last.isRelease = any([last.isRelease, isRelease])
  } else releases.push({ commit, steps: [step], isRelease, isGood: 'maybe', isTakenBack: 'no' })
  if (isRelease === 'yes') ledger.reverts = []
  if (isRepeat || rivals.some((each) => !isLater(step, each, evidence))) loseOrder(ledger)
  else if (isRelease === 'yes' && releases.length > ledger.orderedFrom) ledger.isOrderOpen = false
}

/** A step that has changed only a secret, or that was red before any change, may have made a release or not. */
function makesRelease(step: Played, evidence: Evidence): Answer {
  if (step.changes.some(facts.makesVersion)) return mendsOnly(step, evidence) ? 'maybe' : 'yes'
  const isAlias = succeeded(step) && step.changes.length === 0 && facts.hadItsWay(step, evidence)
  const wasAtRest = rolesOf(step).every((role) => role === 'migrate' || facts.isWell(step.before.jobs[role]))
  return isAlias && wasAtRest ? 'no' : 'maybe'
}

/** The step has only undone a scaling or something that was done by hand, or has registered collected batch work again. */
function mendsOnly(step: Played, evidence: Evidence): boolean {
  return step.changes.filter(facts.makesVersion).every((change) => {
    const { role, before } = change
    const last = evidence.changes.findLast((each) => each.role === role && each.by && each.at < change.at)
    const isAsBefore = last && buildAfter(last) === buildAfter(change)
    const origin = facts.originOf(role, before.jobs[role]?.index, evidence)
    return isAsBefore && (!before.jobs[role] || !origin?.by)
  })
}

function addRevert(ledger: Ledger, step: Played, evidence: Evidence): void {
  const steps = ledger.releases.flatMap((each) => each.steps)
  if (step.toCommit || steps.some((each) => !isLater(step, each, evidence))) loseOrder(ledger)
  const { takes } = wayBack(ledger)
  const isSure = takes.length === 1 && !ledger.isOrderOpen && facts.enteredAt(step) < Number.POSITIVE_INFINITY
  for (const each of ledger.isOrderOpen ? ledger.releases : takes) {
    each.isTakenBack = any([each.isTakenBack, isSure ? 'yes' : 'maybe'])
  }
  ledger.reverts.push(step)
}

/** A revert that is run again takes the same release, so one that has been taken back can still be the latest. */
export function wayBack({ releases, orderedFrom, isOrderOpen }: Ledger): WayBack {
  const real = releases.filter(({ isRelease }) => isRelease !== 'no')
  if (isOrderOpen) {
    return { takes: real, targets: releases.filter(({ isGood }) => isGood !== 'no'), mayLackTarget: true }
  }
  const isSure = (each: Release): boolean => each.isRelease === 'yes'
  const isSureTarget = (each: Release): boolean => isSure(each) && each.isGood === 'yes' && each.isTakenBack === 'no'
  const takes = real.slice(Math.max(0, real.findLastIndex(isSure)))
  const surest = real.slice(0, real.length - takes.length).findLastIndex(isSureTarget)
  if (orderedFrom > 0 && releases.indexOf(real[surest] as Release) < orderedFrom) {
    return { takes, targets: releases.slice(0, -1).filter(({ isGood }) => isGood !== 'no'), mayLackTarget: true }
  }
  const targets = real
    .slice(Math.max(0, surest), -1)
    .filter(({ isGood, isTakenBack }) => isGood !== 'no' && isTakenBack !== 'yes')
  return { takes, targets, mayLackTarget: surest < 0 }
}

/** The release's commit, and those that may be other names for it. */
export function namesOf(release: Release, { releases, orderedFrom }: Ledger): string[] {
  if (releases.indexOf(release) < orderedFrom) {
    return releases
      .filter((each) => each === release || each.isRelease !== 'yes' || release.isRelease !== 'yes')
      .map(({ commit }) => commit)
  }
  const later = releases.slice(releases.indexOf(release) + 1)
  const end = later.findIndex((each) => each.isRelease === 'yes' && each.isGood === 'yes' && each.isTakenBack === 'no')
  const aliases = later.slice(0, end < 0 ? undefined : end).filter(({ isRelease }) => isRelease !== 'yes')
  const earlier = release.isRelease === 'yes' ? [] : releases.slice(0, releases.indexOf(release))
  return [release, ...aliases, ...earlier].map(({ commit }) => commit)
}

/**
 * The builds that the job may have in the release, where nothing means that it does not run. A job that the release's
 * steps did not deploy is as it ran at the time, or as the releases before had it.
 */
export function buildsOf(release: Release, role: Role, ledger: Ledger, evidence: Evidence): (string | undefined)[] {
  const own = release.steps.filter(({ jobs }) => jobs[role])
  const given = own.map(({ jobs }) => jobs[role])
  const { releases } = ledger
  const place = releases.indexOf(release)
  const isOrdered = place >= ledger.orderedFrom
  const wasStopped = !isOrdered && evidence.steps.some(({ command }) => command === 'stop')
  // Where the release may have kept a version that is not good, the job may go back further. It may not be stopped.
  const further =
    release.isGood === 'yes'
      ? []
      : releases.slice(0, place).flatMap(({ steps }) => steps.flatMap(({ jobs }) => jobs[role] ?? []))
  if (own.some(endedGreen)) return [...given, ...further, ...(wasStopped ? [undefined] : [])]
  if (!isOrdered) return [undefined, ...evidence.views.map((view) => buildIn(view, role))]
  const from = Math.min(...release.steps.map(({ endedAt }) => endedAt))
  const next = releases.slice(place + 1).find(({ isRelease }) => isRelease === 'yes')?.steps[0]
  const until = Math.max(next?.before.at ?? Number.POSITIVE_INFINITY, ...release.steps.map(({ endedAt }) => endedAt))
  // The next release may have changed the job before this one's steps ended.
  const found = release.steps.map((step) => step.before)
  const seen = [...found, ...evidence.views.filter(({ at }) => at >= from && at <= until)].map((view) =>
    buildIn(view, role),
  )
  const before = releases[place - 1]
  const inherited = before ? buildsOf(before, role, ledger, evidence) : [undefined]
  const older = before?.isGood === 'yes' ? [] : releases.slice(0, place).flatMap(({ steps }) => steps)
  const hasLeft = !release.steps[0]?.commit.builds[role]
  return [...given, ...seen, ...inherited, ...older.map(({ jobs }) => jobs[role]), ...(hasLeft ? [undefined] : [])]
}

function grade({ releases }: Ledger, viewer: Played, evidence: Evidence): void {
  for (const release of releases) {
    const isSurelyBad = release.isRelease === 'yes' && hasFailed(release, viewer, evidence)
    const isSurelyGood =
      hasPassed(release, viewer, evidence) && restsOnGood(release, releases) && !mayOweGate(release, evidence)
    release.isGood = isSurelyBad ? 'no' : isSurelyGood ? 'yes' : 'maybe'
  }
}

/** To register a build again, without the gate that it has failed or missed, does not pass that gate. */
function mayOweGate({ steps }: Release, evidence: Evidence): boolean {
  const owes = (step: Played, role: Role): boolean =>
    evidence.steps.some(
      (other) =>
        other.number < step.number &&
        other.gate &&
        other.gate !== step.gate &&
        !endedGreen(other) &&
        other.jobs[role] === step.jobs[role] &&
        step.before.jobs[role]?.build === step.jobs[role],
    )
  return steps.some((step) => servicesChangedBy(step).some((role) => owes(step, role)))
}

/** The services to which a step has given a version of its own build. */
export function servicesChangedBy(step: Played): Role[] {
  return SERVICES.filter((role) =>
    step.changes.some((each) => each.role === role && each.kind === 'register' && buildAfter(each) === step.jobs[role]),
  )
}

/** A job that it changed has never been well, or a gate has surely not passed. */
function hasFailed({ steps }: Release, viewer: Played, evidence: Evidence): boolean {
  return steps.some((step) => {
    const changed = rolesOf(step).filter((role) =>
      step.changes.some((each) => each.role === role && each.kind === 'register'),
    )
    // A rollout may have finished between two looks, so only a bad build or a canary surely has not.
    const wasNeverWell = (role: Role): boolean =>
      isBad(step.jobs[role]) || (role === 'web' && wasNeverPromoted(step, viewer, evidence))
    return changed.some(wasNeverWell) || lacksGate(step, viewer, evidence)
  })
}

function wasNeverPromoted(step: Played, viewer: Played, evidence: Evidence): boolean {
  const { setup, changes } = evidence
  const ofBuild = changes.filter(
    (each) => each.role === 'web' && buildAfter(each) === step.jobs.web && each.at <= viewer.endedAt,
  )
  const isCanary = ({ before }: { before: View }): boolean =>
    Boolean(before.jobs.web?.allocations.some((each) => each.serves && !each.isCanary && each.build !== step.jobs.web))
  return Boolean(setup.hasCanary) && ofBuild.every((each) => each.kind !== 'promote' && isCanary(each))
}

/** Any later step that passes a gate on the same build may make up for it. */
export function lacksGate(step: Played, viewer: Played, evidence: Evidence): boolean {
  const firstAt = step.changes.find(({ role }) => role !== 'migrate')?.at ?? 0
  const endedAt = Math.min(step.endedAt, viewer.endedAt)
  const isMissed = step.gate === 'verify fails' || (step.gate === 'bake' && endedAt < firstAt + BAKE_MS)
  const makesUp = (role: Role) => (other: Played) =>
    other !== step &&
    other.startedAt <= viewer.endedAt &&
    other.jobs[role] === step.jobs[role] &&
    (other.gate === 'bake' || other.gate === 'verify passes' || (!other.gate && other.commit === step.commit))
  return isMissed && servicesChangedBy(step).some((role) => !evidence.steps.some(makesUp(role)))
}

/** Each of its steps ended well, and no step since has been red about one of its builds. */
function hasPassed({ steps, commit }: Release, viewer: Played, evidence: Evidence): boolean {
  const since = facts.writersBefore(viewer, evidence).filter(({ number }) => number > (steps[0] as Played).number)
  const next = since.find((each) => each.commit.name !== commit || each.command !== 'deploy') ?? viewer
  const isSettled = (step: Played): boolean =>
    since.some((each) => ['promote', 'wait'].includes(each.command) && succeeded(each) && each === next) ||
    (next.command !== 'status' && rolesOf(step).every((role) => isDoneIn(next.before, role, step.jobs[role])))
  const endedWell = (step: Played): boolean =>
    step.endedAt < next.startedAt &&
    !step.wasCut &&
    (succeeded(step) || (endedGreen(step) && !step.gate && isSettled(step) && isAsDeployed(step, next)))
  const castsDoubt = (other: Played): boolean =>
    !endedGreen(other) &&
    other.command !== 'revert' &&
    (other.command !== 'deploy' ||
      steps.some((step) =>
        rolesOf(step).some(
          (role) =>
            other.jobs[role] === step.jobs[role] &&
            (other.outputs ? !isGreen(other.outputs.jobs[role]?.status) : other.gate),
        ),
      ))
  return steps.every(endedWell) && !since.some(castsDoubt)
}

function isDoneIn({ jobs }: View, role: Role, build: string | undefined): boolean {
  const job = jobs[role]
  const hasSucceeded = job?.allocations.some((each) => each.index === job.index && each.hasSucceeded)
  return job?.build === build && Boolean(role === 'migrate' ? hasSucceeded : job?.rollout && facts.isWell(job))
}

/** The next step has settled the release, on the very versions that the release left. */
function isAsDeployed(step: Played, next: Played): boolean {
  const isSame = rolesOf(step).every((role) => step.after.jobs[role]?.index === next.before.jobs[role]?.index)
  return isSame && !next.wasCut && (next.recordWrites.length > 0 || next.command === 'revert')
}

/** The rules ask only that the jobs which a release changed are well, but one that keeps a doubtful job is doubtful. */
function restsOnGood(release: Release, releases: Release[]): boolean {
  const { after } = release.steps.at(-1) as Played
  const earlier = releases.slice(0, releases.indexOf(release))
  const isOfGood = (role: Role): boolean =>
    release.steps.some((step) => servicesChangedBy(step).includes(role)) ||
    earlier.findLast(({ steps }) => steps.some((step) => step.changes.some((each) => each.role === role)))?.isGood ===
      'yes'
  return SERVICES.filter((role) => after.jobs[role]).every(isOfGood)
}

function any(answers: Answer[]): Answer {
  return (['yes', 'maybe'] as const).find((answer) => answers.includes(answer)) ?? 'no'
}
