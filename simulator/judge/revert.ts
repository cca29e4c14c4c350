// The rules for a revert.
import type { Role } from '../histories/history.ts'
import { isBad } from '../histories/script.ts'
import { BY_HAND, type Evidence, type Played } from './evidence.ts'
import * as facts from './facts.ts'
import { buildAfter, buildIn, describeJob, endedGreen, SERVICES } from './facts.ts'
import { buildsOf, type Ledger, namesOf, type Release, servicesChangedBy, type WayBack, wayBack } from './releases.ts'
import type { Breaches } from './rules.ts'

export function* judgeRevert(step: Played, ledger: Ledger, evidence: Evidence): Breaches {
  const way = step.toCommit ? wayTo(step.toCommit.name, ledger) : wayBack(ledger)
  yield* judgeWrites(step, way, ledger, evidence)
  if (!facts.hadItsWay(step, evidence)) return
  yield* judgeRepeat(step, evidence)
  const isPlainAndClear = !step.toCommit && !ledger.isOrderOpen && ledger.reverts.length === 0
  if (isPlainAndClear && isSurelyEdited(step, way, evidence) && (endedGreen(step) || step.changes.length > 0)) {
    yield ['revert-after-edit', 'a job was edited by hand after the latest release']
  } else if (
    isPlainAndClear &&
    endedGreen(step) &&
    step.changes.length === 0 &&
    way.takes.every((each) => hasRolledOutAlone(each, step)) &&
    way.takes[0]
  ) {
    yield ['revert-claims', `${way.takes[0].commit} has only rolled the same jobs out again`]
  } else if (endedGreen(step)) yield* judgeGreen(step, way, ledger, evidence)
  else if (isBoundToPass(step, way, ledger, evidence)) {
    yield ['no-false-red', `it could return to ${way.targets.map(({ commit }) => commit).join(' or ')}`]
  }
}

/** `to-commit` may also name a release that was taken back, or another name of one. */
function wayTo(commit: string, ledger: Ledger): WayBack {
  const named = ledger.releases.filter((each) => namesOf(each, ledger).includes(commit) || each.commit === commit)
  const isSure = named.every(({ isGood, isTakenBack }) => isGood === 'yes' && isTakenBack === 'no')
  const isKnown = named.some((each) => each.commit === commit)
  const targets = named.filter(({ isGood }) => isGood !== 'no')
  return { takes: [], targets, mayLackTarget: !isSure || !isKnown || ledger.orderedFrom > 0 || ledger.isOrderOpen }
}

/** Whatever the first revert has returned to, the same one again goes no further. */
function* judgeRepeat(step: Played, evidence: Evidence): Breaches {
  const first = facts.leftBy(step, evidence)
  if (first?.command !== 'revert' || first.toCommit !== step.toCommit) return
  const moved = SERVICES.find((role) => buildIn(step.after, role) !== buildIn(first.after, role))
  if (moved) yield ['revert-target', `it goes further than step ${first.number}: ${describeJob(moved, step.after)}`]
  else if (!endedGreen(step)) yield ['no-false-red', `step ${first.number} has made the same return`]
}

function* judgeWrites(step: Played, way: WayBack, ledger: Ledger, evidence: Evidence): Breaches {
  for (const change of step.changes) {
    const { kind, role, before } = change
    const maker = facts.originOf(role, before.jobs[role]?.index, evidence)?.by
    if (kind === 'register' && role === 'migrate') yield ['batch-runs-once', 'it runs migrate again']
    if (kind === 'register' && isBad(buildAfter(change))) yield ['return-to-good', describeJob(role, change.after)]
    // The canary of a deploy's own rollback is of an earlier release.
    const isTakenBack =
      !ledger.isOrderOpen && way.takes.length === 1 && way.takes[0]?.steps.some((each) => each === maker)
    const isOwnBuild =
      maker?.jobs[role] === buildAfter(change) &&
      maker?.changes.filter((each) => each.role === role && each.kind === 'register').length === 1
    if (kind === 'promote' && isTakenBack && isOwnBuild)
      yield ['revert-canaries', `it promotes the canary of ${maker?.commit.name}`]
  }
}

function isSurelyEdited(step: Played, { takes }: WayBack, evidence: Evidence): boolean {
  const steps = facts.writersBefore(step, evidence)
  const isNewest = (role: Role): boolean => {
    const edit = facts.lastVersionOf(role, step.startedAt, evidence)
    return buildIn(step.before, role) === BY_HAND && !edit?.by && steps.every(({ goneAt }) => goneAt < (edit?.at ?? 0))
  }
  // An edit of a job that the latest release does not have may count or not.
  return (
    takes.length > 0 &&
    SERVICES.some((role) => isNewest(role) && takes.every(({ steps }) => steps.some((each) => each.jobs[role])))
  )
}

/** The release has registered no other build than ran before it, and that has rolled out. */
function hasRolledOutAlone({ steps, isRelease }: Release, revert: Played): boolean {
  const versions = steps.flatMap(({ changes }) => changes).filter(facts.makesVersion)
  const isSameBuild = versions.every(
    (each) => each.role !== 'migrate' && buildIn(each.before, each.role) === buildAfter(each),
  )
  const wasWell = versions.every(({ before, role }) => facts.isWell(before.jobs[role]))
  const isLive = versions.every(({ role, after }) => after.jobs[role]?.index === revert.before.jobs[role]?.index)
  return isRelease === 'yes' && steps.every(facts.succeeded) && isSameBuild && wasWell && isLive
}

function* judgeGreen(step: Played, way: WayBack, ledger: Ledger, evidence: Evidence): Breaches {
  const { after, outputs } = step
  const waiting = SERVICES.find((role) => after.jobs[role]?.allocations.some((each) => each.serves && each.isCanary))
  if (waiting && !facts.isTouchedByHand(waiting, after, evidence)) {
    return yield ['revert-canaries', describeJob(waiting, after)]
  }
  const named = way.targets.filter((each) => namesOf(each, ledger).includes(outputs?.commit ?? ''))
  if (named.length === 0) {
    const isOfBad = ledger.releases.some((each) => each.commit === outputs?.commit && each.isGood === 'no')
    const right = way.targets.map(({ commit }) => commit).join(' or ') || 'none'
    return yield [
      isOfBad ? 'return-to-good' : 'revert-target',
      `it returns to ${outputs?.commit}, and the right one is ${right}`,
    ]
  }
  const misfitOf = (target: Release): Role | undefined =>
    SERVICES.find((role) => {
      const serving = after.jobs[role]?.allocations.filter(({ serves }) => serves).map(({ build }) => build) ?? []
      const allowed = buildsOf(target, role, ledger, evidence)
      // A change by hand may stay in a job that the target lacks, or that the latest release has not changed.
      const isAside =
        allowed.includes(undefined) || way.takes.some(({ steps }) => !steps.flatMap(servicesChangedBy).includes(role))
      if (isAside && facts.isTouchedByHand(role, after, evidence)) return false
      const build = buildIn(after, role)
      return !allowed.includes(build) || serving.some((each) => each !== build) || (build && serving.length === 0)
    })
  const misfits = named.map(misfitOf)
  if (misfits.every(Boolean))
    yield ['revert-target', `it names ${outputs?.commit}, but ${describeJob(misfits[0] as Role, after)}`]
}

function isBoundToPass(step: Played, way: WayBack, ledger: Ledger, evidence: Evidence): boolean {
  const wasTouched = evidence.changes.some(({ by, kind, at }) => !by && kind !== 'scale' && at <= step.endedAt)
  const lacksSecret = evidence.setup.hasSecret && step.before.secret === undefined
  const differs = (taken: Release) => (target: Release) =>
    SERVICES.some((role) => {
      const allowed = buildsOf(target, role, ledger, evidence)
      return taken.steps.some((each) =>
        each.changes.some((one) => one.role === role && one.kind === 'register' && !allowed.includes(buildAfter(one))),
      )
    })
  const isSound = (target: Release): boolean =>
    SERVICES.every((role) => !buildsOf(target, role, ledger, evidence).some(isBad))
  // Where the jobs' builds are the same, there may be nothing to return to.
  const isAnotherRelease = way.takes.every((taken) => way.targets.every(differs(taken)))
  const mayBeEmpty = way.targets.some((target) => isOnlyRolledOutSince(target, step, ledger, evidence))
  return (
    !way.mayLackTarget && !wasTouched && !lacksSecret && isAnotherRelease && !mayBeEmpty && way.targets.every(isSound)
  )
}

/** The target's builds run already, and what a later release has left is a `redeploy` or another secret. */
function isOnlyRolledOutSince(target: Release, { before }: Played, ledger: Ledger, evidence: Evidence): boolean {
  const since = ledger.releases.slice(ledger.releases.indexOf(target) + 1).flatMap(({ steps }) => steps)
  // A job that was rolled out for a secret keeps that value, although a rollback has restored the item.
  const hasRolledOut = (step: Played): boolean =>
    servicesChangedBy(step).some(
      (role) =>
        step.redeploy ||
        (step.changes.some(({ kind }) => kind === 'secret') && buildIn(step.before, role) === step.jobs[role]),
    )
  const isRedeployed = since.some(hasRolledOut)
  const isRotated = before.secret !== target.steps.at(-1)?.after.secret
  const runs = SERVICES.every((role) => buildsOf(target, role, ledger, evidence).includes(buildIn(before, role)))
  return runs && (isRedeployed || isRotated)
}
