// The rules for `status`.
import { isBad } from '../histories/script.ts'
import { BY_HAND, type Evidence, type Played } from './evidence.ts'
import * as facts from './facts.ts'
import { buildIn, describeJob, endedGreen, rolesOf, SERVICES } from './facts.ts'
import { type Ledger, lacksGate, namesOf, type Release, servicesChangedBy } from './releases.ts'
import type { Breaches } from './rules.ts'

export function* judgeStatus(step: Played, ledger: Ledger, evidence: Evidence): Breaches {
  const { outputs } = step
  if (!outputs || step.wasCut) return
  const wasTouched = (role: string): boolean =>
    evidence.changes.some(
      (each) => each.role === role && !each.by && facts.makesVersion(each) && each.at <= step.endedAt,
    )
  const beside = facts.writersBeside(step, evidence)
  const underWay = beside.filter(
    (each) => facts.enteredAt(each) < step.startedAt && each.endedAt > step.endedAt + evidence.slackMs,
  )
  // What a step that has ended has left undone may be called drift or not.
  for (const each of underWay.filter((one) => one.command === 'deploy' && beside.length === 1)) {
    const changed = servicesChangedBy(each).filter((role) => buildIn(step.before, role) === each.jobs[role])
    const drifted = changed.find((role) => outputs.jobs[role]?.drift && !wasTouched(role))
    if (drifted) yield ['status-under-way', `it calls the change to ${drifted} drift`]
    const isNamed = outputs.releases.some(({ commit, status }) => commit === each.commit.name && status === 'under-way')
    if (!isNamed && ledger.releases.at(-1)?.isRelease === 'yes' && !ledger.isOrderOpen) {
      yield ['status-under-way', `it does not list ${each.commit.name} as under way`]
    }
  }
  const commits = outputs.releases.map(({ commit }) => commit)
  const hasReverts = facts.writersBefore(step, evidence).some(({ command }) => command === 'revert')
  if (!hasReverts && !ledger.isOrderOpen && new Set(commits).size < commits.length) {
    yield ['one-commit-one-release', `it lists ${commits.join(', ')}`]
  }
  if (beside.length === 0 && facts.changesBeside(step, evidence).length === 0)
    yield* judgeAtRest(step, ledger, evidence)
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
      (!step.before.jobs[role] || facts.isWell(step.before.jobs[role])),
  )
  const isMigrated = !isBad(
    evidence.changes.findLast(({ role, at }) => role === 'migrate' && at < step.startedAt)?.after.jobs.migrate?.build,
  )
  const isAllGood = ledger.releases.every(({ isGood }) => isGood === 'yes') || isWhole(latest)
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
