// `revert` of an app. It registers the jobs of an earlier release from the record, so it needs neither Nomad's history nor
// a checkout.

import { refused } from '../../actions/keep.ts'
import { planStops } from '../../actions/stop.ts'
import { chooseReturn, commitNamed } from '../../apps/choice.ts'
import type { Intent } from '../../apps/draft.ts'
import type { Leftover } from '../../apps/leftovers.ts'
import { examineLeftovers, isRunning } from '../../apps/leftovers.ts'
import type { AppOptions } from '../../apps/open.ts'
import { copyOf, draftOf, requireRelease } from '../../apps/open.ts'
import { refuseHeldJobs } from '../../apps/other-apps.ts'
import type { AppJob, AppRecord, Release, Version } from '../../apps/record.ts'
import { findJob, releaseOf, versionOf } from '../../apps/record.ts'
import {
  activeJobs,
  commitOf,
  isGoodRelease,
  isGoodStatus,
  lastGoodVersion,
  ownVersions,
  pendingVersion,
  runningRelease,
  statusOfRelease,
} from '../../apps/releases.ts'
import type { App } from '../../apps/store.ts'
import { refOf } from '../../apps/store.ts'
import type { Refusal } from '../../model/allow.ts'
import { refusal } from '../../model/allow.ts'
import { nameOfCommit } from '../../model/app.ts'
import { hasManualCanaries, imagesOf } from '../../model/job.ts'
import type { Job } from '../../model/nomad.ts'
import type { JobOutcome, JobRef } from '../../model/outcome.ts'
import { isGreen } from '../../model/status.ts'
import type { JobAction, StepPlan } from '../../plan/plan.ts'
import { attempt, READING, tryTo } from '../../release/attempt.ts'
import type { Step } from '../../release/step.ts'
import { contextOf } from '../../release/step.ts'
import { checkNamedJobs } from '../../services/address-inputs.ts'
import { UserError } from '../../support/errors.ts'
import { listed, some } from '../../support/words.ts'
import type { RevertOptions } from './job.ts'
import type { Return } from './return.ts'
import { findReturn, planReturn, stagesOfRevert } from './return.ts'

/** A revert, once its target is known. */
interface Revert {
  step: Step
  app: App
  latest: Release
  target: Release
  /** The name of `target` that the step goes by, for a message. */
  name: string
  /** `to-commit` has named the target. */
  isNamed: boolean
}

/** A job of the target. One that `stays` is never registered, even if it is stopped or missing. */
interface Wanted {
  job: AppJob
  version: Version
  stays?: boolean
}

export async function planAppRevert(
  step: Step,
  app: App,
  named: readonly JobRef[] | undefined,
  options: RevertOptions,
  settings: AppOptions,
): Promise<StepPlan> {
  if (named?.length === 0) return { jobs: [] }
  await requireRelease(app)
  requireWholeApp(app, named)
  const { record } = app
  const { rollout } = options
  const target = chooseReturn(record, settings.toCommit)
  const commit = commitNamed(target, settings.toCommit)
  const revert = {
    step,
    app,
    latest: record.releases[0] as Release,
    target,
    name: nameOfCommit(commit),
    isNamed: settings.toCommit !== undefined,
  }

  const wanted = versionsToReturnTo(revert)
  const refs = wanted.map(({ job }) => refOf(app, job))
  checkNamedJobs(
    refs.map(({ id }) => id),
    rollout.addresses,
  )
  const [found, additions] = await Promise.all([
    Promise.all(
      wanted.map(({ job, version }) => findReturn(contextOf(step, refOf(app, job), refs), app, job, version, options)),
    ),
    findAdditions(revert, new Set(wanted.map(({ job }) => job))),
    refuseHeldJobs(app, refs),
  ])
  const staying = new Set(wanted.flatMap(({ job, stays }) => (stays ? job : [])))
  const possible = withoutOlderEdits(revert, found).filter(({ job, need }) => need === 'none' || !staying.has(job))
  const returns = inStages(possible, rollout.detach)
  const isNoChange = additions.length === 0 && returns.every(({ need }) => need === 'none')
  if (isNoChange) refuseEmptyReturn(revert, returns)
  announce(revert, returns, isNoChange)

  const removes = additions.map(({ ref }) => ref)
  const jobs = await Promise.all(returns.map((each) => planJob(revert, each, options)))
  const mayRemove = (outcomes: readonly JobOutcome[]): boolean => {
    const waiting = outcomes.find(({ status }) => status === 'awaiting-promotion')?.job?.ref
    if (waiting) {
      step.reporter.warning(
        `The revert is not finished: only its canaries run the earlier release. ${step.reporter.howToRun({ command: 'revert', job: waiting, inputs: { promote: true } })}`,
      )
    }
    return !waiting && outcomes.every(({ status }) => isGreen(status))
  }
  return {
    refusals: refuseHeldStages(returns, jobs, options),
    entry: {
      ...draftOf('return', { ...settings, author: { ...settings.author, commit } }),
      release: target.id,
      jobs: returns.map((each) => intentOf(revert, each)),
      removes,
    },
    jobs,
    // The jobs that a later release has added are stopped only once the earlier versions serve without them.
    removals: planStops(step, removes, (ref) => findJob(record, ref)?.stage ?? 1, { ...rollout, purge: false }),
    mayRemove,
    rollout,
    failFast: rollout.failFast,
    idle: { status: 'successful', reason: `release ${revert.name} has no job that a revert would change` },
  }
}

function requireWholeApp({ record }: App, named: readonly JobRef[] | undefined): void {
  const covered = new Set(named?.map((ref) => findJob(record, ref)))
  const other = named && activeJobs(record).find((job) => !covered.has(job))
  if (!other) return
  throw new UserError(
    `With \`app\`, \`revert\` takes back the whole app, which has job "${other.id}" too. Leave \`job\` and \`jobspec\` out, or leave \`app\` out to revert single jobs.`,
  )
}

/**
 * A job that has no good version to return to stays, and is judged like any other that stays. The revert is refused
 * where a later release has changed such a job.
 */
function versionsToReturnTo({ step, app: { record }, target, name }: Revert): Wanted[] {
  const wanted = Object.values(target.jobs).flatMap((id): Wanted | [] => {
    const had = versionOf(record, id)
    const job = had && record.jobs[had.job]
    if (!had || !job || had.isBatchWork) return []
    const version = versionIn(record, target, had)
    if (version) return { job, version }
    if (job.runs !== had.id) {
      throw new UserError(
        `Job "${job.id}" was not well in release ${name}, and has no earlier version that was. Nothing was changed. Name another release in \`to-commit\`, or revert single jobs without \`app\`.`,
      )
    }
    step.reporter.warning(
      `Job "${job.id}" stays as it is, because the version that release ${name} had of it was never seen well.`,
    )
    return { job, version: had, stays: true }
  })
  return wanted.sort((a, b) => a.job.stage - b.job.stage)
}

/** A release that was about other jobs may have found one at a version that was not good. That job goes further back. */
function versionIn(record: AppRecord, target: Release, had: Version): Version | undefined {
  const wasWell = isGoodStatus(had.status)
  if (had.release === target.id || (wasWell && target.deployed.includes(had.job))) return had
  return lastGoodVersion(record, had) ?? (wasWell ? had : undefined)
}

/** The jobs that the app has started since, or is about to. One that ran before it joined the app is not its to stop. */
async function findAdditions(revert: Revert, ofTarget: ReadonlySet<AppJob>): Promise<Leftover[]> {
  const { step, app, target, name } = revert
  const { record } = app
  // A job whose file has left since still serves the release that has added it.
  const later = record.releases.slice(0, record.releases.indexOf(target))
  const isOfLater = ({ runs }: AppJob): boolean => {
    const release = releaseOf(record, versionOf(record, runs)?.release)
    return release !== undefined && (release.isTakenBack || later.includes(release))
  }
  const left = Object.values(record.jobs).filter((job) => job.hasLeft && isOfLater(job))
  const added = [...activeJobs(record), ...left].filter(
    (job) => !ofTarget.has(job) && !versionOf(record, job.runs ?? job.wanted)?.isBatchWork,
  )
  const leftovers = await examineLeftovers(step, app, added)
  for (const { job, edited } of leftovers) {
    if (edited && !job.hasLeft) refuseNewEdit(revert, job, edited, 'keeps')
  }
  const kept = leftovers.filter((each) => isRunning(each) && (each.job.isAdopted || each.state === 'changed'))
  for (const { job } of kept) {
    const why = job.isAdopted ? 'it ran before it joined the app' : 'someone has changed it since its last release'
    step.reporter.warning(`Job "${job.id}" is not in release ${name}, and is kept: ${why}.`)
  }
  return leftovers.filter((each) => each.state !== 'taken' && !kept.includes(each))
}

function withoutOlderEdits(revert: Revert, returns: readonly Return[]): Return[] {
  const { app, isNamed } = revert
  return returns.filter(({ context, job, version, live, isEdited }) => {
    if (!isEdited || !live) return true
    refuseNewEdit(revert, job, live, 'overwrites')
    const since = `since release ${nameOfCommit(versionOf(app.record, job.runs)?.commit ?? null)}`
    const stays = !isNamed && job.runs === version.id
    const fate = stays
      ? 'It stays so, because the release that is taken back has not changed it'
      : 'The revert overwrites that change'
    context.reporter.warning(`The job was changed by hand ${since}, or by a step without \`app\`. ${fate}.`)
    return !stays
  })
}

/**
 * An edit that is newer than the latest release may be what the user means to take back, or may be the cure. `fate` is
 * what a return to the earlier release does with it.
 */
function refuseNewEdit(
  { app: { record }, latest, name: earlier, isNamed }: Revert,
  job: AppJob,
  live: Job,
  fate: 'overwrites' | 'keeps',
): void {
  // The Raft indexes of another region say nothing about the order.
  const isHere = (job.region ?? record.region) === record.region
  if (isNamed || (isHere && live.JobModifyIndex <= (latest.index ?? 0))) return
  const running = runningRelease(record)
  const current = nameOfCommit(running ? commitOf(running) : null)
  const onlyEdit = running && isGoodRelease(record, running) && current !== earlier
  const effect = {
    overwrites: onlyEdit ? 'the release too' : 'overwrites it',
    keeps: 'takes back the release and keeps that job',
  }[fate]
  const first = onlyEdit ? `\`to-commit: ${current}\` takes back only that change, and ` : ''
  throw new UserError(
    `Job "${job.id}" was changed by hand after the latest release, so \`revert\` has changed nothing. Say what you mean: ${first}\`to-commit: ${earlier}\` ${effect}.`,
  )
}

/** The record holds no secret and no image, so a release that has changed only those cannot be taken back. */
function refuseEmptyReturn({ app: { record }, target, name, isNamed }: Revert, returns: readonly Return[]): void {
  const since = record.releases
    .slice(0, record.releases.indexOf(target))
    .filter((each) => each.kind !== 'return' && !each.isTakenBack)
  const hasWriteLeft = (release: Release): boolean =>
    statusOfRelease(record, release) === 'under-way' && ownVersions(record, release).some(({ index }) => index === null)
  if (since.some(hasWriteLeft)) return
  const items = [...new Set(since.flatMap(({ secrets }) => secrets))]
  const redeployed = returns.filter(
    (each) =>
      isOnlyRedeployed(record, each) && since.some(({ id }) => id === versionOf(record, each.job.runs)?.release),
  )
  if (items.length === 0 && redeployed.length === 0) return
  const problem = `There is nothing to return to: all that has changed since release ${name} is`
  const further = `${isNamed ? 'an earlier release in ' : ''}\`to-commit\` goes further back`
  if (items.length > 0) {
    throw new UserError(
      `${problem} the value of ${listed(items, 5)} in \`secrets\`, and earlier values are never saved. Deploy with the value that you want; ${further}.`,
    )
  }
  const images = [...new Set(redeployed.flatMap(({ live }) => (live ? imagesOf(live) : [])))]
  const ids = listed([...new Set(redeployed.map(({ job }) => job.id))], 5)
  const fix =
    images.length > 0
      ? `Nomad cannot bring back what ${listed(images, 3)} stood for before. Deploy a tag that names the image that you want`
      : 'The jobspecs are the same'
  throw new UserError(`${problem} that \`redeploy\` has replaced the allocations of ${ids}. ${fix}; ${further}.`)
}

function isOnlyRedeployed(record: AppRecord, { job, version, need }: Return): boolean {
  const runs = versionOf(record, job.runs)
  return need === 'none' && runs !== undefined && runs !== version && runs.stored?.stamp !== version.stored?.stamp
}

/** With `detach` nothing is waited for, so there can be no order. */
function inStages(returns: readonly Return[], detach: boolean): (Return & { stage: number | undefined })[] {
  const stages = stagesOfRevert(returns)
  const isStaged = !detach && stages.some((stage) => stage > 1)
  return returns
    .map((each, at) => ({ ...each, stage: isStaged ? stages[at] : undefined }))
    .sort((a, b) => (a.stage ?? 0) - (b.stage ?? 0))
}

function refuseHeldStages(
  returns: readonly Return[],
  jobs: readonly JobAction[],
  { rollout }: RevertOptions,
): Refusal[] {
  const changes = returns.flatMap((each, at) => (each.need === 'none' ? [] : { ...each, stage: jobs[at]?.stage }))
  const held = changes.find(
    ({ stage, need, live }) => stage !== changes.at(-1)?.stage && need === 'change' && live && hasManualCanaries(live),
  )
  if (!held || rollout.promote) return []
  return [
    refusal(
      `Job "${held.job.id}" goes back before other jobs, and its canaries would wait for promotion meanwhile. Leave \`promote\` out, so that the revert promotes them.`,
    ),
  ]
}

function announce(
  { step: { reporter }, app, target, name, isNamed }: Revert,
  returns: readonly Return[],
  isNoChange: boolean,
): void {
  const { record } = app
  const further = isNoChange && !isNamed ? ' It runs already; `to-commit` goes further back.' : ''
  reporter.info(`The revert of app "${app.name}" leads to release ${name}.${further}`)
  const versions = [
    ...Object.values(target.jobs),
    ...activeJobs(record).map(({ runs, wanted }) => runs ?? wanted),
  ].flatMap((id) => versionOf(record, id) ?? [])
  const work = [...new Set(versions.flatMap(({ isBatchWork, job }) => (isBatchWork && record.jobs[job]?.id) || []))]
  const names = work.length > 0 ? ` (${some(work, 10, ', ')})` : ''
  reporter.notice(`Batch work${names} is neither undone nor run again, and secrets stay as they are.`)
  for (const { context } of returns.filter((each) => isOnlyRedeployed(record, each))) {
    context.reporter.notice(
      `The job has the spec of release ${name}, and keeps the allocations that a later \`redeploy\` has started.`,
    )
  }
}

async function planJob(
  { app, name }: Revert,
  found: Return & { stage: number | undefined },
  options: RevertOptions,
): Promise<JobAction> {
  const { context, job, version, stage } = found
  const what = `the job is as in release ${name} already`
  const planned = await tryTo(context.api, READING, () => planReturn(app, found, stage, what, options))
  if (planned.is === 'ended') return { ...refused(context, planned.ending), stage }
  if (found.need !== 'none' || !pendingVersion(app.record, job)) return planned.value
  // The step that this revert ends may have registered the job between the plan and the revert's entry.
  const apply: JobAction['apply'] = (inner, stream) =>
    attempt(inner.api, READING, async () => {
      const again = await findReturn(inner, app, job, version, options)
      return (await planReturn(app, again, stage, what, options)).apply(inner, stream)
    })
  return { ...planned.value, apply }
}

/** A job that has to change gets a version of the revert's own, since that rollout may end otherwise than the first did. */
function intentOf({ app, target }: Revert, { context: { ref }, job, version, live, need }: Return): Intent {
  const isOwn = target.kind === 'return' && target === app.record.releases[0] && version.release === target.id
  if (need === 'none' && job.runs === version.id && (isOwn || !pendingVersion(app.record, job)))
    return { ref, version: version.id, gates: [] }
  return { ref, version: copyOf(version, live), gates: [] }
}
