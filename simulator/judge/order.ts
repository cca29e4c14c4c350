// The rules for every step: what it writes first, and that it undoes nothing later.
import { ROLES, type Role } from '../histories/history.ts'
import type { Change, Evidence, Played } from './evidence.ts'
import * as facts from './facts.ts'
import { buildIn, endedGreen, enteredAt, isLater, SERVICES } from './facts.ts'
import { ledgerBefore, wayBack } from './releases.ts'
import type { Breaches } from './rules.ts'

const CRASH =
  /TypeError|RangeError|is not a function|is not iterable|Cannot read propert|\[object Object\]|\bundefined\b/

export function* judgeOrder(step: Played, evidence: Evidence): Breaches {
  const [first] = step.changes
  const message = step.outputs?.message ?? ''
  if (CRASH.test(message)) yield ['step-ends', message]
  if (facts.onlyLooks(step) && step.writes > 0) yield ['looking-writes-nothing', `it sends ${step.writes} writes`]
  if (first && !step.recordWrites.some((at) => at <= first.at)) {
    yield ['written-first', `it changes ${first.role} before it writes to the record`]
  }
  const later = evidence.steps.filter((each) => isLater(each, step, evidence) && isRival(each, step))
  // A write that has stalled was sent in time, and the step may have to take it back.
  const isHeldUp = ({ at }: Change): boolean =>
    at >= (step.stall?.until ?? 0) && at < (step.stall?.until ?? 0) + 2 * evidence.slackMs
  for (const change of step.changes.filter((each) => !isHeldUp(each))) {
    const winner = later.find(
      (each) => enteredAt(each) + evidence.slackMs < change.at && claims(each, change, evidence),
    )
    // Failing its own deployment takes nothing from a later step.
    if (winner && change.kind !== 'fail') {
      yield ['later-step-wins', `after step ${winner.number} has begun, it makes a ${change.kind} of ${change.role}`]
    }
  }
  if (endedGreen(step) && !facts.onlyLooks(step)) yield* judgeLasting(step, evidence)
}

/** Steps of one commit do not disturb each other, nor do two reverts or two stops, which may want the same. */
function isRival(later: Played, earlier: Played): boolean {
  if (later.command === 'deploy') return ['revert', 'stop'].includes(earlier.command) || later.commit !== earlier.commit
  return ['revert', 'stop'].includes(later.command) && later.command !== earlier.command
}

/** Whether the later step's entry is surely about the job. A revert is about every job of what it takes back. */
function claims(later: Played, { role, by }: Change, evidence: Evidence): boolean {
  if (later.changes.some((each) => each.role === role)) return true
  // A `promote` or `wait` without a release of its own may be about the later one.
  if (later.command === 'deploy') return Boolean(later.jobs[role]) && !['promote', 'wait'].includes(by?.command ?? '')
  if (later.command === 'stop') return later.changes.length > 0 && by?.command === 'deploy'
  const ledger = ledgerBefore(later, evidence)
  const { takes } = wayBack(ledger)
  const isSure = !later.toCommit && !ledger.isOrderOpen && takes.length === 1
  return isSure && by?.command === 'deploy' && Boolean(takes[0]?.steps.includes(by))
}

/**
 * Nomad's stop takes no index, so nothing can hold one back that has stalled. Its step has to be red. But a deploy that
 * meant to stop its own version has to put back one that the later step has registered meanwhile.
 */
function isStalledStop({ by, kind, at, role }: Change, later: Played): boolean {
  if (!by?.stall || kind === 'register' || at < by.stall.until || endedGreen(by)) return false
  const { from } = by.stall
  return !(
    by.jobs[role] && later.changes.some((each) => each.role === role && each.kind === 'register' && each.at > from)
  )
}

/** When all have ended, an earlier step has not changed what a green one left, however narrowly it missed the entry. */
function* judgeLasting(step: Played, evidence: Evidence): Breaches {
  const roles: readonly Role[] =
    step.command === 'stop'
      ? ROLES
      : SERVICES.filter((role) => step.jobs[role] || step.changes.some((each) => each.role === role))
  const end = evidence.views.at(-1) ?? step.after
  for (const role of roles) {
    const last = facts.lastVersionOf(role, end.at, evidence)
    const isByEarlier = last?.by && isLater(step, last.by, evidence) && isRival(step, last.by)
    const asked = step.command === 'stop' ? undefined : (step.jobs[role] ?? buildIn(step.after, role))
    if (last && isStalledStop(last, step)) continue
    // Once a still later step has changed the job, the end is held against that step.
    const isOutdated = evidence.changes.some(
      ({ by, ...change }) => change.role === role && by && by !== last?.by && isLater(by, step, evidence),
    )
    if (isOutdated) continue
    if (isByEarlier && last.at > step.startedAt && buildIn(end, role) !== asked) {
      yield ['green-is-true', `step ${last.by?.number}, which came before it, has changed ${role} since`]
    }
  }
}
