// The rule of `bake`: a version that is healthy must stay well for some time.

import { groupOf, isLive, nameOf } from '../model/allocation.ts'
import { failingChecks, hasCountedChecks, nameOfCheck } from '../model/checks.ts'
import { healthLimitsOf } from '../model/deployment.ts'
import { countOf } from '../model/job.ts'
import type { TaskGroup } from '../model/nomad.ts'
import { isSameRelease } from '../model/same-job.ts'
import { isGreen } from '../model/status.ts'
import { formatDuration } from '../support/time.ts'
import type { Baseline } from './baseline.ts'
import { baselineBeforeStep, cutoffFor, failureAfter } from './baseline.ts'
import { survey } from './coverage.ts'
import { deploymentFailure } from './deployment.ts'
import { checkCycleMs, checkFailure, earlyFailure, taskFailure } from './early.ts'
import type { SeenAllocation, Snapshot } from './snapshot.ts'
import { judgeSuccession } from './succession.ts'
import type { FinalVerdict, Rule, Verdict, Waiting } from './types.ts'
import { type View, viewOf } from './view.ts'

export interface Bake {
  startedAt: number
  durationMs: number
  /** What was known when the version became healthy. */
  baseline: Baseline
  /** What is baked, such as "version 3". */
  subject: string
}

/** A check keeps failing once it has failed for this long, and on two runs in a row. */
const FAILING_MS = 10_000
/** The checks of this many allocations are read at a time, and then those of the next ones. The shortest turn limits the requests. */
const SAMPLE = { size: 4, shortestTurnMs: 5000, longestTurnMs: 30_000 }

export function baking(bake: Bake): Rule {
  return (snapshot, now) => {
    const view = releaseView(snapshot, now)
    return interruption(view, bake) ?? failure(view, bake) ?? progress(view, resumed(view, bake))
  }
}

/**
 * The rule for the wait before a bake. The version has failed to stay well, although its bake has not begun yet, when
 * an allocation crashes after Nomad has marked it healthy, or after the deployment has succeeded.
 */
export function stayingHealthy(rule: Rule): Rule {
  let baseline: Baseline | undefined
  return (snapshot, now) => {
    baseline ??= baselineBeforeStep(snapshot)
    const current = rule(snapshot, now)
    if (current.status !== 'waiting' && !isGreen(current.status)) return current
    const view = viewOf(snapshot, now)
    if (!view.isNew) return current
    for (const alloc of view.own) {
      const since = healthySince(alloc, view)
      if (since === undefined) continue
      const cause = failureAfter(alloc, view.job, Math.max(since, cutoffFor(alloc, baseline)))
      if (cause) return taskFailure(alloc, cause, occasionOf(alloc))
    }
    return current
  }
}

/** From when, by its client's clock, the allocation must stay well. One that is placed after the rollout always must. */
function healthySince(
  { CreateIndex, DeploymentStatus: mark }: SeenAllocation,
  { deployment }: View,
): number | undefined {
  if (deployment?.Status === 'successful' && CreateIndex > deployment.ModifyIndex) return Number.NEGATIVE_INFINITY
  return (mark?.Healthy && Date.parse(mark.Timestamp ?? '')) || undefined
}

function occasionOf({ DeploymentStatus: mark }: SeenAllocation): string {
  return `after ${mark?.Healthy ? 'it was healthy' : 'the rollout'}, and before its bake was over`
}

/** The view of the target, with the allocations of the later versions that only scale it counted as its own. */
export function releaseView(snapshot: Snapshot, now: number): View {
  const view = viewOf(snapshot, now)
  if (!isScaled(snapshot)) return view
  const { job } = view
  return {
    ...view,
    groups: snapshot.job.TaskGroups.filter((group) => countOf(group) > 0),
    own: [...snapshot.allocations.values()].filter(
      (each) => each.CreateIndex >= job.CreateIndex && each.JobVersion >= job.Version,
    ),
  }
}

function isScaled({ job, target, goneAt }: Snapshot): boolean {
  const isLater = job.CreateIndex === target.job.CreateIndex && job.Version > target.job.Version
  return isLater && !job.Stop && goneAt === undefined && isSameRelease(target.job, job)
}

/** The job was stopped or replaced, or Nomad has failed the deployment of the canaries. */
function interruption(view: View, { subject }: Bake): Verdict | undefined {
  const { snapshot } = view
  const ending = deploymentFailure(view) ?? (isScaled(snapshot) ? undefined : judgeSuccession(view))
  if (ending?.status !== 'successful') return ending
  return { status: 'superseded', reason: `version ${snapshot.job.Version} replaced ${subject} during the bake` }
}

function failure(view: View, bake: Bake): FinalVerdict | undefined {
  const occasion = `during the bake of ${bake.subject}`
  for (const alloc of view.own) {
    const cause = failureAfter(alloc, view.job, cutoffFor(alloc, bake.baseline))
    if (cause) return taskFailure(alloc, cause, occasion)
  }
  const unwell = view.own.find((alloc) => keepsFailing(alloc, view, bake))
  if (unwell) return checkFailure(unwell, occasion)
  return view.own.map((alloc) => unreadFailure(alloc, view, occasion)).find(Boolean)
}

/** A check that failed and can no longer be read has until `healthy_deadline` to be seen passing. */
function unreadFailure(alloc: SeenAllocation, { job, now }: View, occasion: string): FinalVerdict | undefined {
  const outage = alloc.checks?.outage
  const [check] = failingChecks(alloc.checks)
  const group = groupOf(alloc, job)
  if (!outage || !check || !group || !isLive(alloc)) return undefined
  const { deadlineMs } = healthLimitsOf(group)
  if (now - outage.since < deadlineMs) return undefined
  return earlyFailure(
    `${nameOfCheck(check)} failed (${nameOf(alloc)}) ${occasion}, and could not be read again by the healthy_deadline of ${formatDuration(deadlineMs)}: ${outage.obstacle}`,
    alloc,
  )
}

/** Only a read can show that a check still fails, so the time that counts is that of the latest read. */
function keepsFailing(alloc: SeenAllocation, { job }: View, { startedAt }: Bake): boolean {
  const { upSince, checks } = alloc
  const group = groupOf(alloc, job)
  if (!group || !checks || upSince === undefined) return false
  const cycleMs = checkCycleMs(group)
  return failingChecks(checks).some(({ failingSince = checks.at }) => {
    // After a restart or a move, a task may take as long to pass its checks as it may in a rollout.
    const isStarting = upSince > startedAt && failingSince <= upSince + cycleMs + FAILING_MS
    const limitMs = Math.max(FAILING_MS, cycleMs, isStarting ? healthLimitsOf(group).deadlineMs : 0)
    return checks.at - Math.max(failingSince, upSince) >= limitMs
  })
}

/**
 * A check that failed until its allocation was moved or lost has never recovered, and a replacement that has only just
 * started says nothing against that. So the bake begins again when the replacement is up.
 */
function resumed({ own }: View, bake: Bake): Bake {
  const cutOff = own.flatMap((alloc) =>
    !isLive(alloc) && alloc.checks && failingChecks(alloc.checks).length > 0 ? alloc.checks.at : [],
  )
  const starts = cutOff.length > 0 ? own.filter(isLive).flatMap((alloc) => alloc.upSince ?? []) : []
  return { ...bake, startedAt: Math.max(bake.startedAt, ...cutOff, ...starts) }
}

function progress(view: View, bake: Bake): Verdict {
  const { startedAt, durationMs, subject } = bake
  const endsAt = startedAt + durationMs
  const sample = sampleOf(view, bake)
  const doubt = doubtAbout(view, sample)
  const lead = `baking ${subject} for ${formatDuration(durationMs)}`
  const waiting: Waiting = {
    status: 'waiting',
    reason: doubt ? `${lead}: ${doubt}` : lead,
    on: ['allocations', 'job'],
    needsChecks: sample.map((alloc) => alloc.ID),
  }
  if (view.now < endsAt) return { ...waiting, until: endsAt }
  if (doubt || !wasReadToTheEnd(sample, bake)) return waiting
  const unread = sample.find(({ checks }) => !checks?.results)?.checks
  const warnings = unread ? [`The checks were not verified during the bake: ${unread.obstacle}.`] : []
  // Every mark is older than the bake.
  const unmarked = view.own.filter(isLive)
  return { status: 'successful', reason: `stayed well for ${formatDuration(durationMs)}`, warnings, unmarked }
}

/** What is no failure of the version, but must be over before the bake can pass. */
function doubtAbout(view: View, sample: readonly SeenAllocation[]): string | undefined {
  const live = view.own.filter(isLive)
  const idle = view.groups
    .filter((group) => !live.some((alloc) => alloc.TaskGroup === group.Name))
    .find((group) => live.length === 0 || !hasNoEligibleNode(group, view))
  if (idle) return `group "${idle.Name}" has no running allocation`
  const starting = live.find((alloc) => alloc.upSince === undefined)
  if (starting) return `${nameOf(starting)} is starting`
  const doubtful = sample.find(isDoubtful)
  const check = doubtful?.checks?.results?.find(({ status }) => status !== 'passing')
  return doubtful && check && `${nameOfCheck(check)} does not pass (${nameOf(doubtful)})`
}

/** A system job may have a group for a kind of node that the cluster lacks. */
function hasNoEligibleNode(group: TaskGroup, view: View): boolean {
  if (view.job.Type !== 'system') return false
  const { placements, queued } = survey(view)
  // Where the nodes cannot be read, a placement that waits for capacity is not among the placements.
  if (queued > 0 && !view.snapshot.nodes) return false
  return placements.every((placement) => placement.group.Name !== group.Name || placement.state === 'excluded')
}

function isDoubtful({ checks }: SeenAllocation): boolean {
  return checks?.results?.some(({ status }) => status !== 'passing') ?? false
}

/** The allocations whose checks are read now. Doubtful ones are read alone, so that their turn comes sooner. */
function sampleOf({ own, job, now }: View, { startedAt, durationMs }: Bake): SeenAllocation[] {
  const withChecks = new Set(job.TaskGroups.filter(hasCountedChecks).map((group) => group.Name))
  const up = own.filter((alloc) => alloc.upSince !== undefined && isLive(alloc) && withChecks.has(alloc.TaskGroup))
  const doubtful = up.filter(isDoubtful)
  if (doubtful.length > 0) return doubtful.slice(0, SAMPLE.size)
  if (up.length <= SAMPLE.size) return up
  const fittingMs = durationMs / Math.ceil(up.length / SAMPLE.size)
  const turnMs = Math.max(SAMPLE.shortestTurnMs, Math.min(SAMPLE.longestTurnMs, fittingMs))
  const turn = Math.floor(Math.min(now - startedAt, durationMs - 1) / turnMs)
  const first = (Math.max(0, turn) * SAMPLE.size) % up.length
  const sorted = up.sort((a, b) => (a.ID < b.ID ? -1 : 1))
  return [...sorted.slice(first), ...sorted.slice(0, first)].slice(0, SAMPLE.size)
}

/** Every allocation of the sample has been read since it last started, and one of them since the time was up. */
function wasReadToTheEnd(sample: readonly SeenAllocation[], { startedAt, durationMs }: Bake): boolean {
  const readAt = (alloc: SeenAllocation): number => alloc.checks?.at ?? 0
  return (
    sample.every((alloc) => readAt(alloc) >= Math.max(startedAt, alloc.upSince ?? 0)) &&
    (sample.length === 0 || sample.some((alloc) => readAt(alloc) >= startedAt + durationMs))
  )
}
