// `deploy` without a jobspec wants what runs now, with new allocations or new secrets. It needs no checkout.

import type { RegisterOptions } from '../../actions/register.ts'
import { planRegistration } from '../../actions/register.ts'
import type { Intent } from '../../apps/draft.ts'
import type { AppOptions } from '../../apps/open.ts'
import { copyOf, draftOf, requireRelease } from '../../apps/open.ts'
import type { AppJob } from '../../apps/record.ts'
import { findJob, keyIn, versionOf } from '../../apps/record.ts'
import { activeJobs, badSpecsOf, commitOf, runningRelease } from '../../apps/releases.ts'
import { secretsOfStep } from '../../apps/secret-items.ts'
import type { App } from '../../apps/store.ts'
import { refOf } from '../../apps/store.ts'
import { identify } from '../../apps/survey.ts'
import { namesOfGates } from '../../gates/list.ts'
import type { Refusal } from '../../model/allow.ts'
import { refusal } from '../../model/allow.ts'
import { hasManualCanaries, isBatchWork, isParent } from '../../model/job.ts'
import type { Job } from '../../model/nomad.ts'
import type { JobRef } from '../../model/outcome.ts'
import { comparable, isSameRelease } from '../../model/same-job.ts'
import type { JobAction, StepPlan } from '../../plan/plan.ts'
import type { JobSelection, SelectedJob } from '../../release/selection.ts'
import type { JobContext, Step } from '../../release/step.ts'
import { contextOf, missingJobError } from '../../release/step.ts'
import type { SecretsOptions, SecretsPlan } from '../../secrets/plan.ts'
import { groupBy } from '../../support/collections.ts'
import { UserError } from '../../support/errors.ts'
import { stringifyExact } from '../../support/json.ts'
import { listed } from '../../support/words.ts'
import type { AppPart } from './new-release.ts'

/** The repository stays the source of the job. */
export function refuseVars({ vars, varFiles }: JobSelection): void {
  const input = vars.size > 0 ? 'vars' : varFiles.length > 0 && 'var-files'
  if (!input) return
  throw new UserError(
    `Without \`jobspec\`, the step takes each job as it runs, so \`${input}\` cannot change it. Give \`jobspec\` too, or leave \`${input}\` out.`,
  )
}

/** The services among the named jobs, or else among the app's, as they are registered and in the app's order. */
export async function selectRunning(
  step: Step,
  named: readonly JobRef[] | undefined,
  app: App | undefined,
): Promise<SelectedJob[]> {
  if (app) await requireRelease(app)
  const refs =
    named ??
    (app
      ? activeJobs(app.record)
          .filter((job) => isService(app, job))
          .map((job) => refOf(app, job))
      : [])
  const read = await Promise.all(refs.map((ref) => readRunning(contextOf(step, ref, refs), app)))
  const jobs = read.flat()
  if (jobs.length === 0 && named?.length !== 0) {
    throw new UserError(
      'Without `jobspec`, the step restarts services, and these jobs are all batch work. To run that again, give its jobspec with `redeploy`, or use `dispatch`.',
    )
  }
  return app ? inRecordedOrder(jobs, app) : jobs
}

function isService({ record }: App, { runs }: AppJob): boolean {
  return versionOf(record, runs)?.isBatchWork === false
}

async function readRunning(context: JobContext, app: App | undefined): Promise<SelectedJob[]> {
  const { api, ref } = context
  if (app && !findJob(app.record, ref)?.runs) {
    throw new UserError(`Job "${ref.id}" is not part of app "${app.name}". Deploy its jobspec, or leave \`app\` out.`)
  }
  const versions = await api.versions(ref.id, { exact: true })
  const [live] = versions
  if (!live) throw missingJobError(ref)
  if (isBatchWork(live) && !isParent(live)) return []
  const job = comparable(live)
  const submission = (await api.submission(ref.id, live.Version)) ?? {
    Source: stringifyExact(job),
    Format: 'json' as const,
  }
  return [{ ref, file: 'its jobspec', job, submission, refusals: refuseUnready(live, versions) }]
}

/** A restart must neither start what someone has stopped, nor promote code that nobody has approved. */
function refuseUnready(live: Job, versions: readonly Job[]): Refusal[] {
  if (live.Stop) return [refusal('the job is stopped, so there is nothing to restart. Deploy its jobspec')]
  const stable = versions.find(({ Stable }) => Stable)
  if (!stable || !hasManualCanaries(live) || isSameRelease(stable, live)) return []
  return [
    refusal(
      `version ${live.Version} has not rolled out, and a restart would put it in place of version ${stable.Version}. First use \`promote\` or \`revert\``,
    ),
  ]
}

/** The stages are counted anew, since batch work has no part in them. A region's secrets are written when its turn comes. */
function inRecordedOrder(jobs: readonly SelectedJob[], { record }: App): SelectedJob[] {
  const stageOf = ({ ref }: SelectedJob): number => findJob(record, ref)?.stage ?? 1
  const stages = [...new Set(jobs.map(stageOf))].sort((a, b) => a - b)
  if (stages.length === 1) return [...jobs]
  const staged = jobs
    .map((job) => ({ ...job, stage: stages.indexOf(stageOf(job)) + 1 }))
    .sort((a, b) => a.stage - b.stage)
  return staged.map((job) => ({ ...job, wave: staged.find(({ ref }) => ref.region === job.ref.region)?.stage }))
}

/** Without `secrets-path`, each item goes where the app's steps have put it. A new one goes to the app's only path. */
export function withRecordedPaths(secrets: SecretsOptions, { record, name }: App): SecretsOptions[] {
  const known = [...new Set(record.secrets.map(({ path }) => path))]
  if (secrets.paths.length > 0 || known.length === 0) return [secrets]
  const places = [...secrets.items].flatMap((item) => {
    const own = record.secrets.filter(({ given }) => given.includes(item[0])).map(({ path }) => path)
    if (own.length === 0 && known.length > 1) {
      throw new UserError(
        `App "${name}" has no item ${item[0]} yet, and has written to ${listed(known, 5)}. Choose with \`secrets-path\`.`,
      )
    }
    return [...new Set(own.length > 0 ? own : known)].map((path) => ({ path, item }))
  })
  const byPath = [...groupBy(places, ({ path }) => path)]
  return byPath.map(([path, all]) => ({ ...secrets, paths: [path], items: new Map(all.map(({ item }) => item)) }))
}

/** What `app` adds to a restart. It is entered as a release of the commit that runs. */
export class Restart implements AppPart {
  private readonly app: App
  private readonly settings: AppOptions
  private readonly intents: Intent[] = []

  constructor(app: App, settings: AppOptions) {
    this.app = app
    this.settings = settings
  }

  async planJob(context: JobContext, selected: SelectedJob, options: RegisterOptions): Promise<JobAction> {
    const { app } = this
    const { api, ref } = context
    const rollback = options.rollback && { avoids: badSpecsOf(app.record, keyIn(app.record, ref)) }
    const action = await planRegistration(context, selected, { ...options, rollback })
    const { prior } = action
    const runs = prior && (await identify(api, app, findJob(app.record, ref) as AppJob, prior))
    // A job that was edited by hand restarts as it is, and stays drifted.
    if (!prior || !runs) return action
    const gates = namesOfGates(ref.id, options.rollout)
    if (!options.isRedeployed && !options.secrets?.rollsOut(ref)) this.intents.push({ ref, version: runs.id, gates })
    else this.intents.push({ ref, version: copyOf(runs, prior), gates, owedGates: runs.gates })
    return action
  }

  async complete(plan: StepPlan, _: readonly SelectedJob[], secrets: readonly SecretsPlan[]): Promise<StepPlan> {
    const { record } = this.app
    const running = runningRelease(record)
    const author = { ...this.settings.author, commit: running ? commitOf(running) : null }
    const entry = {
      ...draftOf('restart', { ...this.settings, author }),
      jobs: this.intents,
      secrets: await secretsOfStep(record, secrets),
    }
    return { ...plan, entry }
  }
}
