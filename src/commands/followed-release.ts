// What `app` adds to the plan of `wait` and `promote`. They belong to one release, and settle it where its own step did not.

import { takeOver } from '../actions/follow.ts'
import { commitNamed, findOwnRelease } from '../apps/choice.ts'
import type { Intent } from '../apps/draft.ts'
import type { AppOptions } from '../apps/open.ts'
import { draftOf } from '../apps/open.ts'
import type { AppJob, Release, Version } from '../apps/record.ts'
import { findJob, keyIn, releaseOf, versionOf } from '../apps/record.ts'
import {
  activeJobs,
  badSpecsOf,
  doneWorkOutcome,
  isDoneWork,
  isGoodRelease,
  isGoodVersion,
  namesOf,
  ownVersions,
} from '../apps/releases.ts'
import { refOf } from '../apps/store.ts'
import type { SurveyedApp } from '../apps/survey.ts'
import { readIfDifferent } from '../apps/survey.ts'
import { namesOfGates } from '../gates/list.ts'
import type { Refusal } from '../model/allow.ts'
import { nameOfCommit } from '../model/app.ts'
import type { Job } from '../model/nomad.ts'
import type { JobOutcome, JobRef } from '../model/outcome.ts'
import type { JobAction, StepPlan } from '../plan/plan.ts'
import type { RolloutOptions } from '../release/rollout-options.ts'
import type { JobContext, Step } from '../release/step.ts'
import { OutcomeError } from '../support/errors.ts'
import { planPruning } from './deploy/prune.ts'

export class FollowedRelease {
  /** A release that `commit` or the run names is about the jobs that it has deployed, and the latest about all. */
  readonly jobs: JobRef[]
  private readonly step: Step
  private readonly app: SurveyedApp
  private readonly settings: AppOptions
  private readonly release: Release
  private readonly intents: Intent[] = []

  constructor(step: Step, app: SurveyedApp, settings: AppOptions) {
    const { record } = app
    const own = findOwnRelease(record, settings)
    this.step = step
    this.app = app
    this.settings = settings
    this.release = own ?? (record.releases.toSorted((a, b) => newestNumber(b) - newestNumber(a))[0] as Release)
    const deployed = this.release.deployed.flatMap((key) => record.jobs[key] ?? []).filter(({ hasLeft }) => !hasLeft)
    const jobs = own ? deployed : [...new Set([...activeJobs(record), ...deployed])]
    this.jobs = jobs.sort((a, b) => a.stage - b.stage).map((job) => refOf(app, job))
  }

  /** The step is `superseded` where another release has taken the place of this one. */
  refuseReplaced(refs: readonly JobRef[]): Refusal[] {
    const { record } = this.app
    const replaced = refs
      .map((ref) => findJob(record, ref))
      .find((job) => {
        const own = job && this.versionOfRelease(job)
        return own && job.wanted !== own.id && versionOf(record, job.wanted)?.release !== this.release.id
      })
    if (!replaced && !this.release.isTakenBack) return []
    const by = this.release.isTakenBack
      ? '`revert` has taken it back'
      : `release ${nameOfCommit(replaced?.claim.commit ?? null)} has taken its place in job "${replaced?.id}"`
    return [
      {
        status: 'superseded',
        cause: 'refused',
        reason: `This step is about release ${this.name} of app "${this.app.name}", and ${by}. Nothing was changed.`,
      },
    ]
  }

  /** The outcome of a job for which there is nothing to wait for. Nomad may have collected finished work by now. */
  knownOutcome(ref: JobRef): JobOutcome | undefined {
    const { record } = this.app
    const job = findJob(record, ref)
    const own = job && this.versionOfRelease(job)
    const runs = versionOf(record, job?.runs)
    if (!own || own === runs) return isDoneWork(runs) ? doneWorkOutcome(runs) : undefined
    // Where Nomad has reverted a version that no step has seen fail, the wait tells why.
    if (own.status === 'submitted' || own.status === 'awaiting-promotion') return undefined
    const fate = own.index === null ? 'has not registered this job' : 'did not succeed, and this job was taken back'
    return { status: 'failed', cause: 'rollout', reason: `release ${this.name} ${fate}` }
  }

  async planJob(context: JobContext, judged: Job, rollout: RolloutOptions, rollsBack: boolean): Promise<JobAction> {
    const { record } = this.app
    const { ref } = context
    const job = findJob(record, ref)
    const own = job && this.versionOfRelease(job)
    const version = own ?? versionOf(record, job?.runs)
    const isRecorded = version !== undefined && !(await readIfDifferent(this.app, version, judged)).isDifferent
    if (own && !isRecorded) {
      throw new OutcomeError(
        'superseded',
        `version ${judged.Version} is not what release ${this.name} registered: someone has changed the job since`,
      )
    }
    if (version && !isRecorded) {
      context.reporter.warning(
        `The job was changed by hand since release ${nameOfCommit(version.commit)}, or by a step without \`app\`. This step waits for it, and neither promotes it nor takes it back.`,
      )
      return takeOver(context, judged, { ...rollout, promote: false }, undefined)
    }
    if (version) this.intents.push({ ref, version: version.id, gates: namesOfGates(ref.id, rollout) })
    const rollback = rollsBack ? { avoids: badSpecsOf(record, keyIn(record, ref)) } : undefined
    return takeOver(context, judged, { ...rollout, owedGates: version?.gates }, rollback)
  }

  /** A step that has nothing to settle, to test or to prune makes no entry, and so needs no right to write. */
  async complete(plan: StepPlan, rollout: RolloutOptions): Promise<StepPlan> {
    const { step, app, settings, release, intents } = this
    const { record } = app
    const departures = Object.values(record.jobs)
      .filter(({ hasLeft, runs }) => hasLeft && runs !== null)
      .map((job) => ({ job, isCertain: true, reason: 'the deploy found that its file had left' }))
    const isOpen = ({ version }: Intent): boolean => {
      const known = versionOf(app.unsurveyed, version as string)
      return !known || !isGoodVersion(known)
    }
    const isSettling =
      intents.some(isOpen) || !isGoodRelease(app.unsurveyed, releaseOf(app.unsurveyed, release.id) as Release)
    const pruning =
      isSettling || settings.pruneJobs
        ? await planPruning(step, app, departures, [], { ...settings, ...rollout })
        : undefined
    const removes = pruning?.removes ?? []
    if (!isSettling && removes.length === 0 && intents.every(({ gates }) => gates.length === 0))
      return { ...plan, left: pruning?.left }
    // With `job`, the step may have seen only a part of the release.
    const followed = new Set(plan.jobs.map(({ context }) => keyIn(record, context.ref)))
    const isRestGood = ownVersions(record, release).every(
      (version) => followed.has(version.job) || isGoodVersion(version),
    )
    return {
      ...plan,
      ...pruning?.plan,
      mayRemove: (outcomes) => isRestGood && (pruning?.plan.mayRemove?.(outcomes) ?? false),
      entry: {
        ...draftOf('wait', settings),
        release: release.id,
        jobs: intents,
        removes,
        forgotten: pruning?.forgotten,
      },
    }
  }

  private get name(): string {
    return nameOfCommit(commitNamed(this.release, this.settings.namedCommit))
  }

  /** The version that the release asked for, if its steps were about the job. */
  private versionOfRelease(job: AppJob): Version | undefined {
    const key = keyIn(this.app.record, job)
    return this.release.deployed.includes(key) ? versionOf(this.app.record, this.release.jobs[key]) : undefined
  }
}

function newestNumber(release: Release): number {
  return Math.max(...namesOf(release).map(({ number }) => number))
}
