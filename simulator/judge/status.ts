// The rules for `status`.
import type { Role } from '../histories/history.ts'
import { isBad } from '../histories/script.ts'
import { BY_HAND, type Evidence, type Outputs, type Played } from './evidence.ts'
import * as facts from './facts.ts'
import { buildIn, describeJob, endedGreen, rolesOf, SERVICES } from './facts.ts'
import { type Ledger, lacksGate, namesOf, type Release, servicesChangedBy } from './releases.ts'
import type { Breaches } from './rules.ts'

export function* judgeStatus(step: Played, ledger: Ledger, evidence: Evidence): Breaches {
  const { outputs } = step
  if (!outputs || step.wasCut) return
  const beside = facts.writersBeside(step, evidence)
  if (beside.length === 1) yield* judgeUnderWay(step, beside[0] as Played, ledger, evidence)
  const commits = outputs.releases.map(({ commit }) => commit)
  const hasReverts = facts.writersBefore(step, evidence).some(({ command }) => command === 'revert')
  if (!hasReverts && ledger.orderedFrom === 0 && new Set(commits).size < commits.length) {
    yield ['one-commit-one-release', `it lists ${commits.join(', ')}`]
  }
  if (beside.length === 0 && facts.changesBeside(step, evidence).length === 0) {
    yield* judgeAgreement(step, evidence)
    yield* judgeAtRest(step, ledger, evidence)
  }
}

/** What a step that has ended has left undone may be called drift or not. */
function* judgeUnderWay(step: Played, deploy: Played, ledger: Ledger, evidence: Evidence): Breaches {
  const { jobs, releases } = step.outputs as Outputs
  const endedAt = Math.min(deploy.endedAt, deploy.stall?.from ?? deploy.endedAt)
  const isUnderWay = facts.enteredAt(deploy) < step.startedAt && endedAt > step.endedAt + evidence.slackMs
  if (deploy.command !== 'deploy' || !isUnderWay) return
  const wasTouched = (role: Role): boolean =>
    evidence.changes.some(
      (each) => each.role === role && !each.by && facts.makesVersion(each) && each.at <= step.endedAt,
    )
  const changed = servicesChangedBy(deploy).filter((role) => buildIn(step.before, role) === deploy.jobs[role])
  const drifted = changed.find((role) => jobs[role]?.drift && !wasTouched(role))
  if (drifted) yield ['status-under-way', `it calls the change to ${drifted} drift`]
  // A step that a later one has overtaken need not be listed as under way.
  const isLatest = facts.writersBefore(step, evidence).at(-1) === deploy && !ledger.isOrderOpen
  const isNamed = releases.some(({ commit, status }) => commit === deploy.commit.name && status === 'under-way')
  if (!isNamed && isLatest && changed.length > 0 && ledger.releases.at(-1)?.isRelease === 'yes') {
    yield ['status-under-way', `it does not list ${deploy.commit.name} as under way`]
  }
}

/** Whatever came before, `status` agrees with a successful revert, or deploy of all jobs, that has left every job well. */
function* judgeAgreement(step: Played, evidence: Evidence): Breaches {
  const last = facts.leftBy(step, evidence)
  const isWholeDeploy = last?.command === 'deploy' && (!last.files || last.files === 'staged')
  if (!last || (last.command !== 'revert' && !isWholeDeploy)) return
  const isUntouched = SERVICES.every((role) => !facts.isTouchedByHand(role, step.before, evidence))
  const isWell = SERVICES.every((role) => !buildIn(step.before, role) || facts.isWell(step.before.jobs[role]))
  // A job may still be as it was when a gate failed, and failed batch work is not taken back.
  const hasFailedWork = (each: Played): boolean =>
    Boolean(each.jobs.migrate && !endedGreen(each)) || isBad(each.jobs.migrate)
  const hasDoubt = facts
    .writersBefore(step, evidence)
    .some((each) => (each.gate && !endedGreen(each)) || (hasFailedWork(each) && !last.jobs.migrate))
  if (!isUntouched || !isWell || hasDoubt) return
  if (!endedGreen(step)) yield ['no-false-red', `step ${last.number} was successful, and nothing has happened since`]
  else if (step.outputs?.commit !== last.outputs?.commit) {
    yield ['status-is-true', `it names ${step.outputs?.commit}, and step ${last.number} named ${last.outputs?.commit}`]
  }
}

function* judgeAtRest(step: Played, ledger: Ledger, evidence: Evidence): Breaches {
  const latest = ledger.releases.findLast(({ isRelease }) => isRelease !== 'no')
  if (!latest || ledger.isOrderOpen) return
  // A step that died counts as under way until the time that its entry names.
  const mayBeUnderWay = facts
    .writersBefore(step, evidence)
    .some((each) => each.wasCut && step.startedAt < each.endedAt + 1800_000)
  const fault = mayBeUnderWay ? undefined : faultOf(step, ledger, evidence)
  if (fault && endedGreen(step)) yield ['status-is-true', `it is green, and ${fault}`]
  const isSound = SERVICES.every(
    (role) =>
      !facts.isTouchedByHand(role, step.before, evidence) &&
      (!facts.lastVersionOf(role, step.startedAt, evidence) || facts.isWell(step.before.jobs[role])),
  )
  const isMigrated = !isBad(
    evidence.changes.findLast(({ role, at }) => role === 'migrate' && at < step.startedAt)?.after.jobs.migrate?.build,
  )
  // A revert that ended halfway may have left a job at what it took back, and a later release of other jobs keeps that.
  const lastRevert = facts
    .writersBefore(step, evidence)
    .findLast(({ command, recordWrites }) => command === 'revert' && recordWrites.length > 0)
  const isReturned = !lastRevert || endedGreen(lastRevert)
  const isAllGood = (isReturned && ledger.releases.every(({ isGood }) => isGood === 'yes')) || isWhole(latest)
  // A later commit that registers the same job again does not pass the gate that the job has failed.
  const owesGate = facts
    .writersBefore(step, evidence)
    .some(
      (each) =>
        each.gate &&
        !endedGreen(each) &&
        SERVICES.some((role) => each.jobs[role] && each.jobs[role] === buildIn(step.before, role)),
    )
  if (owesGate && !endedGreen(step)) return
  if (latest.isGood !== 'yes' || ledger.reverts.length > 0 || !isSound || !isMigrated || !isAllGood || mayBeUnderWay)
    return
  if (!endedGreen(step)) yield ['no-false-red', `${latest.commit} is good, and runs`]
  else if (!namesOf(latest, ledger).includes(step.outputs?.commit ?? '')) {
    yield ['status-is-true', `it names ${step.outputs?.commit}, and ${latest.commit} runs`]
  }
}

function isWhole({ steps }: Release): boolean {
  return steps.some((each) => rolesOf(each).length === Object.keys(each.commit.builds).length)
}

function faultOf(step: Played, { releases, reverts }: Ledger, evidence: Evidence): string | undefined {
  const { before } = step
  const latest = releases.at(-1) as Release
  const unwell = SERVICES.find((role) => {
    const build = buildIn(before, role)
    const isOwn = releases.every(({ steps }) => steps.every(({ commit }) => commit.builds[role]))
    const wasDeployed = releases.some(({ steps }) => steps.some((each) => each.jobs[role] && endedGreen(each)))
    return isOwn && wasDeployed && reverts.length === 0 && (isBad(build) || build === BY_HAND)
  })
  if (unwell) return describeJob(unwell, before)
  if (reverts.length > 0 || latest.steps.length > 1) return undefined
  const deploy = latest.steps[0] as Played
  const runs = servicesChangedBy(deploy).some(
    (role) => buildIn(before, role) === deploy.jobs[role] && facts.isWell(before.jobs[role]),
  )
  if (!runs || deploy.rollback) return undefined
  if (deploy.gate === 'verify fails' && !deploy.wasCut && !deploy.isHurried && lacksGate(deploy, step, evidence)) {
    return `${latest.commit} runs and has failed its gate`
  }
  const missed = SERVICES.find(
    (role) =>
      deploy.jobs[role] &&
      buildIn(before, role) !== deploy.jobs[role] &&
      !facts.isTouchedByHand(role, before, evidence),
  )
  return missed && `${latest.commit} ended halfway: ${describeJob(missed, before)}`
}
