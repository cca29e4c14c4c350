// The action that creates a missing volume. No action changes or deletes one.

import type { Node, Plan, RegisterFlags, Task } from '../model/nomad.ts'
import type { JobOutcome, Scope } from '../model/outcome.ts'
import { isGreen } from '../model/status.ts'
import type { VolumeSpec } from '../model/volume.ts'
import { groupClaims, nameOfVolume, sourceOf } from '../model/volume.ts'
import type { Api } from '../nomad/api.ts'
import { isDenial, tidyError } from '../nomad/faults.ts'
import { capabilityFor, readCsiPlugin } from '../nomad/volumes.ts'
import type { JobAction, ResourceAction } from '../plan/plan.ts'
import { inPreview } from '../plan/plan.ts'
import type { SelectedVolume } from '../plan/volumes.ts'
import { differencesOf, findVolume, isClaimedBy } from '../plan/volumes.ts'
import { tryTo } from '../release/attempt.ts'
import type { SelectedJob } from '../release/selection.ts'
import type { Step } from '../release/step.ts'
import { UserError } from '../support/errors.ts'
import { abortable, sleep } from '../support/time.ts'
import { listed, sentence } from '../support/words.ts'
import { holds } from '../verdict/jobs/eligibility.ts'
import { lacksCapability } from '../writes/token-rights.ts'
import { createVolume, untilReady } from '../writes/volumes.ts'

export interface VolumeAction extends ResourceAction, SelectedVolume {
  /** Otherwise it exists, and is only waited for. */
  isMissing: boolean
  /** Creates the volume and waits for it, once. Where an earlier stage brings its plugin, `apply` leaves that to the job. */
  provide(): Promise<void>
}

const PLUGIN_POLL_MS = 500

/** An action for each volume that the regions of these jobs lack. A volume that exists is compared with its file. */
export async function planVolumes(
  step: Step,
  jobs: readonly SelectedJob[],
  volumes: readonly SelectedVolume[],
  flags: RegisterFlags,
): Promise<VolumeAction[]> {
  const own = volumes.filter(({ scope }) => jobs.some(({ ref }) => ref.region === scope.region))
  return (await Promise.all(own.map((volume) => planVolume(step, jobs, volume, flags)))).flat()
}

async function planVolume(
  step: Step,
  jobs: readonly SelectedJob[],
  volume: SelectedVolume,
  flags: RegisterFlags,
): Promise<VolumeAction | []> {
  const { spec, scope } = volume
  const { reporter } = step
  const api = step.api.in(scope)
  const name = nameIn(spec, scope)
  const stored = await findVolume(api, volume)
  const differences = stored ? differencesOf(spec, stored) : await differencesOfStaticVolume(step, api, volume)
  if (differences?.length) {
    reporter.warning(sentence(`the ${name} is left as it is, but differs from ${spec.file}: ${differences.join('; ')}`))
  }
  const isMissing = differences === undefined
  if (!isMissing && !(stored && 'State' in stored && stored.State === 'pending')) return []

  const awaitsPlugin = isPluginOfEarlierStage(volume, jobs)
  const obstacle = isMissing && !awaitsPlugin ? await findObstacle(step, api, spec) : undefined
  const reason = `Cannot ${spec.method} ${name} from ${spec.file}: ${obstacle}`
  let awaited: string | undefined
  // A plugin's job is healthy a moment before Nomad has learned what the plugin can do.
  const untilPluginServes = async (): Promise<void> => {
    for (;;) {
      awaited = await findObstacle(step, api, spec)
      if (!awaited) return
      await sleep(PLUGIN_POLL_MS, api.signal)
    }
  }
  let providing: Promise<void> | undefined
  const provide = (): Promise<void> => {
    providing ??= (awaitsPlugin ? untilPluginServes() : Promise.resolve()).then(() =>
      provideVolume(step, volume, flags),
    )
    return providing
  }
  return {
    ...volume,
    isMissing,
    provide,
    get activity(): string {
      return `waiting for ${name}, so the jobs that claim it were not registered${awaited ? `; ${awaited}` : ''}`
    },
    refusals: obstacle ? [{ status: 'failed', cause: 'refused', reason, place: { file: spec.file } }] : [],
    async checkRights() {
      if (!isMissing) return
      const capability = capabilityFor(spec)
      if (await lacksCapability(api, capability)) {
        throw new UserError(
          `Nomad would refuse to ${spec.method} ${name}. The token's policies must grant ${capability} in namespace "${scope.namespace}".`,
        )
      }
      // Writing a CSI volume takes the right to read plugins too, and this read is refused without it.
      if (spec.type === 'csi') await readCsiPlugin(api, spec.volume.PluginID)
    },
    describe() {
      if (isMissing && !obstacle)
        reporter.info(inPreview(step, `The ${name} would be ${done(spec)}, from ${spec.file}.`))
    },
    apply: async () => (awaitsPlugin ? undefined : provide()),
  }
}

async function provideVolume(step: Step, volume: SelectedVolume, flags: RegisterFlags): Promise<void> {
  const { spec, scope } = volume
  const { reporter } = step
  const api = step.api.in(scope)
  const find = (): ReturnType<typeof findVolume> => findVolume(api, volume)
  await step.precedence.require(step.api)
  // Another step may have created it since the plan, and Nomad would then make a second one or change the first.
  if (!(await find())) {
    const warnings = await createVolume(api, spec, flags, find)
    if (warnings) reporter.warning(`Nomad warns: ${tidyError(warnings)}`)
    reporter.info(sentence(`${done(spec)} ${nameIn(spec, scope)}, from ${spec.file}`))
  }
  await untilReady(api, spec, find)
}

/** It is undefined unless a node's configuration has a volume of the name. A job could get either of two. */
async function differencesOfStaticVolume(
  { nodes }: Step,
  api: Api,
  { spec }: SelectedVolume,
): Promise<string[] | undefined> {
  if (spec.type !== 'host') return undefined
  const { Name, NodeID } = spec.volume
  const holder = (await nodes.list(api))?.find(({ ID, HostVolumes }) => {
    const volume = Object.hasOwn(HostVolumes ?? {}, Name) ? (HostVolumes?.[Name] as { ID?: string }) : undefined
    return volume && !volume.ID && (!NodeID || NodeID === ID)
  })
  return holder && [`it is a static volume in the configuration of node "${holder.Name}"`]
}

/** Why Nomad would refuse the volume. What the token cannot read is left to Nomad. */
async function findObstacle({ nodes }: Step, api: Api, spec: VolumeSpec): Promise<string | undefined> {
  if (spec.type === 'csi') return findCsiObstacle(api, spec.volume.PluginID, spec.method)
  const { ID, NodeID, NodePool, Constraints, PluginID } = spec.volume
  if (ID) return 'Nomad chooses the ID of a new host volume. Remove "id" from the file'
  const all = await nodes.list(api)
  if (!all) return undefined
  const placed = all.filter(
    (node) =>
      node.Status === 'ready' && (NodeID ?? node.ID) === node.ID && (NodePool ?? node.NodePool) === node.NodePool,
  )
  if (placed.length === 0) return 'no ready node fits its "node_id" and "node_pool"'
  if (spec.method === 'register') return undefined
  const hasPlugin = ({ Attributes }: Node): boolean =>
    !Attributes || `plugins.host_volume.${PluginID}.version` in Attributes
  let isPluginSeen = false
  // The first node mostly fits, so a large cluster's nodes are not all read.
  for (const candidate of placed) {
    // The step's directory would keep the node as it is now, without the volume.
    const node = await api.briefly((brief) => brief.node(candidate.ID)).catch(() => undefined)
    if (!node) return undefined
    isPluginSeen ||= hasPlugin(node)
    if (hasPlugin(node) && (Constraints ?? []).every((each) => holds(each, node) !== false)) return undefined
  }
  return isPluginSeen
    ? `no node with plugin "${PluginID}" meets its constraints`
    : `no node that it may go to has the plugin "${PluginID}". Check "plugin_id", or install the plugin`
}

async function findCsiObstacle(api: Api, id: string, method: VolumeSpec['method']): Promise<string | undefined> {
  const plugin = await readCsiPlugin(api, id).catch((error) => (isDenial(error) ? undefined : Promise.reject(error)))
  if (plugin === undefined) return undefined
  if (!plugin)
    return `there is no CSI plugin "${id}". Check "plugin_id", or deploy the plugin's job in an earlier stage`
  if (plugin.ControllerRequired && plugin.ControllersHealthy < 1) return `CSI plugin "${id}" has no healthy controller`
  if (plugin.NodesHealthy < 1) return `CSI plugin "${id}" is healthy on no node`
  if (plugin.ControllerRequired || method === 'register') return undefined
  return `CSI plugin "${id}" has no controller, so it can only register storage that exists. Give "external_id", and no capacity`
}

/** Whether a job of the step runs the volume's CSI plugin, in a stage before that of every job that claims the volume. */
function isPluginOfEarlierStage(volume: SelectedVolume, jobs: readonly SelectedJob[]): boolean {
  const { spec, scope } = volume
  const stages = jobs.filter((job) => isClaimedBy(volume, job)).map(({ stage = 1 }) => stage)
  if (spec.type !== 'csi' || stages.length === 0) return false
  const runsPlugin = (task: Task & { CSIPluginConfig?: { ID?: string } }): boolean =>
    task?.CSIPluginConfig?.ID === spec.volume.PluginID
  return jobs.some(
    ({ job, ref, stage = 1 }) =>
      ref.region === scope.region &&
      stage < Math.min(...stages) &&
      job.TaskGroups?.some((group) => group?.Tasks?.some(runsPlugin)),
  )
}

/** Takes out of Nomad's plan the groups that cannot be placed for want of a volume that the step provides. */
export function withoutMissingVolumes(planned: Plan, selected: SelectedJob, actions: readonly VolumeAction[]): Plan {
  const specs = actions.filter((action) => isClaimedBy(action, selected)).map(({ spec }) => spec)
  if (specs.length === 0) return planned
  const failures = Object.entries(planned.FailedTGAllocs ?? {}).filter(([name, { ConstraintFiltered }]) => {
    const group = selected.job.TaskGroups?.find(({ Name }) => Name === name)
    return !specs.some((spec) => group && groupClaims(group, spec) && ConstraintFiltered?.[filterFor(spec)])
  })
  return { ...planned, FailedTGAllocs: failures.length > 0 ? Object.fromEntries(failures) : null }
}

/** The scheduler's words for a node that lacks the volume. */
function filterFor(spec: VolumeSpec): string {
  return spec.type === 'host' ? 'missing compatible host volumes' : `missing CSI Volume ${sourceOf(spec)}`
}

/** Makes a job wait for the volumes that it claims, and speak of those that the step creates. */
export function afterVolumes(action: JobAction, selected: SelectedJob, actions: readonly VolumeAction[]): JobAction {
  const claimed = actions.filter((each) => isClaimedBy(each, selected))
  if (claimed.length === 0) return action
  const missing = claimed.filter(({ isMissing }) => isMissing).map(({ spec }) => spec)
  return {
    ...action,
    async describe(): Promise<JobOutcome> {
      const outcome = await action.describe()
      if (!isGreen(outcome.status) || missing.length === 0) return outcome
      const clauses = new Set(missing.map((spec) => `${nameOfVolume(spec)} would be ${done(spec)}`))
      const reason = `${outcome.reason}; ${listed([...clauses], 10)}`
      return { ...outcome, reason, facts: { ...outcome.facts, changed: true } }
    },
    async apply(context, stream) {
      for (const volume of claimed) {
        const provide = (): Promise<void> => abortable(volume.provide(), context.api.signal)
        const provided = await tryTo(context.api, () => volume.activity, provide)
        if (provided.is === 'ended') return provided.ending
      }
      return action.apply(context, stream)
    },
  }
}

function nameIn(spec: VolumeSpec, { namespace, region }: Scope): string {
  const inNamespace = namespace === 'default' ? '' : ` in namespace "${namespace}"`
  return `${nameOfVolume(spec)}${inNamespace}${region ? ` in region ${region}` : ''}`
}

function done({ method }: VolumeSpec): string {
  return method === 'create' ? 'created' : 'registered'
}
