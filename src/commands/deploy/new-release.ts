// What `app` adds to the plan of a deploy: each job is compared with the record, and the step gets its entry.

import { factsOfPlan } from '../../actions/describe-registration.ts'
import { keep } from '../../actions/keep.ts'
import type { RegisterAction, RegisterOptions } from '../../actions/register.ts'
import { planRegistration } from '../../actions/register.ts'
import { readCheckout } from '../../apps/checkout.ts'
import { findDepartures, isOlderRun } from '../../apps/departures.ts'
import type { Intent, NewVersion } from '../../apps/draft.ts'
import type { AppOptions } from '../../apps/open.ts'
import { draftOf, newId } from '../../apps/open.ts'
import { refuseHeldJobs, refuseSecondRecord } from '../../apps/other-apps.ts'
import type { AppJob, Version } from '../../apps/record.ts'
import { findJob, keyIn, versionOf } from '../../apps/record.ts'
import {
  activeJobs,
  badSpecsOf,
  doneWorkOf,
  doneWorkOutcome,
  ownVersions,
  pendingVersion,
  runningRelease,
} from '../../apps/releases.ts'
import { secretsOfStep } from '../../apps/secret-items.ts'
import type { App } from '../../apps/store.ts'
import { identify } from '../../apps/survey.ts'
import { namesOfGates } from '../../gates/list.ts'
import type { Refusal } from '../../model/allow.ts'
import { refusal } from '../../model/allow.ts'
import { nameOfCommit } from '../../model/app.ts'
import { writtenDigestOf } from '../../model/digests.ts'
import { isBatchWork, isParent } from '../../model/job.ts'
import type { Job } from '../../model/nomad.ts'
import type { JobKey, JobOutcome, JobRef } from '../../model/outcome.ts'
import { keyOf, versionFacts } from '../../model/outcome.ts'
import { withStamp } from '../../model/same-job.ts'
import type { JobAction, StepPlan } from '../../plan/plan.ts'
import { inPreview } from '../../plan/plan.ts'
import type { RolloutOptions } from '../../release/rollout-options.ts'
import type { JobSelection, SelectedJob } from '../../release/selection.ts'
import type { JobContext, Step } from '../../release/step.ts'
import { leftItemWarnings } from '../../secrets/left-items.ts'
import type { SecretsOptions, SecretsPlan } from '../../secrets/plan.ts'
import { pendingVersionOf } from '../../writes/ownership.ts'
import { planPruning } from './prune.ts'

type Options = { selection: JobSelection; rollout: RolloutOptions; secrets?: SecretsOptions }

/** An app's part in the plan of a deploy. */
export interface AppPart {
  planJob(context: JobContext, selected: SelectedJob, options: RegisterOptions): Promise<JobAction>
  /** Adds the step's entry to the plan, once all its jobs are planned. */
  complete(plan: StepPlan, jobs: readonly SelectedJob[], secrets: readonly SecretsPlan[]): Promise<StepPlan>
}

export class NewRelease implements AppPart {
  private readonly step: Step
  private readonly app: App
  private readonly settings: AppOptions
  private readonly options: Options
  private readonly intents = new Map<JobKey, Intent>()

  constructor(step: Step, app: App, settings: AppOptions, options: Options) {
    this.step = step
    this.app = app
    this.settings = settings
    this.options = options
  }

  async planJob(context: JobContext, selected: SelectedJob, options: RegisterOptions): Promise<JobAction> {
    const { record } = this.app
    const { ref } = context
    const job = findJob(record, ref)
    const runs = versionOf(record, job?.runs)
    const written = writtenDigestOf(selected.job)
    const done = doneWorkOf(record, keyIn(record, ref))
    if (done?.written === written && !options.isRedeployed) {
      this.intents.set(keyOf(ref), { ref, version: done.id, gates: [] })
      return this.keepDoneWork(context, done, options)
    }

    const action = await planRegistration(context, selected, {
      ...options,
      rollout: { ...options.rollout, owedGates: runs?.gates },
      rollback: options.rollback && { avoids: badSpecsOf(record, keyIn(record, ref)) },
    })
    const { prior } = action
    const [isChange, { found, hasDrifted }] = await Promise.all([action.isChange(), this.compare(context, prior)])
    const isRedeployed = options.isRedeployed || options.secrets?.rollsOut(ref)
    const isRetry = runs?.written === written && this.isRetry(job, selected, prior, isChange)
    // Another step's version may have arrived since the record was read, so Nomad's plan is about the one that is found.
    const unchanged = runs?.written === written ? !isRetry && runs : !isChange && found
    const known = unchanged || this.findUnfinished(job, written)
    const version = isRedeployed ? undefined : known?.id
    const gates = namesOfGates(ref.id, options.rollout)
    const isAdopted = prior !== null && !prior.Stop
    this.intents.set(keyOf(ref), {
      ref,
      version: version ?? this.newVersion(selected, action, written),
      gates,
      owedGates: isRetry ? runs.gates : undefined,
      isAdopted,
    })

    // There is no warning where the jobspec has taken the change over.
    if (runs && prior && hasDrifted && isChange) context.reporter.warning(describeOverwrite(runs, prior))
    return withDrift(action, hasDrifted)
  }

  /** Adds the entry, the jobs to prune, and what the record has against the step as a whole. */
  async complete(plan: StepPlan, jobs: readonly SelectedJob[], secrets: readonly SecretsPlan[]): Promise<StepPlan> {
    const { step, app, settings, options } = this
    const { record } = app
    const refs = jobs.map(({ ref }) => ref)
    const isPlacedByInput = options.selection.given.namespace.value !== undefined
    await refuseHeldJobs(app, refs)
    if (record.releases.length === 0 && !isPlacedByInput) await refuseSecondRecord(app)
    const { checkout, origins } = await readCheckout(step, options.selection, jobs)
    const own = refs.map((ref, at) => ({ ref, origin: origins[at] ?? null }))
    const departures = findDepartures(
      record,
      { commit: settings.author.commit, run: settings.run, regions: options.selection.waves?.flat(), jobs: own },
      checkout,
    )
    const pruning = await planPruning(step, app, departures, refs, { ...settings, ...options.rollout })

    // A rotation gives only the items that it changes.
    if (options.secrets?.redeploy !== 'readers')
      for (const warning of leftItemWarnings(secrets, record.secrets, jobs)) step.reporter.warning(warning)

    const covered = new Set([...refs, ...pruning.left].map((ref) => findJob(record, ref)))
    const isPartial = activeJobs(record).some((job) => !covered.has(job))
    const intents = jobs.flatMap(({ ref, stage }, at) => {
      const intent = this.intents.get(keyOf(ref))
      return intent ? { ...intent, origin: origins[at] ?? null, stage: stage ?? (isPartial ? undefined : 1) } : []
    })
    const { removes, left, forgotten } = pruning
    const entry = { ...draftOf('deploy', settings), jobs: intents, removes, left, forgotten, isPlacedByInput }
    return {
      ...plan,
      ...pruning.plan,
      refusals: [...this.refuseOlderRun(refs), ...this.refuseRevertedCommit(jobs), ...(plan.refusals ?? [])],
      entry: { ...entry, secrets: await secretsOfStep(record, secrets) },
    }
  }

  private refuseOlderRun(refs: readonly JobRef[]): Refusal[] {
    const { name, author, run } = this.settings
    const newer = refs
      .map((ref) => findJob(this.app.record, ref))
      .find((job) => job && isOlderRun(run, job.deployedBy.run))
    if (!newer) return []
    const { commit, run: last } = newer.deployedBy
    const reason = `This is run ${run?.id}, and the later run ${last?.id} has deployed job "${newer.id}" of app "${name}", from commit ${nameOfCommit(commit)}. Nothing was changed. To go back, use \`revert\` with \`to-commit: ${nameOfCommit(author.commit)}\`.`
    return [{ status: 'superseded', cause: 'refused', reason, allow: 'older-run' }]
  }

  /** Where one commit has made several releases, with other variables, only the jobs of the reverted one are refused. */
  private refuseRevertedCommit(jobs: readonly SelectedJob[]): Refusal[] {
    const { record } = this.app
    const { commit } = this.settings.author
    if (commit === null) return []
    const [latest] = record.releases.filter((each) => each.kind === 'deploy' && each.name.commit === commit)
    const standing = runningRelease(record)
    const bringsBack = ({ written, job }: Version): boolean =>
      versionOf(record, standing?.jobs[job])?.written !== written &&
      jobs.some((each) => writtenDigestOf(each.job) === written)
    const isSameAgain = latest?.isTakenBack && ownVersions(record, latest).some(bringsBack)
    if (!record.reverted.includes(commit) && !isSameAgain) return []
    const reason = `\`revert\` has taken commit ${nameOfCommit(commit)} of app "${this.app.name}" back, and this step would deploy it again. Nothing was changed. Deploy a commit that mends it.`
    return [refusal(reason, 'reverted-commit')]
  }

  /**
   * A job that has failed, or that `stop` has stopped, is this release's to answer for when it is registered again. That
   * may happen although Nomad plans no change: a stage runs failed work again, and another step's version may arrive
   * before this step's turn.
   */
  private isRetry(job: AppJob | undefined, { stage }: SelectedJob, prior: Job | null, isChange: boolean): boolean {
    const { record } = this.app
    const runs = versionOf(record, job?.runs)
    if (!job || !runs) return false
    const isPending = pendingVersion(record, job) !== undefined
    if ((!prior || prior.Stop) && (job.claim.command === 'stop' || isPending)) return true
    return runs.status === 'failed' && (isChange || (runs.isBatchWork && stage !== undefined) || isPending)
  }

  /** A step that is run again after it was killed goes on with the version that it had entered. */
  private findUnfinished(job: AppJob | undefined, written: string): Version | undefined {
    const { record } = this.app
    const { commit } = this.settings.author
    const pending = job && pendingVersion(record, job)
    return commit !== null &&
      pending?.commit === commit &&
      pending.written === written &&
      job?.claim.command === 'deploy'
      ? pending
      : undefined
  }

  private newVersion({ job, submission }: SelectedJob, { wanted, prior }: RegisterAction, written: string): NewVersion {
    const { follows, source, content } = pendingVersionOf(withStamp(wanted, undefined), prior, submission)
    const isWork = isBatchWork(job) && !isParent(job)
    return {
      id: newId(),
      commit: this.settings.author.commit,
      written,
      isBatchWork: isWork,
      sent: { follows, source, content },
      stored: null,
    }
  }

  /** Finds the version of the record that the job is at. That Nomad has collected batch work is no drift. */
  private async compare({ api, ref }: JobContext, live: Job | null): Promise<{ found?: Version; hasDrifted: boolean }> {
    const job = findJob(this.app.record, ref)
    const runs = versionOf(this.app.record, job?.runs)
    if (!job || !runs || job.hasLeft) return { found: runs, hasDrifted: false }
    if (!live) return { hasDrifted: !runs.isBatchWork }
    const found = await identify(api, this.app, job, live)
    return { found, hasDrifted: !found }
  }

  /** Batch work that the record shows as done is not run again, whether or not Nomad still knows the job. */
  private async keepDoneWork(context: JobContext, work: Version, { secrets }: RegisterOptions): Promise<JobAction> {
    const { value: live } = await context.api.job(context.ref.id)
    const { hasDrifted: drift } = await this.compare(context, live)
    if (live && drift) {
      context.reporter.warning(
        `${describeEdit(work, live)}. It stays so, because its work is done. \`redeploy: true\` would run the jobspec's.`,
      )
    }
    const done = doneWorkOutcome(work)
    const facts = { ...done.facts, ...(live && versionFacts(live)), drift }
    const notes = secrets?.notesFor(context.ref) ?? []
    const preview = inPreview(
      this.step,
      ['the work is done and unchanged, and would not run again', ...notes].join('; '),
    )
    return keep(
      context,
      {
        ...done,
        reason: `${done.reason} and is unchanged, so it did not run again; \`redeploy: true\` would run it`,
        facts,
      },
      { status: 'successful', reason: preview, facts: { ...factsOfPlan(live, notes.length > 0), drift } },
    )
  }
}

function describeOverwrite(version: Version, live: Job): string {
  if (live.Stop) return `The job was stopped since release ${nameOfCommit(version.commit)}. A deploy starts it again.`
  return `${describeEdit(version, live)}. A deploy overwrites that change.`
}

function describeEdit({ commit }: Version, live: Job): string {
  return `The job was changed by hand since release ${nameOfCommit(commit)}, or by a step without \`app\`, and is at version ${live.Version}`
}

/** A job that the step has registered is what the new release says. Any other has drifted if it had before. */
function withDrift(action: JobAction, hasDrifted: boolean): JobAction {
  const noted = (outcome: JobOutcome): JobOutcome => ({
    ...outcome,
    facts: { ...outcome.facts, drift: hasDrifted && !outcome.stored },
  })
  return {
    ...action,
    describe: async () => noted(await action.describe()),
    apply: async (context, stream) => noted(await action.apply(context, stream)),
  }
}
