// `deploy` and `plan` want the cluster to run the jobspecs.

import { refused } from '../../actions/keep.ts'
import { planNamespaces } from '../../actions/namespace.ts'
import { planOtherReaders } from '../../actions/other-readers.ts'
import type { RegisterOptions } from '../../actions/register.ts'
import { planRegistration } from '../../actions/register.ts'
import { putSecrets } from '../../actions/secrets.ts'
import { change } from '../../apply/change.ts'
import type { AppOptions } from '../../apps/open.ts'
import { locateApp } from '../../apps/open.ts'
import { planGates } from '../../gates/assign.ts'
import type { AddressOptions } from '../../model/address.ts'
import type { CommandOutcome } from '../../model/app.ts'
import type { GateOptions } from '../../model/gates.ts'
import type { RegisterFlags } from '../../model/nomad.ts'
import { isInScope, keyOf, scopesOf } from '../../model/outcome.ts'
import type { JobAction, StepPlan } from '../../plan/plan.ts'
import { checkStages } from '../../plan/stages.ts'
import { READING, tryTo } from '../../release/attempt.ts'
import type { RolloutOptions } from '../../release/rollout-options.ts'
import type { JobSelection, SelectedJob } from '../../release/selection.ts'
import { placeOf, selectJobs } from '../../release/selection.ts'
import type { Step } from '../../release/step.ts'
import { contextOf } from '../../release/step.ts'
import type { RollbackOptions } from '../../rollback/options.ts'
import type { SecretsOptions } from '../../secrets/plan.ts'
import { planSecrets } from '../../secrets/plan.ts'
import { checkAddressInputs } from '../../services/address-inputs.ts'
import { requirePortLabels } from '../../services/port-labels.ts'
import { UserError } from '../../support/errors.ts'
import { NewRelease } from './new-release.ts'

export interface DeployOptions {
  selection: JobSelection
  redeploy: boolean
  preserveCounts: boolean | undefined
  checkIndex: number | undefined
  flags: RegisterFlags
  showValues: boolean
  secrets: SecretsOptions | undefined
  /** The lines of `volumes`. */
  volumes: string[]
  createNamespace: boolean
  gates: GateOptions
  rollout: RolloutOptions & { addresses: AddressOptions }
  rollback: RollbackOptions | undefined
}

export async function deploy(
  step: Step,
  options: DeployOptions,
  settings: AppOptions | undefined,
): Promise<CommandOutcome> {
  const jobs = await selectJobs(step, options.selection)
  if (options.checkIndex !== undefined && jobs.length > 1) {
    throw new UserError('`check-index` is about one job. Give one jobspec, or leave it out.')
  }
  const refs = jobs.map(({ ref }) => ref)
  return change(step, {
    openApp: settings && (() => locateApp(step, settings.name, options.selection, refs)),
    async makePlan(app) {
      if (jobs.length === 0) return { jobs: [] }
      const release = app && settings && new NewRelease(step, app, settings, options)
      return planDeploy(step, jobs, options, release)
    },
  })
}

async function planDeploy(
  step: Step,
  jobs: readonly SelectedJob[],
  options: DeployOptions,
  release: NewRelease | undefined,
): Promise<StepPlan> {
  const { rollout, rollback } = options
  const refs = jobs.map(({ ref }) => ref)
  checkJobs(step, jobs, options)
  const refusals = checkStages(step, jobs, rollout, options.gates)
  const [namespaces, secretsPlans, gates] = await Promise.all([
    planNamespaces(step, scopesOf(refs), options.createNamespace),
    options.secrets ? planSecrets(step, jobs, options.secrets) : [],
    planGates(step, jobs, options.gates),
  ])
  const secrets = putSecrets(step, secretsPlans)
  const isOnlyWrite = !release && jobs.length === 1 && secretsPlans.every(({ keys }) => keys.length === 0)

  const planJob = async (selected: SelectedJob): Promise<JobAction> => {
    const { ref, stage } = selected
    const context = contextOf(step, ref, refs)
    const own: RegisterOptions = {
      ...options,
      rollout: { ...rollout, gates: gates.get(keyOf(ref)) },
      rollback: rollback && {},
      isRedeployed: options.redeploy,
      isNamespaceMissing: namespaces.some(({ scope }) => isInScope(ref, scope)),
      isOnlyWrite,
      secrets,
    }
    const planned = await tryTo(context.api, READING, () =>
      release ? release.planJob(context, selected, own) : planRegistration(context, selected, own),
    )
    const action =
      planned.is === 'done' ? planned.value : refused(context, { ...planned.ending, place: placeOf(step, selected) })
    return { ...action, stage }
  }
  const [own, readers] = await Promise.all([
    Promise.all(jobs.map(planJob)),
    planOtherReaders(step, secretsPlans, secrets, rollout),
  ])
  const plan: StepPlan = {
    refusals,
    namespaces,
    resources: [secrets],
    jobs: [...own, ...readers.map((reader) => ({ ...reader, stage: jobs[0]?.stage }))],
    failFast: rollout.failFast,
    rollout,
    rollback,
  }
  return release ? release.complete(plan, jobs, secretsPlans) : plan
}

/** Refuses the inputs that do not fit the jobs, and the jobs that do not fit themselves. */
function checkJobs(step: Step, jobs: readonly SelectedJob[], { rollout }: DeployOptions): void {
  checkAddressInputs(
    jobs.map(({ job }) => job),
    rollout.addresses,
    step.reporter,
  )
  for (const selected of jobs) requirePortLabels(selected.job, placeOf(step, selected))
}
