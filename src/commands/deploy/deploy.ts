// `deploy` and `plan` want the cluster to run the jobspecs.

import { refused } from '../../actions/keep.ts'
import { planNamespaces } from '../../actions/namespace.ts'
import { planOtherReaders } from '../../actions/other-readers.ts'
import type { RegisterOptions } from '../../actions/register.ts'
import { planRegistration } from '../../actions/register.ts'
import type { SecretsAction } from '../../actions/secrets.ts'
import { putSecrets } from '../../actions/secrets.ts'
import type { VolumeAction } from '../../actions/volume.ts'
import { afterVolumes, planVolumes, withoutMissingVolumes } from '../../actions/volume.ts'
import { change } from '../../apply/change.ts'
import type { AppOptions } from '../../apps/open.ts'
import { locateApp, namesJobs } from '../../apps/open.ts'
import { planGates } from '../../gates/assign.ts'
import type { AddressOptions } from '../../model/address.ts'
import type { CommandOutcome } from '../../model/app.ts'
import type { GateOptions } from '../../model/gates.ts'
import type { RegisterFlags } from '../../model/nomad.ts'
import { isInScope, keyOf, scopesOf } from '../../model/outcome.ts'
import type { JobAction, ResourceAction, StepPlan } from '../../plan/plan.ts'
import { checkStages } from '../../plan/stages.ts'
import type { SelectedVolume } from '../../plan/volumes.ts'
import { selectVolumes } from '../../plan/volumes.ts'
import { READING, tryTo } from '../../release/attempt.ts'
import type { RolloutOptions } from '../../release/rollout-options.ts'
import type { JobSelection, SelectedJob } from '../../release/selection.ts'
import { placeOf, selectJobs, selectRefs } from '../../release/selection.ts'
import type { Step } from '../../release/step.ts'
import { contextOf } from '../../release/step.ts'
import { requireRegions } from '../../release/waves.ts'
import type { RollbackOptions } from '../../rollback/options.ts'
import type { SecretsOptions, SecretsPlan } from '../../secrets/plan.ts'
import { planSecrets } from '../../secrets/plan.ts'
import { checkAddressInputs } from '../../services/address-inputs.ts'
import { requirePortLabels } from '../../services/port-labels.ts'
import { groupBy } from '../../support/collections.ts'
import { UserError } from '../../support/errors.ts'
import type { AppPart } from './new-release.ts'
import { NewRelease } from './new-release.ts'
import { Restart, refuseVars, selectRunning, withRecordedPaths } from './restart.ts'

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

/** The jobs of a deploy, with the secrets that go with them. */
interface Desired {
  jobs: readonly SelectedJob[]
  secrets: readonly SecretsOptions[]
  app: AppPart | undefined
}

export async function deploy(
  step: Step,
  options: DeployOptions,
  settings: AppOptions | undefined,
): Promise<CommandOutcome> {
  const { selection, redeploy, secrets } = options
  const regions = selection.waves?.flat() ?? []
  if (regions.length > 1) await requireRegions(step.api, regions)
  if (!selection.jobspec && (redeploy || secrets) && (settings || namesJobs(selection)))
    return restart(step, options, settings)
  const jobs = await selectJobs(step, selection)
  const refs = jobs.map(({ ref }) => ref)
  return change(step, {
    openApp: settings && (() => locateApp(step, settings.name, selection, refs)),
    makePlan: (app) =>
      planDeploy(
        step,
        {
          jobs,
          secrets: secrets ? [secrets] : [],
          app: app && settings && new NewRelease(step, app, settings, options),
        },
        options,
      ),
  })
}

async function restart(step: Step, options: DeployOptions, settings: AppOptions | undefined): Promise<CommandOutcome> {
  const { selection, secrets } = options
  refuseVars(selection)
  const named = namesJobs(selection) ? await selectRefs(step, selection) : undefined
  return change(step, {
    openApp: settings && (() => locateApp(step, settings.name, selection, named ?? [])),
    async makePlan(app) {
      const jobs = await selectRunning(step, named, app)
      const placed = !secrets ? [] : app ? withRecordedPaths(secrets, app) : [secrets]
      const desired = { jobs, secrets: placed, app: app && settings && new Restart(app, settings) }
      return planDeploy(step, desired, { ...options, preserveCounts: true })
    },
  })
}

async function planDeploy(step: Step, desired: Desired, options: DeployOptions): Promise<StepPlan> {
  const { jobs, app } = desired
  const { rollout, rollback } = options
  if (jobs.length === 0) return { jobs: [] }
  const refs = jobs.map(({ ref }) => ref)
  checkJobs(step, jobs, options)
  const refusals = checkStages(step, jobs, rollout, options.gates)
  const selectedVolumes = await selectVolumes(step, jobs, options)
  const [namespaces, gates, waves] = await Promise.all([
    planNamespaces(step, scopesOf(refs), options.createNamespace),
    planGates(step, jobs, options.gates),
    Promise.all(
      [...groupBy(jobs, ({ wave }) => String(wave)).values()].map((own) =>
        planWave(step, { ...desired, jobs: own }, selectedVolumes, options),
      ),
    ),
  ])
  const secretsPlans = waves.flatMap((wave) => wave.secretsPlans)
  const volumes = waves.flatMap((wave) => wave.volumes)
  const isOnlyWrite =
    !app && jobs.length === 1 && volumes.length === 0 && secretsPlans.every(({ keys }) => keys.length === 0)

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
      correctPlan: (planned) => withoutMissingVolumes(planned, selected, volumes),
      secrets: waves.find(({ wave }) => wave === selected.wave)?.secrets,
    }
    const planned = await tryTo(context.api, READING, () =>
      app ? app.planJob(context, selected, own) : planRegistration(context, selected, own),
    )
    const action =
      planned.is === 'done' ? planned.value : refused(context, { ...planned.ending, place: placeOf(step, selected) })
    return { ...afterVolumes(action, selected, volumes), stage }
  }
  const plan: StepPlan = {
    refusals,
    namespaces,
    resources: waves.flatMap(({ resources }) => resources),
    jobs: [...(await Promise.all(jobs.map(planJob))), ...waves.flatMap(({ readers }) => readers)],
    failFast: rollout.failFast,
    rollout,
    rollback,
  }
  return app ? app.complete(plan, jobs, secretsPlans) : plan
}

/** What is written when a wave begins, and who else that reaches. A step with one region has one wave. */
interface Wave {
  wave: number | undefined
  resources: ResourceAction[]
  volumes: VolumeAction[]
  secrets: SecretsAction
  secretsPlans: SecretsPlan[]
  readers: JobAction[]
}

async function planWave(
  step: Step,
  { jobs, secrets: given }: Desired,
  selectedVolumes: readonly SelectedVolume[],
  { rollout, flags }: DeployOptions,
): Promise<Wave> {
  const { wave, stage } = jobs[0] as SelectedJob
  const secretsPlans = (await Promise.all(given.map((each) => planSecrets(step, jobs, each)))).flat()
  const secrets = putSecrets(step, secretsPlans)
  const readers = await planOtherReaders(step, secretsPlans, secrets, rollout)
  const volumes = await planVolumes(step, jobs, selectedVolumes, flags)
  const resources = [...volumes, secrets].map((resource) => ({ ...resource, stage: wave }))
  return { wave, resources, volumes, secrets, secretsPlans, readers: readers.map((reader) => ({ ...reader, stage })) }
}

/** Refuses the inputs that do not fit the jobs, and the jobs that do not fit themselves. */
function checkJobs(step: Step, jobs: readonly SelectedJob[], { rollout, checkIndex }: DeployOptions): void {
  if (checkIndex !== undefined && jobs.length > 1) {
    throw new UserError('`check-index` is about one job. Give one jobspec, or leave it out.')
  }
  checkAddressInputs(
    jobs.map(({ job }) => job),
    rollout.addresses,
    step.reporter,
  )
  for (const selected of jobs) requirePortLabels(selected.job, placeOf(step, selected))
}
